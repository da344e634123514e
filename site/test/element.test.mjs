// Tests <ebb-next> through the static site example.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, test } from "node:test";
import { distDirectory } from "../../test/server.mjs";
import {
  assertAccessible,
  basePath,
  getStoredPlays,
  siteDirectory,
  useBrowser,
  waitForText,
  waitUntil,
} from "./app.mjs";
import { createTempDirectory } from "./audio.mjs";

const openPage = useBrowser();
const blogPath = "examples/blog/";

async function getSuggestions(page) {
  await page.locator("ebb-next[state]").waitFor();
  return page.locator("ebb-next li").allTextContents();
}

async function buildTableRoutes(t, rows) {
  const csv = [["title", "url", "tags"], ...rows].map((row) =>
    row.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(),
  );
  const directory = await createTempDirectory(t, { "catalog.csv": csv.join("\n") });
  execFileSync(join(distDirectory, "ebb"), ["build", "--catalog", "catalog.csv", "-o", "table.ebb"], {
    cwd: directory,
    stdio: "pipe",
  });
  return { [`${blogPath}table.ebb`]: { body: await readFile(join(directory, "table.ebb")) } };
}

test("suggests related pages from tags alone, and excludes viewed pages", async (t) => {
  const { page } = await openPage(t, { path: `${blogPath}rock-pools.html?from=feed#top` });
  assert.deepEqual(await getSuggestions(page), ["Waders at low water", "Reading a tide table"]);
  await assertAccessible(page);

  const viewedTitles = ["An hour among the rock pools"];
  for (let suggestions = await getSuggestions(page); suggestions.length > 0; suggestions = await getSuggestions(page)) {
    assert.deepEqual(
      suggestions.filter((title) => viewedTitles.includes(title)),
      [],
    );
    viewedTitles.push(suggestions[0]);
    await Promise.all([page.waitForEvent("load"), page.getByRole("link", { name: suggestions[0] }).click()]);
  }
  assert.equal(viewedTitles.length, 5);
  await waitForText(page, "All the articles");
  const pageViews = await getStoredPlays(page, "next");
  assert.deepEqual(
    pageViews.map(({ title, playedMs, skipped }) => [title, playedMs, !!skipped]),
    viewedTitles.map((title) => [title, undefined, false]),
  );
});

test("far from the viewport, records the page view without loading the engine", async (t) => {
  const article = await readFile(join(siteDirectory, blogPath, "waders.html"), "utf8");
  const routes = {
    [`${blogPath}waders.html`]: { body: article.replace("<h2>", '<div style="height: 5000px"></div><h2>') },
  };
  const { page, server } = await openPage(t, { path: `${blogPath}waders.html`, routes });
  await page.waitForLoadState("networkidle");
  assert.deepEqual(
    server.requests.filter((request) => /wasm|worker|table|\/ebb\.js/.test(request)),
    [],
  );
  await waitForText(page, "All the articles");

  await page.goto(`${server.url}${blogPath}rock-pools.html`);
  assert.equal((await getSuggestions(page))[0], "Reading a tide table");
});

for (const prefix of [`${basePath}${blogPath}`, `https://example.com${basePath}${blogPath}`]) {
  test(`identifies the current page in a table whose URLs start with ${prefix}`, async (t) => {
    const routes = await buildTableRoutes(t, [
      ["Tides", `${prefix}tides.html`, "sea"],
      ["Waders", `${prefix}waders.html`, "sea"],
    ]);
    const { page } = await openPage(t, { path: `${blogPath}tides.html`, routes });
    assert.deepEqual(await getSuggestions(page), ["Waders"]);
  });
}

test("renders titles as text, and never links javascript: URLs", async (t) => {
  const markup = '<b id="injected">two</b>\nlines';
  const routes = await buildTableRoutes(t, [
    ["Tides", "tides.html", "sea"],
    [markup, "waders.html", "sea"],
    ["Script URL", " JavaScript:alert(1)", "sea"],
  ]);
  const { page } = await openPage(t, { path: `${blogPath}tides.html`, routes });
  assert.deepEqual(await getSuggestions(page), [markup]);
  assert.equal(await page.locator("#injected").count(), 0);
});

test("without a table, keeps the fallback content and records the page view", async (t) => {
  const { page, server } = await openPage(t, {
    path: `${blogPath}tides.html`,
    routes: { [`${blogPath}table.ebb`]: { status: 404, body: "" } },
  });
  assert.deepEqual(await getSuggestions(page), []);
  await waitForText(page, "All the articles");

  delete server.routes[`${blogPath}table.ebb`];
  await page.goto(`${server.url}${blogPath}rock-pools.html`);
  await getSuggestions(page);
  await page.goto(`${server.url}${blogPath}waders.html`);
  assert.deepEqual((await getSuggestions(page)).sort(), ["A first sourdough", "Rye, dark and slow"]);
});

test("records a prerendered page only after its activation", async (t) => {
  // Simulate prerendering, which Chromium disables under automation.
  const initScript = () => Object.defineProperty(document, "prerendering", { value: true, configurable: true });
  const { page } = await openPage(t, { path: `${blogPath}tides.html`, initScript });
  assert.deepEqual([await getStoredPlays(page, "next"), await page.evaluate(() => localStorage.length)], [[], 0]);
  await page.evaluate(() => {
    delete document.prerendering;
    document.dispatchEvent(new Event("prerenderingchange"));
  });
  assert.equal((await getSuggestions(page)).length, 2);
  assert.equal((await getStoredPlays(page, "next")).length, 1);
});

