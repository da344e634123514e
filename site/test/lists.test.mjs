import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  assertAccessible,
  buildSpotifyExport,
  buildTracks,
  getButton,
  getRecommendedTitles,
  getStoredPlays,
  getTitles,
  importFromWelcome,
  openView,
  selectFiles,
  siteDirectory,
  useBrowser,
  viewNames,
  waitForText,
  waitUntil,
  waitUntilLoaded,
} from "./app.mjs";

const openPage = useBrowser();
const demoTablePath = join(siteDirectory, "demo/table.ebb");

test("the demo shows every list, and stores no plays", async (t) => {
  const { page } = await openPage(t);
  await getButton(page, /Try a simulated listener/).click();
  await waitForText(page, "Simulated listener.");
  const initialTitles = await getRecommendedTitles(page);
  assert.equal(initialTitles.length, 25);
  assert.ok((await page.locator(".track .note").count()) >= 20, "at least 20 recommendations must have a reason");

  await getButton(page, `Block ${initialTitles[0]}`).click();
  await waitUntil(async () => assert.notEqual((await getRecommendedTitles(page))[0], initialTitles[0]));
  await page.getByRole("slider", { name: /Familiar/ }).fill("1");
  await waitUntil(async () =>
    assert.ok((await getRecommendedTitles(page)).filter((title) => initialTitles.includes(title)).length < 12),
  );
  await page.getByRole("slider", { name: /Familiar/ }).fill("0.3");

  await getButton(page, "Daily mixes").click();
  await page.getByRole("group", { name: "Today’s mixes" }).waitFor();
  for (const button of [page.locator(".mixes button").nth(1), getButton(page, "Another mix")]) {
    const previousTitles = await getRecommendedTitles(page);
    await button.click();
    await waitUntil(async () => assert.notDeepEqual(await getRecommendedTitles(page), previousTitles));
  }

  for (const listName of ["Daily mixes", "Forgotten"]) {
    await getButton(page, listName).click();
    assert.ok((await getRecommendedTitles(page)).length >= 10, listName);
  }
  await getButton(page, /^More for/)
    .first()
    .click();
  await getButton(page, "Radio from this track").click();
  await waitForText(page, "Staying near");
  await getButton(page, /^Mark as played/)
    .first()
    .click();

  await openView(page, "Your taste");
  await waitForText(page, /were among Ebb’s ten guesses/);
  await waitUntil(async () => assert.equal(await page.locator("canvas").count(), 4));

  await getButton(page, "Leave the demo").click();
  await waitForText(page, "and tells no one");
  assert.deepEqual(await getStoredPlays(page), []);
  await page.goto(`${page.url().split("#")[0]}#for-you`);
  await waitForText(page, "Nothing to go on yet");
});

test("marking search results as played updates the recommendations and the forgetting curve", async (t) => {
  const { page } = await openPage(t);
  await getButton(page, /search a catalog/).click();
  await waitForText(page, "Simulated catalog.");
  const initialTitles = await getRecommendedTitles(page);
  await waitForText(page, "You, from 0 plays");
  await page.getByRole("searchbox").fill(initialTitles[2]);
  await waitUntil(async () => assert.equal((await getTitles(page, "Tracks"))[0], initialTitles[2]));
  await getButton(page, `Mark ${initialTitles[2]} as played`).first().click();
  await waitForText(page, "You, from 1 play");
  await waitUntil(async () => assert.notDeepEqual(await getRecommendedTitles(page), initialTitles));

  const captureCanvas = () => page.locator("canvas").evaluate((canvas) => canvas.toDataURL());
  await waitUntil(async () => assert.ok(await page.locator("canvas").getAttribute("width")));
  const initialImage = await captureCanvas();
  for (let playCount = 2; playCount <= 6; playCount++) {
    await getButton(page, /^Mark as played/)
      .last()
      .press("Enter");
    await waitForText(page, `You, from ${playCount} plays`);
  }
  await waitUntil(async () => assert.ok((await captureCanvas()) !== initialImage, "the plotted curve must change"));
});

test("a site's table is not labelled simulated, and its plays are stored", async (t) => {
  const { page } = await openPage(t, { routes: { "table.ebb": { body: await readFile(demoTablePath) } } });
  await getButton(page, /search a catalog/).click();
  await getButton(page, /^Mark .* as played/)
    .first()
    .click();
  await waitForText(page, "You, from 1 play");
  assert.equal(await page.getByText(/simulated/i).count(), 0);
  assert.equal((await getStoredPlays(page)).length, 1);
});

