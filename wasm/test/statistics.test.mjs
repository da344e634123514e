// The package's statistics and feedback. core/engine has the detailed tests.
import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "../../dist/lib/ebb.js";

process.env.TZ = "Europe/Berlin";

test("getStatistics counts local hours across daylight saving time, and its tracks are valid subjects", async (t) => {
  const ebb = await open();
  t.after(() => ebb.close());
  const track = { title: "Neap", artist: "Osier", album: "Reeds" };
  const starts = ["2024-01-15T20:30Z", "2024-03-31T00:59Z", "2024-03-31T01:00Z", "2024-07-15T19:30Z"].map(Date.parse);
  await ebb.record(starts.map((at) => ({ ...track, at, playedMs: 50_000 })));

  const { listensByHour, topTracks, timeline } = await ebb.getStatistics();
  assert.deepEqual([listensByHour[1], listensByHour[3], listensByHour[21]], [1, 1, 2]);
  assert.deepEqual(timeline.listenCounts, [1, 0, 2, 0, 0, 0, 1]);
  const { topArtists, topAlbums, listenedMs } = await ebb.getStatistics({ from: starts[1], to: starts[3] });
  assert.deepEqual(topArtists, [{ name: "Osier", listenCount: 2 }]);
  assert.deepEqual(topAlbums, [{ name: "Reeds", artist: "Osier", listenCount: 2 }]);
  assert.equal(listenedMs, 100_000);
  await assert.rejects(ebb.getStatistics({ from: "2024" }), { code: "invalid", message: /from/ });

  await ebb.setRule({ artist: "OSIER" }, "block");
  assert.deepEqual(await ebb.getFeedback([{ track: topTracks[0] }, { artist: "Osier" }]), [
    { blocked: true, heard: true },
    { rule: { artist: "OSIER", rule: "block" }, blocked: true, heard: false },
  ]);
});
