// The stored form of the startup cache, which is a dump of the module's memory.
import { buildId } from "../protocol.js";
import type { Version } from "./store.js";

export interface StartupCache {
  /** No other build can read the dump. */
  buildId: string;
  /** Of the records that it includes. */
  version: Version;
  /** By key, for the quota reserve, because those records are not read again. */
  recordSizes: Map<number, number>;
  /** A Blob is read on another thread, and is not copied by serialization. */
  dump: Blob;
}

/** The cache is optional, so it must leave this many times its size for plays. */
const minFreeSpaceRatio = 10;

/** Resolves to undefined if storage is nearly full. */
export async function createStartupCache(
  records: Pick<StartupCache, "version" | "recordSizes">,
  parts: BlobPart[],
): Promise<StartupCache | undefined> {
  const dump = new Blob(parts);
  const { quota = 0, usage = 0 } = await navigator.storage.estimate();
  return quota - usage > minFreeSpaceRatio * dump.size ? { buildId, ...records, dump } : undefined;
}

export const isReadableCache = (value: unknown): value is StartupCache =>
  (value as StartupCache | undefined)?.buildId === buildId;
