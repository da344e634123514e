// Browsing, the queue, gapless playback and ReplayGain.
import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import {
  assertAccessible,
  disableDirectoryPicker,
  getButton,
  getStoredPlays,
  getTitles,
  openDirectory,
  openView,
  selectFiles,
  selectMenuItem,
  siteDirectory,
  useBrowser,
  waitForCurrentTitle,
  waitForFocus,
  waitForPlaybackPosition,
  waitForText,
  waitForTitles,
  waitUntil,
} from "./app.mjs";
import { createTempDirectory, filesInEveryFormat } from "./audio.mjs";

const openPage = useBrowser();

test("an album plays in disc and track order, without gaps, at its album gain", async (t) => {
  const createFile = (title, disc, track) => ({
    ...{
      seconds: 2,
      title,
      disc,
      track,
      artist: title,
      album: "Tides",
      album_artist: "Osier",
      date: "2004",
      genre: "folk",
    },
    ...{ REPLAYGAIN_TRACK_GAIN: "-20.00 dB", REPLAYGAIN_ALBUM_GAIN: "-6.02 dB" },
  });
  const directory = await createTempDirectory(t, {
    "Tides/a.flac": createFile("Third", 2, 1),
    "Tides/b.flac": createFile("Second", 1, 10),
    "Tides/c.flac": createFile("First", 1, 2),
    "Tides/cover.png": await readFile(join(siteDirectory, "icon.png")),
    "single.opus": { title: "Single", artist: "Tern", R128_TRACK_GAIN: String(-25 * 256) },
  });
  function logPlayCalls() {
    window.showDirectoryPicker = undefined;
    window.playCalls = [];
    const { play } = HTMLMediaElement.prototype;
    let previousAudio;
    HTMLMediaElement.prototype.play = function () {
      const isBuffered = this !== previousAudio && this.readyState >= this.HAVE_FUTURE_DATA;
      playCalls.push({ isBuffered, volume: this.volume.toFixed(2) });
      previousAudio = this;
      return play.call(this);
    };
  }
  const { page } = await openPage(t, { initScript: logPlayCalls });
  await openDirectory(page, directory);
  await getButton(page, "Artists").click();
  await waitForTitles(page, "Artists", ["First", "Osier", "Second", "Tern", "Third"]);
  await assertAccessible(page);
  await getButton(page, /^Osier/).click();
  await getButton(page, /^Tides/).press("Enter");
  await waitForText(page, "2004 · 3 tracks");
  await waitForTitles(page, "Tracks", ["First", "Second", "Third"]);
  await page.locator(".group-header img.cover").waitFor();
  await assertAccessible(page);

  await getButton(page, "Play the album").click();
  await waitForCurrentTitle(page, "Single");
  const plays = (await getStoredPlays(page)).slice(0, 3);
  assert.deepEqual(
    plays.map(({ title, trackNumber }) => `${title} ${trackNumber}`),
    ["First 2", "Second 10", "Third 1"],
  );
  assert.deepEqual([plays[0].albumArtist, plays[0].tags, plays[0].playing], ["Osier", ["folk"], undefined]);
  const playCalls = await page.evaluate(() => playCalls);
  assert.deepEqual(
    playCalls.map(({ volume }) => volume),
    ["0.50", "0.50", "0.50", "0.10"],
  );
  assert.ok(playCalls[1].isBuffered && playCalls[2].isBuffered, "a second element must have buffered each next track");

  await page.goBack();
  await page.getByRole("heading", { name: "Osier" }).waitFor();
  await openView(page, "Your data");
  await page.getByLabel("Even out loudness").uncheck();
  await waitUntil(async () => assert.equal(await page.locator("audio").evaluate((audio) => audio.volume), 1));
});

