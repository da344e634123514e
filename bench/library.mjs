// Times the app with a library of 20,000 tagged files in Chromium: ./build.sh bench library [FILES]

import "../site/build.mjs";
import { disableDirectoryPicker, getButton, selectFiles, siteDirectory } from "../site/test/app.mjs";
import { createTempDirectory, encodeAudio } from "../site/test/audio.mjs";
import { launchBrowser } from "../test/browser.mjs";
import { startServer } from "../test/server.mjs";

const fileCount = Number(process.argv[2] ?? 20_000);
const template = (
  await encodeAudio(".mp3", { seconds: 1, title: "Track #####", artist: "Artist #####", album: "Album #####" })
).toString("latin1");

function createFile(i) {
  const indexes = { Track: i, Album: Math.floor(i / 10), Artist: Math.floor(i / 40) };
  const tagged = template.replace(
    /(Track|Album|Artist) #####/g,
    (_, tag) => `${tag} ${String(indexes[tag]).padStart(5, "0")}`,
  );
  return [`${indexes.Artist}/${indexes.Album}/${i}.mp3`, Buffer.from(tagged, "latin1")];
}

const cleanups = [];
const directory = await createTempDirectory(
  { after: (cleanup) => cleanups.push(cleanup) },
  Object.fromEntries(Array.from({ length: fileCount }, (_, i) => createFile(i))),
);
const server = await startServer(siteDirectory);
const browser = await launchBrowser();
const page = await browser.newPage();
page.setDefaultTimeout(600_000);
await page.addInitScript(disableDirectoryPicker);
await page.goto(server.url);

// Timed in the page, because the test driver takes longer to transfer the files than the scan takes.
await page.evaluate(() => {
  const waitForMutation = (predicate) =>
    new Promise((resolve) =>
      new MutationObserver(() => predicate() && resolve(performance.now())).observe(document.body, {
        childList: true,
        subtree: true,
      }),
    );
  const findElement = (selector) => document.querySelector(selector);
  window.timestamps = Promise.all(
    [() => findElement(".scan"), () => findElement(".track"), () => findElement(".track") && !findElement(".scan")].map(
      waitForMutation,
    ),
  );
});
await selectFiles(page, /Open your music folder/, directory);
const [scanStartMs, firstRowsMs, scanEndMs] = await page.evaluate(() => window.timestamps);

const frameDurationsMs = await page.evaluate(async () => {
  const durationsMs = [];
  for (let lastFrameMs = await new Promise(requestAnimationFrame); durationsMs.length < 300;) {
    scrollBy(0, 200);
    const now = await new Promise(requestAnimationFrame);
    durationsMs.push(now - lastFrameMs);
    lastFrameMs = now;
  }
  scrollTo(0, 0);
  return durationsMs.sort((a, b) => a - b);
});

const clickMs = performance.now();
await getButton(page, "Start the auto-DJ").click();
await page.locator(".player").waitFor();

console.table({
  "first rows, ms": Math.round(firstRowsMs - scanStartMs),
  [`scan of ${fileCount} files, ms`]: Math.round(scanEndMs - scanStartMs),
  "frame while scrolling, median ms": Math.round(frameDurationsMs[150]),
  "frame while scrolling, p99 ms": Math.round(frameDurationsMs[297]),
  "auto-DJ's first track, ms": Math.round(performance.now() - clickMs),
});
await browser.close();
server.close();
for (const cleanup of cleanups) await cleanup();
