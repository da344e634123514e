// Opening files: names from tags and paths, the routes by which files arrive, and files that do not play.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import {
  disableDirectoryPicker,
  downloadFile,
  dropPaths,
  getButton,
  getRecommendedTitles,
  getStoredPlays,
  getTitles,
  openDirectory,
  openView,
  selectFiles,
  useBrowser,
  waitForCurrentTitle,
  waitForText,
  waitForTitles,
  waitUntil,
} from "./app.mjs";
import { createTempDirectory, encodeAudio } from "./audio.mjs";

const openPage = useBrowser();

/** Returns an ID3v2.3 tag whose text frames declare Latin-1, as old taggers did for any code page. */
function buildId3v2Tag(frames) {
  const body = Buffer.concat(
    Object.entries(frames).flatMap(([id, value]) => {
      const bytes = Buffer.from(value, "latin1");
      return [Buffer.from(id), Buffer.of(0, 0, 0, bytes.length + 1, 0, 0, 0), bytes];
    }),
  );
  return Buffer.concat([Buffer.from("ID3"), Buffer.of(3, 0, 0, 0, 0, body.length >> 7, body.length & 127), body]);
}

function buildId3v1Tag(title, artist) {
  const tag = Buffer.alloc(128, 0).fill(255, 127);
  tag.write(`TAG${title.slice(0, 30)}`, "latin1");
  tag.write(artist, 33, "latin1");
  return tag;
}

test("names come from tags, unless the tags are cut or garbled, and otherwise from paths", async (t) => {
  const encodedMp3 = await encodeAudio(".mp3", { seconds: 1 });
  const mp3 = encodedMp3.subarray(10 + ((encodedMp3[8] << 7) | encodedMp3[9])); // without FFmpeg's ID3v2 tag
  const withId3v2 = (frames) => Buffer.concat([buildId3v2Tag(frames), mp3]);
  const longTitle = "A Ferryman Waits Out the Spring Tide";
  const cases = [
    // Path, expected "title / artist / album", and content if it is not the untagged MP3.
    ["...And Ebb - Flow/01 Lull.mp3", "Lull / ...And Ebb / Flow"],
    [".38 Knots - Squall.mp3", "Squall / .38 Knots"],
    [".reef/Shoal/01 Sign.mp3", "Sign / .reef / Shoal"],
    ["99 Red Kites.mp3", "99 Red Kites"],
    ["1979.mp3", "1979"],
    ["Gorse - Heath/CD2/1-04 Ling.mp3", "Ling / Gorse / Heath"],
    ["Osier_-_Withy.mp3", "Withy / Osier"],
    ["Tern/2004 - Shingle/12. Pebble.mp3", "Pebble / Tern / Shingle"],
    ["Tern/Sand (2006)/12 Dune.mp3", "Dune / Tern / Sand"],
    ["Tern/Spit (Disc 2)/Tern - Spit - 03 - Bar.mp3", "Bar / Tern / Spit"],
    ["Tern/Live/CD 1 - Early/01 Dawn.mp3", "Dawn / Tern / Live"],
    ["Marsh/CD 1/01 Reed.mp3", "Reed / Marsh"],
    ["Rap/Singles/20 Fathom - Deep.mp3", "Deep / 20 Fathom / Singles"],
    ["Rap/Singles/Wader - Mud.mp3", "Mud / Wader / Singles"],
    ["Wader/Black Mud/99 Puddles.mp3", "99 Puddles / Wader / Black Mud"],
    ["50 Knots/Gale/50 Knots - Reef.mp3", "Reef / 50 Knots / Gale"],
    ["a.mp3", "Fuse / EB/FL", withId3v2({ TIT2: "Fuse", TPE1: "EB/FL", TCON: "Folk; Ambient" })],
    ["Маяк - Отлив.mp3", "Отлив / Маяк / Соль", withId3v2({ TIT2: "Îòëèâ", TPE1: "Ìàÿê", TALB: "Ñîëü" })],
    ["Łódka.mp3", "Łódka", withId3v2({ TIT2: "£ódka" })],
    ["b.mp3", "Café / Åsa Öberg", withId3v2({ TIT2: "CafÃ©", TPE1: "Åsa Öberg" })],
    [`${longTitle}.mp3`, `${longTitle} / Osier`, Buffer.concat([mp3, buildId3v1Tag(longTitle, "Osier")])],
    ["c.wav", "Écume / Maëlle", { seconds: 1, title: "Écume", artist: "Maëlle" }],
    ["d.flac", "Neap / Osier / Reeds", { seconds: 1, title: "Neap", album_artist: "Osier", album: "Reeds" }],
  ];
  const files = Object.fromEntries(cases.map(([path, , content = mp3]) => [path, content]));
  const { page } = await openPage(t, { initScript: disableDirectoryPicker, viewport: { width: 1280, height: 1600 } });
  await openDirectory(page, await createTempDirectory(t, { ...files, ".Trash-1000/e.mp3": mp3, "._a.mp3": mp3 }));
  const actualNames = await page
    .locator(".track")
    .evaluateAll((rows) =>
      rows.map((row) =>
        [...row.querySelectorAll(".title, .artist, .note")].map((part) => part.textContent.trim()).join(" / "),
      ),
    );
  assert.deepEqual(actualNames.sort(), cases.map(([, expectedName]) => expectedName).sort());
  await getButton(page, "Genres").click();
  await waitForTitles(page, "Genres", ["Ambient", "Folk"]);
});