for (const [tableUrl, path] of [
  ["tides.html?p=1", "tides.html?utm_source=feed&p=1"],
  ["tides", "tides.html"],
  ["tides.html", "tides"],
]) {
  test(`identifies the page at ${path} with ${tableUrl} in the table`, async (t) => {
    const routes = await buildTableRoutes(t, [
      ["Tides", tableUrl, "sea"],
      ["Waders", "tides.html?p=2", "sea"],
    ]);
    routes[`${blogPath}tides`] = {
      body: await readFile(join(siteDirectory, blogPath, "tides.html")),
      type: "text/html",
    };
    const { page } = await openPage(t, { path: blogPath + path, routes });
    assert.deepEqual(await getSuggestions(page), ["Waders"]);
    assert.deepEqual(
      (await getStoredPlays(page, "next")).map(({ url }) => url),
      [tableUrl],
    );
  });
}

test("never stores a view that was made during a pause", async (t) => {
  const { page, server } = await openPage(t, { path: `${blogPath}tides.html` });
  const setPaused = (isPaused) =>
    page.evaluate(async (isPaused) => {
      const { open } = await import("../../lib/ebb.js");
      const ebb = await open({ name: "next" });
      await ebb.pause(isPaused);
      await ebb.close();
    }, isPaused);
  await getSuggestions(page);
  await setPaused(true);
  const article = await readFile(join(siteDirectory, blogPath, "rye.html"), "utf8");
  server.routes[`${blogPath}rye.html`] = { body: article.replace("<h2>", '<div style="height: 5000px"></div><h2>') };
  await page.goto(`${server.url}${blogPath}rye.html`);
  await page.goto(`${server.url}${blogPath}waders.html`);
  assert.ok(!(await getSuggestions(page)).includes("Waders at low water"));
  await page.goto(`${server.url}${blogPath}rye.html`);
  await setPaused(false);
  await page.goto(`${server.url}${blogPath}sourdough.html`);
  await getSuggestions(page);
  assert.deepEqual(
    (await getStoredPlays(page, "next")).map(({ url }) => url),
    ["tides.html", "sourdough.html"],
  );
});

test("with static links, loads the engine only for a history, and personalizes without moving the layout", async (t) => {
  const longTitle = "A title that wraps onto several lines ".repeat(8).trim();
  const routes = await buildTableRoutes(t, [
    ["Tides", "tides.html", "sea"],
    ["Waders", "waders.html", "sea"],
    [longTitle, "rye.html", "sea"],
  ]);
  const renderPage = (title, href) => ({
    body: `<!doctype html><title>Page</title><script type="module" src="../../lib/ebb-next.js"></script>
      <ebb-next table="table.ebb"><ol data-related><li><a href="${href}">${title}</a></li></ol></ebb-next><p>Footer`,
  });
  routes[`${blogPath}tides.html`] = renderPage("Waders", "waders.html");
  routes[`${blogPath}waders.html`] = renderPage("Tides", "tides.html");
  const { page, server } = await openPage(t, { path: `${blogPath}tides.html`, routes });
  await page.reload({ waitUntil: "networkidle" });
  assert.deepEqual(await getSuggestions(page), ["Waders"]);
  assert.deepEqual(
    server.requests.filter((request) => /wasm|worker|table|\/ebb\.js/.test(request)),
    [],
  );
  const footerBox = await page.getByText("Footer").boundingBox();

  await page.goto(`${server.url}${blogPath}waders.html`);
  assert.deepEqual(await getSuggestions(page), [longTitle]);
  assert.deepEqual(await page.getByText("Footer").boundingBox(), footerBox);
});

describe("with the back/forward cache", () => {
  const openPageWithBfcache = useBrowser("chromium", { ignoreDefaultArgs: ["--disable-back-forward-cache"] });

  test("navigating back excludes the page that was just viewed", async (t) => {
    const routes = await buildTableRoutes(t, [
      ["Tides", "tides.html", "sea"],
      ["Waders", "waders.html", "sea"],
    ]);
    const { page, context } = await openPageWithBfcache(t, { path: `${blogPath}tides.html`, routes });
    assert.deepEqual(await getSuggestions(page), ["Waders"]);
    await page.evaluate(() => Object.assign(window, { isOriginalPage: true }).isOriginalPage);
    // A page is ineligible for the back/forward cache while its worker holds a lock.
    await waitUntil(async () => assert.deepEqual((await page.evaluate(() => navigator.locks.query())).held, []));
    await Promise.all([page.waitForEvent("load"), page.getByRole("link", { name: "Waders" }).click()]);
    await getSuggestions(page);

    // Use CDP, because Playwright cannot evaluate in a page restored from the back/forward cache.
    const cdpSession = await context.newCDPSession(page);
    const evaluate = async (expression) => (await cdpSession.send("Runtime.evaluate", { expression })).result.value;
    await evaluate("history.back()");
    await waitUntil(async () =>
      assert.equal(
        await evaluate("window.isOriginalPage && document.querySelector('ebb-next').innerText"),
        "All the articles",
      ),
    );
  });
});
