// Runs the conformance suite for history.Store against the IndexedDB and SQLite stores.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { compileGoProgram, getBundleOptions } from "../toolchain.mjs";
import { createTemporaryDirectory, useBrowser } from "./support.mjs";

const buildId = "conformance";
const directory = createTemporaryDirectory();
const modulePath = join(directory, "conformance.wasm");
compileGoProgram("./wasm/test/conformance", modulePath, buildId);
const entryPoints = ["page.js", "node.js"].map((name) => join(import.meta.dirname, "conformance", name));
await build({ ...getBundleOptions(buildId), entryPoints, outdir: directory, outExtension: { ".js": ".mjs" } });

async function reportResults(t, results) {
  assert.ok(results.length > 0, "the suite has no cases");
  for (const { name, error } of results) await t.test(name, () => assert.equal(error, undefined));
}

const createSite = useBrowser("chromium");

test("the IndexedDB store conforms to history.Store", async (t) => {
  const { openBlankTab } = await createSite(t, {
    "conformance.js": { body: readFileSync(join(directory, "page.mjs")) },
    "conformance.wasm": { body: readFileSync(modulePath) },
  });
  const page = await openBlankTab();
  const results = await page.evaluate(async () => (await import("./conformance.js")).runCases("conformance.wasm"));
  await reportResults(t, results);
});

test("the SQLite store conforms to history.Store", async (t) => {
  const { runCases, SqliteStore } = await import(pathToFileURL(join(directory, "node.mjs")));
  const moduleUrl = URL.createObjectURL(new Blob([readFileSync(modulePath)]));
  const createStore = () => new SqliteStore(join(directory, "history.db"), crypto.randomUUID());
  await reportResults(t, await runCases(moduleUrl, createStore));
});
