import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createTemporaryDirectory, ebbExecutable } from "../wasm/test/support.mjs";
import { launchBrowser } from "./browser.mjs";

test("publish turns a log into a served directory whose package recommends from it", async (t) => {
  const cwd = createTemporaryDirectory();
  const visits = [1, 2, 3, 4, 5].flatMap((user) => [
    `${user},1700000000,Tides,/tides/`,
    `${user},1700000300,Waders,/waders/`,
  ]);
  writeFileSync(join(cwd, "log.csv"), ["user,time,title,url", ...visits].join("\n"));
  execFileSync(ebbExecutable, ["publish", "log.csv", "-o", "public/ebb", "--package"], { cwd, stdio: "pipe" });
  writeFileSync(
    join(cwd, "public/index.html"),
    '<title>Home</title><script type="module" src="ebb/ebb-next.js"></script><ebb-next></ebb-next>',
  );

  const server = spawn(ebbExecutable, ["serve", "public", "--port", "0"], { cwd });
  t.after(() => server.kill());
  const [url] = String(await once(server.stdout, "data")).match(/http:\S+/);
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(url);

  await page.waitForSelector("ebb-next[state]", { state: "attached" });
  assert.deepEqual((await page.locator("ebb-next a").allTextContents()).sort(), ["Tides", "Waders"]);
  const predictions = await page.evaluate(async () => {
    const { open } = await import("./ebb/ebb.js");
    const ebb = await open({ table: "ebb/table.ebb", storage: "memory" });
    await ebb.record({ title: "Tides", url: "/tides/" });
    return ebb.predict({ count: 1, unheard: true });
  });
  assert.equal(predictions[0].url, "/waders/");
});
