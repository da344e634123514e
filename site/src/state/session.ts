import { batch, computed, signal } from "@preact/signals";
import { type Ebb, type EbbError, type OpenOptions, open, type Status, type Warning } from "ebb-recommender";
import { describeError, getErrorDetail, ListenerError } from "./errors";
import { dismissUndoNotices, showNotice } from "./notices";
import { appName, store } from "./store";

/** Which history is open: the user's, the simulated listener's, or an empty one over the simulated catalog. */
export type Mode = "user" | "demo" | "empty-demo";

/** Dispatches "erase" when the user's data has been erased, in this tab or another. */
export const sessionEvents = new EventTarget();

export const mode = signal<Mode>("user");
export const isDemo = computed(() => mode.value !== "user");
/** The engine with the user's history. The player, the library and imports use it even during a demo. */
export const userEngine = signal(openUserEngine());
const demoEngine = signal<Promise<Ebb>>();
/** The engine that the views query. */
export const activeEngine = computed(() => demoEngine.value ?? userEngine.value);

/** Undefined while the engine opens. */
export const status = signal<Status>();
export const engineError = signal<unknown>();
/** Incremented on each change after which views must query the engine again. */
export const revision = signal(0);
/** Incremented on every change, including each save of a play in progress. Only cheap queries depend on it. */
export const writeCount = signal(0);
/** The name of the table file that the listener opened, if any. */
export const tableFileName = signal<string>();

/** Tells the other tabs that the listener has opened or closed a table file. */
const tableChannel = new BroadcastChannel(`${appName} table`);
const dateCheckIntervalMs = 60_000;

export const incrementRevision = () => revision.value++;

async function fetchBlob(path: string) {
  const response = await fetch(path);
  if (!response.ok) {
    const text = `This site does not serve ${path}. Try again later, or ask its owner to allow that kind of file.`;
    throw new ListenerError(text, { cause: new Error(`HTTP status ${response.status}`) });
  }
  return response.blob();
}

async function openUserEngine() {
  // The site's table is fetched even if `userTable` overrides it, so that requests do not depend on stored data.
  const [siteTable, userTable] = await Promise.all([fetchBlob("table.ebb").catch(() => undefined), store.get("table")]);
  tableFileName.value = userTable?.name;
  // Pass a URL: the package then falls back to the last valid table if this one is corrupt.
  const table = userTable ?? (siteTable?.size ? URL.createObjectURL(siteTable) : undefined);
  const ebb = await openWithFallback({ name: appName, table });
  ebb.addEventListener("change", (event) => {
    if (event.detail.kind === "erase") sessionEvents.dispatchEvent(new Event("erase"));
  });
  return ebb;
}

/** Retries without the table, or with in-memory storage, if either is unusable, and shows a notice. */
async function openWithFallback(options: OpenOptions): Promise<Ebb> {
  try {
    return await openAndSubscribe(options);
  } catch (error) {
    const { code } = error as EbbError;
    const noticeOptions = { detail: getErrorDetail(error), persistent: true };
    if (code === "table" && options.table) {
      showNotice(`${tableFileName.value} is not in use. ${describeError(error)}`, noticeOptions);
      return openWithFallback({ ...options, table: undefined });
    }
    if (code !== "storage" || options.storage) throw error;
    showNotice("Nothing from this visit will be kept. Allow this site to keep data, then reload.", noticeOptions);
    return openWithFallback({ ...options, storage: "memory" });
  }
}

async function openDemoEngine(includeHistory: boolean) {
  const [table, historyBlob] = await Promise.all([fetchBlob("demo/table.ebb"), fetchBlob("demo/listener.bin")]);
  const ebb = await openAndSubscribe({ name: `${appName} demo`, storage: "memory", table });
  if (includeHistory) {
    await ebb.import(new File([historyBlob], "listener"));
    await shiftHistoryToPresent(ebb);
  }
  return ebb;
}

