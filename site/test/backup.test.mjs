// Keeping the history safe: persistent storage, Safari's eviction, and the backup directory.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  buildSpotifyExport,
  buildTracks,
  getButton,
  getStoredPlays,
  importFromWelcome,
  openView,
  useBrowser,
  waitForText,
  waitUntil,
} from "./app.mjs";

const openPage = useBrowser();

test("the first import requests persistent storage, and Safari on a Mac gets a warning", async (t) => {
  const { page } = await openPage(t, {
    userAgent:
      "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.0 Safari/605.1.15",
    initScript: () => {
      window.persistCallCount = 0;
      if (navigator.storage) navigator.storage.persist = async () => ++window.persistCallCount > 0;
    },
  });
  await waitForText(page, "Safari clears a site’s data after seven days");
  assert.equal(await page.evaluate(() => persistCallCount), 0);
  await importFromWelcome(page, buildSpotifyExport(buildTracks(2), 1));
  assert.equal(await page.evaluate(() => persistCallCount), 1);
});

test("two devices share one history through a backup directory, which outlasts an erase", async (t) => {
  // The native picker cannot be automated, so the mock returns a real handle from the origin private file system.
  const initScript = () => {
    window.showDirectoryPicker = async () =>
      (await navigator.storage.getDirectory()).getDirectoryHandle("Backups", { create: true });
  };
  const readBackups = (page) =>
    page.evaluate(async () => {
      const handles = await Array.fromAsync((await showDirectoryPicker()).values());
      return Promise.all(
        handles.map(async (handle) => [handle.name, (await (await handle.getFile()).bytes()).toBase64()]),
      );
    });
  const writeBackups = (page, files) =>
    page.evaluate(async (files) => {
      for (const [name, base64] of files) {
        const handle = await (await showDirectoryPicker()).getFileHandle(name, { create: true });
        await new Blob([Uint8Array.fromBase64(base64)]).stream().pipeTo(await handle.createWritable());
      }
    }, files);
  const waitForPlayCount = (page, expectedCount) =>
    waitUntil(async () => assert.equal((await getStoredPlays(page)).length, expectedCount));

  const { page: laptop } = await openPage(t, { path: "#data", initScript });
  await getButton(laptop, "Choose a backup folder").click();
  await waitForText(laptop, "Last done");
  await laptop.goto(laptop.url().replace("#data", "#"));
  await importFromWelcome(laptop, buildSpotifyExport(buildTracks(3), 2));
  const [[name, base64]] = await waitUntil(async () => {
    const files = await readBackups(laptop);
    assert.deepEqual(
      files.map(([, content]) => content.length > 0),
      [true],
    );
    return files;
  });

  const { page: desktop } = await openPage(t, { initScript });
  await importFromWelcome(desktop, buildSpotifyExport([["Osier", "Neap"]], 1));
  await writeBackups(desktop, [[name, base64.slice(0, 40)]]);
  await openView(desktop, "Your data");
  await getButton(desktop, "Choose a backup folder").click();
  await waitForText(desktop, "cannot be read yet");
  await writeBackups(desktop, [[name, base64]]);
  await desktop.reload();
  await waitForPlayCount(desktop, 7);

  await getButton(desktop, "Erase everything").click();
  await getButton(desktop, "Erase").click();
  await waitForPlayCount(desktop, 0);
  await getButton(desktop, "Choose a backup folder").click();
  await waitForPlayCount(desktop, 7);
});
