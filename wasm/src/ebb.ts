// The package's entry point: see open(). Importing it has no side effects.
import { createError } from "./errors.js";
import { createRequestSplitter } from "./partial-calls.js";
import type { Connect, EngineConfig } from "./protocol.js";
import { Recommender } from "./recommender.js";
import type { Ebb, OpenOptions } from "./types.js";
import { createEnumValidator, type Validator, validateOptions } from "./validation.js";

export * from "./auto-dj.js";
export * from "./reasons.js";
export * from "./tracker.js";
export type * from "./types.js";

const isUrl = (value: unknown) => typeof value === "string" || value instanceof URL;
const urlValidator: Validator = [isUrl, "a string or a URL"];

const optionValidators: Record<keyof OpenOptions, Validator> = {
  table: [
    (value) => isUrl(value) || ArrayBuffer.isView(value) || value instanceof ArrayBuffer || value instanceof Blob,
    "a URL, a Uint8Array, an ArrayBuffer or a Blob",
  ],
  storage: createEnumValidator("indexeddb", "sqlite", "memory"),
  path: urlValidator,
  name: [(value) => typeof value === "string", "a string"],
  model: createEnumValidator("default", "NM+LL", "NM+EX", "NM+HY", "NO+LL", "NO+EX", "NO+HY"),
  workerUrl: urlValidator,
  wasmUrl: urlValidator,
};

/** Opens one listener's recommender. Call its `close` method to release it. */
export async function open(options: OpenOptions = {}): Promise<Ebb> {
  validateOptions("open", options, optionValidators);
  validateFileStorage(options);
  const config: EngineConfig = {
    table: normalizeTable(options.table),
    storage: options.storage ?? ("indexedDB" in globalThis ? "indexeddb" : "memory"),
    path: options.path?.toString(),
    name: options.name ?? "",
    model: options.model ?? "default",
    // Bundlers match this `new URL` expression, and the `new Worker` one below, literally.
    wasmUrl: resolveUrl(options.wasmUrl ?? new URL("./ebb.wasm", import.meta.url)),
  };
  // Electron has both workers and Node.js, whose modules a worker cannot import.
  const usesWorker = typeof Worker === "function" && config.storage !== "sqlite";
  const connect = usesWorker ? createWorkerConnector(options.workerUrl) : await loadNodeConnector();
  const ebb = new Recommender(connect, config);
  await ebb.waitUntilOpen();
  return ebb;
}

function validateFileStorage({ storage, path }: OpenOptions): void {
  if (storage === "sqlite" ? !path : path != null) {
    throw createError("invalid", 'open: options.path and options.storage "sqlite" must be given together');
  }
  if (path && !globalThis.process?.versions?.node) {
    throw createError("invalid", 'open: options.storage "sqlite" needs Node.js: in a browser, use "indexeddb"');
  }
}

/** Resolves `url` against the page, because the worker would use its own base URL. In Node.js a path stays a path. */
function resolveUrl(url: string | URL): string {
  const baseUrl = globalThis.document?.baseURI ?? globalThis.location?.href;
  return String(baseUrl ? new URL(url, baseUrl) : url);
}

function normalizeTable(table: OpenOptions["table"]): EngineConfig["table"] {
  if (table == null || table instanceof Blob) return table ?? undefined;
  if (isUrl(table)) return resolveUrl(table);
  return ArrayBuffer.isView(table)
    ? new Uint8Array(table.buffer, table.byteOffset, table.byteLength)
    : new Uint8Array(table);
}

function createWorkerConnector(workerUrl: string | URL | undefined): Connect {
  return (onReply) => {
    const worker = workerUrl
      ? new Worker(workerUrl, { type: "module" })
      : new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => onReply(data);
    worker.onerror = (event) => {
      event.preventDefault();
      const message = `could not load ${workerUrl ?? "worker.js"}: it must be on this origin, and allowed by worker-src`;
      onReply({ fatal: event.message ? { code: "internal", message: event.message } : { code: "load", message } });
    };
    return {
      postRequest: createRequestSplitter((message) => worker.postMessage(message)),
      close: () => worker.terminate(),
    };
  };
}

async function loadNodeConnector(): Promise<Connect> {
  // The specifier is a variable, so that bundlers exclude the Node.js code from a page.
  const specifier = "./node.js";
  const { connect }: { connect: Connect } = await import(/* webpackIgnore: true */ /* @vite-ignore */ specifier);
  return connect;
}
