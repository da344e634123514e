import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { open } from "../../dist/lib/ebb.js";
import { createPlays, minuteMs, simulateDataset } from "./support.mjs";

const libraryUrl = new URL("../../dist/lib/", import.meta.url);
const dataset = simulateDataset();

async function openForTest(t, options) {
  const ebb = await open(options);
  t.after(() => ebb.close());
  return ebb;
}

test("history returns plays exactly as recorded", async (t) => {
  const ebb = await openForTest(t);
  const plays = [
    { title: '<b>"夜"</b>\n', artists: ["Åsa", "Bo"], album: "Tides", trackNumber: 7, id: 42, at: 5, playedMs: 0 },
    {
      title: "b",
      artist: "Bo",
      id: "42",
      url: "/b",
      tags: ["folk"],
      durationMs: 9,
      albumArtist: "Various Artists",
      discNumber: 2,
      year: 1994,
      rating: 4,
      mbid: "0b7e3c52-6f0d-4c1a-9a55-3d2f8e6b1c47",
      at: 6,
      skipped: true,
      chosen: true,
    },
  ];
  await ebb.record(plays);
  await ebb.record(await ebb.history());
  assert.deepEqual(await ebb.history(), plays);
});

test("plays without a timestamp keep their order, and an immediate repeat is not a duplicate", async (t) => {
  const ebb = await openForTest(t);
  t.mock.method(Date, "now", () => 9 * minuteMs);
  await ebb.record([{ title: "a" }, { title: "a" }]);
  Date.now.mock.mockImplementation(() => minuteMs);
  await ebb.record({ title: "after the clock went back" });
  assert.deepEqual(
    (await ebb.history()).map(({ title }) => title),
    ["a", "a", "after the clock went back"],
  );
});

test("calls take effect in order without being awaited, and close waits for them", async () => {
  const ebb = await open();
  const calls = [
    ebb.record(createPlays(5000)),
    ebb.erase(),
    ebb.record(createPlays(200)),
    ebb.history(),
    ebb.fit(),
    ebb.close(),
  ];
  const [, , , history, fit] = await Promise.all(calls);
  assert.deepEqual([history.length, fit.plays], [200, 200]);
  await assert.rejects(ebb.predict(), { code: "closed" });
  await ebb.close();
});

test("a long history is returned completely, and can be paginated and searched", async (t) => {
  const ebb = await openForTest(t);
  const plays = createPlays(20_000);
  await ebb.record(plays);
  assert.deepEqual(await ebb.history(), plays);
  const matches = await ebb.history({ search: "TRACK 7", newestFirst: true, offset: 1, limit: 2 });
  assert.deepEqual(matches, [plays[19_987], plays[19_975]]);
});

test("the plays of one track in a history share no array", async (t) => {
  const ebb = await openForTest(t);
  const plays = [0, minuteMs].map((at) => ({ title: "Tide", artists: ["Mara Voss", "Ilo"], tags: ["folk"], at }));
  await ebb.record(plays);
  const [first, second] = await ebb.history();
  first.artists.pop();
  first.tags.pop();
  assert.deepEqual(second, plays[1]);
});

test("invalid arguments are rejected by name, and nothing is stored", async (t) => {
  const ebb = await openForTest(t);
  const invalidCalls = [
    [() => open({ tabel: "x" }), /options\.tabel is unknown/],
    [() => open({ storage: "disk" }), /options\.storage must be one of/],
    [() => open({ model: "best" }), /options\.model must be one of/],
    [() => open("table.ebb"), /options must be an object/],
    [() => ebb.predict({ cuont: 3 }), /^predict: options\.cuont is unknown: expected one of at, count, unheard$/],
    [() => ebb.predict({ count: "3" }), /options\.count must be a finite number/],
    [() => ebb.predict({ count: 1.5 }), /options\.count must be an integer/],
    [() => ebb.predict({ count: -1 }), /options\.count must be from 0/],
    [() => ebb.predict(3), /options must be an object/],
    [() => ebb.record(), /play is missing/],
    [() => ebb.record("a"), /play must be an object/],
    [() => ebb.record([{ title: "a" }, null]), /plays\[1\] must be an object/],
    [() => ebb.record([{ title: "a" }, { artist: "b" }]), /plays\[1\]\.title is missing/],
    [() => ebb.record({ title: "a", at: Number.NaN }), /play\.at must be a finite number/],
    [() => ebb.record({ title: "a", at: new Date() }), /play\.at must be a finite number/],
    [() => ebb.record({ title: "a", playedMS: 1 }), /play\.playedMS is unknown/],
    [() => ebb.record({ title: "a", tags: ["b", 1] }), /play\.tags\[1\] must be a string/],
    [() => ebb.record({ title: "a", id: 1n }), /play\.id must be a string or a number/],
    [() => ebb.update({ title: "a" }), /play\.at is missing/],
    [() => ebb.remove({}), /exactly one of/],
    [() => ebb.remove({ from: 0, to: undefined, track: { title: "a" } }), /exactly one of/],
    [() => ebb.pause(), /paused is missing/],
    [() => ebb.import(["a.csv"]), /files\[0\] must be a File/],
    [() => ebb.import([], { progress() {} }), /options\.progress is unknown/],
    [() => ebb.setRule({ artist: "a" }, "adore"), /rule must be one of/],
    [() => ebb.setRule({ artist: "a" }), /rule is missing/],
    [() => ebb.settings({ novelty: "1" }), /changes\.novelty must be a finite number/],
    [() => ebb.settings({ maxPerArtist: 1.5 }), /changes\.maxPerArtist must be an integer/],
    [() => ebb.fit({ model: "NO+HY" }), /fit: expected no arguments/],
    [() => ebb.erase({ from: 0 }), /erase: expected no arguments/],
  ];
  for (const [invalidCall, message] of invalidCalls)
    await assert.rejects(invalidCall, { name: "TypeError", code: "invalid", message });
  assert.deepEqual(await ebb.history(), []);
});

