// The page's side of the protocol: matches replies to calls, and restarts a worker that has exited.
import { createError, type SerializedError } from "./errors.js";
import { LibraryLog } from "./library-log.js";
import { detectWorkerExit } from "./liveness.js";
import {
  buildId,
  type Call,
  type CallReply,
  type Connect,
  type Connection,
  type EngineConfig,
  type Reply,
  type Result,
  type SerializedArgs,
} from "./protocol.js";
import type { Change, Warning } from "./types.js";

export interface CallOptions {
  files?: File[];
  signal?: AbortSignal;
  /** Set only for a library edit: the number of tracks or IDs in its argument. */
  libraryElementCount?: number;
  onChunk?(chunk: string): void;
  /** Called before the call is retried, which sends all of its chunks again. */
  onRetry?(): void;
}

interface PendingCall extends CallOptions {
  call: Call;
  isRetry?: boolean;
  resolve(result: Result | Promise<Result>): void;
  reject(error: unknown): void;
}

export interface ClientCallbacks {
  onChange(change: Change): void;
  onWarning(warning: Warning): void;
}

interface WorkerState {
  connection: Connection;
  lockName: string;
  /** The worker's script is running. An in-process host never sets this. */
  hasStarted?: boolean;
  /** The worker has replied to a call, so its engine opened. */
  hasOpened?: boolean;
  isMonitored?: boolean;
}

export class Client {
  readonly #connect: Connect;
  readonly #config: EngineConfig;
  readonly #callbacks: ClientCallbacks;
  readonly #pendingCalls = new Map<number, PendingCall>();
  #libraryLog = new LibraryLog();
  #worker: WorkerState | undefined;
  /** Settles when the last queued call has been sent. */
  #sendQueue: Promise<void> | undefined;
  #lastCallId = 0;
  #closePromise: Promise<void> | undefined;

  constructor(connect: Connect, config: EngineConfig, callbacks: ClientCallbacks) {
    this.#connect = connect;
    this.#config = config;
    this.#callbacks = callbacks;
  }

  callMethod(method: string, args: string | Promise<SerializedArgs>, options: CallOptions = {}): Promise<Result> {
    if (this.#closePromise) return Promise.reject(createError("closed", `${method}: this Ebb has been closed`));
    const { files, signal } = options;
    const [id, now] = [++this.#lastCallId, Date.now()];
    const result = new Promise<Result>((resolve, reject) => {
      const sendArgs = (args: SerializedArgs) => {
        signal?.throwIfAborted();
        this.#sendCall({ ...options, call: { id, method, args, now, files }, resolve, reject });
      };
      if (typeof args === "string" && !this.#sendQueue) return sendArgs(args);
      // Calls queue behind one whose arguments are still being serialized, to preserve their order.
      const sent = Promise.allSettled([args, this.#sendQueue])
        .then(async () => sendArgs(await args))
        .catch(reject)
        .finally(() => {
          if (this.#sendQueue === sent) this.#sendQueue = undefined;
        });
      this.#sendQueue = sent;
    });
    if (!signal) return result;
    const cancelCall = () => this.#pendingCalls.has(id) && this.#worker?.connection.postRequest({ cancel: id });
    signal.addEventListener("abort", cancelCall);
    return result.finally(() => signal.removeEventListener("abort", cancelCall));
  }

  close(): Promise<void> {
    const releaseResources = () => {
      this.#worker?.connection.close();
      this.#worker = undefined;
      this.#libraryLog = new LibraryLog();
    };
    this.#closePromise ??= (this.#worker || this.#sendQueue ? this.callMethod("close", "{}") : Promise.resolve()).then(
      releaseResources,
      releaseResources,
    );
    return this.#closePromise;
  }

  #sendCall(pending: PendingCall): void {
    this.#worker ??= this.#startWorker();
    this.#worker.connection.postRequest(pending.call);
    this.#pendingCalls.set(pending.call.id, pending);
    this.#monitorWorker(this.#worker);
  }

  #startWorker(): WorkerState {
    const worker: WorkerState = {
      connection: this.#connect((reply) => this.#worker === worker && this.#handleReply(worker, reply)),
      lockName: `ebb:${Math.random()}`,
    };
    worker.connection.postRequest({ build: buildId, setup: this.#config, lockName: worker.lockName });
    for (const call of this.#libraryLog.calls) worker.connection.postRequest(call);
    return worker;
  }

  #monitorWorker(worker: WorkerState): void {
    if (!worker.hasStarted || worker.isMonitored) return;
    worker.isMonitored = true;
    void detectWorkerExit(worker.lockName, () => {
      worker.isMonitored = this.#worker === worker && this.#pendingCalls.size > 0;
      return worker.isMonitored;
    }).then((hasExited) => {
      if (hasExited) this.#handleWorkerExit(worker, { code: "internal", message: "the worker stopped responding" });
    });
  }

  #handleReply(worker: WorkerState, reply: Reply): void {
    if ("id" in reply) {
      worker.hasOpened = true;
      this.#handleCallReply(reply);
    } else if ("change" in reply) {
      this.#callbacks.onChange(reply.change);
    } else if ("warning" in reply) {
      this.#callbacks.onWarning(reply.warning);
    } else if ("started" in reply) {
      worker.hasStarted = true;
      this.#monitorWorker(worker);
    } else {
      this.#handleWorkerExit(worker, reply.fatal);
    }
  }

  #handleCallReply(reply: CallReply): void {
    const pending = this.#pendingCalls.get(reply.id);
    if (!pending) return;
    if (!("chunk" in reply)) this.#pendingCalls.delete(reply.id);
    if ("chunk" in reply) {
      pending.onChunk?.(reply.chunk);
    } else if ("error" in reply) {
      rejectCall(pending, reply.error);
    } else if (pending.libraryElementCount === undefined) {
      pending.resolve(reply.result);
    } else {
      // The call waits for compaction, so that a loop of edits cannot starve it.
      pending.resolve(this.#libraryLog.appendCall(pending.call, pending.libraryElementCount).then(() => reply.result));
    }
  }

  /** Every call is idempotent, so pending calls are retried: only once, because the call may be causing the exit. */
  #handleWorkerExit(worker: WorkerState, error: SerializedError): void {
    worker.connection.close();
    this.#worker = undefined;
    const interruptedCalls = [...this.#pendingCalls.values()];
    this.#pendingCalls.clear();
    for (const pending of interruptedCalls) {
      if (!worker.hasOpened || pending.isRetry || pending.signal?.aborted) {
        rejectCall(pending, error);
      } else {
        pending.onRetry?.();
        this.#sendCall({ ...pending, isRetry: true });
      }
    }
    if (!worker.hasOpened) return;
    const dataLoss = this.#config.storage === "memory" ? ", and its in-memory history was lost" : "";
    this.#callbacks.onWarning({ code: "restarted", message: `the engine was restarted${dataLoss}: ${error.message}` });
  }
}

function rejectCall({ call, signal, reject }: PendingCall, { code, message }: SerializedError): void {
  const publicMethod = call.method === "ready" ? "open" : call.method;
  reject(signal?.aborted ? signal.reason : createError(code, `${publicMethod}: ${message}`));
}
