// Plays from supysonic, through a proxy that records the requests and simulates failures.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, request as sendRequest } from "node:http";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { test } from "node:test";
import { inflateRawSync } from "node:zlib";
import { startSupysonic } from "../../test/supysonic.mjs";
import {
  assertAccessible,
  downloadFile,
  getButton,
  getCurrentTitle,
  getRecommendedTitles,
  getStoredPlays,
  getTitles,
  openView,
  selectFiles,
  siteDirectory,
  useBrowser,
  waitForCurrentTitle,
  waitForPlaybackPosition,
  waitForText,
  waitUntil,
} from "./app.mjs";
import { createTempDirectory } from "./audio.mjs";

const openPage = useBrowser();
const titles = ["Creek Bed", "Neap", "Slack Water", "Spindrift"];
const [, defaultPolicy] = (await readFile(join(siteDirectory, "index.html"), "utf8")).match(/"(default-src[^"]+)"/);

/** `intercept(call, response)` may answer a request, by returning true. `calls` has each method and its parameters. */
async function startProxy(t, targetUrl) {
  const proxy = { calls: [], intercept: undefined };
  const listener = createServer(async (request, response) => {
    const [body, url] = [await readText(request), new URL(request.url, targetUrl)];
    const parameters = Object.fromEntries(new URLSearchParams(body || url.search));
    const call = { method: url.pathname.match(/(\w+)\.view$/)?.[1], ...parameters };
    if (proxy.intercept?.(call, response)) return;
    proxy.calls.push(call);
    sendRequest(url, { method: request.method, headers: request.headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    )
      .on("error", () => response.destroy())
      .end(body);
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  t.after(() => listener.close().closeAllConnections());
  return Object.assign(proxy, { url: `http://127.0.0.1:${listener.address().port}` });
}

const dropConnection = (_, response) => !!response.destroy();

const getPolicies = (page) =>
  page.locator('meta[http-equiv="Content-Security-Policy"]').evaluateAll((tags) => tags.map((tag) => tag.content));

/** Resolves to the app's own stored values, as JSON. */
const dumpStorage = (page) =>
  page.evaluate(async () => {
    const awaitRequest = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const db = await awaitRequest(indexedDB.open(`ebb-app${location.pathname}`));
    const values = await awaitRequest(db.transaction("app").objectStore("app").getAll());
    db.close();
    return JSON.stringify([values, { ...localStorage }, { ...sessionStorage }]);
  });

/** Returns the body of an export as text. It follows three msgpack integers and a bin header: see table-format.md. */
function decompressExport(bytes) {
  const headerSizesByType = { 196: 2, 197: 3, 204: 2, 205: 3, 206: 5 };
  let offset = bytes.indexOf("Ebb export") + "Ebb export".length;
  for (let i = 0; i < 4; i++) offset += headerSizesByType[bytes[offset]] ?? 1;
  return inflateRawSync(bytes.subarray(offset)).toString();
}

async function submitConnection(page, { url, user, password }) {
  await page.getByLabel("Address").fill(url);
  await page.getByLabel("Name", { exact: true }).fill(user);
  await page.getByLabel("Password").fill(password);
  await getButton(page, "Connect").click();
}

const waitForLibrary = (page, expectedTitles) =>
  waitUntil(async () => assert.deepEqual((await getTitles(page, "Files")).sort(), expectedTitles));

test("the app plays from a Subsonic server", async (t) => {
  const files = Object.fromEntries(
    titles.map((title, i) => [
      `${i}/${title}.mp3`,
      { title, artist: `Artist ${i}`, album: `Album ${i}`, cover: "red", seconds: title === "Neap" ? 4 : 240 },
    ]),
  );
  const supysonic = await startSupysonic(await createTempDirectory(t, files));
  t.after(supysonic.stop);
  const songs = (await supysonic.callMethod("search3", { query: "" })).searchResult3.song;
  const getSongId = (title) => songs.find((song) => song.title === title).id;
  await supysonic.callMethod("star", { id: getSongId("Spindrift") });
  const proxy = await startProxy(t, supysonic.url);
  const account = { ...supysonic, url: proxy.url };
  const encodedPassword = Buffer.from(account.password).toString("hex");
  const listScrobbledIds = () => proxy.calls.filter(({ method }) => method === "scrobble").map(({ id }) => id);
  const { page, context, server } = await openPage(t);
  const origins = new Set();
  context.on("request", (request) => origins.add(new URL(request.url()).origin));

  /** Plays the 4-second track to its end, after which the auto-DJ continues. */
  async function playShortTrack() {
    const countPlays = async () =>
      (await getStoredPlays(page)).filter(({ title, playing }) => title === "Neap" && !playing).length;
    const previousCount = await countPlays();
    await openView(page, "Library");
    await getButton(page, /^Play Neap/).click();
    await waitUntil(async () => assert.equal(await countPlays(), previousCount + 1));
    await waitUntil(async () => assert.notEqual(await getCurrentTitle(page), "Neap"));
    await waitForPlaybackPosition(page, 0.2);
  }

  await t.test("an address that a policy cannot name is refused, and a wrong password is not stored", async () => {
    await getButton(page, "Play from a music server").click();
    await submitConnection(page, { ...account, url: proxy.url.replace("127.0.0.1", "127.0.0.1;media-src") });
    await waitForText(page, "Give the server’s address alone");
    await assertAccessible(page);
    await submitConnection(page, { ...account, password: "mistyped" });
    await waitForText(page, "did not accept that name and password");
    assert.doesNotMatch(await dumpStorage(page), /mistyped|enc:|127\.0\.0\.1/);
  });

  await t.test("connecting lists the library with covers, under a policy that admits one origin", async () => {
    proxy.calls.length = 0;
    await submitConnection(page, { ...account, url: `${proxy.url}/app/#/login` });
    await waitForLibrary(page, titles);
    await waitUntil(async () =>
      assert.ok(
        await page
          .locator("img.cover")
          .first()
          .evaluate((image) => image.naturalWidth),
      ),
    );
    const [tokenCall, passwordCall] = proxy.calls;
    assert.match(tokenCall.t, /^[\da-f]{32}$/);
    assert.deepEqual([tokenCall.p, passwordCall.p], [undefined, `enc:${encodedPassword}`]);
    const expectedPolicy = defaultPolicy.replace(/(connect|img|media)-src [^;]+/g, `$& ${proxy.url}`);
    assert.deepEqual(await getPolicies(page), [expectedPolicy]);
  });

  await t.test("the server's star ranks its track first", async () => {
    await openView(page, "For you");
    await waitUntil(async () => assert.equal((await getRecommendedTitles(page))[0], "Spindrift"));
  });

  await t.test("a play is stored by name, and scrobbled only after scrobbling is turned on", async () => {
    await playShortTrack();
    assert.equal((await getStoredPlays(page))[0].id, undefined);
    assert.deepEqual(listScrobbledIds(), []);
    await openView(page, "Your data");
    await page.getByLabel(/scrobble/).check();
    await playShortTrack();
    await waitUntil(() => assert.deepEqual(listScrobbledIds(), [getSongId("Neap")]));
    // This one fails, and stays pending.
    proxy.intercept = (call, response) => call.method === "scrobble" && dropConnection(call, response);
    await playShortTrack();
  });

  await t.test("an outage keeps the library, the current track and the pending scrobble", async () => {
    await getButton(page, /^Play Spindrift/).click();
    await waitForCurrentTitle(page, "Spindrift");
    proxy.intercept = dropConnection;
    const session = await context.newCDPSession(page);
    await session.send("Network.clearBrowserCache");
    await page.reload();
    await waitForText(page, "The music server is not answering");
    await getButton(page, /^Play Creek Bed/).click();
    await waitUntil(async () => assert.equal(await page.locator("audio").getAttribute("src"), null));
    await waitForCurrentTitle(page, "Creek Bed");
    await waitForLibrary(page, titles);

    proxy.intercept = undefined;
    await getButton(page.locator(".player"), "Play").click();
    await waitForPlaybackPosition(page, 0.2);
    assert.equal(await getCurrentTitle(page), "Creek Bed");
    await openView(page, "Your data");
    await getButton(page, "Refresh").click();
    await waitUntil(() => assert.deepEqual(listScrobbledIds(), [getSongId("Neap"), getSongId("Neap")]));
  });

  await t.test("an empty page keeps the library, and local files join it", async () => {
    proxy.intercept = ({ method, songOffset }, response) =>
      method === "search3" &&
      songOffset !== "0" &&
      !!response.writeHead(200, { "access-control-allow-origin": "*" }).end('{"subsonic-response":{"status":"ok"}}');
    await getButton(page, "Refresh").click();
    await waitForText(page, "sent only part of its library");
    await openView(page, "Library");
    await page.evaluate(() => {
      window.showDirectoryPicker = undefined;
    });
    await selectFiles(page, "Open a folder", await createTempDirectory(t, { "Tern.wav": { seconds: 1 } }));
    await waitForLibrary(page, [...titles, "Tern"]);
  });

  await t.test("an export has no credentials, and disconnecting removes them and keeps the history", async () => {
    const credentialPattern = new RegExp(`${encodedPassword}|${account.password}|${proxy.url}`);
    await openView(page, "Your data");
    const exportText = decompressExport(await readFile(await downloadFile(page, "Export")));
    assert.match(exportText, /Neap/);
    assert.doesNotMatch(exportText, credentialPattern);
    assert.match(await dumpStorage(page), credentialPattern);

    await getButton(page, "Disconnect").click();
    await waitForText(page, "Disconnected.");
    assert.doesNotMatch(await dumpStorage(page), credentialPattern);
    assert.equal(await page.locator("audio").getAttribute("src"), null);
    assert.equal((await getPolicies(page)).at(-1), "connect-src 'self' blob:; img-src 'self' blob:; media-src blob:");
    await page.reload();
    await waitUntil(async () => assert.ok((await getTitles(page, "Plays")).includes("Neap")));
    assert.deepEqual(await getPolicies(page), [defaultPolicy]);
    assert.deepEqual(origins, new Set([new URL(server.url).origin, proxy.url]));
  });
});
