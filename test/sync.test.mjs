// Runs `ebb sync` against supysonic. internal/subsonic tests the failures that a real server cannot produce on demand.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { createTemporaryDirectory, ebbExecutable } from "../wasm/test/support.mjs";
import { startSupysonic } from "./supysonic.mjs";

/** Returns a second of silent MP3, with ID3v2.3 `frames` of under 128 bytes in total. */
function encodeMp3(frames) {
  const encodeFrame = ([id, text]) => `${id}\0\0\0${String.fromCharCode(text.length + 1)}\0\0\0${text}`;
  const tag = Object.entries(frames).map(encodeFrame).join("");
  const audio = "\xff\xfb\x90".padEnd(417, "\0").repeat(40);
  return Buffer.from(`ID3\x03\0\0\0\0\0${String.fromCharCode(tag.length)}${tag}${audio}`, "latin1");
}

const directory = createTemporaryDirectory();
const [musicDirectory, dataDirectory, historyPath] = ["music", "data", "history.csv"].map((name) =>
  join(directory, name),
);
const tracks = Array.from({ length: 36 }, (_, i) => ({ title: `Track ${i}`, artist: `Artist ${i % 6}` }));
mkdirSync(musicDirectory);
for (const [i, { title, artist }] of tracks.entries()) {
  writeFileSync(join(musicDirectory, `${i}.mp3`), encodeMp3({ TIT2: title, TPE1: artist, TALB: artist, TCON: "Folk" }));
}

// Tracks 0 to 5 were played daily a year ago, and 6 to 11 until last week.
const createRows = (firstIndex, daysAgo) =>
  Array.from({ length: 60 }, (_, i) => {
    const { artist, title } = tracks[firstIndex + (i % 6)];
    const at = new Date(Date.now() - (daysAgo - Math.floor(i / 6)) * 86_400_000 + (i % 6) * 240_000);
    return `${at.toISOString()},${artist},${title}`;
  });
writeFileSync(historyPath, ["time,artist,title", ...createRows(0, 365), ...createRows(6, 17)].join("\n"));

const server = await startSupysonic(musicDirectory);
after(server.stop);

function runSync(args = [], password = server.password) {
  const env = { ...process.env, EBB_PASSWORD: password, XDG_DATA_HOME: dataDirectory };
  const options = { env, encoding: "utf8", timeout: 60_000 };
  const result = spawnSync(
    ebbExecutable,
    ["sync", "--server", server.url, "--user", server.user, historyPath, ...args],
    options,
  );
  assert.ifError(result.error);
  return result;
}

function runSuccessfulSync(args) {
  const { status, stdout, stderr } = runSync(args);
  assert.equal(status, 0, stderr);
  return stdout;
}

/** Resolves to the server's playlists, sorted by ID, with the indexes in `tracks` of their entries. */
async function fetchPlaylists() {
  const playlists = [];
  for (const { id } of (await server.callMethod("getPlaylists")).playlists.playlist ?? []) {
    const { name, entry = [] } = (await server.callMethod("getPlaylist", { id })).playlist;
    playlists.push({ id, name, indexes: entry.map(({ title }) => Number(title.split(" ")[1])) });
  }
  return playlists.sort((left, right) => left.id.localeCompare(right.id));
}

test("ebb sync maintains its playlists on supysonic", async (t) => {
  const songs = (await server.callMethod("search3", { query: "", songCount: 100 })).searchResult3.song;
  const getSongId = (index) => songs.find(({ title }) => title === tracks[index].title).id;
  await server.callMethod("createPlaylist", { name: "Ebb: Worth trying", songId: getSongId(0) });
  const [userPlaylist] = await fetchPlaylists();
  let playlists;
  const getIndexes = (name) =>
    playlists.find((playlist) => playlist.name === name && playlist.id !== userPlaylist.id).indexes;

  await t.test("--dry-run writes nothing", async () => {
    assert.match(runSuccessfulSync(["--dry-run"]), /Ebb: Forgotten favourites\n.*\n +1 +Artist \d - Track [0-5] /);
    assert.deepEqual(await fetchPlaylists(), [userPlaylist]);
    assert.equal(existsSync(dataDirectory), false);
  });

  await t.test("the first run writes each list, and stores no password", async () => {
    runSuccessfulSync();
    playlists = await fetchPlaylists();
    assert.ok(getIndexes("Ebb: Daily mix 1").length > 0);
    assert.deepEqual(getIndexes("Ebb: Forgotten favourites").toSorted(), [0, 1, 2, 3, 4, 5]);
    assert.ok(getIndexes("Ebb: Worth trying").every((index) => index >= 12));
    for (const name of readdirSync(join(dataDirectory, "ebb"))) {
      assert.doesNotMatch(readFileSync(join(dataDirectory, "ebb", name), "utf8"), /salt/);
    }
  });

  await t.test("a run without its state replaces the same playlists, and omits a track with one star", async () => {
    const [ratedIndex] = getIndexes("Ebb: Worth trying");
    await server.callMethod("setRating", { id: getSongId(ratedIndex), rating: 1 });
    rmSync(dataDirectory, { recursive: true });
    runSuccessfulSync();
    const previousIds = playlists.map(({ id }) => id);
    playlists = await fetchPlaylists();
    assert.deepEqual(
      playlists.map(({ id }) => id),
      previousIds,
    );
    assert.ok(playlists.every(({ indexes }) => !indexes.includes(ratedIndex)));
    assert.deepEqual(
      playlists.find(({ id }) => id === userPlaylist.id),
      userPlaylist,
    );
  });

  await t.test("a wrong password and a stopped server are errors", async () => {
    const { status, stderr } = runSync([], "not this one");
    assert.equal(status, 1);
    assert.match(stderr, /^error: .*rejected the user name or the password/);
    assert.deepEqual(await fetchPlaylists(), playlists);
    await server.stop();
    assert.match(runSync().stderr, /^error: .*did not respond/);
  });
});

test("ebb recommend --library reads the same music directory", () => {
  const args = ["recommend", historyPath, "--library", musicDirectory, "--kind", "forgotten", "--format", "m3u8"];
  const { stdout, stderr } = spawnSync(ebbExecutable, args, { encoding: "utf8", timeout: 60_000 });
  assert.ok(stdout.includes(`Artist 3 - Track 3\n${join(musicDirectory, "3.mp3")}\n`), stdout + stderr);
});
