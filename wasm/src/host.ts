// The worker's side of the protocol: opens the engine, runs the page's calls in order, and syncs with other tabs.

import { serializeError } from "./errors.js";
import { assertSameBuild, type Call, type EngineConfig, type Reply, type Request, type Result } from "./protocol.js";
import { compileModule, fetchResource, type Module, type Platform, startModule } from "./runtime.js";
import { IndexedDbStore } from "./stores/indexeddb.js";
import type { Store } from "./stores/store.js";
import { fetchTable, readCachedTable, writeCachedTable } from "./table.js";
import type { Change, Status, Warning } from "./types.js";

/** Later calls do not wait for these. */
const backgroundMethods = new Set(["import", "fit", "accuracy"]);
/** These report stored data, so they sync first: another tab's notification may not have arrived yet. */
const syncFirstMethods = new Set(["history", "imports", "export", "rules", "getForgotten", "status", "fit"]);

/** These free space, so they may use the store's reserve when storage is full. */
const removalMethods = new Set(["remove", "undoImport"]);

/** The startup cache is saved after at least this long without a call. */
const idleDelayMs = 2000;

interface EngineStatus extends Pick<Status, "plays" | "paused" | "library"> {
  tableItems: number;
  tableAttribution?: string;
  storedBytes: number;
  corruptionErrors?: string[];
}

export class Host {
  readonly #platform: Platform;
  readonly #postReply: (reply: Reply) => void;
  /** `close` waits for these. */
  readonly #backgroundTasks = new Set<Promise<void>>();
  readonly #cancelledCallIds = new Set<number>();
  #module!: Module;
  #storage!: EngineConfig["storage"];
  #database: Store | undefined;
  #tabChannel: BroadcastChannel | undefined;
  #tableError: string | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  /** Counts down, so that it never collides with the page's call IDs. */
  #lastInternalCallId = 0;
  #isSyncQueued = false;
  #reportedCorruptionCount = 0;
  #callCount = 0;
  #isCacheSaveScheduled = false;

  constructor(platform: Platform, postReply: (reply: Reply) => void) {
    this.#platform = platform;
    this.#postReply = postReply;
  }

