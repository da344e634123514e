// The listener's records in an SQLite file, for Node.js. core/sqlitestore opens the same file.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { fileURLToPath } from "node:url";
import { createError } from "../errors.js";
import { getNextVersion, isSameVersion, type Snapshot, type Store, type Version, zeroVersion } from "./store.js";

// These must equal the constants in core/sqlitestore/schema.go.
const applicationId = 0x45626248;
const schemaVersion = 1;
const schema = `
  CREATE TABLE heads (name TEXT PRIMARY KEY, epoch TEXT NOT NULL, last INTEGER NOT NULL) STRICT;
  CREATE TABLE records (name TEXT NOT NULL, key INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (name, key)) STRICT;`;

const busyTimeoutMs = 30_000;

export class SqliteStore implements Store {
  readonly #path: string;
  readonly #name: string;
  readonly #database: DatabaseSync;

  /** `path` is a path or a file URL. */
  constructor(path: string, name: string) {
    this.#path = path;
    this.#name = name;
    try {
      this.#database = openPrivateDatabase(path.startsWith("file:") ? fileURLToPath(path) : resolve(path));
    } catch (error) {
      throw this.#createStorageError(error);
    }
    try {
      this.#runTransaction("IMMEDIATE", () => this.#ensureSchema());
    } catch (error) {
      this.#database.close();
      throw error;
    }
  }

  async load(since: Version): Promise<Snapshot> {
    return this.#runTransaction("DEFERRED", () => {
      const version = this.#readVersion();
      if (isSameVersion(version, since)) return { version, keys: [], records: [] };
      const rows = this.#database
        .prepare("SELECT key, iif(key > ?, data, NULL) AS data FROM records WHERE name = ? ORDER BY key")
        .all(version.epoch === since.epoch ? since.last : 0, this.#name);
      const records = rows.map(({ data }) => data as Uint8Array | null).filter((data) => data !== null);
      return { version, keys: rows.map(({ key }) => key as number), records };
    });
  }

  async commit(base: Version, deletedKeys: number[], addedRecords: Uint8Array[]): Promise<Version | undefined> {
    return this.#runTransaction("IMMEDIATE", () => {
      if (!isSameVersion(this.#readVersion(), base)) return undefined;
      const deletion = this.#database.prepare("DELETE FROM records WHERE name = ? AND key = ?");
      for (const key of deletedKeys) deletion.run(this.#name, key);
      // An empty array may be bound as NULL.
      const insertion = this.#database.prepare("INSERT INTO records VALUES (?, ?, coalesce(?, x''))");
      for (const [i, record] of addedRecords.entries()) insertion.run(this.#name, base.last + 1 + i, record);
      const version = getNextVersion(base, addedRecords.length);
      this.#database.prepare("REPLACE INTO heads VALUES (?, ?, ?)").run(this.#name, version.epoch, version.last);
      return version;
    });
  }

  async erase(): Promise<void> {
    this.#runTransaction("IMMEDIATE", () => {
      this.#database.prepare("DELETE FROM records WHERE name = ?").run(this.#name);
      this.#database.prepare("DELETE FROM heads WHERE name = ?").run(this.#name);
    });
  }

  async close(): Promise<void> {
    if (this.#database.isOpen) this.#database.close();
  }

  #readVersion(): Version {
    const row = this.#database.prepare("SELECT epoch, last FROM heads WHERE name = ?").get(this.#name);
    return row ? { epoch: row.epoch as string, last: row.last as number } : zeroVersion;
  }

  #ensureSchema(): void {
    const readNumber = (query: string) => Number(Object.values(this.#database.prepare(query).get() ?? {})[0]);
    const fileId = readNumber("PRAGMA application_id");
    if (fileId === 0 && readNumber("SELECT count(*) FROM sqlite_schema") === 0) {
      this.#database.exec(`${schema} PRAGMA application_id = ${applicationId}; PRAGMA user_version = ${schemaVersion}`);
    } else if (fileId !== applicationId) {
      throw new Error("it is another program's database");
    } else if (readNumber("PRAGMA user_version") > schemaVersion) {
      throw new Error("it was written by a newer Ebb");
    }
  }

  /** An IMMEDIATE transaction takes the write lock as it begins, so it waits for other writers instead of failing. */
  #runTransaction<T>(mode: "DEFERRED" | "IMMEDIATE", operation: () => T): T {
    try {
      this.#database.exec(`BEGIN ${mode}`);
      const result = operation();
      this.#database.exec("COMMIT");
      return result;
    } catch (error) {
      if (this.#database.isOpen && this.#database.isTransaction) this.#database.exec("ROLLBACK");
      throw this.#createStorageError(error);
    }
  }

  #createStorageError(cause: unknown): Error {
    return createError("storage", `cannot use the history in ${this.#path}: ${(cause as Error).message}`);
  }
}

function openPrivateDatabase(path: string): DatabaseSync {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    // "wx" never opens an existing file: closing it would release this process's POSIX locks on it.
    writeFileSync(path, "", { flag: "wx", mode: 0o600 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
  }
  const database = new DatabaseSync(path, { timeout: busyTimeoutMs });
  // This overwrites removed plays. The default rollback journal is used because a write-ahead log would retain them.
  database.exec("PRAGMA secure_delete = ON");
  return database;
}
