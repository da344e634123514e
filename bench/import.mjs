// Times the import of a zipped Spotify extended history in Chromium, from the file on disk to the plays stored.
// usage: ./build.sh bench import [MEGABYTES...]
import { closeSync, openSync, statSync, writeSync } from "node:fs";
import { join } from "node:path";
import { Zip, ZipDeflate } from "fflate";
import { launchWithProfile } from "../test/browser.mjs";
import { createTemporaryDirectory, servePackage } from "../wasm/test/support.mjs";

const rowsPerFile = 16_000;
const distinctTrackCount = 60_000;

let seed = 1;
function nextRandom() {
  seed = (seed * 48271) % 0x7fffffff;
  return seed / 0x7fffffff;
}

/** Returns a simulated row with every field of a real one. Play counts are skewed towards a few tracks. */
function createRow(endTime, playedMs) {
  const track = Math.floor(distinctTrackCount * nextRandom() ** 3);
  const createWord = (number) =>
    Math.imul(number + 1, 2654435761)
      .toString(36)
      .replace("-", "");
  return {
    ts: `${new Date(endTime).toISOString().slice(0, 19)}Z`,
    platform: "android",
    ms_played: playedMs,
    conn_country: "ZZ",
    ip_addr: `192.0.2.${Math.floor(endTime / 1e8) % 250}`,
    master_metadata_track_name: `The ${createWord(track)} of ${createWord(track * 7)}`,
    master_metadata_album_artist_name: `Artist ${createWord(Math.floor(track / 12))}`,
    master_metadata_album_album_name: `Album ${createWord(Math.floor(track / 6))}`,
    spotify_track_uri: `spotify:track:${[1, 2, 3, 4]
      .map((n) => createWord(track * n + n))
      .join("")
      .padEnd(22, "0")
      .slice(0, 22)}`,
    episode_name: null,
    episode_show_name: null,
    spotify_episode_uri: null,
    audiobook_title: null,
    audiobook_uri: null,
    audiobook_chapter_uri: null,
    audiobook_chapter_title: null,
    reason_start: "trackdone",
    reason_end: playedMs < 30_000 ? "fwdbtn" : "trackdone",
    shuffle: nextRandom() < 0.5,
    skipped: playedMs < 30_000,
    offline: false,
    offline_timestamp: Math.floor((endTime - playedMs) / 1000),
    incognito_mode: false,
  };
}

function writeExport(path, megabytes) {
  const file = openSync(path, "w");
  const zip = new Zip((_error, bytes) => writeSync(file, bytes));
  let endTime = Date.UTC(2010, 0);
  for (let writtenBytes = 0, fileIndex = 0; writtenBytes < megabytes * 1e6; fileIndex++) {
    const rows = Array.from({ length: rowsPerFile }, () => {
      const playedMs = Math.floor(nextRandom() < 0.25 ? nextRandom() * 20_000 : 120_000 + nextRandom() * 150_000);
      endTime += playedMs + 1000;
      return createRow(endTime, playedMs);
    });
    const json = Buffer.from(JSON.stringify(rows, null, 2));
    const zipEntry = new ZipDeflate(`Spotify Extended Streaming History/Streaming_History_Audio_${fileIndex}.json`);
    zip.add(zipEntry);
    zipEntry.push(json, true);
    writtenBytes += json.length;
  }
  zip.end();
  closeSync(file);
}

async function measureImport() {
  const ebb = await openEbb();
  let longestStallMs = 0;
  let lastTickMs = performance.now();
  const timer = setInterval(() => {
    longestStallMs = Math.max(longestStallMs, performance.now() - lastTickMs);
    lastTickMs = performance.now();
  });
  const start = performance.now();
  const { added } = await ebb.import(document.querySelector("input").files);
  const seconds = (performance.now() - start) / 1000;
  clearInterval(timer);
  const { memoryBytes, storage } = await ebb.status();
  return { plays: added, seconds, "wasm MB": memoryBytes / 1e6, "stored MB": storage.bytes / 1e6, longestStallMs };
}

const sizesMb = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [200, 2000];
const server = await servePackage();
const results = {};
for (const megabytes of sizesMb) {
  const directory = createTemporaryDirectory();
  const path = join(directory, "my_spotify_data.zip");
  writeExport(path, megabytes);
  const context = await launchWithProfile(join(directory, "profile"));
  const page = await context.newPage();
  await page.goto(server.url);
  await page.setContent('<input type="file">');
  await page.setInputFiles("input", path);
  const metrics = { "zip MB": statSync(path).size / 1e6, ...(await page.evaluate(measureImport)) };
  results[`${megabytes} MB`] = Object.fromEntries(
    Object.entries(metrics).map(([name, value]) => [name, +value.toFixed(1)]),
  );
  await context.close();
}
server.close();
console.table(results);
