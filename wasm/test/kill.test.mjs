// Kills the browser at varying times. EBB_KILL_ROUNDS=200 makes it a soak run.
import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { launchWithProfile } from "../../test/browser.mjs";
import { callMethod, createTemporaryDirectory, openEbb, servePackage } from "./support.mjs";

const roundCount = Number(process.env.EBB_KILL_ROUNDS ?? 3);
const importRowCount = 5000;

/** Runs in the page until it is killed, and logs each write that has been acknowledged. */
async function writeUntilKilled([round, kind, importRowCount]) {
  const start = round * 1e11;
  for (let i = 0; ; i++) {
    const title = `${kind} ${round}.${i}`;
    if (kind === "import") {
      const rows = Array.from(
        { length: importRowCount },
        (_, row) => `${1.1e12 + start / 100 + (i * importRowCount + row) * 1000},${title}`,
      );
      await ebb.import(new File([`time,title\n${rows.join("\n")}`], "plays.csv"));
    } else {
      await ebb.record({ title, at: start + i * 60_000 });
    }
    console.log(title);
    if (kind === "fit") await ebb.fit();
  }
}

test("a killed browser keeps every acknowledged play exactly once, and no partial import", async (t) => {
  const [server, profileDirectory] = [await servePackage(), createTemporaryDirectory()];
  t.after(server.close);
  const acknowledgedTitles = new Set();
  for (let round = 0; round <= roundCount; round++) {
    const context = await launchWithProfile(profileDirectory);
    t.after(() => context.close());
    const page = await context.newPage();
    await page.goto(server.url);
    await openEbb(page);

    const playCounts = await page.evaluate(async () => {
      const playCounts = {};
      for (const { title } of await ebb.history()) playCounts[title] = (playCounts[title] ?? 0) + 1;
      return playCounts;
    });
    assert.deepEqual((await callMethod(page, "status")).warnings, []);
    assert.deepEqual(
      [...acknowledgedTitles].filter((title) => !playCounts[title]),
      [],
      `lost before round ${round}`,
    );
    for (const [title, count] of Object.entries(playCounts))
      assert.equal(count, title.startsWith("import") ? importRowCount : 1, title);
    if (round === roundCount) break;

    // Undo the verified imports, so that a soak run does not slow down.
    for (const { batch } of await callMethod(page, "imports")) await callMethod(page, "undoImport", batch);
    for (const title of acknowledgedTitles) if (title.startsWith("import")) acknowledgedTitles.delete(title);

    const devtools = await context.browser().newBrowserCDPSession();
    const { processInfo } = await devtools.send("SystemInfo.getProcessInfo");
    page.on("console", (message) => acknowledgedTitles.add(message.text()));
    const firstWrite = page.waitForEvent("console");
    page.evaluate(writeUntilKilled, [round, ["record", "import", "fit"][round % 3], importRowCount]).catch(() => {});
    await firstWrite;
    await sleep((round * 137 + 200) % 500);
    // The browser leads a process group, so this stops all of its processes at once.
    process.kill(-processInfo.find(({ type }) => type === "browser").id, "SIGKILL");
    await once(context, "close");
  }
});
