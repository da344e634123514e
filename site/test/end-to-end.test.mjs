// The main scenario in each browser: import, recommendations, local files, the auto-DJ and a reload.
import assert from "node:assert/strict";
import { join } from "node:path";
import { describe, test } from "node:test";
import {
  buildSpotifyExport,
  getButton,
  getRecommendedTitles,
  getStoredPlays,
  getTitles,
  importFromWelcome,
  openView,
  selectFiles,
  setPlaybackRate,
  useBrowser,
  waitForPlaybackPosition,
  waitForText,
  waitUntil,
} from "./app.mjs";
import { createTempDirectory } from "./audio.mjs";

const historyTracks = [
  ["Marram", "Slack Water"],
  ["Osier", "Neap"],
  ["Fulmar", "Spindrift"],
  ["Dunlin", "Mudflat"],
  ["Tern", "Shingle"],
];

for (const browser of ["chromium", "firefox"]) {
  describe(browser, () => {
    const openPage = useBrowser(browser);

    test("an imported history determines the auto-DJ's order of local files", async (t) => {
      const history = buildSpotifyExport(historyTracks);
      // The tags differ from the export in case and title suffix.
      const audioFiles = {
        "1.mp3": { artist: "MARRAM", title: "Slack Water (2011 Remaster)" },
        "2.flac": { artist: "Gorse", title: "Unheard" },
        "3.ogg": { artist: "osier", title: "Neap" },
        "4.opus": { artist: "Fulmar", title: "Spindrift" },
      };
      const directory = await createTempDirectory(t, { ...audioFiles, [history.name]: history.buffer });
      const { page, server } = await openPage(t);

      await importFromWelcome(page, join(directory, history.name));
      assert.ok((await getRecommendedTitles(page)).includes("Slack Water"));

      await openView(page, "Library");
      await selectFiles(
        page,
        "Add files",
        Object.keys(audioFiles).map((name) => join(directory, name)),
      );
      await waitForText(page, "4 tracks");
      await getButton(page, /^Play Slack Water/).click();
      await getButton(page, "Queue").click();
      await waitUntil(async () => assert.equal((await getTitles(page, "Queued tracks"))[0]?.toLowerCase(), "neap"));
      await getButton(page, "Close").click();

      await setPlaybackRate(page, 8);
      await waitForText(page.getByRole("region", { name: "Player" }), "Neap");
      await setPlaybackRate(page, 1);
      // "timeupdate" fires four times a second, so the time played at 8x may not have been counted yet.
      const slowdownSeconds = await waitUntil(async () => {
        const position = await page.locator("audio").evaluate((audio) => audio.currentTime);
        assert.ok(position < 39, "the first track is still loaded");
        return position;
      });
      await waitForPlaybackPosition(page, slowdownSeconds + 1);
      await getButton(page, "Next").click();
      await waitUntil(async () => {
        const [listen, skip] = (await getStoredPlays(page)).slice(150);
        assert.ok(Math.abs(listen.playedMs - 40_000) < 1500, `playedMs is ${listen.playedMs}, expected about 40000`);
        assert.deepEqual([!!listen.chosen, skip.title, skip.chosen], [false, "Neap", true]);
        assert.ok(skip.playedMs >= 700 && skip.playedMs < 30_000, `skipped after ${skip.playedMs} ms`);
      });

      await page.goto(server.url);
      await openView(page, "Your data");
      await waitUntil(async () => assert.ok((await getTitles(page, "Plays")).includes("Slack Water (2011 Remaster)")));
      await openView(page, "Your taste");
      await page.getByRole("img", { name: /forgetting curve/ }).waitFor();
    });
  });
}
