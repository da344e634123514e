import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, test } from "node:test";
import { callMethod, createPlays, minuteMs, openEbb, simulateDataset, useBrowser } from "./support.mjs";

const dataset = simulateDataset();

for (const browserName of ["chromium", "firefox"]) {
  describe(browserName, () => {
    const createSite = useBrowser(browserName);

    test("plays, rules and the fit persist across a reload, and two names share no data", async (t) => {
      const { openTab } = await createSite(t);
      const page = await openTab({ name: "first" });
      await callMethod(page, "record", createPlays(100));
      await callMethod(page, "setRule", { tag: "folk" }, "like");
      await callMethod(page, "fit");
      const expected = await callMethod(page, "predict", { at: 300 * minuteMs });
      await page.reload();
      await openEbb(page, { name: "first" });
      assert.deepEqual(await callMethod(page, "predict", { at: 300 * minuteMs }), expected);

      const otherPage = await openTab({ name: "second" });
      assert.deepEqual([await callMethod(otherPage, "history"), await callMethod(otherPage, "rules")], [[], []]);
      await callMethod(otherPage, "erase");
      assert.deepEqual(await callMethod(page, "history"), createPlays(100));
      assert.deepEqual(await callMethod(page, "rules"), [{ tag: "folk", rule: "like" }]);
    });

    test("a call that is posted in chunks arrives whole, and before the calls after it", async (t) => {
      const page = await (await createSite(t)).openTab({ storage: "memory" });
      const sizes = await page.evaluate(async () => {
        const createTracks = (length) => Array.from({ length }, (_, id) => ({ id, title: `Søng ${id}` }));
        const calls = [4001, 6000].flatMap((length) => [ebb.library.set(createTracks(length)), ebb.status()]);
        return (await Promise.all(calls)).flatMap((status) => status?.library ?? []);
      });
      assert.deepEqual(sizes, [4001, 6000]);
    });

    test("pause takes effect in order, also if it is not awaited", async (t) => {
      const page = await (await createSite(t)).openTab();
      await page.evaluate(() =>
        Promise.all([
          ebb.pause(true),
          ebb.record({ title: "Private" }),
          ebb.pause(false),
          ebb.record({ title: "Kept" }),
        ]),
      );
      const titles = (await callMethod(page, "history")).map((play) => play.title);
      assert.deepEqual(titles, ["Kept"]);
    });

    test("three tabs write concurrently, and each sees every play once", async (t) => {
      const { openTab } = await createSite(t);
      const pages = [await openTab(), await openTab(), await openTab()];
      const recordEach = async (plays) => {
        for (const play of plays) await ebb.record(play);
      };
      await Promise.all(pages.map((page, i) => page.evaluate(recordEach, createPlays(40, `Tab ${i}`))));
      const history = await callMethod(pages[0], "history");
      assert.equal(new Set(history.map((play) => play.title + play.at)).size, 120);
      assert.equal(history.length, 120);
      for (const page of pages) assert.deepEqual(await callMethod(page, "history"), history);

      await callMethod(pages[0], "record", { title: "Heard elsewhere" });
      await pages[1].evaluate(async () => {
        while (!(await ebb.search("elsewhere")).length) await new Promise((resolve) => setTimeout(resolve, 10));
      });
      assert.deepEqual(await pages[1].evaluate(() => events.at(-1)), { kind: "plays", remote: true });
    });

    test("erase leaves no data in any storage or tab", async (t) => {
      const { openTab } = await createSite(t);
      const [page, otherPage] = [await openTab(), await openTab()];
      await callMethod(page, "record", createPlays(100));
      await callMethod(page, "setRule", { artist: "Mara Voss" }, "pin");
      await callMethod(otherPage, "fit");
      await otherPage.evaluate(() => localStorage.setItem("ebb::visits", "[]"));
      await callMethod(page, "erase");
      for (const tabPage of [otherPage, page]) {
        const remainingData = await tabPage.evaluate(async () => [
          ...(await ebb.predict()),
          ...(await ebb.search("track")),
          ...(await ebb.profile()).concepts,
          ...(await ebb.history()),
          ...(await ebb.rules()),
          ...(await indexedDB.databases()),
          ...(await caches.keys()),
          ...Object.keys(localStorage),
        ]);
        assert.deepEqual(remainingData, []);
      }
      assert.deepEqual(await otherPage.evaluate(() => events.at(-1)), { kind: "erase", remote: true });
      await callMethod(otherPage, "record", createPlays(1));
      assert.deepEqual(await callMethod(page, "history"), createPlays(1));
    });

    test("an erase blocked by another connection warns, and completes when that connection closes", async (t) => {
      const page = await (await createSite(t)).openTab();
      await callMethod(page, "record", createPlays(3));
      const { warning, databases } = await page.evaluate(async () => {
        const connection = await new Promise(
          (resolve) => (indexedDB.open("ebb:").onsuccess = (event) => resolve(event.target.result)),
        );
        const erased = ebb.erase();
        const warning = await new Promise((resolve) =>
          ebb.addEventListener("warning", ({ detail }) => resolve(detail)),
        );
        connection.close();
        await erased;
        return { warning, databases: await indexedDB.databases() };
      });
      assert.match(warning.message, /other tabs are closed/);
      assert.deepEqual(databases, []);
    });

    test("a page restored from the back/forward cache syncs the changes that it missed", async (t) => {
      const page = await (await createSite(t)).openTab();
      await callMethod(page, "record", createPlays(3));
      const change = await page.evaluate(async () => {
        const connection = await new Promise(
          (resolve) => (indexedDB.open("ebb:").onsuccess = (event) => resolve(event.target.result)),
        );
        const transaction = connection.transaction(["head", "records"], "readwrite");
        for (const name of transaction.objectStoreNames) transaction.objectStore(name).clear();
        await new Promise((resolve) => (transaction.oncomplete = resolve));
        dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true }));
        return new Promise((resolve) => ebb.addEventListener("change", ({ detail }) => resolve(detail)));
      });
      assert.deepEqual(change, { kind: "erase", remote: true });
    });

    test("the browser's results equal native Go's, within rounding", async (t) => {
      const { openTab } = await createSite(t, { "table.ebb": { body: dataset.table } });
      const page = await openTab({ table: "table.ebb" });
      const actual = await page.evaluate(async (history) => {
        await ebb.import(new File([history], "history.csv"));
        return { fit: await ebb.fit(), predictions: await ebb.predict({ count: 10, at: 0 }) };
      }, dataset.history);
      const expected = JSON.parse(
        execFileSync("go", ["run", "./wasm/test/native", dataset.tablePath, dataset.historyPath]),
      );
      assert.ok(Math.abs(actual.fit.alpha - expected.alpha) < 1e-6 && Math.abs(actual.fit.phi - expected.phi) < 1e-6);
      assert.equal(actual.predictions.length, 10);
      for (const [i, { title, probability }] of actual.predictions.entries()) {
        assert.equal(title, expected.predictions[i].Title);
        assert.ok(Math.abs(probability / expected.predictions[i].Probability - 1) < 1e-3);
      }
    });
  });
}
