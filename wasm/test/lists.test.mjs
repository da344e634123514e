// The package's lists, library, playlists and profile. core/internal/rerank and core/profile have the detailed tests.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "../../dist/lib/ebb.js";

const minuteMs = 60_000;
const dayMs = 24 * 60 * minuteMs;
const startTime = new Date(2024, 2, 1, 12).getTime();
const at = startTime + 22 * dayMs;

const createTrack = (i) => ({ title: `Song ${i}`, artist: `Artist ${i % 30}`, tags: [`genre ${i % 3}`] });
const library = Array.from({ length: 300 }, (_, i) => ({ ...createTrack(i), id: i, url: `music/${i}.mp3` }));
const getTitles = (tracks) => tracks.map((track) => track.title);
const getSortedIds = (tracks) => tracks.map((track) => track.id).sort((a, b) => a - b);

/** Songs 0 to 19, in order, on each of 20 days. */
const routinePlays = Array.from({ length: 400 }, (_, i) => ({
  ...createTrack(i % 20),
  at: startTime + Math.floor(i / 20) * dayMs + (i % 20) * 4 * minuteMs,
}));

async function openWithPlays(t, plays = routinePlays, options = {}) {
  const ebb = await open(options);
  t.after(() => ebb.close());
  await ebb.record(plays);
  return ebb;
}

const findConcept = async (ebb, name) => (await ebb.profile()).concepts.find((concept) => concept.name === name);

test("a list continues the queue, with reasons", async (t) => {
  const ebb = await openWithPlays(t);
  await ebb.fit();
  const list = await ebb.recommend({ at, count: 3, queue: [createTrack(6), createTrack(7)] });
  assert.deepEqual(getTitles(list), ["Song 8", "Song 9", "Song 10"]);
  assert.deepEqual(list[0].reasons.find(({ kind }) => kind === "own-sequence").track, createTrack(7));
  assert.ok(list[0].probability > 0.3 && !list[0].weak);
});

test("a recorded recommendation is marked as chosen, and is not recommended again while it plays", async (t) => {
  const ebb = await openWithPlays(t);
  const [recommendation] = await ebb.recommend({ at });
  await ebb.record({ ...recommendation, at, playedMs: 0, playing: true });
  assert.equal((await ebb.history()).at(-1).chosen, true);
  assert.ok(!getTitles(await ebb.recommend({ at, count: 20 })).includes(recommendation.title));
});

test("the library supports set, add and remove, and returns the caller's IDs", async (t) => {
  const ebb = await openWithPlays(t);
  const getRecommendedIds = async () => getSortedIds(await ebb.recommend({ at, count: 100 }));
  await ebb.library.set(library.slice(18, 22));
  assert.deepEqual(await getRecommendedIds(), [18, 19, 20, 21]);
  assert.deepEqual(getSortedIds(await ebb.recommend({ at, novelty: 0 })), [18, 19]);
  assert.equal((await ebb.recommend({ at, count: 100, libraryOnly: false })).length, 22);

  await ebb.library.add([library[0], { ...library[20], title: "Renamed" }]);
  await ebb.library.remove([19, 999]);
  await ebb.library.add([library[25]]);
  await ebb.library.remove([18]);
  assert.deepEqual(await getRecommendedIds(), [0, 20, 21, 25]);
  assert.deepEqual(getTitles(await ebb.recommend({ at, novelty: 1 })).sort(), ["Renamed", "Song 21", "Song 25"]);
  assert.equal((await ebb.status()).library, 4);
});

test("a library's play counts affect lists, and are not added to the history", async (t) => {
  const ebb = await openWithPlays(t, []);
  const playStatsById = {
    5: { playCount: 40, lastPlayedAt: at - 400 * dayMs },
    6: { playCount: 9, lastPlayedAt: at - minuteMs },
  };
  await ebb.library.set(library.map((track) => ({ ...track, ...playStatsById[track.id] })));
  assert.deepEqual(getSortedIds(await ebb.recommend({ at, novelty: 0 })), [5]);
  assert.deepEqual(getSortedIds(await ebb.recommend({ at, kind: "forgotten" })), [5]);
  assert.deepEqual(await ebb.history(), []);
});

test("stored settings apply unless a list overrides them", async (t) => {
  const ebb = await openWithPlays(t);
  await ebb.settings({ noRepeatHours: 24 * 7 });
  assert.deepEqual(await ebb.recommend({ at }), []);
  assert.equal((await ebb.recommend({ at, noRepeatHours: 1 })).length, 10);
});