/** Shifts the simulated history, which has fixed dates, so that it ends 5 minutes ago. */
async function shiftHistoryToPresent(ebb: Ebb) {
  const plays = await ebb.history();
  const offsetMs = Date.now() - 5 * 60_000 - (plays.at(-1)?.at ?? 0);
  await ebb.erase();
  await ebb.record(plays.map((play) => ({ ...play, at: play.at + offsetMs })));
}

const warningTexts: Record<Warning["code"], string> = {
  table:
    "This site’s table.ebb is not in use, because it is damaged. Ebb goes on with the last good one, if it has one.",
  damaged: "Part of your history cannot be read. The rest is in use. Import an export to fill the gap.",
  storage: "The browser’s storage is failing, so recent changes may be lost. Export your history, then reload.",
  restarted: "Ebb had to restart. Check that your last change was kept.",
};

// The package's messages name the site's table by its object URL.
const showWarning = ({ code, message }: Warning) =>
  showNotice(warningTexts[code], { detail: message.replace(/blob:\S+/, "table.ebb"), persistent: true });

async function openAndSubscribe(options: OpenOptions) {
  const ebb = await open(options);
  let { plays: playCount, warnings } = await ebb.status();
  for (const warning of warnings) showWarning(warning);
  ebb.addEventListener("warning", (event) => showWarning(event.detail));
  ebb.addEventListener("change", async (event) => {
    const [{ plays }] = await Promise.all([ebb.status().catch(() => ({ plays: playCount })), refreshStatus()]);
    writeCount.value++;
    // A play in progress is saved every few seconds, which must not recompute the lists.
    if (event.detail.kind !== "plays" || plays !== playCount) incrementRevision();
    playCount = plays;
  });
  return ebb;
}

export async function refreshStatus() {
  const requestedEngine = activeEngine.value;
  try {
    const newStatus = await (await requestedEngine).status();
    if (requestedEngine === activeEngine.value) status.value = newStatus;
  } catch (error) {
    if (requestedEngine === activeEngine.value) engineError.value = error;
  }
}

activeEngine.subscribe(() => {
  status.value = undefined;
  engineError.value = undefined;
  refreshStatus();
});

/** Switches to `newMode`. A demo engine uses in-memory storage, so closing it leaves no data. */
export function setMode(newMode: Mode) {
  if (isDemo.value) dismissUndoNotices();
  demoEngine.value?.then((ebb) => ebb.close()).catch(() => {});
  batch(() => {
    mode.value = newMode;
    demoEngine.value = newMode === "user" ? undefined : openDemoEngine(newMode === "demo");
  });
}

/** Replaces the site's table with `file`, or restores it if `file` is undefined. An invalid `file` changes nothing. */
export async function openTableFile(file: File | undefined) {
  if (file) {
    const validationEngine = await open({ table: file, storage: "memory" }).catch((error) => {
      throw new ListenerError(`${file.name}: ${describeError(error)}`, { cause: error });
    });
    await validationEngine.close();
  }
  // Safari cannot store files in private windows.
  if (!(await store.set("table", file)))
    throw new ListenerError("The table is not in use: this browser will not store it. Try outside a private window.");
  tableChannel.postMessage("changed");
  reopenUserEngine();
}

export function reopenUserEngine() {
  userEngine.value = userEngine.value.then((ebb) => ebb.close()).then(openUserEngine, openUserEngine);
}

tableChannel.onmessage = reopenUserEngine;

// The daily lists change at midnight, which no event announces.
let currentDate = new Date().toDateString();
setInterval(() => {
  if (currentDate !== new Date().toDateString()) incrementRevision();
  currentDate = new Date().toDateString();
}, dateCheckIntervalMs);

sessionEvents.addEventListener("erase", async () => {
  dismissUndoNotices();
  await store.clear();
  if (tableFileName.value) reopenUserEngine();
});
