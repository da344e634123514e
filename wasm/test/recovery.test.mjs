import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { distDirectory } from "../../test/server.mjs";
import { callMethod, createPlays, getRejection, openEbb, simulateDataset, useBrowser } from "./support.mjs";

const createSite = useBrowser("chromium");
const readBuiltFile = (name) => readFileSync(`${distDirectory}/lib/${name}`);
const getWarnings = async (page) => (await callMethod(page, "status")).warnings;

/** Returns routes that run `script` in the worker before Ebb's code. */
const prependToWorker = (script) => ({ "worker.js": { body: `${script};\n${readBuiltFile("worker.js")}` } });

async function assertStored(page, plays) {
  assert.deepEqual(await callMethod(page, "history"), plays);
  await page.reload();
  await openEbb(page);
  assert.deepEqual(await callMethod(page, "history"), plays);
}

test("storage full: the write is rejected atomically, and later writes succeed", async (t) => {
  const { openBlankTab, context, server } = await createSite(t);
  const page = await openBlankTab();
  const devtools = await context.newCDPSession(page);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: new URL(server.url).origin, quotaSize: 200_000 });
  await openEbb(page);
  await callMethod(page, "record", createPlays(3));
  const largePlays = createPlays(5000).map((play) => ({ ...play, title: randomBytes(150).toString("base64") }));
  const { code, message } = await getRejection(page, "record", largePlays);
  assert.equal(code, "storage");
  assert.match(message, /storage is full/);
  await devtools.send("Storage.overrideQuotaForOrigin", { origin: new URL(server.url).origin });
  await callMethod(page, "record", createPlays(4));
  await assertStored(page, createPlays(4));
});

test("storage denied: open rejects, and memory storage still works", async (t) => {
  const denyStorageScript =
    'Object.defineProperty(self, "indexedDB", { get() { throw new DOMException("no", "SecurityError"); } })';
  const page = await (await createSite(t, prependToWorker(denyStorageScript))).openBlankTab();
  assert.deepEqual(await getRejection(page, "open"), {
    code: "storage",
    message: 'open: the browser denies this site storage: allow it, or open with storage: "memory"',
  });
  await openEbb(page, { storage: "memory" });
  await callMethod(page, "record", createPlays(2));
  assert.deepEqual(await callMethod(page, "history"), createPlays(2));
});

test("connection closed externally: the next write reconnects", async (t) => {
  const captureConnectionScript = `const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (...args) { self.connection = this; return transaction.apply(this, args); }`;
  const page = await (await createSite(t, prependToWorker(captureConnectionScript))).openTab();
  await callMethod(page, "record", createPlays(2));
  await page.workers()[0].evaluate(() => connection.close());
  await callMethod(page, "record", createPlays(3));
  await assertStored(page, createPlays(3));
});

test("site data cleared externally: the open tab drops its history and keeps recording", async (t) => {
  const { openTab, context, server } = await createSite(t);
  const page = await openTab();
  await callMethod(page, "record", createPlays(5, "Cleared"));
  const devtools = await context.newCDPSession(page);
  await devtools.send("Storage.clearDataForOrigin", { origin: new URL(server.url).origin, storageTypes: "all" });
  await callMethod(page, "record", createPlays(2));
  await assertStored(page, createPlays(2));
});

test("corrupt record: the other records load, with a warning", async (t) => {
  const page = await (await createSite(t)).openTab();
  await callMethod(page, "record", createPlays(8));
  await callMethod(page, "record", createPlays(10));
  await page.evaluate(async () => {
    await ebb.close();
    const awaitRequest = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const connection = await awaitRequest(indexedDB.open("ebb:"));
    const cursor = await awaitRequest(
      connection.transaction("records", "readwrite").objectStore("records").openCursor(),
    );
    await awaitRequest(cursor.update(cursor.value.map((byte, i) => (i === 40 ? ~byte : byte))));
    connection.close();
  });
  await openEbb(page);
  await page.waitForFunction(() => events.some(({ code }) => code === "damaged"));
  assert.match((await getWarnings(page))[0].message, /^1 of the stored records .* checksum/);
  await callMethod(page, "record", createPlays(11).at(-1));
  await assertStored(page, createPlays(11).slice(8));
});

