// The listener's records in IndexedDB.
import { type DBSchema, deleteDB, type IDBPDatabase, type IDBPTransaction, openDB } from "idb";
import { createError } from "../errors.js";
import { QuotaReserve } from "./reserve.js";
import { createStartupCache, isReadableCache, type StartupCache } from "./startup-cache.js";
import { type CachingStore, getNextVersion, isSameVersion, type Snapshot, type Version, zeroVersion } from "./store.js";

interface Schema extends DBSchema {
  head: { key: "version" | "startupCache"; value: Version | StartupCache };
  records: { key: number; value: Uint8Array };
}

/** Incremented when older releases cannot read the records, so that they refuse to open the database. */
const schemaVersion = 2;

/** Undefined if the database does not exist. */
type OptionalConnection = IDBPDatabase<Schema> | undefined;

interface DatabaseCallbacks {
  /** The database is about to be deleted, or the browser has closed the connection. */
  onConnectionLost(): void;
  /** An erase is waiting for another connection to close. */
  onEraseBlocked(): void;
}

export class IndexedDbStore implements CachingStore {
  readonly #name: string;
  readonly #callbacks: DatabaseCallbacks;
  readonly #reserve: QuotaReserve;
  #recordSizes = new Map<number, number>();
  #preloadedCache: Promise<Uint8Array | undefined> | undefined;
  #preloadedSnapshot: { since: Version; snapshot: Promise<Snapshot> } | undefined;
  #cacheWrite: Promise<void> | undefined;
  #connection: Promise<OptionalConnection> | undefined;

  constructor(name: string, callbacks: DatabaseCallbacks) {
    this.#name = `ebb:${name}`;
    this.#callbacks = callbacks;
    this.#reserve = new QuotaReserve(this.#name);
  }

