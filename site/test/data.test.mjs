import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import {
  assertAccessible,
  buildSpotifyExport,
  buildTracks,
  downloadFile,
  dropFiles,
  getButton,
  getRecommendedTitles,
  getStoredPlays,
  getTitles,
  importFromWelcome,
  openView,
  selectFiles,
  selectMenuItem,
  siteDirectory,
  useBrowser,
  waitForText,
  waitUntil,
} from "./app.mjs";

const openPage = useBrowser();
const waitForPlayCount = (page, expectedCount) =>
  waitUntil(async () => assert.equal((await getStoredPlays(page)).length, expectedCount));

test("a history dropped together with music is imported too, and the cover is not", async (t) => {
  const { page } = await openPage(t);
  const history = buildSpotifyExport(buildTracks(5), 4);
  await dropFiles(page, [
    ["Vela - Drift.mp3", "sound"],
    ["cover.jpg", "picture"],
    [history.name, history.buffer.toString()],
  ]);
  await waitForText(page, "Added 20 plays");
  assert.equal(await page.getByRole("dialog").getByRole("listitem").count(), 1);
  await getButton(page, "See recommendations").click();
  await openView(page, "Library");
  await waitForText(page, "Drift");
});

test("dropped files get a report each, import once, and can be undone", async (t) => {
  const { page } = await openPage(t);
  const history = buildSpotifyExport(buildTracks(5), 4);
  const dropHistory = () =>
    dropFiles(page, [
      [history.name, history.buffer.toString()],
      ["receipt.pdf", "%PDF-1.7\n"],
    ]);
  await dropHistory();
  await waitForText(page, "Added 20 plays");
  const lines = await page.getByRole("dialog").getByRole("listitem").allInnerTexts();
  assert.match(
    lines.find((line) => line.includes(history.name)),
    /Spotify.*20 added, 0 already known/,
  );
  assert.match(
    lines.find((line) => line.includes("receipt.pdf")),
    /PDF/,
  );
  await assertAccessible(page);
  await getButton(page, "Undo import").click();
  await waitForPlayCount(page, 0);

  await dropHistory();
  await getButton(page, "See recommendations").click();
  await dropHistory();
  await waitForText(page, "0 added, 20 already known");
  await getButton(page, "Close").click();
  await openView(page, "Your data");
  await getButton(page, "Undo").click();
  await getButton(page, "Remove them").click();
  await waitForPlayCount(page, 0);
});

test("an import shows its progress, and cancelling it stores nothing", async (t) => {
  const { page } = await openPage(t);
  await page.evaluate(() => {
    // Clicks Cancel on the first progress update, so that the test does not depend on machine speed.
    new MutationObserver(() => {
      if (document.querySelector("dialog progress")?.value > 0)
        document.querySelector("dialog .actions button").click();
    }).observe(document.body, { subtree: true, attributes: true, childList: true });
  });
  await selectFiles(page, /Bring your history/, buildSpotifyExport(buildTracks(300), 600));
  await waitForText(page, "Import cancelled");
  assert.deepEqual(await getStoredPlays(page), []);
});

test("the history supports search, removal and pausing", async (t) => {
  const { page } = await openPage(t, { timezoneId: "UTC" });
  await importFromWelcome(page, buildSpotifyExport(buildTracks(5), 10));
  await openView(page, "Your data");
  await waitForText(page, /50 plays in \d+ kB/);
  await getButton(page, "Older").click();
  await waitForText(page, "21–40");
  await page.getByRole("searchbox").fill("song 3");
  await waitUntil(async () => assert.deepEqual(await getTitles(page, "Plays"), Array(10).fill("Song 3")));
  await getButton(page, "Remove this play of Song 3").first().click();
  await waitForText(page, /49 plays in/);
  await getButton(page, "More for Song 3").first().click();
  await getButton(page, "Remove all its plays").click();
  await waitForPlayCount(page, 40);
  await waitForText(page, "Removed 9 plays of");
  await page.keyboard.press("Control+z");
  await waitForPlayCount(page, 49);
  await selectMenuItem(page, "Song 3", "Remove all its plays");
  await waitForPlayCount(page, 40);

  const plays = await getStoredPlays(page);
  await getButton(page, "Remove a span").click();
  await page.getByLabel("From", { exact: true }).fill(new Date(plays[4].at).toISOString().slice(0, 16));
  await page.getByLabel("To", { exact: true }).fill(new Date(plays[11].at).toISOString().slice(0, 16));
  await getButton(page, "Remove these plays").click();
  await waitForPlayCount(page, 32);

  await page.getByLabel("Pause recording").click();
  await waitForText(page, "Recording is paused.");
  await openView(page, "Search");
  await getButton(page, /^Mark .* as played/)
    .first()
    .click();
  await waitForText(page, "Resume it under Your data");
  await waitForPlayCount(page, 32);

  await openView(page, "Your data");
  await getButton(page, /^Remove this play/)
    .first()
    .click();
  await waitForPlayCount(page, 31);
  await getButton(page.locator(".notice", { hasText: "Removed 1 play of" }).last(), "Undo").click();
  await waitForPlayCount(page, 32);
  await waitForText(page, "Recording is paused.");
});

