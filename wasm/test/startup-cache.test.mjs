import assert from "node:assert/strict";
import { test } from "node:test";
import { callMethod, createPlays, minuteMs, openEbb, useBrowser } from "./support.mjs";

const setUpSite = useBrowser("chromium");
const secret = { title: "Secret song", artist: "Hidden artist", at: minuteMs };
const plays = [...createPlays(1500), secret];
const query = { at: 1500 * 3 * minuteMs, count: 5 };

/** Resolves to the stored dump as text, after any `edit` of the cache: "damage" or "otherBuild". */
function accessStoredCache(page, edit) {
  return page.evaluate(async (edit) => {
    const waitForRequest = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await waitForRequest(indexedDB.open("ebb:"));
    const head = database.transaction("head", "readwrite").objectStore("head");
    const cache = await waitForRequest(head.get("startupCache"));
    if (edit === "damage") cache.dump = new Blob([cache.dump.slice(0, 5000), "x", cache.dump.slice(5001)]);
    if (edit === "otherBuild") cache.buildId = "another";
    if (edit) await waitForRequest(head.put(cache, "startupCache"));
    database.close();
    return cache && { buildId: cache.buildId, text: await cache.dump.text() };
  }, edit);
}

async function reopenEbb(page) {
  await callMethod(page, "close");
  await openEbb(page);
}

async function openCachedTab(t) {
  const site = await setUpSite(t);
  const page = await site.openTab();
  await callMethod(page, "record", plays);
  const expected = await callMethod(page, "recommend", query);
  await reopenEbb(page);
  return { site, page, expected };
}

test("a return visit gives the same list from a valid, a damaged and an outdated cache", async (t) => {
  const { page, expected } = await openCachedTab(t);
  const { buildId } = await accessStoredCache(page);
  for (const edit of [undefined, "damage", "otherBuild"]) {
    await callMethod(page, "close");
    await accessStoredCache(page, edit);
    await openEbb(page);
    assert.deepEqual(await callMethod(page, "recommend", query), expected, edit);
    assert.deepEqual(await page.evaluate(() => events), []);
  }
  await callMethod(page, "close");
  assert.equal((await accessStoredCache(page)).buildId, buildId);
});

test("plays recorded after the cache was saved are loaded", async (t) => {
  const { page } = await openCachedTab(t);
  await callMethod(page, "record", { title: "Later", at: query.at });
  await reopenEbb(page);
  assert.equal((await callMethod(page, "history", { newestFirst: true, limit: 1 }))[0].title, "Later");
  assert.equal((await callMethod(page, "status")).plays, plays.length + 1);
});

test("a removal deletes the cache, and no tab saves the name again", async (t) => {
  const { site, page } = await openCachedTab(t);
  const otherPage = await site.openTab();
  assert.match((await accessStoredCache(page)).text, /Secret song/);
  await callMethod(page, "remove", { play: secret });
  assert.equal(await accessStoredCache(page), undefined);
  await callMethod(otherPage, "close");
  await reopenEbb(page);
  await callMethod(page, "close");
  assert.doesNotMatch((await accessStoredCache(page)).text, /Secret song|Hidden artist/);
});

test("the cache is saved while the page is idle", async (t) => {
  const page = await (await setUpSite(t)).openTab();
  await callMethod(page, "record", plays);
  for (let attempt = 0; !(await accessStoredCache(page)); attempt++) {
    assert.ok(attempt < 120, "no cache was saved");
    await page.waitForTimeout(500);
  }
});