for (const [exitMode, exitWorker] of Object.entries({
  "with an error": () => void setTimeout(() => void self.missing()),
  silently: () => void setTimeout(() => self.close()),
})) {
  test(`worker exits ${exitMode}: it restarts with the library, and pending calls complete`, async (t) => {
    const page = await (await createSite(t)).openTab();
    await page.evaluate(() => ebb.library.set([{ title: "Mine", id: 1 }]));
    const recording = page.evaluate(async (plays) => {
      for (const play of plays) {
        await ebb.record(play);
        while (play.at > 0 && !window.isWorkerExiting) await new Promise((resolve) => setTimeout(resolve, 5));
      }
    }, createPlays(60));
    await page.workers()[0].evaluate(exitWorker);
    await page.evaluate(() => Object.assign(window, { isWorkerExiting: true }).name);
    await recording;
    const { library, warnings } = await callMethod(page, "status");
    assert.deepEqual([library, warnings.map(({ code }) => code)], [1, ["restarted"]]);
    await assertStored(page, createPlays(60));
  });
}

test("invalid table: falls back to the cached table or to the history only, with a warning", async (t) => {
  const { table } = simulateDataset();
  const { openTab, server } = await createSite(t, { "table.ebb": { body: table } });
  const page = await openTab({ table: "table.ebb" });
  await callMethod(page, "record", createPlays(3));
  const { items } = (await callMethod(page, "status")).table;
  assert.ok(items > 0);
  for (const [route, expectedError] of [
    [{ body: table.subarray(0, 5000) }, /cut off/],
    [{ status: 404 }, /HTTP status 404/],
    [{ body: "<!doctype html><h1>Oops</h1>", type: "text/html" }, /not recognized/],
  ]) {
    server.routes["table.ebb"] = route;
    for (const [name, expectedItemCount] of Object.entries({ "": items, "no cached table": 0 })) {
      await openEbb(page, { table: "table.ebb", name });
      await page.waitForFunction(() => events.some(({ code }) => code === "table"));
      const status = await callMethod(page, "status");
      assert.match(status.table.error, expectedError);
      assert.equal(status.table.items, expectedItemCount);
      await callMethod(page, "record", createPlays(3));
      assert.equal((await callMethod(page, "predict", { count: 3 })).length, 3);
      await callMethod(page, "close");
    }
  }
});

test("wasm with the wrong MIME type loads", async (t) => {
  const page = await (await createSite(t, { "ebb.wasm": { type: "text/plain" } })).openTab();
  await callMethod(page, "record", createPlays(2));
  await assertStored(page, createPlays(2));
});

test("the error for a missing worker or module names its URL", async (t) => {
  const page = await (await createSite(t)).openBlankTab();
  for (const options of [{ workerUrl: "gone.js" }, { wasmUrl: "gone.wasm" }, { wasmUrl: "index.html" }]) {
    const { code, message } = await getRejection(page, "open", options);
    assert.equal(code, "load");
    assert.ok(message.includes(Object.values(options)[0]), message);
  }
});

test("a worker or module from another build is rejected, and the history is unchanged", async (t) => {
  const { openTab, server } = await createSite(t);
  const page = await openTab();
  await callMethod(page, "record", createPlays(2));
  const [buildId] = readBuiltFile("ebb.js")
    .toString()
    .match(/\d+\.\d+\.\d+\+\w{8}/);
  for (const name of ["worker.js", "ebb.wasm"]) {
    const contents = name === "ebb.wasm" ? gunzipSync(readBuiltFile(name)) : readBuiltFile(name);
    const patched = contents.toString("latin1").replaceAll(buildId, `${buildId.slice(0, -8)}00000000`);
    server.routes[name] = { body: Buffer.from(patched, "latin1") };
    const { code, message } = await getRejection(page, "open");
    assert.equal(code, "version");
    assert.match(message, /00000000.*reload the page/);
    delete server.routes[name];
  }
  await assertStored(page, createPlays(2));
});
