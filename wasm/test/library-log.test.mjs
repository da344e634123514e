// The library calls that the page keeps, as observed when it replays them to a restarted worker.
import assert from "node:assert/strict";
import { test } from "node:test";
import { callMethod, useBrowser } from "./support.mjs";

const createSite = useBrowser("chromium");

const createTracks = (count) =>
  Array.from({ length: count }, (_, id) => ({ id, title: `Song ${id}`, artist: `Artist ${id}` }));

/** Applies `edits`, each `[method, argument]`. If `awaitEach` is false, they are all pending at once. */
const editLibrary = (page, edits, { awaitEach = true } = {}) =>
  page.evaluate(
    async ([edits, awaitEach]) => {
      const results = [];
      for (const [method, argument] of edits) {
        results.push(ebb.library[method](argument));
        if (awaitEach) await results.at(-1);
      }
      await Promise.all(results);
    },
    [edits, awaitEach],
  );

/** Search ranks equal matches in library order, so this state depends on the order of the tracks too. */
const readLibraryState = async (page) => ({
  size: (await callMethod(page, "status")).library,
  recommendedTitles: (await callMethod(page, "recommend", { at: 0, count: 100 })).map(({ title }) => title).sort(),
  searchResults: await callMethod(page, "search", "song", { count: 10_000 }),
});

/** Crashes the worker. Resolves to the size of the library arguments that are posted to its replacement. */
async function restartWorker(page) {
  await page.evaluate(() => {
    window.replayedBytes = 0;
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (request) {
      if (request.method?.startsWith("library.")) window.replayedBytes += new Blob([request.args].flat()).size;
      postMessage.call(this, request);
    };
  });
  await page.workers()[0].evaluate(() => void setTimeout(() => self.undefinedFunction()));
  await page.waitForFunction(() => events.some(({ code }) => code === "restarted"));
  await callMethod(page, "status");
  return page.evaluate(() => replayedBytes);
}

/** Asserts that a restart after `edits` gives the same library as one `set` of `expectedTracks`, in `maxBytes`. */
async function assertRestored(t, edits, expectedTracks, { maxBytes, ...editOptions }) {
  const { openTab } = await createSite(t);
  const [page, referencePage] = [await openTab(), await openTab()];
  await editLibrary(referencePage, [["set", expectedTracks]]);
  await editLibrary(page, edits, editOptions);
  const expected = await readLibraryState(referencePage);
  assert.equal(expected.size, expectedTracks.length);
  assert.ok(expected.searchResults.length > 0 && expected.recommendedTitles.length > 0);
  assert.equal((await callMethod(page, "status")).library, expected.size);
  const replayedBytes = await restartWorker(page);
  assert.deepEqual(await readLibraryState(page), expected);
  assert.ok(replayedBytes <= maxBytes, `${replayedBytes} bytes were replayed, expected at most ${maxBytes}`);
}

test("the log does not grow with the number of edits", async (t) => {
  const tracks = createTracks(4);
  const renamedTrack = { id: "1", title: "Song renamed" };
  const tracksWithoutId = ["/first", "/second"].map((url) => ({ title: "Song without ID", url }));
  const createRevision = (durationMs) => ({ title: "Song revised", durationMs });
  const edits = [
    ["set", [...tracks, ...tracksWithoutId]],
    ["add", [renamedTrack]],
    ["remove", ["2", ""]],
  ];
  for (let i = 0; i < 600; i++) {
    edits.push(
      ["add", [{ id: `temporary ${i}`, title: "Song" }]],
      ["add", [createRevision(i)]],
      ["remove", [`temporary ${i}`]],
      ["add", []],
    );
  }
  const expectedTracks = [tracks[0], tracks[3], ...tracksWithoutId, renamedTrack, createRevision(599)];
  await assertRestored(t, edits, expectedTracks, { maxBytes: 15_000 });
});

test("the log shrinks with the library, and keeps edits made during compaction", async (t) => {
  const tracks = createTracks(9000);
  const removedIds = tracks.slice(10).map(({ id }) => id);
  const edits = [
    ["set", tracks],
    ["remove", removedIds],
    ["add", [tracks[20]]],
    ["remove", [0]],
  ];
  await assertRestored(t, edits, [...tracks.slice(1, 10), tracks[20]], { maxBytes: 1000, awaitEach: false });
});

test("a set made during compaction replaces the log", async (t) => {
  const tracks = createTracks(9000);
  const edits = [
    ["add", tracks],
    ["set", tracks.slice(0, 3)],
  ];
  await assertRestored(t, edits, tracks.slice(0, 3), { maxBytes: 1000, awaitEach: false });
});
