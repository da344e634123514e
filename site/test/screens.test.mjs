// Rules, statistics, keyboard use and narrow screens.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  assertAccessible,
  buildSpotifyExport,
  buildTracks,
  disableDirectoryPicker,
  dropFiles,
  getButton,
  getRecommendedTitles,
  getStoredPlays,
  getTitles,
  importFromWelcome,
  openDirectory,
  openView,
  selectFiles,
  selectMenuItem,
  useBrowser,
  waitForCurrentTitle,
  waitForFocus,
  waitForText,
  waitForTitles,
  waitUntil,
} from "./app.mjs";
import { createTempDirectory, encodeAudio } from "./audio.mjs";

const openPage = useBrowser();

/** Returns a CSV file of `rows`, each [start, artist, title, album]. */
const buildCsv = (rows) => ({
  name: "plays.csv",
  mimeType: "text/csv",
  buffer: Buffer.from(["time,artist,title,album", ...rows.map((row) => row.join())].join("\n")),
});

test("statistics cover any period, and the taste is that of the last regular listening", async (t) => {
  const artists = ["Osier", "Tern", "Gorse", "Marram", "Fulmar"];
  const rows = Array.from({ length: 28 }, (_, day) =>
    ["Osier", ...artists].map((artist, i) => [
      new Date(Date.UTC(2021, 1, day + 1, 20, 5 * i)).toISOString(),
      artist,
      `${artist} ${i}`,
      `${artist} LP`,
    ]),
  ).flat();
  rows.push(
    ["2023-06-01T08:00:00Z", "Dunlin", "Mudflat", "Mud"],
    ["2023-06-01T08:05:00Z", "Tern", "Tern 2", "Tern LP"],
  );
  const { page } = await openPage(t, { timezoneId: "Europe/Berlin", locale: "en-GB" });
  await selectFiles(page, /Bring your history/, buildCsv(rows));
  await getButton(page, "See statistics").click();
  await waitUntil(async () => assert.deepEqual((await getTitles(page, "Top artists")).slice(0, 2), ["Osier", "Tern"]));
  assert.match(await page.locator(".totals").innerText(), /Listens\s+170\s+Time listened\s+Unknown\s+Artists\s+6/);
  assert.equal((await getTitles(page, "Top albums"))[0], "Osier LP");
  await page.getByRole("img", { name: "Listens by hour. The most: 21" }).waitFor();

  await page.getByLabel("Period").selectOption("2023");
  await waitForTitles(page, "1 new artist", ["Dunlin"]);
  await page.getByLabel("Period").selectOption("Other dates");
  await page.getByLabel("To", { exact: true }).fill("2021-02-02");
  await waitUntil(async () => assert.match(await page.locator(".totals").innerText(), /Listens\s+12\s/));

  await openView(page, "Your taste");
  await waitForText(page, "As of 28 Feb 2021");
  await page
    .getByRole("img", { name: /from first to last: Osier, .*Dunlin|from first to last: Osier, Tern/ })
    .waitFor();
  assert.equal(await page.locator(".concept").count(), 5);

  await openView(page, "For you");
  await getButton(page, "Save").click();
  assert.ok(await getButton(page, /M3U8 needs files or links/).isDisabled());
});

test("rules apply under any spelling, are visible, and can be lifted and undone", async (t) => {
  const { page } = await openPage(t);
  await importFromWelcome(page, buildSpotifyExport(buildTracks(5)));
  await getButton(page, "Like Song 1").click();
  await selectMenuItem(page, "Song 2", /^Block .Artist 2/);
  await dropFiles(page, [
    ["ARTIST 1 - song 1 (2011 Remaster).mp3", "sound"],
    ["artist 2 - Other.mp3", "sound"],
  ]);
  await page.locator(".track", { hasText: "Other" }).getByText("Blocked").waitFor();
  await selectMenuItem(page, "song 1 (2011 Remaster)", "Remove the like");
  await waitForText(page, /Lifted the like on “.Song 1/);

  await openView(page, "For you");
  await page.getByLabel("Only my files").uncheck();
  await page.getByRole("slider", { name: /Familiar/ }).fill("0.8");
  await waitForText(page, /0 of these 4 are new to you, fewer than the dial asks for.*ebb starter/);

  await openView(page, "Search");
  await page.getByRole("searchbox").fill("song 2");
  await page.locator(".track", { hasText: "Song 2" }).getByText("Blocked").waitFor();

  await openView(page, "Your taste");
  await getButton(page, "Artist 3").click();
  await getButton(page, /^Mute/).click();
  await getButton(page, "Artist 3 Muted").click();
  await getButton(page, "Unmute").click();
  await getButton(page, "Artist 3").click();
  await getButton(page, /^Forget it/).click();
  await getButton(page, "Remember Artist 3").waitFor();
  assert.equal(await getButton(page, "Artist 3").count(), 0);
  await page.keyboard.press("Control+z");
  await getButton(page, "Artist 3").waitFor();
  await getButton(page, "Artist 2 Blocked").click();
  await getButton(page, "Unblock and pin").click();
  await waitForText(page, /Pinned .*, which lifts its block/);
  await page.keyboard.press("Control+z");
  await getButton(page, "Artist 2 Blocked").waitFor();
});