test("names that the picker hides can be added, no route duplicates a file, and playlist paths resolve", async (t) => {
  const wav = await encodeAudio(".wav", { seconds: 1 });
  const paths = ["Osier/Reeds/01 Neap.wav", "Tern/Vol. 2: Tides/01 Ebb.wav", "Gorse/Heath/01 Why?.wav"];
  const parent = await createTempDirectory(t, Object.fromEntries(paths.map((path) => [`Music/${path}`, wav])));
  const directory = join(parent, "Music");
  const { page } = await openPage(t);
  // The native picker cannot be automated, so the handle of a dropped directory stands in for its result.
  await page.evaluate(() => {
    function captureHandle(event) {
      event.stopPropagation();
      event.preventDefault();
      const handle = event.dataTransfer.items[0].getAsFileSystemHandle();
      window.showDirectoryPicker = () => handle;
    }
    addEventListener("drop", captureHandle, { capture: true, once: true });
  });
  await dropPaths(page, [directory]);
  await getButton(page, /Open your music folder/).click();
  await waitForTitles(page, "Files", ["Neap"]);
  await selectFiles(page, "Add hidden files", directory);
  await waitForText(page, "Added 2 hidden tracks");

  const otherDirectory = await createTempDirectory(t, { "Fulmar - Spindrift.wav": wav });
  await dropPaths(page, [join(directory, "Osier")]);
  await dropPaths(page, [join(directory, paths[1]), join(otherDirectory, "Fulmar - Spindrift.wav")]);
  await waitForTitles(page, "Files", ["Neap", "Why?", "Ebb", "Spindrift"]);

  await openView(page, "Your data");
  await getButton(page, "Erase everything").click();
  await getButton(page, "Erase").click();
  await waitForText(page, "Everything is erased");
  await dropPaths(page, [directory]);
  await dropPaths(page, [join(otherDirectory, "Fulmar - Spindrift.wav")]);
  await waitForText(page, "4 tracks");
  await openView(page, "For you");
  await waitUntil(async () => assert.equal((await getRecommendedTitles(page)).length, 4));
  await getButton(page, "Save").click();
  await waitForText(page, /in the folder “.Music.”.* 1 track from elsewhere/);
  const playlistPaths = (await readFile(await downloadFile(page, /M3U8/), "utf8")).match(/^[^#\n].*/gm);
  assert.equal(playlistPaths.length, 3);
  for (const path of playlistPaths) assert.ok(existsSync(join(directory, path)), path);
});

test("undecodable files are skipped unrecorded, and a truncated one counts only for what played", async (t) => {
  const mp3 = await encodeAudio(".mp3", { title: "Cut" });
  const files = Object.fromEntries(
    Array.from({ length: 30 }, (_, i) => [`A/B/${i + 1}. Broken ${i + 1}.m4a`, "not audio"]),
  );
  files["A/B/31. Cut.mp3"] = mp3.subarray(0, mp3.length / 20);
  files["A/B/32. Good.flac"] = {};
  const { page } = await openPage(t, { initScript: disableDirectoryPicker });
  await openDirectory(page, await createTempDirectory(t, files));
  await getButton(page, /^Play Broken 1 /).click();
  await waitForText(page, /Skipped “.Broken 30.”.* 29 tracks before it/);
  await waitForCurrentTitle(page, "Good");
  assert.deepEqual(await getTitles(page, "Files"), ["Cut", "Good"]);
  const [cutPlay, ...laterPlays] = await waitUntil(async () => {
    const plays = await getStoredPlays(page);
    assert.equal(plays.at(-1)?.title, "Good");
    return plays;
  });
  assert.deepEqual([cutPlay.title, laterPlays.length], ["Cut", 1]);
  assert.ok(cutPlay.playedMs < 4000, `playedMs is ${cutPlay.playedMs}, expected about 2000`);
});
