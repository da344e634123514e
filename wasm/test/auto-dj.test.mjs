// The helpers for a player's author: createAutoDJ, formatReason, and the host's own track objects.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createAutoDJ, formatReason, open, tracker } from "../../dist/lib/ebb.js";

async function openLibrary(t, trackCount) {
  const ebb = await open();
  t.after(() => ebb.close());
  const tracks = Array.from({ length: trackCount }, (_, id) => ({ id, title: `Track ${id}`, artist: `Artist ${id}` }));
  await ebb.library.set(tracks);
  return { ebb, tracks };
}

class HostTrack {
  id = 7;
  rating = 80;
  skipped = true;
  self = this;
  get title() {
    return "Neap";
  }
}

test("the auto-DJ plays the listener's tracks first, and then fills the queue without repeats", async (t) => {
  const { ebb } = await openLibrary(t, 30);
  const dj = createAutoDJ(ebb, { count: 3 });
  await dj.refill();
  const hostTrack = new HostTrack();
  dj.enqueue(hostTrack);
  assert.deepEqual(dj.upcoming.map(dj.isAutomatic), [false, true, true, true]);
  assert.equal(await dj.next(), hostTrack);

  const tracks = await Promise.all([dj.next(), dj.next(), dj.next(), dj.next()]);
  await dj.refill();
  assert.equal(new Set(tracks.map(({ id }) => id)).size, 4);
  assert.equal(dj.upcoming.length, 3);
  await dj.configure({ count: 0 });
  assert.deepEqual(dj.upcoming, []);
  assert.equal(await dj.next(), undefined);
});

test("setCurrent makes a track the context of the next refill", async (t) => {
  const { ebb, tracks } = await openLibrary(t, 3);
  const dj = createAutoDJ(ebb);
  dj.setCurrent(tracks[1]);
  assert.equal(dj.current, tracks[1]);
  await dj.refill();
  assert.deepEqual(dj.upcoming.map(({ id }) => id).sort(), [0, 2]);
});

test("the auto-DJ drops a queued track that has since been blocked", async (t) => {
  const { ebb } = await openLibrary(t, 30);
  const dj = createAutoDJ(ebb);
  await dj.refill();
  const [first, second] = dj.upcoming;
  await ebb.setRule({ artist: first.artist }, "block");
  assert.equal(await dj.next(), second);
  await dj.refill();
});

test("the auto-DJ repeats tracks once a small library is exhausted, and clear discards a refill", async (t) => {
  const { ebb, tracks } = await openLibrary(t, 2);
  await ebb.record(tracks);
  const dj = createAutoDJ(ebb);
  assert.ok(await dj.next());
  const pendingRefill = dj.refill();
  dj.clear();
  await pendingRefill;
  assert.deepEqual([dj.current, dj.upcoming], [undefined, []]);
});

test("the auto-DJ's options are strict", async (t) => {
  const { ebb } = await openLibrary(t, 2);
  assert.throws(() => createAutoDJ(ebb, { count: -1 }), { code: "invalid", message: /count/ });
  await assert.rejects(createAutoDJ(ebb, { novelity: 1 }).next(), { code: "invalid", message: /novelity/ });
});

test("the tracker records only the track fields of a host's object", async (t) => {
  const { ebb } = await openLibrary(t, 0);
  const play = tracker(ebb, { onError: assert.ifError }).start(new HostTrack());
  play.progress(40_000);
  await play.end();
  const [{ at: _, ...recorded }] = await ebb.history();
  assert.deepEqual(recorded, { id: 7, title: "Neap", playedMs: 40_000 });
});

test("formatReason isolates a name, and reads well without one", () => {
  assert.equal(formatReason({ kind: "same-album", track: { title: "Neap" } }), "On the album with \u2068Neap\u2069");
  assert.equal(formatReason({ kind: "liked" }), "You like it");
  assert.equal(formatReason(undefined), "");
  assert.throws(() => formatReason([{ kind: "liked" }]), { code: "invalid" });
});

test("an id alone names a library track in plays, lists and rules", async (t) => {
  const { ebb, tracks } = await openLibrary(t, 6);
  await ebb.record({ id: 0, at: 1, playing: true });
  await ebb.update({ id: 0, at: 1, playedMs: 40_000 });
  assert.deepEqual(await ebb.history(), [{ ...tracks[0], at: 1, playedMs: 40_000 }]);
  await ebb.setRule({ track: { id: 1 } }, "block");
  assert.deepEqual(await ebb.rules(), [{ track: tracks[1], rule: "block" }]);
  assert.equal((await ebb.getFeedback([{ track: { id: 1 } }]))[0].blocked, true);

  const options = { queue: [{ id: 2 }], exclude: [{ id: 0 }], radio: { track: { id: 3 } } };
  const described = { queue: [tracks[2]], exclude: [tracks[0]], radio: { track: tracks[3] } };
  assert.deepEqual(await ebb.recommend({ ...options, at: 2 }), await ebb.recommend({ ...described, at: 2 }));
  assert.equal(await ebb.remove({ track: { id: 0 } }), 1);

  await assert.rejects(ebb.record({ id: 99 }), { code: "invalid", message: /library.*"99"/ });
  await assert.rejects(ebb.recommend({ queue: [{ id: 99 }] }), { code: "invalid", message: /library.*"99"/ });
  await assert.rejects(ebb.library.add([{ id: 99 }]), { code: "invalid", message: /title is missing/ });
});
