// Tests `attach` and `tracker` through the player example.
import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import {
  assertAccessible,
  basePath,
  getButton,
  getStoredPlays,
  setPlaybackRate,
  useBrowser,
  waitForPlaybackPosition,
  waitForText,
  waitUntil,
} from "./app.mjs";
import { createTempDirectory } from "./audio.mjs";

const openPage = useBrowser();
const path = "examples/player/";
const getPlays = (page) => getStoredPlays(page, "player-example");
const assertNear = (actualMs, expectedMs, toleranceMs = 1000) =>
  assert.ok(
    Math.abs(actualMs - expectedMs) <= toleranceMs,
    `${actualMs} ms is not within ${toleranceMs} ms of ${expectedMs} ms`,
  );

async function openExamplePlayer(t, openBrowserPage = openPage) {
  const files = { "long.flac": { seconds: 120 }, "short.ogg": { seconds: 2 }, "broken.mp3": "not audio" };
  const directory = await createTempDirectory(t, files);
  const fixture = await openBrowserPage(t, { path });
  await fixture.page
    .getByLabel("Choose some audio files")
    .setInputFiles(Object.keys(files).map((name) => join(directory, name)));
  return fixture;
}

/** Pauses, and resolves to the position in ms. */
const pausePlayback = (page) =>
  page.locator("audio").evaluate(async (audio) => {
    audio.pause();
    await new Promise((resolve) => setTimeout(resolve, 500));
    return audio.currentTime * 1000;
  });

test("playedMs excludes pauses and seeks", async (t) => {
  const { page } = await openExamplePlayer(t);
  await getButton(page, "long.flac").click();
  await waitForPlaybackPosition(page, 1.5);
  const beforeSeekMs = await pausePlayback(page);
  await page.locator("audio").evaluate((audio) => {
    audio.currentTime = 90;
    return audio.play();
  });
  await waitForPlaybackPosition(page, 91.5);
  const afterSeekMs = (await pausePlayback(page)) - 90_000;
  await getButton(page, "broken.mp3").click();
  await getButton(page, "short.ogg").click();
  await waitForText(page, "short.ogg: 2 s heard");

  const [skippedPlay, finishedPlay, ...otherPlays] = await getPlays(page);
  assert.deepEqual([skippedPlay.title, finishedPlay.title, otherPlays], ["long.flac", "short.ogg", []]);
  assertNear(skippedPlay.playedMs, beforeSeekMs + afterSeekMs, 400);
  assertNear(finishedPlay.playedMs, finishedPlay.durationMs, 300);
  await assertAccessible(page);
});

test("a play in progress is stored when its tab closes", async (t) => {
  const { page, context, server } = await openExamplePlayer(t);
  await setPlaybackRate(page, 16);
  await getButton(page, "long.flac").click();
  await waitForPlaybackPosition(page, 32);
  await setPlaybackRate(page, 1);
  const positionMs = await page.locator("audio").evaluate((audio) => audio.currentTime * 1000);
  // The page displays stored plays, so this waits for the latest periodic save (every 5 s).
  await waitUntil(async () =>
    assert.ok(/(\d+) s heard/.exec(await page.locator("#history").innerText())?.[1] * 1000 > positionMs - 5000),
  );
  await page.close();

  const secondPage = await context.newPage();
  await secondPage.goto(server.url + path);
  const [play, ...otherPlays] = await getPlays(secondPage);
  assert.deepEqual(otherPlays, []);
  assertNear(play.playedMs, positionMs, 5500);
  assert.ok(play.playing, "a play interrupted by closing the tab must keep `playing`, so that it is not a skip");
});

async function assertLoopRecordsPlays({ page }) {
  await page.locator("audio").evaluate((audio) => Object.assign(audio, { loop: true }).loop);
  await getButton(page, "short.ogg").click();
  await waitUntil(async () => assert.ok((await getPlays(page)).length >= 3));
  for (const play of (await getPlays(page)).slice(0, 2)) assertNear(play.playedMs, 2000, 400);
}

test("each loop iteration is recorded as a play", async (t) => assertLoopRecordsPlays(await openExamplePlayer(t)));

describe("firefox", () => {
  const openFirefoxPage = useBrowser("firefox");
  test("each gapless loop iteration is recorded as a play", async (t) =>
    assertLoopRecordsPlays(await openExamplePlayer(t, openFirefoxPage)));
});

test("captions that fail to load do not end the play", async (t) => {
  const { page } = await openExamplePlayer(t);
  await getButton(page, "long.flac").click();
  await waitForPlaybackPosition(page, 0.5);
  await page.locator("audio").evaluate((audio) => {
    const captions = audio.appendChild(Object.assign(document.createElement("track"), { src: "missing.vtt" }));
    captions.track.mode = "hidden";
    return new Promise((resolve) => captions.addEventListener("error", () => resolve()));
  });
  await waitForPlaybackPosition(page, 3);
  const positionMs = await pausePlayback(page);
  await waitUntil(async () => assertNear((await getPlays(page))[0].playedMs, positionMs, 400));
});

test("tracker records two overlapping plays during a crossfade", async (t) => {
  const { page } = await openPage(t, { path });
  const history = await page.evaluate(async (url) => {
    const { open, tracker } = await import(url);
    const ebbPromise = open({ storage: "memory" });
    const playTracker = tracker(ebbPromise);
    const outgoingPlay = playTracker.start({ title: "Out" });
    outgoingPlay.progress(170_000);
    const incomingPlay = playTracker.start({ title: "In", chosen: true }, 5000);
    outgoingPlay.progress(180_000);
    incomingPlay.progress(15_000);
    await outgoingPlay.end();
    incomingPlay.seek(100_000);
    incomingPlay.progress(104_000);
    await incomingPlay.end();
    incomingPlay.progress(200_000);
    await playTracker.start({ title: "Never began" }).end();
    return (await ebbPromise).history();
  }, `${basePath}lib/ebb.js`);
  assert.deepEqual(
    history.map(({ title, playedMs }) => [title, playedMs]),
    [
      ["Out", 180_000],
      ["In", 14_000],
    ],
  );
});
