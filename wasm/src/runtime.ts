// Runs the Go module. ../main.go and ../internal/jshost are the Go side of this file.
import loadGo from "go:wasm_exec";
import { createError, type ErrorCode, type SerializedError, serializeError } from "./errors.js";
import { assertSameBuild, type Result, type SerializedArgs } from "./protocol.js";
import type { Store } from "./stores/store.js";
import type { Change } from "./types.js";

/** The operations that differ between a worker and Node.js. */
export interface Platform {
  fetch(url: string): Promise<Response>;
  /** Resolves after queued messages have been handled. */
  yieldToEventLoop(): Promise<void>;
  /** For the Go runtime's timers, which must not keep a process alive. */
  setTimeout(callback: () => void, delayMs: number): unknown;
  /** Opens the "sqlite" storage, which only Node.js has. */
  openFileStore?(path: string, name: string): Store;
}

export interface ModuleCallbacks {
  onChunk(id: number, chunk: string): void;
  onChange(kind: Change["kind"], isLocal: boolean): void;
  onExit(error: SerializedError): void;
}

export interface Module {
  callMethod(id: number, method: string, now: number, args: SerializedArgs, attachment?: unknown): Promise<Result>;
  cancelCall(id: number): void;
  getMemoryBytes(): number;
}

interface PendingCall {
  /** The method, its arguments, and any chunks. */
  parts: (string | Uint8Array)[];
  attachment: unknown;
  resolve(result: Result): void;
  reject(error: Error): void;
}

interface GoExports {
  mem: WebAssembly.Memory;
  dispatchCall(id: number, now: number): void;
  cancelCall(id: number): void;
  endYield(): void;
}

/** Of UTF-8, for one of a string's UTF-16 code units. */
const maxBytesPerCodeUnit = 3;

/** Fetches `url`, and throws unless the response has a 2xx status. */
export async function fetchResource(platform: Platform, url: string): Promise<Response> {
  const response = await platform.fetch(url);
  if (!response.ok) throw new Error(`HTTP status ${response.status}`);
  return response;
}

/** ebb.wasm is gzipped, because many hosts do not compress it. A host or a cache may also serve a plain module. */
async function decompressBody({ body }: Response): Promise<ReadableStream | null> {
  if (!body) return null;
  const [probe, stream] = body.tee();
  const reader = probe.getReader();
  const { value: firstChunk } = await reader.read();
  reader.cancel().catch(() => {}); // `stream` reports the same error.
  const gzipFirstByte = 0x1f;
  return firstChunk?.[0] === gzipFirstByte ? stream.pipeThrough(new DecompressionStream("gzip")) : stream;
}

export async function compileModule(download: Promise<Response>, url: string): Promise<WebAssembly.Module> {
  try {
    const response = await download;
    // Streaming compilation overlaps the download, and requires a MIME type that many static hosts do not send.
    const headers = { "content-type": "application/wasm" };
    return await WebAssembly.compileStreaming(new Response(await decompressBody(response), { headers }));
  } catch (error) {
    throw createError("load", `could not load ${url}: ${serializeError(error, "load").message}`);
  }
}

export async function startModule(
  compiled: WebAssembly.Module,
  platform: Platform,
  callbacks: ModuleCallbacks,
): Promise<Module> {
  const pendingCalls = new Map<number, PendingCall>();
  const removePendingCall = (id: number) => {
    const call = pendingCalls.get(id);
    pendingCalls.delete(id);
    return call;
  };
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  const viewMemory = (address: number, length: number) => new Uint8Array(goExports.mem.buffer, address, length);
  const readText = (address: number, length: number) => decoder.decode(viewMemory(address, length));
  const reportExit = (error?: unknown) =>
    callbacks.onExit(serializeError(error ?? new Error("the engine exited"), "internal"));
  // Go converts its panics to rejections, so an exception that unwinds through it has corrupted its runtime.
  const wrapEntryPoint =
    <Args extends unknown[]>(entryPoint: (...args: Args) => void) =>
    (...args: Args) => {
      try {
        entryPoint(...args);
      } catch (error) {
        reportExit(error);
      }
    };

  let moduleBuildId = "unknown";
  const host = {
    // A module of any release calls this first, so its name and first parameter must not change.
    ready(buildId: string) {
      moduleBuildId = buildId;
    },
    /** Returns the number of bytes written, or a sufficient capacity if the part does not fit, or -1 if there is none. */
    readCallPart(id: number, address: number, capacity: number, index: number): number {
      const part = pendingCalls.get(id)?.parts[index];
      if (part === undefined) return -1;
      if (typeof part === "string") {
        const { read, written } = encoder.encodeInto(part, viewMemory(address, capacity));
        return written + maxBytesPerCodeUnit * (part.length - read);
      }
      if (part.length <= capacity) viewMemory(address, capacity).set(part);
      return part.length;
    },
    getAttachment: (id: number) => pendingCalls.get(id)?.attachment,
    resolveText: (id: number, address: number, length: number) => host.resolveCall(id, readText(address, length)),
    resolveCall: (id: number, result: Result) => removePendingCall(id)?.resolve(result),
    rejectCall: (id: number, code: ErrorCode, message: string) =>
      removePendingCall(id)?.reject(createError(code, message)),
    sendChunk: (id: number, address: number, length: number) => callbacks.onChunk(id, readText(address, length)),
    notifyChange: callbacks.onChange,
    startYield: () => void platform.yieldToEventLoop().then(() => runExport(goExports.endYield)),
    readBlob: (blob: Blob, start: number, end: number) => blob.slice(start, end).bytes(),
    awaitPromise(promise: Promise<unknown>, onSettled: (value: unknown, code?: string, message?: string) => void) {
      const resumeGo = wrapEntryPoint(onSettled);
      promise.then(resumeGo, (error) => {
        const { code, message } = serializeError(error, "failed");
        resumeGo(undefined, code, message);
      });
    },
  };

  const scope = { host, Array, Date, Object, Uint8Array, TextDecoder, TextEncoder, crypto, performance };
  const Go = loadGo(scope, (callback, delayMs) => platform.setTimeout(wrapEntryPoint(callback), delayMs));
  const go = new Go();
  const instance = await WebAssembly.instantiate(compiled, go.importObject);
  const goExports = instance.exports as unknown as GoExports;
  go.run(instance).then(reportExit, reportExit);
  assertSameBuild("ebb.wasm", moduleBuildId);
  // An export only makes goroutines runnable. The scheduler then runs until all of them are blocked.
  const runExport = wrapEntryPoint((callExport: () => void) => {
    callExport();
    go._resume();
  });
  return {
    callMethod: (id, method, now, args, attachment) =>
      new Promise((resolve, reject) => {
        const parts = typeof args === "string" ? [method, args] : [method, ...args];
        pendingCalls.set(id, { parts, attachment, resolve, reject });
        runExport(() => goExports.dispatchCall(id, now));
      }),
    cancelCall: (id) => runExport(() => goExports.cancelCall(id)),
    getMemoryBytes: () => goExports.mem.buffer.byteLength,
  };
}