  /** Resolves when `request` has completed. */
  async handleRequest(request: Request): Promise<void> {
    if ("build" in request) {
      // If opening fails, the queue never resolves: no call may run before the page terminates this host.
      this.#queue = new Promise((resolve) => {
        this.#openHost(request.build, request.setup).then(resolve, (error) =>
          this.#postReply({ fatal: serializeError(error, "load") }),
        );
      });
      await this.#queue;
    } else if ("cancel" in request) {
      this.#cancelledCallIds.add(request.cancel);
      this.#module?.cancelCall(request.cancel);
    } else {
      const task = this.#queue.then(() => this.#serveCall(request));
      if (backgroundMethods.has(request.method)) this.#addBackgroundTask(task);
      else this.#queue = task;
      await task;
    }
  }

  async close(): Promise<void> {
    this.#tabChannel?.close();
    this.#tabChannel = undefined;
    await this.#database?.close();
  }

  #addBackgroundTask(task: Promise<void>): void {
    this.#backgroundTasks.add(task);
    void task.then(() => this.#backgroundTasks.delete(task));
  }

  async #openHost(pageBuildId: string, config: EngineConfig): Promise<void> {
    assertSameBuild("the page's ebb.js", pageBuildId);
    const { table, storage, path, name, model, wasmUrl } = config;
    this.#storage = storage;
    // The table and the history load while the module compiles.
    const tableDownload = typeof table === "string" ? fetchTable(this.#platform, table) : undefined;
    tableDownload?.catch(() => {});
    const moduleDownload = fetchResource(this.#platform, wasmUrl);
    moduleDownload.catch(() => {});
    // Compiling occupies this thread, and would delay each step of opening the database.
    if (storage === "indexeddb") await this.#openIndexedDb(name);
    else if (path) this.#database = this.#platform.openFileStore?.(path, name);
    this.#module = await startModule(await compileModule(moduleDownload, wasmUrl), this.#platform, {
      onChunk: (id, chunk) => this.#postReply({ id, chunk }),
      onChange: (kind, isLocal) => this.#broadcastChange(kind, isLocal),
      onExit: (fatal) => this.#postReply({ fatal }),
    });
    if (tableDownload) await this.#openEngineWithFallback(config, tableDownload);
    else await this.#openEngine(model, table instanceof Blob ? await table.bytes() : (table as Uint8Array | undefined));
    await this.#getEngineStatus();
    this.#scheduleCacheSave();
  }

  #openIndexedDb(name: string): Promise<void> {
    const store = new IndexedDbStore(name, {
      onConnectionLost: () => this.#scheduleSync(),
      onEraseBlocked: () =>
        this.#postWarning("storage", "the history will be erased once this site's other tabs are closed"),
    });
    this.#tabChannel = new BroadcastChannel(`ebb:${name}`);
    this.#tabChannel.onmessage = () => this.#scheduleSync();
    this.#database = store;
    return store.preloadHistory();
  }

  #openEngine(model: string, table?: Uint8Array): Promise<Result> {
    return this.#callInternal("open", { table, model, database: this.#database });
  }

  /** Falls back from the downloaded table to the cached one, and from that to none. */
  async #openEngineWithFallback({ table, name, model }: EngineConfig, download: Promise<Uint8Array>): Promise<void> {
    const hasTableCache = this.#storage === "indexeddb";
    try {
      const bytes = await download;
      await this.#openEngine(model, bytes);
      if (hasTableCache) this.#addBackgroundTask(writeCachedTable(name, bytes));
    } catch (error) {
      const { code, message } = serializeError(error, "internal");
      if (code !== "table") throw error;
      const cachedTable = hasTableCache ? await readCachedTable(name) : undefined;
      await this.#openEngine(model, cachedTable).catch(() => this.#openEngine(model));
      this.#tableError = `the table at ${table} is not in use: ${message}`;
      this.#postWarning("table", this.#tableError);
    }
  }

  async #serveCall(call: Call): Promise<void> {
    const { id } = call;
    try {
      this.#postReply({ id, result: await this.#runCall(call) });
    } catch (error) {
      this.#postReply({ id, error: serializeError(error, "internal") });
    }
    this.#cancelledCallIds.delete(id);
    this.#callCount++;
    this.#scheduleCacheSave();
  }

  /** The timer is not reset by each call, which would slow a prediction. */
  #scheduleCacheSave(): void {
    if (this.#isCacheSaveScheduled || !this.#tabChannel) return;
    this.#isCacheSaveScheduled = true;
    const callCount = this.#callCount;
    this.#platform.setTimeout(() => {
      this.#isCacheSaveScheduled = false;
      if (this.#callCount !== callCount) this.#scheduleCacheSave();
      else this.#queue = this.#queue.then(() => this.#saveStartupCache());
    }, idleDelayMs);
  }

  async #saveStartupCache(): Promise<void> {
    if (this.#tabChannel && this.#backgroundTasks.size === 0)
      await this.#callInternal("saveStartupCache").catch(() => {});
  }

  async #runCall({ id, method, now, args, files }: Call): Promise<Result> {
    // No notification arrives from another process that writes to the same file.
    if (this.#storage === "sqlite" || (this.#database && syncFirstMethods.has(method))) await this.#syncEngine();
    if (method === "ready") return "";
    if (method === "status") return JSON.stringify(await this.#getStatus());
    if (method === "close") await Promise.all(this.#backgroundTasks).then(() => this.#saveStartupCache());
    const callEngine = () => this.#module.callMethod(id, method, now, args, files);
    const result = callEngine();
    if (this.#cancelledCallIds.has(id)) this.#module.cancelCall(id);
    if (removalMethods.has(method)) return result.catch((error) => this.#retryWithReserve(error, callEngine));
    return method === "close" ? result.finally(() => this.close()) : result;
  }

  async #retryWithReserve(error: unknown, callEngine: () => Promise<Result>): Promise<Result> {
    if (serializeError(error, "internal").code === "storage" && (await this.#database?.releaseReserve?.()))
      return callEngine();
    throw error;
  }

  #callInternal(method: string, attachment?: unknown): Promise<Result> {
    return this.#module.callMethod(--this.#lastInternalCallId, method, 0, "{}", attachment);
  }

  #broadcastChange(kind: Change["kind"], isLocal: boolean): void {
    this.#postReply({ change: { kind, remote: !isLocal } });
    if (isLocal) this.#tabChannel?.postMessage(null);
  }

  #postWarning(code: Warning["code"], message: string): void {
    this.#postReply({ warning: { code, message } });
  }

  #scheduleSync(): void {
    if (this.#isSyncQueued) return;
    this.#isSyncQueued = true;
    this.#queue = this.#queue.then(() => {
      this.#isSyncQueued = false;
      return this.#tabChannel && this.#syncEngine();
    });
  }

  /** A storage error is only a warning, because the in-memory state is still usable. */
  async #syncEngine(): Promise<void> {
    await this.#callInternal("sync").catch((error: Error) => this.#postWarning("storage", error.message));
  }

  /** Also posts a warning if more records are corrupt than at the last call. */
  async #getEngineStatus(): Promise<EngineStatus> {
    const status: EngineStatus = JSON.parse((await this.#callInternal("status")) as string);
    const { corruptionErrors: errors = [] } = status;
    if (errors.length > this.#reportedCorruptionCount) {
      const message = `${errors.length} of the stored records could not be read, and the others are in use: ${errors[0]}`;
      this.#postWarning("damaged", message);
    }
    this.#reportedCorruptionCount = errors.length;
    return status;
  }

  async #getStatus(): Promise<Omit<Status, "warnings">> {
    const {
      plays,
      paused,
      library,
      tableItems,
      tableAttribution: attribution,
      storedBytes,
    } = await this.#getEngineStatus();
    const persisted =
      this.#storage === "sqlite" ||
      Boolean(this.#database && (await navigator.storage?.persisted().catch(() => false)));
    return {
      plays,
      paused,
      library,
      table: { items: tableItems, error: this.#tableError, ...(attribution && { attribution }) },
      storage: { kind: this.#storage, bytes: storedBytes, persisted },
      memoryBytes: this.#module.getMemoryBytes(),
    };
  }
}
