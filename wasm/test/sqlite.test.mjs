// The "sqlite" storage. store.test.mjs runs the conformance suite on it.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { open } from "../../dist/lib/ebb.js";
import { createPlays, createTemporaryDirectory } from "./support.mjs";

const createPath = () => join(createTemporaryDirectory(), "data", "history.db");

async function openFile(t, path, name) {
  const ebb = await open({ storage: "sqlite", path, name });
  t.after(() => ebb.close());
  return ebb;
}

/** Starts a process that records `count` plays of `title`, and prints the start of each once it is acknowledged. */
function startWriter(t, path, title, count) {
  const script = `
    const ebb = await (await import("${import.meta.resolve("../../dist/lib/ebb.js")}")).open({ storage: "sqlite", path: process.argv[1] });
    for (let at = 0; at < ${count}; at++) { await ebb.record({ title: "${title}", at }); console.log(String(at)); }`;
  const args = ["--input-type=module", "--eval", script, path];
  const writer = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
  t.after(() => writer.kill("SIGKILL"));
  return writer;
}

test("a history persists, is private to its owner and name, and is visible to other instances", async (t) => {
  const path = createPath();
  const [first, second] = [await openFile(t, path), await openFile(t, pathToFileURL(path))];
  await first.record(createPlays(30));
  assert.equal((await second.predict({ count: 3 })).length, 3);
  await first.close();
  assert.deepEqual(await (await openFile(t, path)).history(), createPlays(30));
  assert.deepEqual(await (await openFile(t, path, "guest")).history(), []);
  const { kind, persisted } = (await second.status()).storage;
  assert.deepEqual([kind, persisted, statSync(path).mode & 0o777], ["sqlite", true, 0o600]);
});

test("two processes on one file lose nothing, and a killed one keeps every acknowledged play", async (t) => {
  const path = createPath();
  const [finishing, killed] = [startWriter(t, path, "Finished", 40), startWriter(t, path, "Killed", 1e6)];
  const finished = once(finishing, "exit");
  let acknowledgedCount = 0;
  for await (const _ of createInterface(killed.stdout)) if (++acknowledgedCount === 40) killed.kill("SIGKILL");
  assert.deepEqual(await finished, [0, null]);

  const plays = Object.groupBy(await (await openFile(t, path)).history(), ({ title }) => title);
  assert.equal(plays.Finished.length, 40);
  assert.ok(acknowledgedCount >= 40 && plays.Killed.length >= acknowledgedCount);
});

test("Go and Node.js open the same file", async (t) => {
  const path = createPath();
  const cwd = join(import.meta.dirname, "sqlite");
  const recordInGo = async (title) => (await promisify(execFile)("go", ["run", ".", path, title], { cwd })).stdout;
  await recordInGo("Slack Water");
  const ebb = await openFile(t, path);
  await ebb.record({ title: "Neap" });
  assert.equal(await recordInGo("Shingle"), "Slack Water\nNeap\n");
  assert.deepEqual((await ebb.history()).map(({ title }) => title).sort(), ["Neap", "Shingle", "Slack Water"]);
});

test("open refuses a file that is not a history, and a path without its storage", async () => {
  const path = join(createTemporaryDirectory(), "plays.csv");
  writeFileSync(path, "artist,title\n");
  await assert.rejects(open({ storage: "sqlite", path }), { code: "storage", message: /plays.csv.*not a database/ });
  assert.equal(readFileSync(path, "utf8"), "artist,title\n");
  await assert.rejects(open({ storage: "sqlite" }), { code: "invalid", message: /path/ });
  await assert.rejects(open({ path }), { code: "invalid", message: /path/ });
});
