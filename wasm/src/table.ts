// Fetches the table, and caches the last valid one as a fallback for a failed fetch.
import { type IDBPDatabase, openDB } from "idb";
import { createError, serializeError } from "./errors.js";
import { fetchResource, type Platform } from "./runtime.js";

/** This prefix of a table contains its size and checksum. */
const headerBytes = 32;

export async function fetchTable(platform: Platform, url: string): Promise<Uint8Array> {
  try {
    return await (await fetchResource(platform, url)).bytes();
  } catch (error) {
    throw createError("table", `it could not be fetched (${serializeError(error, "table").message})`);
  }
}

/** A table is public, so its cache is a separate database from the history, and errors are ignored. */
async function useTableCache<T>(name: string, operation: (cache: IDBPDatabase) => Promise<T>): Promise<T | undefined> {
  try {
    const cache = await openDB(`ebb-table:${name}`, 1, { upgrade: (cache) => cache.createObjectStore("table") });
    return await operation(cache).finally(() => cache.close());
  } catch {
    return undefined;
  }
}

export function readCachedTable(name: string): Promise<Uint8Array | undefined> {
  return useTableCache(name, (cache) => cache.get("table", "bytes"));
}

export function writeCachedTable(name: string, bytes: Uint8Array): Promise<void> {
  const header = bytes.subarray(0, headerBytes).join();
  return useTableCache(name, async (cache) => {
    if ((await cache.get("table", "head")) === header) return;
    const { store, done } = cache.transaction("table", "readwrite");
    await Promise.all([store.put(bytes, "bytes"), store.put(header, "head"), done]);
  });
}
