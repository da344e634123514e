import type { Track } from "ebb-recommender";
import { sessionEvents } from "../state/session";
import { getLibraryEntry } from "./library";
import { serverEvents } from "./server/connection";

const maxCacheSize = 300;

/** URLs by album, the least recently used first. */
const coverCache = new Map<string, Promise<string | undefined>>();

/** Resolves to a URL of the cover of `track`, if it is in the library and has one. */
export async function getCoverUrl(track: Pick<Track, "id">) {
  const entry = getLibraryEntry(track);
  if (!entry) return undefined;
  const key = entry.albumKey ?? entry.id;
  const urlPromise =
    coverCache.get(key) ??
    entry.source
      .getCover(entry)
      .then((image) => (image instanceof Blob ? URL.createObjectURL(image) : image))
      .catch(() => undefined);
  coverCache.delete(key);
  coverCache.set(key, urlPromise);
  evictCovers(maxCacheSize);
  const url = await urlPromise;
  // Another track of the album may have a cover, or a scan may still find an image file.
  if (!url && coverCache.get(key) === urlPromise) coverCache.delete(key);
  return url;
}

function evictCovers(maxSize: number) {
  for (const [key, urlPromise] of coverCache) {
    if (coverCache.size <= maxSize) return;
    coverCache.delete(key);
    urlPromise.then((url) => url && URL.revokeObjectURL(url));
  }
}

serverEvents.addEventListener("disconnect", () => evictCovers(0));
sessionEvents.addEventListener("erase", () => evictCovers(0));