test("stored settings and a list's settings have the same ranges", async (t) => {
  const ebb = await openForTest(t);
  const invalidSettings = [{ novelty: -0.1 }, { novelty: 2 }, { noRepeatHours: -1 }, { maxPerArtist: 0 }];
  for (const method of ["settings", "recommend"]) {
    for (const settings of invalidSettings) {
      const message = new RegExp(`^${method}: ${Object.keys(settings)} must be from \\d+ to \\d+`);
      await assert.rejects(ebb[method](settings), { name: "TypeError", code: "invalid", message });
    }
  }
  assert.deepEqual(await ebb.settings(), { paused: false });

  const boundarySettings = { novelty: 1, noRepeatHours: 2 ** 31, maxPerArtist: 1 };
  assert.deepEqual(await ebb.recommend(boundarySettings), []);
  assert.deepEqual(await ebb.settings(boundarySettings), { paused: false, ...boundarySettings });
});

test("a table opens from bytes or a path, and a new listener gets popular tracks", async (t) => {
  const fromBytes = await (await openForTest(t, { table: dataset.table })).predict({ count: 5, at: 0 });
  assert.equal(fromBytes.length, 5);
  assert.deepEqual(await (await openForTest(t, { table: dataset.tablePath })).predict({ count: 5, at: 0 }), fromBytes);
  await assert.rejects(open({ table: dataset.table.subarray(0, 900) }), { code: "table", message: /cut off/ });
});

test("each of the paper's variants fits and predicts", async (t) => {
  for (const model of ["NM+LL", "NM+EX", "NM+HY", "NO+LL", "NO+EX", "NO+HY"]) {
    const ebb = await openForTest(t, { table: dataset.table, model });
    await ebb.import(new File([dataset.history], "history.csv"));
    const fit = await ebb.fit();
    assert.equal(fit.model, model);
    assert.ok(fit.plays > 1000 && fit.retention[0] === 1 && fit.retention[9] <= 1, model);
    assert.equal((await ebb.predict()).length, 10);
  }
});

test("an export restores plays, rules and settings in another instance, even when gzipped", async (t) => {
  const [source, destination] = [await openForTest(t), await openForTest(t)];
  await source.record(createPlays(40));
  await source.setRule({ track: { title: "Track 4", artist: "Mara Voss" } }, "block");
  await source.settings({ novelty: 0.7, maxPerArtist: 3, noRepeatHours: 1 });
  await source.settings({ noRepeatHours: null });
  const file = await source.export();
  const report = await destination.import(new File([gzipSync(await file.arrayBuffer())], "backup.gz"));
  assert.deepEqual([report.added, report.files.length, report.files[0].format], [40, 1, "Ebb export"]);
  assert.deepEqual(await destination.settings(), { paused: false, novelty: 0.7, maxPerArtist: 3 });
  for (const method of ["history", "rules", "profile"])
    assert.deepEqual(await destination[method](), await source[method]());
  assert.equal((await destination.predict({ count: 20 })).length, 11);
});

test("an import reports progress, can be cancelled, and can be undone", async (t) => {
  const ebb = await openForTest(t);
  const file = new File([dataset.history], "history.csv");
  const controller = new AbortController();
  const cancelled = ebb.import(file, { signal: controller.signal, onProgress: () => controller.abort() });
  await assert.rejects(cancelled, { name: "AbortError" });
  assert.deepEqual(await ebb.history(), []);

  const fractions = [];
  const { batch, added } = await ebb.import([file], { onProgress: ({ fraction }) => fractions.push(fraction) });
  assert.ok(
    fractions.length > 1 &&
      fractions.at(-1) === 1 &&
      fractions.every((fraction, i) => i === 0 || fraction >= fractions[i - 1]),
  );
  assert.deepEqual(await ebb.imports(), [{ batch, at: batch, files: ["history.csv"], plays: added }]);
  await ebb.undoImport(batch);
  assert.deepEqual([await ebb.history(), await ebb.predict()], [[], []]);
});

test("an open Ebb sets no global and keeps no process alive", () => {
  const script = `const before = Object.keys(globalThis).join();
    const { open } = await import("${libraryUrl}ebb.js");
    const ebb = await open();
    await ebb.record(${JSON.stringify(createPlays(100))});
    console.log(before === Object.keys(globalThis).join());`;
  assert.equal(
    execFileSync(process.execPath, ["--input-type=module", "-e", script], { timeout: 60_000 }).toString(),
    "true\n",
  );
});

test("the module is within 2.0 MB as shipped", () => {
  const size = readFileSync(new URL("ebb.wasm", libraryUrl)).length;
  assert.ok(size <= 2_000_000, `${size} bytes`);
});