test("at 360 px, lists have room, long names fit, and a double tap removes one row", async (t) => {
  const longName = "Donaudampfschifffahrtsgesellschaftskapitänswitwe".repeat(2);
  const wav = await encodeAudio(".wav", { title: longName, artist: longName, album: longName });
  const { page } = await openPage(t, {
    initScript: disableDirectoryPicker,
    hasTouch: true,
    viewport: { width: 360, height: 640 },
  });
  const countVisibleRows = () =>
    page.locator(".track").evaluateAll((rows) => {
      const { top } = document.querySelector(".player").getBoundingClientRect();
      return rows.filter((row) => row.getBoundingClientRect().bottom <= top).length;
    });
  async function assertNoOverflow() {
    const overflowCount = await page
      .locator("html, dialog")
      .evaluateAll((elements) => elements.filter((element) => element.scrollWidth > element.clientWidth).length);
    assert.equal(overflowCount, 0);
  }
  const shortWav = await encodeAudio(".wav", { seconds: 1 });
  const files = Object.fromEntries(buildTracks(9).map((names) => [`${names.join(" - ")}.wav`, shortWav]));
  await openDirectory(page, await createTempDirectory(t, { "0.wav": wav, ...files }));
  await getButton(page, /^Play Donau/).click();
  await getButton(page, "Pause").click();
  assert.ok((await countVisibleRows()) >= 4, "the library must show at least 4 rows");
  await getButton(page, "More for this track").click();
  await assertNoOverflow();
  await getButton(page, "Go to the album").click();
  await assertNoOverflow();

  await openView(page, "For you");
  await getRecommendedTitles(page);
  assert.ok((await countVisibleRows()) >= 3, "For you must show at least 3 rows");
  await getButton(page, "Adjust").click();
  await assertAccessible(page);
  await page.keyboard.press("Escape");

  const history = buildSpotifyExport(buildTracks(5), 2);
  await dropFiles(page, [[history.name, history.buffer.toString()]]);
  await getButton(page, "Close").waitFor();
  await getButton(page, "See recommendations").click();
  await openView(page, "Your data");
  const playCount = (await getStoredPlays(page)).length;
  const removeButton = getButton(page, "Remove this play of Song 3").first();
  await removeButton.evaluate((button) => button.scrollIntoView({ block: "center" }));
  const { x, y } = await removeButton.boundingBox();
  // Explicit timestamps make it a double tap, however long the row takes to disappear.
  const session = await page.context().newCDPSession(page);
  const startSeconds = Date.now() / 1000;
  async function clickAt(timestamp) {
    for (const type of ["mousePressed", "mouseReleased"])
      await session.send("Input.dispatchMouseEvent", {
        type,
        x: x + 9,
        y: y + 9,
        button: "left",
        clickCount: 1,
        timestamp,
      });
  }
  await clickAt(startSeconds);
  await waitUntil(async () => assert.equal(await getButton(page, "Remove this play of Song 3").count(), 1));
  await clickAt(startSeconds + 0.2);
  await assertNoOverflow();
  assert.equal((await getStoredPlays(page)).length, playCount - 1);
});

test("the keyboard reaches the player at once, and a list is one tab stop that keeps the focus", async (t) => {
  const wav = await encodeAudio(".wav");
  const files = Object.fromEntries(buildTracks(8).map((names) => [`${names.join(" - ")}.wav`, wav]));
  const { page } = await openPage(t, { initScript: disableDirectoryPicker });
  await openDirectory(page, await createTempDirectory(t, files));
  await getButton(page, "More for Song 0").press("ArrowDown");
  await waitForFocus(page, "More for Song 1");
  assert.equal(await page.locator('.virtual-list button:not([tabindex="-1"])').count(), 2);
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Enter");
  await waitForCurrentTitle(page, "Song 1");
  await getButton(page, "Pause").waitFor();
  await page.keyboard.press("k");
  await getButton(page, "Skip to the player").press("Enter");
  await waitForFocus(page, "Play");
  await page.keyboard.press("?");
  await assertAccessible(page);
  await page.keyboard.press("Escape");

  await openView(page, "For you");
  const [, blockedTitle] = await getRecommendedTitles(page);
  await getButton(page, `More for ${blockedTitle}`).press("Enter");
  await getButton(page, "Block this track").press("Enter");
  await waitUntil(async () => {
    const titles = await getRecommendedTitles(page);
    assert.ok(!titles.includes(blockedTitle));
    assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), `More for ${titles[1]}`);
  });
  await page.keyboard.press("/");
  await waitForFocus(page, "Search your history and files");
});
