// Helpers for the browser tests: they serve the built app under `basePath`, and perform user actions on it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import axe from "axe-core";
import { launchBrowser } from "../../test/browser.mjs";
import { distDirectory, startServer } from "../../test/server.mjs";

export const siteDirectory = join(distDirectory, "site");
export const basePath = "/music/ebb/";
export const viewNames = ["For you", "Search", "Library", "Statistics", "Your taste", "Your data"];
const timeoutMs = 45_000;
// Without an audio device, Firefox fails to play any file unless its audio backend is mocked.
const firefoxUserPrefs = { "media.cubeb.force_mock_context": true };

/** Launches a browser for the test file. Returns `openPage`, which opens the app in a context with empty storage. */
export function useBrowser(name = "chromium", launchOptions = {}) {
  let browser;
  before(async () => {
    browser = await launchBrowser(name, { firefoxUserPrefs, ...launchOptions });
  });
  after(() => browser?.close());

  return async function openPage(t, { path = "", routes, headers, initScript, ...options } = {}) {
    const server = await startServer(siteDirectory, { base: basePath, routes, headers });
    // Without a GPU, the animation of a loading skeleton takes CPU time from the engine.
    const context = await browser.newContext({ ...(name === "chromium" && { reducedMotion: "reduce" }), ...options });
    const pageErrors = [];
    context.setDefaultTimeout(timeoutMs);
    context.on("weberror", (error) => pageErrors.push(error.error().message));
    context.on(
      "console",
      (message) => /Content.Security.Policy/i.test(message.text()) && pageErrors.push(message.text()),
    );
    t.after(async () => {
      await context.close();
      server.close();
      assert.deepEqual(pageErrors, []);
    });
    if (initScript) await context.addInitScript(initScript);
    const page = await context.newPage();
    await page.goto(server.url + path);
    return { page, context, server };
  };
}

/** Retries `assertion` every 100 ms and returns its result. Rethrows its last error after `timeoutMs`. */
export async function waitUntil(assertion) {
  for (const deadline = Date.now() + timeoutMs; ; await sleep(100)) {
    try {
      return await assertion();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export const getButton = (container, name) => container.getByRole("button", { name, exact: typeof name === "string" });
export const waitForText = (container, text) => container.getByText(text).first().waitFor();
export const getTitles = (page, listName) =>
  page.getByRole("list", { name: listName, exact: true }).locator(".title").allTextContents();

export async function openView(page, name) {
  await page.getByRole("navigation").getByRole("link", { name }).click();
  await page.getByRole("heading", { level: 1, name }).waitFor();
}

export const waitUntilLoaded = (page) => page.locator(".skeleton").first().waitFor({ state: "detached" });

/** Waits for the list of recommendations, and resolves to its titles. */
export async function getRecommendedTitles(page) {
  await page.getByRole("list", { name: "Recommendations" }).waitFor();
  return getTitles(page, "Recommendations");
}

export async function selectFiles(page, buttonName, files) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), getButton(page, buttonName).click()]);
  await chooser.setFiles(files);
}

export async function dropFiles(page, files) {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of files) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await page.dispatchEvent("h1", "drop", { dataTransfer });
}

/** Drops real files or directories on the page, as from a file manager. */
export async function dropPaths(page, paths) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: paths, dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: 20, y: 20, data });
  await session.detach();
}

export const waitForTitles = (page, listName, expectedTitles) =>
  waitUntil(async () => assert.deepEqual(await getTitles(page, listName), expectedTitles));

export const getCurrentTitle = (page) => page.locator(".player .now-playing .title").textContent();

export const waitForCurrentTitle = (page, expectedTitle) =>
  waitUntil(async () => assert.equal(await getCurrentTitle(page), expectedTitle));

export const waitForFocus = (page, expectedLabel) =>
  waitUntil(async () =>
    assert.equal(
      await page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent),
      expectedLabel,
    ),
  );

/** Opens the menu of the track with `title`, and clicks its item `itemName`. */
export async function selectMenuItem(page, title, itemName) {
  await getButton(page, `More for ${title}`).first().click();
  await getButton(page.getByRole("dialog"), itemName).click();
}

/** Opens `directory` from the welcome screen, and waits for the scan. It requires `disableDirectoryPicker`. */
export async function openDirectory(page, directory) {
  await selectFiles(page, /Open your music folder/, directory);
  await page.getByRole("list", { name: "Files" }).waitFor();
  await page.locator(".scan").waitFor({ state: "detached" });
}

export async function downloadFile(page, buttonName) {
  const [file] = await Promise.all([page.waitForEvent("download"), getButton(page, buttonName).click()]);
  return file.path();
}

/** An init script that removes `showDirectoryPicker`, so the app uses a file input, as in Firefox and Safari. */
export function disableDirectoryPicker() {
  window.showDirectoryPicker = undefined;
}

export async function importFromWelcome(page, files) {
  await selectFiles(page, /Bring your history/, files);
  await getButton(page, "See recommendations").click();
}

/** Reads the plays stored under `name` through a second engine, as another tab would. */
export function getStoredPlays(page, name = `app${basePath}`) {
  return page.evaluate(
    async ([url, name]) => {
      window.readerEngine ??= import(url).then(({ open }) => open({ name }));
      return (await window.readerEngine).history();
    },
    [`${basePath}lib/ebb.js`, name],
  );
}

export const setPlaybackRate = (page, rate) =>
  page.locator("audio").evaluate((audio, rate) => {
    audio.defaultPlaybackRate = audio.playbackRate = rate;
  }, rate);

export const waitForPlaybackPosition = (page, seconds) =>
  waitUntil(async () => assert.ok((await page.locator("audio").evaluate((audio) => audio.currentTime)) >= seconds));

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run({ preload: false }));
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`)),
    [],
  );
}

/** Returns a Spotify export in which `tracks`, as [artist, title], are played in order on each of `dayCount` days. */
export function buildSpotifyExport(tracks, dayCount = 30) {
  const rows = Array.from({ length: dayCount }, (_, dayIndex) =>
    tracks.map(([artist, title], i) => ({
      ts: new Date(Date.now() - (dayCount - dayIndex + 1) * 86_400_000 + i * 200_000)
        .toISOString()
        .replace(/\.\d+/, ""),
      ms_played: 180_000,
      master_metadata_track_name: title,
      master_metadata_album_artist_name: artist,
      master_metadata_album_album_name: null,
      spotify_track_uri: `spotify:track:${String(i).padStart(22, "0")}`,
    })),
  );
  return {
    name: "Streaming_History_Audio_0.json",
    mimeType: "application/json",
    buffer: Buffer.from(JSON.stringify(rows.flat())),
  };
}

export const buildTracks = (count) => Array.from({ length: count }, (_, i) => [`Artist ${i}`, `Song ${i}`]);

export const waitForServiceWorker = (page) =>
  waitUntil(async () => assert.ok(await page.evaluate(() => !!navigator.serviceWorker.controller)));
