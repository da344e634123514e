import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import {
  buildSpotifyExport,
  buildTracks,
  disableDirectoryPicker,
  downloadFile,
  getButton,
  getRecommendedTitles,
  getTitles,
  importFromWelcome,
  openView,
  selectFiles,
  siteDirectory,
  useBrowser,
  viewNames,
  waitForPlaybackPosition,
  waitForServiceWorker,
  waitForText,
  waitUntil,
  waitUntilLoaded,
} from "./app.mjs";
import { createTempDirectory, filesInEveryFormat } from "./audio.mjs";

const openPage = useBrowser();
const routes = { "table.ebb": { body: await readFile(join(siteDirectory, "demo/table.ebb")) } };

async function openEveryView(page) {
  for (const viewName of viewNames) {
    await openView(page, viewName);
    await waitUntilLoaded(page);
  }
}

/**
 * Uses every feature with `history` and `music`. Asserts that no other origin is contacted, and returns the
 * requests.
 */
async function recordRequests(t, { history, music }, serviceWorkers) {
  const { page, context, server } = await openPage(t, {
    path: "icon.svg",
    routes,
    serviceWorkers,
    initScript: disableDirectoryPicker,
  });
  const origins = new Set();
  context.on("request", (request) => origins.add(new URL(request.url()).origin));
  await page.goto(server.url);
  if (serviceWorkers === "allow") await waitForServiceWorker(page);

  await importFromWelcome(page, history);
  await getRecommendedTitles(page);
  await getButton(page, /^Like/).first().click();
  await getButton(page, "Daily mixes").click();
  await openView(page, "Library");
  await selectFiles(page, "Open a folder", await createTempDirectory(t, music));
  await getButton(page, "Start the auto-DJ").click();
  await waitForPlaybackPosition(page, 0.5);
  await getButton(page, "Next").click();
  await openEveryView(page);
  await downloadFile(page, "Export");
  await page.reload();
  await openEveryView(page);

  assert.deepEqual([...origins], [new URL(server.url).origin]);
  // The browser requests icons and service worker updates at unpredictable times.
  return server.requests.filter((request) => !/(sw\.js|icon\.\w+|favicon\.ico|webmanifest)$/.test(request)).sort();
}

for (const serviceWorkers of ["allow", "block"]) {
  test(`different histories and libraries cause identical requests (service workers: ${serviceWorkers})`, async (t) => {
    const heavyUser = {
      history: {
        name: "history.gz",
        mimeType: "application/gzip",
        buffer: await readFile(join(siteDirectory, "demo/listener.bin")),
      },
      music: filesInEveryFormat,
    };
    const lightUser = {
      history: buildSpotifyExport([["青い灯台", "夜の海"]], 1),
      music: { "one.wav": {}, "two.wav": {} },
    };
    const requests = await recordRequests(t, heavyUser, serviceWorkers);
    assert.ok(requests.some((request) => request.endsWith(".wasm")));
    assert.deepEqual(await recordRequests(t, lightUser, serviceWorkers), requests);
  });
}

test("names with markup, line breaks or javascript: URLs are rendered as text", async (t) => {
  const markup = '<img src="x" onerror="document.title=1"><b id="injected">bold</b>';
  const rows = Array.from({ length: 40 }, (_, i) => {
    const time = new Date(Date.now() - (41 - i) * 43_200_000).toISOString();
    return [time, `${markup}\n${i % 2}`, markup, "javascript:document.title=1"]
      .map((cell) => `"${cell.replaceAll('"', '""')}"`)
      .join();
  });
  const { page } = await openPage(t, { initScript: disableDirectoryPicker });
  async function assertMarkupEscaped() {
    await waitForText(page, markup);
    assert.equal(await page.locator('#injected, img[src="x"], [href^="javascript" i]').count(), 0);
  }

  await selectFiles(page, /Bring your history/, {
    name: `${markup.replace("/", "")}.csv`,
    mimeType: "text/csv",
    buffer: Buffer.from(["time,title,artist,url", ...rows].join("\n")),
  });
  await waitForText(page, '<b id="injected">');
  assert.equal(await page.locator("#injected").count(), 0);
  await getButton(page, "See recommendations").click();
  await assertMarkupEscaped();
  assert.match(
    await page.locator("a.track-action").first().getAttribute("href"),
    /^https:\/\/open\.spotify\.com\/search\/%3Cimg/,
  );
  await getButton(page, /^More for/)
    .first()
    .click();
  await assertMarkupEscaped();
  await getButton(page, "Block this track").click();
  for (const viewName of ["Search", "Your taste", "Your data"]) {
    await openView(page, viewName);
    await assertMarkupEscaped();
  }
  await openView(page, "Library");
  await selectFiles(
    page,
    "Open a folder",
    await createTempDirectory(t, { "a.flac": { title: markup, artist: markup, album: markup } }),
  );
  await getButton(page, /^Play </).click();
  await waitForPlaybackPosition(page, 0.2);
  await assertMarkupEscaped();
});

test("erase removes every name from storage and from another tab that is playing", async (t) => {
  const { page, context, server } = await openPage(t, { initScript: disableDirectoryPicker });
  await importFromWelcome(page, buildSpotifyExport(buildTracks(5)));
  await openView(page, "Library");
  await selectFiles(page, "Open a folder", await createTempDirectory(t, filesInEveryFormat));
  await getButton(page, /^Play Neap/).click();
  await waitForPlaybackPosition(page, 0.5);

  const otherPage = await context.newPage();
  await otherPage.goto(`${server.url}#data`);
  await waitUntil(async () => assert.ok((await getTitles(otherPage, "Plays")).includes("Neap")));
  const dumpStorage = () =>
    otherPage.evaluate(async () => {
      const awaitRequest = (request) =>
        new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
      const records = [{ ...localStorage }];
      for (const { name } of await indexedDB.databases()) {
        const db = await awaitRequest(indexedDB.open(name));
        for (const store of db.objectStoreNames)
          records.push(await awaitRequest(db.transaction(store).objectStore(store).getAll()));
        db.close();
      }
      return JSON.stringify(records, (_, value) =>
        value instanceof Uint8Array ? new TextDecoder().decode(value) : value,
      );
    });
  assert.match(await dumpStorage(), /Neap/);

  await getButton(otherPage, "Erase everything").click();
  await getButton(otherPage, "Erase").click();
  await waitForText(page, "Your music plays from here");
  await waitUntil(async () => assert.doesNotMatch(await dumpStorage(), /Neap|Song|returning/));
  assert.doesNotMatch(await page.content(), /Neap|Song/);
  assert.equal(await page.evaluate(() => navigator.mediaSession.metadata), null);
});
