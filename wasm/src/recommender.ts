// Implements Ebb, which types.ts documents. Each method has a handler in ../internal/bridge.
import { type CallOptions, Client } from "./client.js";
import { createError } from "./errors.js";
import { decodeHistory } from "./history-decoding.js";
import { eraseVisitState, reconcilePause, writeFlag } from "./pending-visits.js";
import type { Connect, EngineConfig } from "./protocol.js";
import { serializeArgs } from "./serialization.js";
import { listZoneTransitions } from "./time-zone.js";
import type { Change, Ebb, NewPlay, Settings, Status, Warning } from "./types.js";
import { createEnumValidator, requireArgument, validateOptions } from "./validation.js";

/** A clock that goes back by more than this was wrong, rather than being adjusted. */
const maxClockAdjustmentMs = 10 * 60_000;

export class Recommender extends EventTarget implements Ebb {
  readonly name: string;
  readonly #client: Client;
  readonly #isSharedWithTabs: boolean;
  readonly #warnings: Warning[] = [];
  #isOpen = false;
  #hasWarningListener = false;
  #lastTimestamp = 0;
  #latestClockReading = 0;

  constructor(connect: Connect, config: EngineConfig) {
    super();
    this.name = config.name;
    this.#isSharedWithTabs = config.storage === "indexeddb";
    this.#client = new Client(connect, config, {
      onChange: (change) => this.#handleChange(change),
      onWarning: (warning) => this.#handleWarning(warning),
    });
  }

  async waitUntilOpen(): Promise<void> {
    await this.#callMethod("ready", {});
    this.#isOpen = true;
    if (this.#isSharedWithTabs) globalThis.addEventListener?.("pageshow", this.#handlePageShow);
    // Deferred until the caller of open() has been able to add an event listener.
    for (const warning of this.#warnings) setTimeout(() => this.#dispatchWarning(warning));
  }

  override addEventListener: Ebb["addEventListener"] = (
    type: string,
    listener: unknown,
    options?: object | boolean,
  ) => {
    this.#hasWarningListener ||= type === "warning";
    super.addEventListener(type, listener as EventListener, options);
  };

  record: Ebb["record"] = async (plays) => {
    const addTimestamp = (play: Partial<NewPlay>) =>
      typeof play === "object" && play && play.at == null ? { ...play, at: this.#generateTimestamp() } : play;
    requireArgument("record", "play", plays);
    const args = Array.isArray(plays) ? { plays: plays.map(addTimestamp) } : { play: addTimestamp(plays) };
    await this.#callMethod("record", args);
  };

  update: Ebb["update"] = async (play) => this.#callMethod("update", { play: requireArgument("update", "play", play) });

  history: Ebb["history"] = async (options) => {
    const chunks: string[] = [];
    const lastChunk = await this.#client.callMethod("history", serializeArgs("history", { options }), {
      onChunk: (chunk) => chunks.push(chunk),
      onRetry: () => chunks.splice(0),
    });
    return decodeHistory([...chunks, lastChunk as string]);
  };

  remove: Ebb["remove"] = (selector) => this.#callMethod("remove", { selector });

  pause: Ebb["pause"] = async (paused) => {
    await this.settings({ paused: requireArgument("pause", "paused", paused) });
  };

  import: Ebb["import"] = async (input, options = {}) => {
    validateOptions("import", options, {
      dates: createEnumValidator("dmy", "mdy"),
      onProgress: [(value) => typeof value === "function", "a function"],
      signal: [(value) => value instanceof AbortSignal, "an AbortSignal"],
    });
    const { dates, onProgress, signal } = options;
    signal?.throwIfAborted();
    const onChunk = (chunk: string) => onProgress?.({ fraction: Number(chunk) });
    return this.#callMethod("import", { dates }, { files: normalizeFiles(input), signal, onChunk });
  };

  imports: Ebb["imports"] = () => this.#callMethod("imports", {});

  undoImport: Ebb["undoImport"] = async (batch) =>
    this.#callMethod("undoImport", { batch: requireArgument("undoImport", "batch", batch) });

  export: Ebb["export"] = async () =>
    new File([await this.#client.callMethod("export", "{}")], "ebb-export.ebbx", { type: "application/octet-stream" });

  erase: Ebb["erase"] = (...args) => this.#callWithoutArgs("erase", args);
  fit: Ebb["fit"] = (...args) => this.#callWithoutArgs("fit", args);
  predict: Ebb["predict"] = (options) => this.#callMethod("predict", { options });
  recommend: Ebb["recommend"] = (options) => this.#callMethod("recommend", { options });
  getMixes: Ebb["getMixes"] = (options) => this.#callMethod("getMixes", { options });
  playlist: Ebb["playlist"] = (tracks, format) => this.#callMethod("playlist", { tracks, format });
  profile: Ebb["profile"] = (options) => this.#callMethod("profile", { options });
  accuracy: Ebb["accuracy"] = (options) => this.#callMethod("accuracy", { options });
  search: Ebb["search"] = (text, options) => this.#callMethod("search", { text, options });
  rules: Ebb["rules"] = () => this.#callMethod("rules", {});
  forget: Ebb["forget"] = (concept) => this.#callMethod("forget", { concept });
  unforget: Ebb["unforget"] = (concept) => this.#callMethod("unforget", { concept });
  getForgotten: Ebb["getForgotten"] = () => this.#callMethod("getForgotten", {});

  getStatistics: Ebb["getStatistics"] = (options) =>
    this.#callMethod("getStatistics", { options, zoneTransitions: listZoneTransitions() });

  getFeedback: Ebb["getFeedback"] = async (subjects) =>
    this.#callMethod("getFeedback", { subjects: requireArgument("getFeedback", "subjects", subjects) });

  setRule: Ebb["setRule"] = async (subject, rule) =>
    this.#callMethod("setRule", { subject, rule: rule === null ? rule : requireArgument("setRule", "rule", rule) });

  settings: Ebb["settings"] = async (changes) => {
    const reset = Object.entries(changes ?? {}).flatMap(([name, value]) => (value === null ? [name] : []));
    // <ebb-next> must know of a pause without loading the engine, or it would queue the views made during it.
    const mirrorsPause = this.#isSharedWithTabs && changes?.paused !== undefined;
    // Both calls are sent before the first await, so that no later call overtakes the change.
    const [, settings] = await Promise.all([
      mirrorsPause && this.settings().then(({ paused }) => reconcilePause(this.name, Boolean(paused))),
      this.#callMethod<Settings>("settings", { changes, reset }),
    ]);
    if (mirrorsPause) writeFlag(this.name, "paused", Boolean(settings.paused));
    return settings;
  };

  readonly library: Ebb["library"] = {
    set: (tracks) => this.#editLibrary("library.set", "tracks", tracks),
    add: (tracks) => this.#editLibrary("library.add", "tracks", tracks),
    remove: (ids) => this.#editLibrary("library.remove", "ids", ids),
  };

  status: Ebb["status"] = async () => ({
    ...(await this.#callMethod<Status>("status", {})),
    warnings: [...this.#warnings],
  });

  close: Ebb["close"] = () => {
    globalThis.removeEventListener?.("pageshow", this.#handlePageShow);
    return this.#client.close();
  };

  async #callMethod<Result>(method: string, args: object, options?: CallOptions): Promise<Result> {
    const json = await this.#client.callMethod(method, serializeArgs(method, args), options);
    return json === "" ? (undefined as Result) : JSON.parse(json as string);
  }

  /** Rejects any argument but an event: if it were ignored, erase({ from }) would erase everything. */
  async #callWithoutArgs<Result>(method: string, args: unknown[]): Promise<Result> {
    if (args[0] !== undefined && !(args[0] instanceof Event)) {
      throw createError("invalid", `${method}: expected no arguments`);
    }
    return this.#callMethod(method, {});
  }

  async #editLibrary(method: string, argumentName: string, elements: unknown[]): Promise<void> {
    requireArgument(method, argumentName, elements);
    // An object that serializes as an array through toJSON may have no length.
    await this.#callMethod(method, { [argumentName]: elements }, { libraryElementCount: elements.length ?? 1 });
  }

  /** Strictly increasing until the clock is corrected, so that plays keep their order and none is dropped as a duplicate. */
  #generateTimestamp(): number {
    const now = Date.now();
    const isCorrected = now < this.#latestClockReading - maxClockAdjustmentMs;
    this.#lastTimestamp = isCorrected ? now : Math.max(now, this.#lastTimestamp + 1);
    this.#latestClockReading = isCorrected ? now : Math.max(now, this.#latestClockReading);
    return this.#lastTimestamp;
  }

  /** A page restored from the back/forward cache may have missed other tabs' notifications. */
  readonly #handlePageShow = ({ persisted }: PageTransitionEvent) => {
    if (!persisted) return;
    this.#callMethod("sync", {}).catch(({ message }: Error) => this.#handleWarning({ code: "storage", message }));
  };

  #handleChange(change: Change): void {
    if (change.kind === "erase" && this.#isSharedWithTabs) eraseVisitState(this.name);
    this.dispatchEvent(new CustomEvent("change", { detail: change }));
  }

  #handleWarning(warning: Warning): void {
    if (!this.#warnings.some(({ message }) => message === warning.message)) this.#warnings.push(warning);
    if (this.#isOpen) this.#dispatchWarning(warning);
  }

  #dispatchWarning(warning: Warning): void {
    if (!this.#hasWarningListener) console.warn(`Ebb: ${warning.message}`);
    this.dispatchEvent(new CustomEvent("warning", { detail: warning }));
  }
}

function normalizeFiles(input: File | Iterable<File>): File[] {
  const isIterable = typeof input === "object" && input && Symbol.iterator in input && !ArrayBuffer.isView(input);
  return (isIterable ? [...input] : [input]).map((file: unknown, index) => {
    if (!(file instanceof Blob)) throw createError("invalid", `import: files[${index}] must be a File`);
    return file instanceof File ? file : new File([file], `file ${index + 1}`);
  });
}
