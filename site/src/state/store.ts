import { openDB } from "idb";
import type { ServerConnection } from "../library/server/connection";
import type { Scrobble } from "../library/server/scrobbles";
import type { ServerSong } from "../library/server/songs";
import type { CachedFile } from "../library/sources/scan";

export interface BackupTarget {
  directory: FileSystemDirectoryHandle;
  /** This device's export in `directory`. */
  fileName: string;
  /** By file name: the size and modification time of each other export when it was last merged. */
  mergedStamps: Record<string, string>;
}

/** The app's IndexedDB values, by key. The package stores the history separately. */
interface StoredValues {
  folder: FileSystemDirectoryHandle;
  /** The tag cache, so that each file is parsed once. */
  files: CachedFile[];
  table: File;
  backup: BackupTarget;
  server: ServerConnection;
  /** The server's library at the last complete listing. */
  serverSongs: ServerSong[];
  /** The listens that the server has yet to receive. */
  scrobbles: Scrobble[];
}

/** Distinguishes this deployment's storage from that of others on the same origin. */
export const appName = `app${new URL(".", location.href).pathname}`;

// Opens a connection per operation, because the browser can close one while the device sleeps.
async function withDatabase<T>(operation: (db: Awaited<ReturnType<typeof openDB>>) => Promise<T>) {
  const db = await openDB(`ebb-${appName}`, 1, { upgrade: (newDatabase) => newDatabase.createObjectStore("app") });
  return operation(db).finally(() => db.close());
}

// Every value can be recreated from the user's files, so storage errors are not fatal.
const ignoreRejection = <T>(promise: Promise<T>) => promise.catch(() => undefined);

export const store = {
  get: <Key extends keyof StoredValues>(key: Key) =>
    ignoreRejection<StoredValues[Key] | undefined>(withDatabase((db) => db.get("app", key))),
  /** Resolves to undefined if `value` could not be stored. */
  set: <Key extends keyof StoredValues>(key: Key, value: StoredValues[Key] | undefined) =>
    ignoreRejection(withDatabase((db) => db.put("app", value, key))),
  clear: () => ignoreRejection(withDatabase((db) => db.clear("app"))),
};