  /** Resolves when the reads of the startup cache and of the later records have started. They run while the module compiles. */
  async preloadHistory(): Promise<void> {
    let since = zeroVersion;
    await this.#runWithRetry({ create: false }, async (connection) => {
      const cache = await connection?.get("head", "startupCache");
      if (!isReadableCache(cache)) return;
      this.#preloadedCache = cache.dump.bytes().catch(() => undefined);
      since = { ...cache.version };
      this.#recordSizes = new Map(cache.recordSizes);
    }).catch(() => {});
    this.#preloadedSnapshot = { since, snapshot: this.#readSnapshot(since) };
    this.#preloadedSnapshot.snapshot.catch(() => {});
  }

  async takeStartupCache(): Promise<Uint8Array | undefined> {
    const preloaded = this.#preloadedCache;
    this.#preloadedCache = undefined;
    return preloaded;
  }

  /** A failure only makes the next visit slower. */
  saveStartupCache(base: Version, parts: Uint8Array<ArrayBuffer>[]): void {
    const writeCache = async () => {
      const [cache, connection] = [
        await createStartupCache({ version: base, recordSizes: this.#recordSizes }, parts),
        await this.#connection,
      ];
      if (!cache || !connection) return;
      const transaction = connection.transaction(["head", "records"], "readwrite");
      const putIfCurrent = async () => {
        if (isSameVersion(await readVersion(transaction), base))
          await transaction.objectStore("head").put(cache, "startupCache");
      };
      await Promise.all([putIfCurrent(), transaction.done]);
    };
    this.#cacheWrite = writeCache().catch(() => {});
  }

  load(since: Version): Promise<Snapshot> {
    const preloaded = this.#preloadedSnapshot;
    this.#preloadedSnapshot = undefined;
    return preloaded && isSameVersion(preloaded.since, since) ? preloaded.snapshot : this.#readSnapshot(since);
  }

  /** Resolves to the new version, or to undefined if `base` is stale. */
  commit(
    base: Version,
    deletedKeys: number[],
    addedRecords: Uint8Array[],
    purgesCache = false,
  ): Promise<Version | undefined> {
    return this.#runWithRetry({ create: true }, async (connection) => {
      if (!connection) return undefined;
      const transaction = connection.transaction(["head", "records"], "readwrite");
      const [headStore, recordStore] = [transaction.objectStore("head"), transaction.objectStore("records")];
      const writeRecords = async () => {
        if (!isSameVersion(await readVersion(transaction), base)) return undefined;
        const version = getNextVersion(base, addedRecords.length);
        const requests: Promise<unknown>[] = [];
        try {
          for (const key of deletedKeys) requests.push(recordStore.delete(key));
          for (const [i, record] of addedRecords.entries()) requests.push(recordStore.put(record, base.last + 1 + i));
          if (purgesCache) requests.push(headStore.delete("startupCache"));
          requests.push(headStore.put(version, "version"));
          transaction.commit();
        } catch (error) {
          // Otherwise the transaction would auto-commit the requests made so far.
          transaction.abort();
          throw error;
        } finally {
          // A failed request aborts the transaction, so `transaction.done` reports the error.
          void Promise.allSettled(requests);
        }
        return version;
      };
      const [version] = await Promise.all([writeRecords(), transaction.done]);
      if (version) {
        for (const key of deletedKeys) this.#recordSizes.delete(key);
        for (const [i, record] of addedRecords.entries()) this.#recordSizes.set(base.last + 1 + i, record.length);
        this.#reserve.reserveQuota([...this.#recordSizes.values()].reduce((total, size) => total + size, 0));
      }
      return version;
    });
  }

  releaseReserve(): Promise<boolean> {
    return this.#reserve.releaseQuota();
  }

  /** Deletes the whole database, which makes other tabs close their connections immediately. */
  async erase(): Promise<void> {
    await this.close();
    await this.#reserve.releaseQuota();
    this.#recordSizes.clear();
    await deleteDB(this.#name, { blocked: this.#callbacks.onEraseBlocked }).catch(throwStorageError);
  }

  async close(): Promise<void> {
    await this.#cacheWrite;
    await this.#closeConnection();
  }

  async #closeConnection(): Promise<void> {
    const connection = this.#connection;
    this.#connection = undefined;
    (await connection?.catch(() => undefined))?.close();
    await this.#reserve.waitUntilIdle();
  }

  #readSnapshot(since: Version): Promise<Snapshot> {
    return this.#runWithRetry({ create: false }, async (connection) => {
      if (!connection) return { version: zeroVersion, keys: [], records: [] };
      const transaction = connection.transaction(["head", "records"]);
      transaction.done.catch(() => {});
      const version = await readVersion(transaction);
      if (isSameVersion(version, since)) return { version, keys: [], records: [] };
      const recordStore = transaction.objectStore("records");
      const newKeyRange = version.epoch === since.epoch ? IDBKeyRange.lowerBound(since.last, true) : undefined;
      const [keys, values] = await Promise.all([recordStore.getAllKeys(), recordStore.getAll(newKeyRange)]);
      // A value of another type becomes an empty record, which Go reports as corrupt.
      const records = values.map((value) => (value instanceof Uint8Array ? value : new Uint8Array()));
      const firstNewIndex = keys.length - records.length;
      this.#recordSizes = new Map(
        keys.map((key, i) => [key, records[i - firstNewIndex]?.length ?? this.#recordSizes.get(key) ?? 0]),
      );
      return { version, keys, records };
    });
  }

  /** Browsers drop connections, as when a phone sleeps, so a failed `operation` is retried once on a new one. */
  #runWithRetry<T>({ create }: { create: boolean }, operation: (connection: OptionalConnection) => Promise<T>) {
    const runOperation = async () => {
      const connection = await this.#connection;
      if (connection) return operation(connection);
      this.#connection = this.#openConnection(create);
      return operation(await this.#connection);
    };
    return runOperation().catch(async () => {
      await this.#closeConnection();
      return runOperation().catch(throwStorageError);
    });
  }

  /** Only writes set `create`, so that a read after an erase does not recreate the database. */
  async #openConnection(create: boolean): Promise<OptionalConnection> {
    let isMissing = false;
    const handleConnectionLoss = () => {
      void this.#closeConnection();
      this.#callbacks.onConnectionLost();
    };
    try {
      return await openDB<Schema>(this.#name, schemaVersion, {
        upgrade(connection, oldVersion, _newVersion, transaction) {
          if (oldVersion > 0) return; // Go reads the records of every version
          isMissing = !create;
          transaction.done.catch(() => {});
          if (isMissing) return transaction.abort();
          connection.createObjectStore("head");
          connection.createObjectStore("records");
        },
        blocking(_currentVersion, _blockedVersion, event) {
          // Close synchronously, or the erasing tab receives a "blocked" event.
          (event.target as IDBDatabase).close();
          handleConnectionLoss();
        },
        terminated: handleConnectionLoss,
      });
    } catch (error) {
      if (isMissing) return undefined;
      throw error;
    }
  }
}

/** If the head record is missing or corrupt, derives a version from the keys, so that no record is ignored or overwritten. */
async function readVersion(transaction: IDBPTransaction<Schema, ("head" | "records")[], IDBTransactionMode>) {
  const head = (await transaction.objectStore("head").get("version")) as Version | undefined;
  if (typeof head?.epoch === "string" && head.epoch !== "" && Number.isSafeInteger(head.last)) return head;
  const lastRecord = await transaction.objectStore("records").openKeyCursor(null, "prev");
  return lastRecord ? { epoch: `recovered-${lastRecord.key}`, last: lastRecord.key + 1 } : zeroVersion;
}

const messagesByErrorName: Record<string, string> = {
  QuotaExceededError: "storage is full, so nothing was written: free some space and try again",
  VersionError: "the stored history was written by a newer Ebb: reload the page",
  SecurityError: 'the browser denies this site storage: allow it, or open with storage: "memory"',
};

function throwStorageError(error: Error | undefined): never {
  throw createError("storage", messagesByErrorName[error?.name ?? ""] ?? `storage failed: ${error?.message || error}`);
}
