// The playable tracks of every open source, and the engine's copy of them.
import { batch, computed, effect, signal } from "@preact/signals";
import type { Track } from "ebb-recommender";
import { showError } from "../state/notices";
import { incrementRevision, refreshStatus, sessionEvents, userEngine } from "../state/session";
import { createDuplicateDetector } from "./duplicates";
import type { LibraryEntry, LibrarySource, ScanProgress } from "./sources/source";

const partialResultIntervalMs = 2000;

const createPartition = () => ({
  entries: signal<LibraryEntry[]>([]),
  progress: signal<ScanProgress>(),
  scanController: new AbortController(),
  pendingScan: Promise.resolve() as Promise<unknown>,
});

/** Each partition is scanned and replaced independently, so that opening a directory keeps the server's tracks. */
const partitions = { local: createPartition(), server: createPartition() };
type PartitionName = keyof typeof partitions;
type Partition = ReturnType<typeof createPartition>;

const scannedEntries = computed(() => partitions.local.entries.value.concat(partitions.server.entries.value));
const unplayableIds = signal(new Set<Track["id"]>());
let pendingEngineUpdate: Promise<unknown> = Promise.resolve();

/** The playable entries, in the order of their sources. */
export const libraryEntries = computed(() => scannedEntries.value.filter(({ id }) => !unplayableIds.value.has(id)));
const entriesById = computed(
  () => new Map<Track["id"], LibraryEntry>(libraryEntries.value.map((entry) => [entry.id, entry])),
);
export const scanProgress = computed(() => partitions.local.progress.value ?? partitions.server.progress.value);

export const getLibraryEntry = ({ id }: Pick<Track, "id">) => entriesById.value.get(id);

/** Returns the track of `entry` with the ID by which the engine and `getLibraryEntry` know it. */
export const getEntryTrack = ({ track, id }: LibraryEntry): Track => ({ ...track, id });

/** Returns `track` without its entry ID, so that stored plays and rules still match after the ID changes. */
export const stripEntryId = (track: Track): Track =>
  /^(file|server):/.test(String(track.id)) ? { ...track, id: undefined } : track;

/** Resolves when the engine has the current library. */
export const waitForEngineUpdate = () => pendingEngineUpdate;

interface LoadOptions {
  partition?: PartitionName;
  /** Aborts the partition's running scan and replaces its entries. Otherwise the source is added after that scan. */
  replace?: boolean;
  /** The source's entries from an earlier scan. They are in the library until this scan completes. */
  cachedEntries?: LibraryEntry[];
}

/** Scans `source` into the library. Resolves to the number of entries added, or to undefined if it is aborted. */
export function loadSource(source: LibrarySource, options: LoadOptions = {}) {
  const { replace = false, cachedEntries } = options;
  const partition = partitions[options.partition ?? "local"];
  if (replace) abortScans(partition);
  const abortSignal = partition.scanController.signal;
  partition.progress.value ??= { fileCount: 0 };
  if (cachedEntries) publishEntries(partition, cachedEntries);

  async function runScan() {
    abortSignal.throwIfAborted();
    partition.progress.value = { fileCount: 0 };
    const entries = replace ? [] : [...partition.entries.value];
    const retainedCount = entries.length;
    const isDuplicate = createDuplicateDetector(entries);
    let lastPublishedAt = -Infinity;
    for await (const { entries: newEntries, progress } of source.listTracks(abortSignal)) {
      abortSignal.throwIfAborted();
      entries.push(...newEntries.filter((entry) => !isDuplicate(entry)));
      partition.progress.value = progress;
      const isPartial = newEntries.length > 0 && progress.fileCount !== progress.totalCount;
      if (isPartial && !cachedEntries && performance.now() - lastPublishedAt > partialResultIntervalMs) {
        lastPublishedAt = performance.now();
        publishEntries(partition, [...entries]);
      }
    }
    abortSignal.throwIfAborted();
    publishEntries(partition, entries);
    return entries.length - retainedCount;
  }

  const scanResult = partition.pendingScan
    .then(runScan)
    .catch((error) => (abortSignal.aborted ? undefined : Promise.reject(error)))
    .finally(() => {
      if (partition.pendingScan === settledScan) partition.progress.value = undefined;
    });
  const settledScan: Promise<unknown> = scanResult.catch(() => {});
  partition.pendingScan = settledScan;
  return scanResult;
}

function publishEntries(partition: Partition, entries: LibraryEntry[]) {
  batch(() => {
    partition.entries.value = entries;
    unplayableIds.value = new Set();
  });
}

function abortScans(partition: Partition) {
  partition.scanController.abort();
  partition.scanController = new AbortController();
  partition.pendingScan = Promise.resolve();
}

export function clearPartition(name: PartitionName) {
  const partition = partitions[name];
  abortScans(partition);
  if (partition.entries.value.length > 0) publishEntries(partition, []);
  partition.progress.value = undefined;
}

/** Removes the entry with `id`, which the browser cannot play, until the next scan or page load. */
export function excludeEntry(id: string) {
  unplayableIds.value = new Set(unplayableIds.value).add(id);
  updateEngine((library) => library.remove([id]));
}

function updateEngine(update: (library: Awaited<typeof userEngine.value>["library"]) => Promise<void>) {
  pendingEngineUpdate = userEngine.value.then(
    (ebb) => update(ebb.library).then(refreshStatus).then(incrementRevision, showError),
    () => {}, // `engineError` already reports that the engine failed to open.
  );
}

effect(() => {
  scannedEntries.value; // `excludeEntry` updates the engine incrementally, so `libraryEntries` is not tracked.
  const tracks = libraryEntries.peek().map((entry) => ({ ...getEntryTrack(entry), ...entry.statistics }));
  updateEngine((library) => library.set(tracks));
});

sessionEvents.addEventListener("erase", () => clearPartition("local"));
