// The JavaScript side of Store in core/history, which documents each method. ../../internal/jsstore adapts it to Go.

export interface Version {
  epoch: string;
  last: number;
}

export interface Snapshot {
  version: Version;
  keys: number[];
  records: Uint8Array[];
}

export interface Store {
  load(since: Version): Promise<Snapshot>;
  /** Resolves to the new version, or to undefined if `base` is stale. */
  commit(base: Version, deletedKeys: number[], addedRecords: Uint8Array[]): Promise<Version | undefined>;
  erase(): Promise<void>;
  close(): Promise<void>;
  /** Frees the space that is reserved for a removal while storage is full, and resolves to whether there was any. */
  releaseReserve?(): Promise<boolean>;
}

/** The JavaScript side of CachingStore in internal/playlog. */
export interface CachingStore extends Store {
  commit(
    base: Version,
    deletedKeys: number[],
    addedRecords: Uint8Array[],
    purgesCache?: boolean,
  ): Promise<Version | undefined>;
  takeStartupCache(): Promise<Uint8Array | undefined>;
  saveStartupCache(base: Version, parts: Uint8Array<ArrayBuffer>[]): void;
}

export const zeroVersion: Version = { epoch: "", last: 0 };

export const isSameVersion = (left: Version, right: Version) => left.epoch === right.epoch && left.last === right.last;

/** Returns the version after a commit that adds `addedCount` records to `base`. */
export const getNextVersion = (base: Version, addedCount: number): Version => ({
  epoch: base.epoch || crypto.getRandomValues(new Uint32Array(3)).join("-"),
  last: base.last + 1 + addedCount,
});