test("a block applies to lists and predictions, including tracks recorded later", async (t) => {
  const ebb = await openWithPlays(t);
  const getResultTitles = async () =>
    getTitles([...(await ebb.recommend({ at, count: 99 })), ...(await ebb.predict({ at, count: 99 }))]);
  await ebb.setRule({ track: createTrack(0) }, "block");
  await ebb.setRule({ tag: "Genre 1" }, "block");
  await ebb.setRule({ artist: "Latecomer" }, "block");
  assert.ok((await getResultTitles()).includes("Song 2"));
  await ebb.record({ title: "Duet", artist: "Artist 2 feat. Latecomer", at: at - dayMs });
  for (const title of ["Song 0", "Song 1", "Song 4", "Duet"])
    assert.ok(!(await getResultTitles()).includes(title), title);
  await ebb.setRule({ track: createTrack(0) }, null);
  assert.ok((await getResultTitles()).includes("Song 0"));
});

test("radio accepts a track, tracks, an artist or a tag", async (t) => {
  const ebb = await openWithPlays(t, []);
  await ebb.library.set(library);
  const unknownTrack = { title: "Not in the library", artist: "Artist 1" };
  for (const radio of [
    { track: createTrack(1) },
    { tracks: [createTrack(1), createTrack(4)] },
    { track: unknownTrack },
    { artist: "artist 1" },
    { tag: "genre 1" },
  ]) {
    const list = await ebb.recommend({ at, radio });
    assert.ok(
      list.length > 0 &&
        list.every((recommendation) => recommendation.id % 3 === 1 && recommendation.reasons[0].kind === "radio"),
      JSON.stringify(radio),
    );
  }
});

test("the daily mix is stable for the local day, across plays, fits and reloads", async (t) => {
  const [morning, night] = [new Date(at).setHours(0, 1), new Date(at).setHours(23, 59)];
  const [ebb, reloaded] = [await openWithPlays(t), await openWithPlays(t)];
  const getDailyMix = async (ebb, at) => getTitles(await ebb.recommend({ at, kind: "daily" }));
  await ebb.library.set(library);
  for (const instance of [ebb, reloaded])
    await instance.record({ ...createTrack(50), at: morning - dayMs, playing: true });
  const mix = await getDailyMix(ebb, morning);
  await ebb.record([3, 4, 5, 200, 1000].map((i) => ({ ...createTrack(i), at: at + i })));
  await ebb.fit();
  await reloaded.library.set(library.toReversed());
  assert.deepEqual(await getDailyMix(ebb, night), mix);
  assert.deepEqual(await getDailyMix(reloaded, night), mix);
  assert.notDeepEqual(await getDailyMix(ebb, night + 2 * minuteMs), mix);
});

test("removed plays have no effect on lists, the profile or the fit", async (t) => {
  const removedPlays = Array.from({ length: 60 }, (_, i) => ({
    ...createTrack(25 + (i % 3)),
    at: at - dayMs + i * 4 * minuteMs,
  }));
  const [ebb, reference] = [await openWithPlays(t, [...routinePlays, ...removedPlays]), await openWithPlays(t)];
  const getState = async (ebb) => [await ebb.fit(), await ebb.recommend({ at, count: 30 }), await ebb.profile()];
  assert.notDeepEqual(await getState(ebb), await getState(reference));
  await ebb.remove({ from: at - dayMs });
  assert.deepEqual(await getState(ebb), await getState(reference));
});

test("the profile has weights, trends and timelines, and follows pin, mute and forget", async (t) => {
  const ebb = await openWithPlays(t);
  const before = await findConcept(ebb, "Artist 3");
  assert.equal(before.kind, "artist");
  assert.equal(before.trend, "stable");
  assert.equal(before.timeline.length, 20);
  assert.deepEqual(before.timeline.at(-1), { at: routinePlays.at(-1).at, weight: before.weight });
  assert.deepEqual(await ebb.profile({ at: at + 400 * dayMs }), { concepts: [] });

  await ebb.setRule({ artist: "artist 3" }, "pin");
  assert.deepEqual(await findConcept(ebb, "Artist 3"), { ...before, weight: 1, rule: "pin" });
  await ebb.setRule({ artist: "artist 3" }, "mute");
  assert.deepEqual(await findConcept(ebb, "Artist 3"), { ...before, weight: 0, rule: "mute" });
  await ebb.setRule({ artist: "artist 3" }, null);
  assert.deepEqual(await findConcept(ebb, "Artist 3"), before);
  await ebb.forget({ artist: "Artist 3" });
  assert.equal(await findConcept(ebb, "Artist 3"), undefined);
});

