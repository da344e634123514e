// Precaches one complete version of the app, so that it works offline and no later request depends on user activity.
import { store } from "../state/store";
import { addPolicyOrigin } from "./content-policy";

/** Each file's SHA-256 by path, and a hash of all of them. site/build.mjs defines both. */
declare const FILE_HASHES: Record<string, string>;
declare const VERSION: string;
/** A short form of `VERSION`, with which the page ends. */
declare const PAGE_MARKER: string;
declare const self: ServiceWorkerGlobalScope;

const scope = self.registration.scope;
// Cache names include the scope because other apps may share the origin.
const appCachePrefix = `ebb-app ${scope} `;
const appCacheName = appCachePrefix + VERSION;
const tableCacheName = `ebb-table ${scope}`;
const pagePath = "index.html";
const tablePath = "table.ebb";
/** The app starts without these, and some hosts refuse their extensions. */
const optionalPathPattern = /^demo\/|\.webmanifest$/;
const tableTimeoutMs = 2000;

self.addEventListener("install", (event) =>
  event.waitUntil(Promise.all([precacheApp(), fetchAndCacheTable().catch(() => {})])),
);
self.addEventListener("activate", (event) => event.waitUntil(deleteOldCaches().then(() => self.clients.claim())));
self.addEventListener("message", (event) => event.waitUntil(skipWaitingIfOnlyClient(event.source)));

self.addEventListener("fetch", (event) => {
  const url = event.request.url.replace(/[?#].*/, "");
  if (event.request.method !== "GET" || !url.startsWith(scope)) return;
  const path = url.slice(scope.length) || pagePath;
  if (path === tablePath) {
    const networkResponse = fetchAndCacheTable();
    event.waitUntil(networkResponse.catch(() => {}));
    event.respondWith(resolveTableResponse(networkResponse));
  } else if (Object.hasOwn(FILE_HASHES, path)) {
    const response = matchCache(appCacheName, path).then((cachedResponse) => cachedResponse ?? fetch(event.request));
    event.respondWith(path === pagePath ? response.then(admitMusicServer) : response);
  }
});

const matchCache = (cacheName: string, path: string) => caches.match(path, { cacheName, ignoreVary: true });

/** Returns `pageResponse` with the music server's origin in its policy, or unchanged if there is no server. */
async function admitMusicServer(pageResponse: Response) {
  const server = await store.get("server");
  if (!server || !pageResponse.ok) return pageResponse;
  const headers = new Headers(pageResponse.headers);
  headers.delete("content-length");
  return new Response(addPolicyOrigin(await pageResponse.text(), new URL(server.url).origin), { headers });
}

/** Rejects if a file does not match its hash, as during a partial upload. The old version then stays active. */
async function precacheApp() {
  const cache = await caches.open(appCacheName);
  const { [pagePath]: _, ...assetHashes } = FILE_HASHES;
  await Promise.all(
    Object.entries(assetHashes).map(async ([path, hash]) => {
      const cached = cache.add(new Request(path, { cache: "no-cache", integrity: `sha256-${hash}` }));
      await (optionalPathPattern.test(path) ? cached.catch(() => {}) : cached);
    }),
  );
  // Some hosts rewrite pages, so the page is checked by its marker, which a truncated or older copy lacks. Some
  // redirect them, and browsers reject a redirected response for a navigation, so the body goes in a new response.
  const pageResponse = await fetch(pagePath, { cache: "no-cache" });
  if (!pageResponse.ok) throw new Error(`${pagePath}: HTTP status ${pageResponse.status}`);
  if (!(await pageResponse.clone().text()).includes(PAGE_MARKER)) throw new Error(`${pagePath} lacks ${PAGE_MARKER}`);
  await cache.put(pagePath, new Response(pageResponse.body, pageResponse));
}

/** `caches.keys()` is in creation order. A cache newer than `appCacheName` may belong to a version being installed. */
async function deleteOldCaches() {
  const cacheNames = (await caches.keys()).filter((name) => name.startsWith(appCachePrefix));
  await Promise.all(cacheNames.slice(0, cacheNames.indexOf(appCacheName)).map((name) => caches.delete(name)));
}

/**
 * Activates this version, unless another tab is open: it would run old code against new files. Then replies to
 * `sender`.
 */
async function skipWaitingIfOnlyClient(sender: ExtendableMessageEvent["source"]) {
  const clients = await self.clients.matchAll({ includeUncontrolled: true });
  if (clients.filter((client) => client.url.startsWith(scope)).length > 1) sender?.postMessage("other-clients-open");
  else await self.skipWaiting();
}

async function fetchAndCacheTable() {
  const response = await fetch(tablePath, { cache: "no-cache" });
  if (response.ok) await (await caches.open(tableCacheName)).put(tablePath, response.clone()).catch(ignoreQuotaError);
  return response;
}

/**
 * A table that exceeds the storage quota is still served. Any other error, such as a truncated download, is
 * rethrown.
 */
function ignoreQuotaError(error: Error) {
  if (error.name !== "QuotaExceededError") throw error;
}

/**
 * Network first, since the table changes independently of the app. Uses the cache on failure or after
 * `tableTimeoutMs`.
 */
async function resolveTableResponse(networkResponse: Promise<Response>) {
  const cachedResponse = await matchCache(tableCacheName, tablePath);
  if (!cachedResponse) return networkResponse;
  const timeout = new Promise<undefined>((resolve) => setTimeout(resolve, tableTimeoutMs));
  const response = await Promise.race([networkResponse.catch(() => undefined), timeout]);
  return response?.ok ? response : cachedResponse;
}
