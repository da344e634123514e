// Times 50-track lists through the package, with a simulated library of 100,000 tracks and 50,000 plays.
//
//   ./build.sh bench lists [--table FILE] [--cpu]
//
// --cpu measures CPU time, for a machine that is busy with other work.
import { readFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { open } from "../dist/lib/ebb.js";

const { values: flags } = parseArgs({ options: { table: { type: "string" }, cpu: { type: "boolean" } } });
const [trackCount, playCount, runCount] = [100_000, 50_000, 30];
const minuteMs = 60_000;
let now = Date.UTC(2022, 0, 1);

let seed = 1;
function nextRandom() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}
const nextSkewedIndex = (count) => Math.floor(count * nextRandom() ** 4);

const genres = Array.from({ length: trackCount / 20 }, () => [1, 2, 3].map(() => `genre ${nextSkewedIndex(300)}`));
const tracks = Array.from({ length: trackCount }, (_, id) => ({
  id,
  title: `Track ${id}`,
  artist: `Artist ${Math.floor(id / 20)}`,
  album: `Album ${Math.floor(id / 10)}`,
  trackNumber: (id % 10) + 1,
  tags: genres[Math.floor(id / 20)],
}));
const addPlayStats = (track) => ({
  ...track,
  playCount: 1 + nextSkewedIndex(60),
  lastPlayedAt: now - nextSkewedIndex(1000) * 1440 * minuteMs,
});
const library = tracks.map((track) => (nextRandom() < 0.3 ? addPlayStats(track) : track));

let lastTrackIndex = 0;
function nextPlay() {
  lastTrackIndex = nextRandom() < 0.6 ? (lastTrackIndex + 1) % trackCount : nextSkewedIndex(trackCount);
  now += (nextRandom() < 0.04 ? 600 : 4) * minuteMs;
  return { ...tracks[lastTrackIndex], at: now, playedMs: nextRandom() < 0.2 ? 5000 : 200_000 };
}

const getCpuMs = ({ user, system } = process.cpuUsage()) => (user + system) / 1000;
const readClockMs = flags.cpu ? getCpuMs : () => performance.now();

async function measureMs(call) {
  const start = readClockMs();
  await call();
  return readClockMs() - start;
}

const printRow = (...cells) => console.log(`| ${cells.map((cell) => cell.toFixed?.(0) ?? cell).join(" | ")} |`);

const ebb = await open({ table: flags.table && (await readFile(flags.table)) });
await ebb.record(Array.from({ length: playCount }, nextPlay));
await ebb.fit();
printRow("Call", "First, ms", "Median", "90th percentile");
printRow("---", "---", "---", "---");
printRow("`library.set`", await measureMs(() => ebb.library.set(library)), "", "");

const createListCall = (options) => () => ebb.recommend({ count: 50, at: now, ...options });
for (const [name, call] of Object.entries({
  Next: createListCall({}),
  "Next, only unheard": createListCall({ novelty: 1 }),
  "Artist radio": createListCall({ radio: { artist: "Artist 40" } }),
  "Tag radio": createListCall({ radio: { tag: "genre 0" } }),
  "Daily mix": createListCall({ kind: "daily" }),
  "Forgotten favourites": createListCall({ kind: "forgotten" }),
  "Next, one artist": createListCall({ filter: { artists: ["Artist 40"] } }),
  "`getMixes`": () => ebb.getMixes({ at: now }),
  "Next, one track": createListCall({ count: 1 }),
  "`profile`": () => ebb.profile(),
})) {
  const times = [];
  for (let run = 0; run < runCount; run++) {
    await ebb.record(nextPlay()); // so that no result can come from a cache
    times.push(await measureMs(call));
  }
  const sorted = times.toSorted((a, b) => a - b);
  printRow(name, times[0], sorted[runCount / 2], sorted[runCount * 0.9]);
}
await ebb.close();