test("a paper variant generates lists too", async (t) => {
  const ebb = await openWithPlays(t, routinePlays, { model: "NO+HY" });
  assert.equal(new Set(getTitles(await ebb.recommend({ at, count: 15 }))).size, 15);
});

test("a list is saved as a playlist", async (t) => {
  const ebb = await openWithPlays(t);
  await ebb.library.set([library[4]]);
  const list = await ebb.recommend({ at });
  assert.equal(await ebb.playlist(list, "m3u8"), "#EXTM3U\n#EXTINF:-1,Artist 4 - Song 4\nmusic/4.mp3\n");
  assert.match(await ebb.playlist(list, "xspf"), /<creator>Artist 4<\/creator>/);
  assert.match(await ebb.playlist(list, "csv"), /\nSong 4,Artist 4,,,music\/4.mp3,4\n$/);
});

test("invalid arguments are rejected by name, and change nothing", async (t) => {
  const ebb = await openWithPlays(t);
  await ebb.library.set(library);
  for (const [invalidCall, message] of [
    [() => ebb.recommend({ novelty: 2 }), /novelty must be from 0 to 1/],
    [() => ebb.recommend({ count: 1001 }), /options.count/],
    [() => ebb.recommend({ kind: "weekly" }), /options.kind/],
    [() => ebb.recommend({ radio: {} }), /must name one/],
    [() => ebb.recommend({ radio: { artist: "Nobody" } }), /"Nobody"/],
    [() => ebb.library.set([createTrack(1), { id: 2 }]), /tracks\[1\].title/],
    [() => ebb.library.remove([createTrack(1)]), /ids\[0\]/],
    [() => ebb.playlist([], "pls"), /"pls"/],
    [() => ebb.playlist([createTrack(1)], "m3u8"), /url/],
    [() => ebb.profile({ at: "today" }), /options.at/],
  ]) {
    await assert.rejects(invalidCall, { code: "invalid", message });
  }
  assert.equal((await ebb.status()).library, 300);
});

test("recommend applies durationMs, exclude, filter and seed", async (t) => {
  const ebb = await openWithPlays(t);
  await ebb.library.set(library.map((track, i) => ({ ...track, year: 1900 + i, durationMs: 4 * minuteMs })));
  const listIds = async (options) => getSortedIds(await ebb.recommend({ at, ...options }));
  assert.equal((await listIds({ durationMs: 61 * minuteMs })).length, 15);
  assert.deepEqual(await listIds({ filter: { years: { from: 1901, to: 1903 } }, exclude: [library[2]] }), [1, 3]);
  assert.deepEqual(await listIds({ filter: { years: [1905, { from: 2198 }] } }), [5, 298, 299]);
  assert.deepEqual(await listIds({ filter: { artists: ["artist 7"], years: { to: 1999 } } }), [7, 37, 67, 97]);
  assert.notDeepEqual(await listIds({ seed: 1 }), await listIds({ seed: 2 }));
  await assert.rejects(listIds({ filter: { genres: ["dub"] } }), { code: "invalid", message: /filter\.genres/ });
  await assert.rejects(listIds({ filter: { years: { from: 2000, to: 1990 } } }), { code: "invalid" });
  await assert.rejects(listIds({ durationMs: 0 }), { code: "invalid", message: /durationMs/ });
});

test("getMixes returns one named mix for each taste", async (t) => {
  const plays = Array.from({ length: 600 }, (_, i) => {
    const day = Math.floor(i / 30);
    const artist = `${["Jazz", "Metal"][day % 2]} ${(i * i + day) % 5}`;
    return { artist, title: `Song ${i % 11}`, at: startTime + day * dayMs + (i % 30) * 4 * minuteMs };
  });
  const mixes = await (await openWithPlays(t, plays)).getMixes({ at, count: 10 });
  const getTastes = (names) => [...new Set(names.map((name) => name.split(" ")[0]))];
  assert.deepEqual(mixes.map((mix) => getTastes(mix.tracks.map((track) => track.artist))).sort(), [
    ["Jazz"],
    ["Metal"],
  ]);
  assert.equal(new Set(mixes.map((mix) => mix.id)).size, 2);
  for (const mix of mixes) {
    assert.equal(mix.name, mix.artists.join(", "));
    assert.equal(mix.tracks.length, 10);
  }
});