test("removing the only play on the last page shows the previous page", async (t) => {
  const { page } = await openPage(t);
  await importFromWelcome(page, buildSpotifyExport(buildTracks(7), 3));
  await openView(page, "Your data");
  await getButton(page, "Older").click();
  await waitForText(page, "21–21");
  await getButton(page, /^Remove this play/).click();
  await waitUntil(async () => assert.equal((await getTitles(page, "Plays")).length, 20));
});

test("a returning user starts on For you, and Back returns to it", async (t) => {
  const { page, server } = await openPage(t);
  await importFromWelcome(page, buildSpotifyExport(buildTracks(5), 2));
  await getRecommendedTitles(page);
  await page.goto(server.url);
  await openView(page, "Search");
  await page.goBack();
  await page.getByRole("heading", { name: "For you" }).waitFor();
});

test("an export restores plays, likes and the app's settings after an erase", async (t) => {
  const { page } = await openPage(t);
  await importFromWelcome(page, buildSpotifyExport(buildTracks(5), 10));
  await getRecommendedTitles(page);
  await getButton(page, "Like Song 2").click();
  await openView(page, "Your data");
  await waitForText(page, "Liked track");
  await page.getByLabel("Look tracks up in").selectOption("Deezer");
  const expectedPlays = await getStoredPlays(page);
  const exportPath = await downloadFile(page, "Export");

  await getButton(page, "Erase everything").click();
  await getButton(page, "Erase").click();
  await waitForText(page, "No plays yet");
  await page.getByText("Liked track").waitFor({ state: "detached" });

  assert.equal(await page.getByLabel("Look tracks up in").inputValue(), "Spotify");

  await selectFiles(page, "Import files", exportPath);
  await waitForText(page, "Added 50 plays");
  await waitForText(page, "Liked track");
  assert.deepEqual(await getStoredPlays(page), expectedPlays);
  await waitUntil(async () => assert.equal(await page.getByLabel("Look tracks up in").inputValue(), "Deezer"));
});

test("on iOS, the app suggests installing before importing, and offers files instead of directories", async (t) => {
  const { page } = await openPage(t, {
    hasTouch: true,
    initScript: () => Object.assign(navigator, { standalone: false }),
  });
  await waitForText(page, "Install Ebb before you import");
  await waitForText(page, "Choose your music files");
});

test("ambiguous dates prompt for the date order", async (t) => {
  const { page } = await openPage(t);
  const buffer = Buffer.from("time,artist,title\n02/03/2024 12:00,Osier,Neap\n");
  await selectFiles(page, /Bring your history/, { name: "typed.csv", mimeType: "text/csv", buffer });
  await waitForText(page, "No plays were added");
  await getButton(page, "Read day first").click();
  await waitForText(page, "Added 1 play");
  assert.match(new Date((await getStoredPlays(page))[0].at).toISOString(), /^2024-03-02/);
});

test("if IndexedDB is blocked, the app uses in-memory storage and shows a notice", async (t) => {
  const workerSource = await readFile(join(siteDirectory, "lib/worker.js"), "utf8");
  const blockIndexedDbScript =
    'IDBFactory.prototype.open = () => { throw new DOMException("refused", "SecurityError"); };';
  const { page } = await openPage(t, {
    initScript: blockIndexedDbScript,
    routes: { "lib/worker.js": { body: blockIndexedDbScript + workerSource } },
  });
  await waitForText(page, "Nothing from this visit will be kept");
  await importFromWelcome(page, buildSpotifyExport(buildTracks(5), 2));
  assert.equal((await getRecommendedTitles(page)).length, 5);

  await openView(page, "Your data");
  await selectFiles(page, "Open a table file", join(siteDirectory, "demo/table.ebb"));
  await waitForText(page, "will not store it");
  assert.equal((await getTitles(page, "Plays")).length, 10);
});

test("a full localStorage causes no error", async (t) => {
  const { page } = await openPage(t);
  await page.evaluate(() => {
    for (let size = 1 << 22; size >= 1; size /= 2) {
      try {
        localStorage.setItem("other", (localStorage.getItem("other") ?? "") + "x".repeat(size));
      } catch {
        // Quota exceeded: retry with half the size.
      }
    }
  });
  await importFromWelcome(page, buildSpotifyExport(buildTracks(5), 2));
  assert.equal((await getRecommendedTitles(page)).length, 5);
  assert.deepEqual(await page.locator(".error-banner, .notice").allInnerTexts(), []);
});

test("a corrupt table is reported, and the last valid table is used", async (t) => {
  const table = await readFile(join(siteDirectory, "demo/table.ebb"));
  const { page, server } = await openPage(t, { path: "#for-you", routes: { "table.ebb": { body: table } } });
  await getRecommendedTitles(page);
  server.routes["table.ebb"] = { body: table.subarray(0, 1000) };
  await page.reload();
  await waitForText(page.getByRole("region", { name: "Notices" }), /table\.ebb is not in use/);
  assert.ok((await getRecommendedTitles(page)).length > 0);
});
