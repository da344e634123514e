import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertAccessible,
  disableDirectoryPicker,
  dropFiles,
  getButton,
  getCurrentTitle,
  getRecommendedTitles,
  getStoredPlays,
  getTitles,
  openDirectory,
  openView,
  selectFiles,
  setPlaybackRate,
  useBrowser,
  waitForPlaybackPosition,
  waitForText,
  waitUntil,
} from "./app.mjs";
import { createTempDirectory, encodeAudio, filesInEveryFormat } from "./audio.mjs";

const openPage = useBrowser();

async function openWithLibrary(t, files, options) {
  const fixture = await openPage(t, { initScript: disableDirectoryPicker, ...options });
  await openDirectory(fixture.page, await createTempDirectory(t, files));
  return fixture;
}

test("every format is scanned and played to its end, and the auto-DJ plays the whole library", async (t) => {
  const { page } = await openWithLibrary(t, { ...filesInEveryFormat, "cover.jpg": "no music", "._a.mp3": "no music" });
  const expected = ["Slack Water", "夜の海", "Neap", "مدّ وجزر", "Spindrift", "Creek Bed"];
  assert.deepEqual(await getTitles(page, "Files"), expected);
  assert.deepEqual(await page.locator(".duration").allTextContents(), Array(6).fill("0:40"));
  await page.locator("img.cover").waitFor();

  await setPlaybackRate(page, 16);
  await getButton(page, "Start the auto-DJ").click();
  const plays = await waitUntil(async () => {
    const storedPlays = await getStoredPlays(page);
    assert.ok(storedPlays.length > 6, "the auto-DJ must continue after all 6 tracks have played");
    return storedPlays.slice(0, 6);
  });
  assert.deepEqual(plays.map((play) => play.title).sort(), expected.toSorted());
  for (const play of plays)
    assert.ok(play.chosen && play.playedMs > 35_000 && play.playedMs < 41_000, JSON.stringify(play));
  const untagged = plays.find((play) => play.title === "Creek Bed");
  assert.deepEqual([untagged.artist, untagged.album, untagged.trackNumber], ["Samphire", "Saltings", 3]);
});

test("files with the same name are distinct, and a block applies to the track and not its path", async (t) => {
  const { page } = await openWithLibrary(t, { "01.flac": { title: "Neap", artist: "Osier" } });
  const addFile = async (title, artist) =>
    selectFiles(page, "Add files", {
      name: "01.flac",
      mimeType: "",
      buffer: await encodeAudio(".flac", { title, artist }),
    });
  await getButton(page, "More for Neap").click();
  await getButton(page, "Block this track").click();
  await waitForText(page, "Blocked “");
  await addFile("Shingle", "Tern");
  await waitUntil(async () => assert.deepEqual(await getTitles(page, "Files"), ["Neap", "Shingle"]));

  await dropFiles(page, [
    ["Intro.mp3", "one"],
    ["Intro.mp3", "another"],
  ]);
  await waitForText(page, "4 tracks");

  const movedFiles = {
    "01.flac": { title: "Spindrift", artist: "Fulmar" },
    "02.flac": { title: "Neap", artist: "Osier" },
  };
  await selectFiles(page, "Open a folder", await createTempDirectory(t, movedFiles));
  await waitForText(page, "Spindrift");
  await openView(page, "For you");
  await waitUntil(async () => assert.deepEqual(await getRecommendedTitles(page), ["Spindrift"]));
  await openView(page, "Library");
  await getButton(page, "More for Neap").click();
  await getButton(page, "Unblock this track").click();
  await openView(page, "For you");
  await waitUntil(async () => assert.deepEqual((await getRecommendedTitles(page)).sort(), ["Neap", "Spindrift"]));
});

test("a scan continues after an unreadable subdirectory and after files are added", async (t) => {
  function mockSlowDirectory() {
    const createFileHandle = (name) => ({ kind: "file", name, getFile: async () => new File(["sound"], name) });
    const unreadableDirectory = {
      kind: "directory",
      name: "System Volume Information",
      values() {
        throw new DOMException("locked", "NotAllowedError");
      },
    };
    window.showDirectoryPicker = async () => ({
      async *values() {
        yield createFileHandle("First.mp3");
        await new Promise((resumeScan) => Object.assign(window, { resumeScan }));
        yield* [unreadableDirectory, createFileHandle("Last.mp3")];
      },
    });
  }
  const { page } = await openPage(t, { initScript: mockSlowDirectory });
  await getButton(page, /Open your music folder/).click();
  await waitForText(page, "Looking for music");
  await dropFiles(page, [["Added.mp3", "sound"]]);
  await page.evaluate(() => resumeScan());
  await waitUntil(async () => assert.deepEqual(await getTitles(page, "Files"), ["First", "Last", "Added"]));
  await waitForText(page, "System Volume Information");
});