test("the queue keeps the listener's tracks through clicks, reordering, a reload and a new library", async (t) => {
  const directory = await createTempDirectory(t, filesInEveryFormat);
  const { page } = await openPage(t, { initScript: disableDirectoryPicker });
  const getQueue = () => getTitles(page, "Queued tracks");
  await openDirectory(page, directory);
  await getButton(page, /^Play Slack Water/).click();
  await getButton(page, "Queue").click();
  await waitUntil(async () => assert.equal((await getQueue()).length, 5));
  await page.keyboard.press("Escape");

  await t.test("a queued track that the auto-DJ had recommended is queued once", async () => {
    for (const title of ["Spindrift", "Creek Bed", "夜の海"]) await selectMenuItem(page, title, "Add to the queue");
    await page.keyboard.press("q");
    await waitUntil(async () => assert.deepEqual((await getQueue()).slice(0, 3), ["Spindrift", "Creek Bed", "夜の海"]));
    assert.equal(new Set(await getQueue()).size, 5);
    assert.equal((await getQueue()).length, 5);
    await page.getByLabel("Auto-DJ keeps it full").uncheck();
    await waitForTitles(page, "Queued tracks", ["Spindrift", "Creek Bed", "夜の海"]);
  });

  await t.test("rows move by keyboard and by dragging, and a removal can be undone", async () => {
    await getButton(page, "Move Spindrift").press("ArrowDown");
    await waitForTitles(page, "Queued tracks", ["Creek Bed", "Spindrift", "夜の海"]);
    await waitForFocus(page, "Move Spindrift");
    await getButton(page, "Move 夜の海").dragTo(getButton(page, "Move Creek Bed"), { targetPosition: { x: 5, y: 8 } });
    await waitForTitles(page, "Queued tracks", ["夜の海", "Creek Bed", "Spindrift"]);
    await getButton(page, "Take Creek Bed off the queue").press("Enter");
    await waitForFocus(page, "Take Spindrift off the queue");
    await getButton(page, "Undo").click();
    await waitForTitles(page, "Queued tracks", ["夜の海", "Creek Bed", "Spindrift"]);
    await page.keyboard.press("Escape");
  });

  await t.test("a click keeps the queue, and a reload resumes the same play at its position", async () => {
    await getButton(page, /^Play Neap/).click();
    await waitForCurrentTitle(page, "Neap");
    await page.getByRole("slider", { name: "Position" }).fill("0");
    await waitUntil(async () => assert.equal((await getStoredPlays(page)).at(-1).title, "Neap"));
    await waitForPlaybackPosition(page, 2.2);
    await page.reload();
    await waitForCurrentTitle(page, "Neap");
    const resumeSeconds = Number(await page.getByRole("slider", { name: "Position" }).inputValue());
    assert.ok(resumeSeconds >= 2, `the restored position is ${resumeSeconds}`);
    await waitUntil(async () => assert.ok((await getStoredPlays(page)).at(-1).playedMs >= 1900));
    await waitForText(page, "needs a click");
    await selectFiles(page, "Play", directory);
    await waitForPlaybackPosition(page, resumeSeconds + 1);
    await page.locator("h1").press("Space");
    await waitUntil(async () => {
      const neapPlays = (await getStoredPlays(page)).filter(({ title }) => title === "Neap");
      assert.deepEqual(
        neapPlays.map(({ playedMs }) => playedMs >= 2800),
        [true],
      );
    });
    await page.keyboard.press("q");
    await waitForTitles(page, "Queued tracks", ["夜の海", "Creek Bed", "Spindrift"]);
    await page.keyboard.press("Escape");
  });

  await t.test("Next is a skip, which the history marks, and Previous is not", async () => {
    await page.keyboard.press("n");
    await waitUntil(async () => assert.equal((await getStoredPlays(page)).at(-1).title, "夜の海"));
    await page.keyboard.press("j");
    await page.keyboard.press("p");
    await waitForCurrentTitle(page, "Neap");
    await openView(page, "Your data");
    const rows = page.getByRole("list", { name: "Plays" }).getByRole("listitem");
    await rows.filter({ hasText: "Neap" }).filter({ hasText: "Skipped" }).waitFor();
    assert.doesNotMatch(await rows.filter({ hasText: "夜の海" }).innerText(), /Skipped/);
  });

  await t.test("a new library drops the queued tracks that it lacks, and relinks moved ones", async () => {
    await openView(page, "Library");
    await selectFiles(
      page,
      "Open a folder",
      await createTempDirectory(t, { "moved.m4a": filesInEveryFormat["e.m4a"] }),
    );
    await waitForTitles(page, "Files", ["Spindrift"]);
    await getButton(page, "Queue").click();
    await waitForTitles(page, "Queued tracks", ["Spindrift"]);
    await page.keyboard.press("n");
    await page.keyboard.press("Escape");
    await page.locator(".track.current").waitFor();
  });
});
