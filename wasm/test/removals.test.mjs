import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { open } from "../../dist/lib/ebb.js";
import { launchWithProfile } from "../../test/browser.mjs";
import {
  callMethod,
  createPlays,
  createTemporaryDirectory,
  minuteMs,
  openEbb,
  servePackage,
  useBrowser,
} from "./support.mjs";

const dayMs = 24 * 60 * minuteMs;

async function openInMemory(t) {
  const ebb = await open();
  t.after(() => ebb.close());
  return ebb;
}

const createTable = (plays) =>
  new File(
    [
      `time,artist,title\n${plays.map(({ at, artist, title }) => `${new Date(at).toISOString()},${artist},${title}`).join("\n")}`,
    ],
    "plays.csv",
  );

test("a removed span outlasts a newer download, and record restores it", async (t) => {
  const [ebb, plays] = [await openInMemory(t), createPlays(40).map((play) => ({ ...play, at: play.at + 2e4 * dayMs }))];
  await ebb.import(createTable(plays.slice(0, 30)));
  const span = { from: plays[10].at, to: plays[20].at };
  const removed = await ebb.history(span);
  assert.equal(await ebb.remove(span), 10);
  const { added, files } = await ebb.import(createTable(plays));
  assert.deepEqual([added, files[0].leftOut], [10, { "removed from the history": 10 }]);
  await ebb.record(removed);
  assert.deepEqual(await ebb.history(), plays);
  assert.deepEqual(
    await ebb.history({ track: { title: "track 11", artist: "Mara Voss" } }),
    [11, 23, 35].map((index) => plays[index]),
  );
});

test("an older export reverts nothing, and undoImport reverts an export that has no plays", async (t) => {
  const [ebb, other] = [await openInMemory(t), await openInMemory(t)];
  const getState = async (device) => [await device.rules(), await device.getForgotten(), await device.settings()];
  const emptyState = await getState(ebb);
  await ebb.setRule({ artist: "Bo" }, "block");
  await ebb.forget({ tag: "folk" });
  await ebb.settings({ paused: true, app: "dark" });
  const olderExport = await ebb.export();
  await ebb.setRule({ artist: "Bo" }, null);
  await ebb.unforget({ tag: "Folk" });
  await ebb.settings({ paused: false, app: null });
  assert.equal((await ebb.import(olderExport)).batch, undefined);
  assert.deepEqual(await getState(ebb), emptyState);

  const { batch } = await other.import(olderExport);
  assert.deepEqual(await getState(other), [
    [{ artist: "Bo", rule: "block" }],
    [{ tag: "folk" }],
    { paused: true, app: "dark" },
  ]);
  await other.undoImport(batch);
  assert.deepEqual(await getState(other), emptyState);
});

test("plays get the right time after the clock is corrected", async (t) => {
  const ebb = await openInMemory(t);
  t.mock.method(Date, "now", () => 400 * dayMs);
  await ebb.record({ title: "wrong" });
  Date.now.mock.mockImplementation(() => dayMs);
  await ebb.record({ title: "right" });
  assert.deepEqual(await ebb.history({ limit: 1 }), [{ title: "right", at: dayMs }]);
});

test("remove rejects an invalid date", async (t) => {
  const ebb = await openInMemory(t);
  await ebb.record(createPlays(3));
  await assert.rejects(ebb.remove({ from: 0, to: new Date("") }), { code: "invalid", message: /selector\.to/ });
  assert.equal((await ebb.status()).plays, 3);
});

describe("chromium", () => {
  const createSite = useBrowser("chromium");

  test("remove works while storage is full", async (t) => {
    const { context, server } = await createSite(t);
    const page = await context.newPage();
    await page.goto(server.url);
    const devtools = await context.newCDPSession(page);
    await devtools.send("Storage.overrideQuotaForOrigin", { origin: new URL(server.url).origin, quotaSize: 400_000 });
    await openEbb(page);
    const errorCode = await page.evaluate(async () => {
      let [playCount, code] = [0, undefined];
      for (const length of [1000, 100, 10]) {
        do {
          const plays = Array.from({ length }, () => ({ title: crypto.randomUUID(), at: 2e5 * playCount++ }));
          code = (await ebb.record(plays).catch((error) => error))?.code;
        } while (!code);
      }
      return code;
    });
    assert.equal(errorCode, "storage");
    const plays = await callMethod(page, "history");
    assert.equal(await callMethod(page, "remove", { play: plays[0] }), 1);
    assert.equal(await callMethod(page, "remove", { from: plays[100].at }), plays.length - 100);
    await callMethod(page, "close");
    await openEbb(page);
    assert.deepEqual(await callMethod(page, "history"), plays.slice(1, 100));
    await callMethod(page, "erase");
    assert.deepEqual(
      await page.evaluate(async () => Array.fromAsync((await navigator.storage.getDirectory()).keys())),
      [],
    );
  });

  test("remove works after a restart with no quota left on disk", async (t) => {
    const [directory, server, plays] = [createTemporaryDirectory(), await servePackage(), createPlays(5000)];
    t.after(server.close);
    const launchPage = async () => {
      const context = await launchWithProfile(directory);
      t.after(() => context.close());
      const page = await context.newPage();
      await page.goto(server.url);
      await openEbb(page);
      return page;
    };
    let page = await launchPage();
    await callMethod(page, "record", plays);
    await callMethod(page, "close");
    await page.context().close();

    page = await launchPage();
    const [devtools, origin] = [await page.context().newCDPSession(page), new URL(server.url).origin];
    const { usage } = await devtools.send("Storage.getUsageAndQuota", { origin });
    await devtools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: usage });
    await assert.rejects(callMethod(page, "record", { title: "Refused" }), /storage is full/);
    assert.equal(await callMethod(page, "remove", { track: { title: "Track 0", artist: "Mara Voss" } }), 417);
  });

  test("a missing or corrupt head record loses no play", async (t) => {
    const page = await (await createSite(t)).openTab();
    const plays = createPlays(10);
    await callMethod(page, "record", plays.slice(0, 8));
    for (const [index, head] of [undefined, { last: "?" }].entries()) {
      await page.evaluate(async (head) => {
        await ebb.close();
        const request = indexedDB.open("ebb:");
        await new Promise((resolve) => request.addEventListener("success", resolve));
        const store = request.result.transaction("head", "readwrite").objectStore("head");
        if (head) store.put(head, "version");
        else store.clear();
        await new Promise((resolve) => store.transaction.addEventListener("complete", resolve));
        request.result.close();
      }, head);
      await openEbb(page);
      await callMethod(page, "record", plays[8 + index]);
      assert.deepEqual(await callMethod(page, "history"), plays.slice(0, 9 + index));
    }
  });
});