test("the queue, seeking, volume and media keys control playback", async (t) => {
  const { page } = await openWithLibrary(t, filesInEveryFormat, {
    initScript: () => {
      window.showDirectoryPicker = undefined;
      window.mediaKeys = {};
      navigator.mediaSession.setActionHandler = (action, handler) =>
        Object.assign(window.mediaKeys, { [action]: handler });
    },
  });
  const audio = page.locator("audio");
  await getButton(page, /^Play Slack Water/).click();
  await waitForPlaybackPosition(page, 0.5);
  await waitUntil(async () => {
    const mediaMetadata = await page.evaluate(() => [
      navigator.mediaSession.metadata.title,
      navigator.mediaSession.metadata.artwork.length,
    ]);
    assert.deepEqual(mediaMetadata, ["Slack Water", 1]);
  });
  await page.evaluate(() => mediaKeys.pause());
  await page.getByRole("slider", { name: "Position" }).fill("20");
  await page.getByRole("slider", { name: "Volume" }).fill("0.5");
  assert.deepEqual(await audio.evaluate((element) => [element.paused, element.currentTime, element.volume]), [
    true,
    20,
    0.5,
  ]);

  await getButton(page, "More for Spindrift").click();
  await getButton(page, "Add to the queue").click();
  await getButton(page, "Queue").click();
  assert.equal((await getTitles(page, "Queued tracks"))[0], "Spindrift");
  await assertAccessible(page);
  await page.keyboard.press("Escape");
  await assertAccessible(page);

  await page.evaluate(() => mediaKeys.nexttrack());
  assert.equal(await getCurrentTitle(page), "Spindrift");
  await audio.evaluate((element) => element.pause());
  await getButton(page, "Previous").click();
  await waitUntil(async () => assert.equal(await getCurrentTitle(page), "Slack Water"));
});

test("dialogs restore focus, and the player precedes the list in tab order", async (t) => {
  const { page } = await openWithLibrary(t, { "a.flac": { title: "Neap" } });
  const getFocusedLabel = () => page.evaluate(() => document.activeElement.ariaLabel);
  await getButton(page, "More for Neap").press("Enter");
  await getButton(page, "Remove all its plays").press("Enter");
  await waitUntil(async () => assert.equal(await getFocusedLabel(), "More for Neap"));

  await getButton(page, /^Play Neap/).press("Enter");
  await waitForPlaybackPosition(page, 0.1);
  await getButton(page, "Open a folder").press("Shift+Tab");
  assert.equal(await getFocusedLabel(), "Queue");
});

test("a directory is restored and rescanned on the next page load", async (t) => {
  // The native picker cannot be automated, so the mock returns a real handle from the origin private file system.
  const { page } = await openPage(t, {
    initScript: () => Object.assign(window, { showDirectoryPicker: () => navigator.storage.getDirectory() }),
  });
  const addFile = async (title) =>
    page.evaluate(
      async ([name, bytes]) => {
        const directory = await (await navigator.storage.getDirectory()).getDirectoryHandle("inner", { create: true });
        const writer = await (await directory.getFileHandle(name, { create: true })).createWritable();
        await writer.write(new Uint8Array(bytes));
        await writer.close();
      },
      [`${title}.ogg`, [...(await encodeAudio(".ogg", { title, seconds: 10 }))]],
    );
  await addFile("First");
  await getButton(page, /Open your music folder/).click();
  await waitForText(page, "1 track");
  await page.locator(".scan").waitFor({ state: "detached" });
  await addFile("Second");
  await page.reload();
  await waitUntil(async () => assert.deepEqual(await getTitles(page, "Files"), ["First", "Second"]));
  await getButton(page, /^Play First/).click();
  await waitForPlaybackPosition(page, 0.3);
});

test("a large library renders only the visible rows, and can be filtered", async (t) => {
  const wav = await encodeAudio(".wav", { seconds: 0.01 });
  const { page } = await openWithLibrary(
    t,
    Object.fromEntries(Array.from({ length: 1000 }, (_, i) => [`Café ${i}.wav`, wav])),
  );
  await getButton(page, /^Play Café 0/).press("End");
  await waitForText(page, "Café 999");
  assert.ok((await getTitles(page, "Files")).length < 50);
  await page.getByRole("searchbox").fill("cafe 777");
  await waitUntil(async () => assert.deepEqual(await getTitles(page, "Files"), ["Café 777"]));
});

test("a file plays before the engine loads, and is recorded afterwards", async (t) => {
  const { page, context, server } = await openPage(t, {
    path: "icon.svg",
    serviceWorkers: "block",
    initScript: disableDirectoryPicker,
  });
  let releaseWasm;
  const wasmReleased = new Promise((resolve) => {
    releaseWasm = resolve;
  });
  await context.route(/\.wasm$/, (route) => wasmReleased.then(() => route.continue()));
  await page.goto(server.url);
  await selectFiles(page, /Open your music folder/, await createTempDirectory(t, { "a.flac": { title: "Early" } }));
  await getButton(page, /^Play Early/).click();
  await waitForPlaybackPosition(page, 1);
  releaseWasm();
  await waitUntil(async () => assert.equal((await getStoredPlays(page))[0]?.title, "Early"));
});