test("without files, tracks link to their service, and the settings explain why no track is new", async (t) => {
  const { page } = await openPage(t, { permissions: ["clipboard-read", "clipboard-write"] });
  await importFromWelcome(page, buildSpotifyExport(buildTracks(8)));
  await getRecommendedTitles(page);
  await waitForText(page, /There is nothing new to offer.*ebb starter/);
  const links = await page.locator("a.track-action").evaluateAll((anchors) => anchors.map((anchor) => anchor.href));
  assert.equal(links.length, 8);
  for (const link of links) assert.match(link, /^https:\/\/open\.spotify\.com\/track\/\d{22}$/);
  await getButton(page, "Save").click();
  await getButton(page, "Copy as Spotify links").click();
  await waitForText(page, "Copied 8 links");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), links.join("\n"));

  await openView(page, "Your data");
  await selectFiles(page, "Open a table file", {
    name: "notes.ebb",
    mimeType: "text/plain",
    buffer: Buffer.from("no table"),
  });
  await waitForText(page, "notes.ebb: That is not a table that Ebb can read");
  const otherPage = await page.context().newPage();
  await otherPage.goto(page.url());
  await waitForText(otherPage, "None is open");
  await selectFiles(page, "Open a table file", demoTablePath);
  await waitForText(page, "table.ebb lists");
  await waitForText(otherPage, "table.ebb lists");
  await otherPage.close();
  await page.reload();
  await openView(page, "For you");
  await waitUntil(async () => assert.ok((await getRecommendedTitles(page)).length > 8));
});

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 360],
]) {
  test(`every view passes axe without horizontal overflow, ${colorScheme} at ${width} px`, async (t) => {
    const { page } = await openPage(t, { colorScheme, viewport: { width, height: 800 } });
    await assertAccessible(page);
    await getButton(page, /Try a simulated listener/).press("Enter");
    for (const viewName of viewNames) {
      await openView(page, viewName);
      await waitUntilLoaded(page);
      await assertAccessible(page);
      assert.ok(
        await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
        `${viewName} overflows horizontally`,
      );
    }
  });
}

test("content stays within the safe area in landscape orientation", async (t) => {
  const [width, inset] = [852, 59];
  const { page, context } = await openPage(t, { path: "#data", viewport: { width, height: 393 } });
  const insets = { left: inset, right: inset };
  await (await context.newCDPSession(page)).send("Emulation.setSafeAreaInsetsOverride", { insets });
  await waitUntilLoaded(page);
  const boxes = await page
    .locator("nav a, .card")
    .evaluateAll((elements) => elements.map((element) => element.getBoundingClientRect().toJSON()));
  assert.ok(boxes.length > 5 && boxes.every(({ left, right }) => left >= inset && right <= width - inset));
});

test("the first screen works without the engine, within 150 kB", async (t) => {
  const { page, server } = await openPage(t, { serviceWorkers: "block" });
  await page.context().route(/\.wasm$/, () => {});
  server.requests.length = 0;
  await page.reload();
  await waitForText(page, "and tells no one");
  await waitUntil(() => assert.ok(server.requests.some((request) => request.includes("worker"))));
  const assetPaths = [...new Set(server.requests)].flatMap(
    (request) => /ebb\/(.*\.(?:js|css))$/.exec(request)?.[1] ?? [],
  );
  const gzipSizes = await Promise.all(
    assetPaths.map(async (path) => gzipSync(await readFile(join(siteDirectory, path))).length),
  );
  assert.ok(assetPaths.includes("app.js") && gzipSizes.reduce((a, b) => a + b) < 150_000);
  await getButton(page, /Try a simulated listener/).click();
  await page.getByRole("status", { name: "Loading" }).waitFor();
});

test("an engine load failure is reported, and can be retried", async (t) => {
  const { page, context } = await openPage(t, { path: "examples/example.css", serviceWorkers: "block" });
  await context.route(/\.wasm$/, (route) => route.fulfill({ status: 503 }));
  await page.goto(new URL("../#for-you", page.url()).href);
  await waitForText(page, /Ebb’s engine did not start.*Check the connection/);
  await context.unrouteAll();
  await getButton(page, "Start it again").click();
  await waitForText(page, "Nothing to go on yet");
});
