import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import {
  basePath,
  buildSpotifyExport,
  buildTracks,
  disableDirectoryPicker,
  getButton,
  getRecommendedTitles,
  importFromWelcome,
  openView,
  selectFiles,
  siteDirectory,
  useBrowser,
  waitForPlaybackPosition,
  waitForServiceWorker,
  waitForText,
  waitUntil,
} from "./app.mjs";
import { createTempDirectory, filesInEveryFormat } from "./audio.mjs";

const openPage = useBrowser();
const listAppCaches = (page) =>
  page.evaluate(async () => (await caches.keys()).filter((name) => name.startsWith("ebb-app")));

test("after the first page load, every feature works with the server stopped", async (t) => {
  const routes = { "table.ebb": { body: await readFile(join(siteDirectory, "demo/table.ebb")) } };
  const { page, server } = await openPage(t, { routes, initScript: disableDirectoryPicker });
  await waitForServiceWorker(page);
  server.close();

  await page.reload();
  await getButton(page, /Try a simulated listener/).click();
  await getRecommendedTitles(page);
  await getButton(page, "Leave the demo").click();
  await importFromWelcome(page, buildSpotifyExport(buildTracks(5)));
  assert.ok((await getRecommendedTitles(page)).length > 5, "the table must be available offline");
  await openView(page, "Library");
  await selectFiles(page, "Open a folder", await createTempDirectory(t, filesInEveryFormat));
  await getButton(page, /^Play Neap/).click();
  await waitForPlaybackPosition(page, 0.5);
  await openView(page, "Your taste");
  await waitUntil(async () =>
    assert.ok(await page.locator("canvas").first().getAttribute("width"), "a chart must be rendered"),
  );
});

for (const [from, to] of [
  ["", "index.html"],
  ["index.html", ""],
]) {
  test(`opens offline from a host that redirects ./${from} to ./${to}`, async (t) => {
    const { page, server } = await openPage(t, { path: "icon.svg", headers: { location: `./${to}` } });
    Object.defineProperty(server.routes, "index.html", {
      get: () => (server.requests.at(-1) === `GET ${basePath}${from}` ? { status: 302 } : {}),
    });
    await page.goto(server.url);
    await waitForServiceWorker(page);
    server.close();
    for (const path of [from, to]) {
      await page.goto(server.url + path);
      await waitForText(page, "and tells no one");
    }
  });
}

test("a table that exceeds the cache quota is still served", async (t) => {
  const quotaErrorScript = `{
    const { put } = Cache.prototype;
    Cache.prototype.put = async function (key, response) {
      if (key === "table.ebb") throw new DOMException("full", "QuotaExceededError");
      return put.call(this, key, response);
    };
  }`;
  const routes = {
    "table.ebb": { body: await readFile(join(siteDirectory, "demo/table.ebb")) },
    "sw.js": { body: quotaErrorScript + (await readFile(join(siteDirectory, "sw.js"), "utf8")) },
  };
  const { page } = await openPage(t, { path: "#data", routes });
  await waitForServiceWorker(page);
  await page.reload();
  await waitForText(page, "This site’s table lists");
});

test("a host that refuses .ebb files still works offline, and one that lacks a script gets a notice", async (t) => {
  const routes = { "table.ebb": { status: 404 }, "demo/table.ebb": { status: 404 }, "tags.js": { status: 404 } };
  const { page, server } = await openPage(t, { routes });
  await waitForText(page, "will not work offline");
  assert.doesNotMatch(await page.locator(".intro").innerText(), /offline/);

  delete server.routes["tags.js"];
  await page.reload();
  await waitForServiceWorker(page);
  server.close();
  await page.reload();
  await waitForText(page, "It works offline");
});

test("the manifest and its icons are valid", async (t) => {
  const { page, context } = await openPage(t);
  const { errors, data, url } = await (await context.newCDPSession(page)).send("Page.getAppManifest");
  assert.deepEqual(errors, []);
  for (const { src } of JSON.parse(data).icons) assert.ok((await fetch(new URL(src, url))).ok, src);
});

test("an update requires matching hashes, user confirmation and no other open tab", async (t) => {
  const { page, context, server } = await openPage(t);
  await waitForServiceWorker(page);
  const [firstCacheName] = await listAppCaches(page);
  const workerSource = await readFile(join(siteDirectory, "sw.js"), "utf8");
  const checkForUpdate = () =>
    page.evaluate(async () => {
      const { installing } = await (await navigator.serviceWorker.ready).update();
      while (installing.state === "installing") await new Promise((resolve) => setTimeout(resolve, 50));
      return installing.state;
    });

  server.routes["sw.js"] = { body: workerSource.replaceAll(firstCacheName.split(" ").at(-1), "second") };
  server.routes["app.js"] = { body: "truncated upload" };
  assert.equal(await checkForUpdate(), "redundant");
  delete server.routes["app.js"];
  server.routes["index.html"] = { body: (await readFile(join(siteDirectory, "index.html"))).subarray(0, 600) };
  assert.equal(await checkForUpdate(), "redundant");
  delete server.routes["index.html"];
  assert.equal(await checkForUpdate(), "installed");

  const otherPage = await context.newPage();
  await otherPage.goto(server.url);
  await getButton(page, "Update").click();
  await waitForText(page, "Close Ebb’s other tabs");
  await otherPage.close();
  // Simulate a third version whose installation is in progress.
  const thirdCacheName = firstCacheName.replace(/\S+$/, "third");
  await page.evaluate((name) => caches.open(name).then(() => {}), thirdCacheName);
  // The browser may still list the closed tab as a client, and a quick second click counts as a double tap.
  let hasReloaded = false;
  page.once("load", () => {
    hasReloaded = true;
  });
  await waitUntil(async () => {
    if (!hasReloaded) await getButton(page, "Update").click({ timeout: 1000 });
    assert.ok(hasReloaded, "the page has not reloaded");
  });
  await waitUntil(async () =>
    assert.deepEqual(await listAppCaches(page), [firstCacheName.replace(/\S+$/, "second"), thirdCacheName]),
  );
});
