// Transport: moves through the queue, and loads its items into the output.
import { batch, effect, signal, untracked } from "@preact/signals";
import type { RecommendOptions, Track } from "ebb-recommender";
import { excludeEntry, getEntryTrack, getLibraryEntry, libraryEntries, scanProgress } from "../library/library";
import { reopenMusic, savedLibrary } from "../library/local-files";
import { createUnreachableError } from "../library/server/client";
import { connectedServer, dismissServerError, serverEvents, showServerError } from "../library/server/connection";
import type { LibraryEntry } from "../library/sources/source";
import { isIos } from "../offline/install";
import { showError, showNotice } from "../state/notices";
import { requestPersistenceOnce } from "../state/persistence";
import { createPreference } from "../state/preference";
import { incrementRevision, isDemo, sessionEvents } from "../state/session";
import { formatCount, isolateBidi } from "../ui/format";
import type { Deck } from "./deck";
import { Output } from "./output";
import {
  clearQueue,
  createItem,
  currentItem,
  maxQueueLength,
  type QueueItem,
  queueRadioSeed,
  refillQueue,
  removeItem,
  setCurrentItem,
  setUpcomingItems,
  upcomingItems,
} from "./queue";
import { createRelinker } from "./relink";
import { getGainFactor } from "./replay-gain";

const restartThresholdSeconds = 3;
/** After this many failures in a row that the file's format does not explain, the disk or the output is at fault. */
const maxDeviceFailureCount = 25;
const stateEventTypes = ["play", "pause", "emptied", "timeupdate", "durationchange"];

export const isPlaying = signal(false);
/** Stored in whole seconds, so that playback resumes there after a reload. */
export const positionSeconds = createPreference("position", 0);
export const durationSeconds = signal((currentItem.peek()?.track.durationMs ?? 0) / 1000);

const output = new Output([...stateEventTypes, "ended", "error", "playing"], {
  onPreload: preloadNextItem,
  onHandoff: handOffToNextItem,
});

let previousItems: QueueItem[] = [];
/** Set while the current item, restored from storage or interrupted by an outage, waits for its source. */
let pendingRestore = currentItem.peek() && { shouldPlay: false };
let pendingRefill: { replace: boolean } | undefined;
let preloadingKey: number | undefined;
let failureCounts = { total: 0, device: 0 };

/**
 * Plays the first of `tracks` now, and queues the others in place of the previous list. The listener's own items stay
 * queued: right after the first track, or after the last if `keepTogether` is set.
 */
export function playTracks(
  tracks: Track[],
  options: { radio?: RecommendOptions["radio"]; keepTogether?: boolean } = {},
) {
  const listenerItems = upcomingItems.value.filter((item) => item.isPinned);
  const items = tracks.slice(0, Math.max(1, maxQueueLength - listenerItems.length)).map((track) => createItem(track));
  const firstItem = items.shift();
  queueRadioSeed.value = options.radio;
  setUpcomingItems(options.keepTogether ? [...items, ...listenerItems] : [...listenerItems, ...items]);
  return firstItem ? advanceTo(firstItem) : playNext();
}

const findNextItem = () => upcomingItems.value.find((item) => getLibraryEntry(item.track));

export async function playNext() {
  if (pendingRestore && libraryEntries.value.length === 0) return resumePlayback();
  if (!findNextItem()) {
    const itemKey = currentItem.value?.key;
    setUpcomingItems([]);
    await refillQueue().catch(showError);
    if (currentItem.value?.key !== itemKey) return;
  }
  const nextItem = findNextItem();
  if (nextItem) return skipToItem(nextItem);
  const { item, audio } = output.active;
  if (item && item.key === currentItem.value?.key && !audio.ended && !audio.error)
    showNotice("Nothing else is queued.");
  else stopPlayback();
}

/** Plays the queued `item` now. The items before it stay queued. */
export function skipToItem(item: QueueItem, { isHandoff = false } = {}) {
  removeItem(item);
  return advanceTo(item, isHandoff);
}

function advanceTo(item: QueueItem, isHandoff = false) {
  if (currentItem.value && getLibraryEntry(currentItem.value.track)) previousItems.push(currentItem.value);
  return startItem(item, isHandoff);
}

export async function playPrevious() {
  const previousItem = positionSeconds.value < restartThresholdSeconds ? previousItems.pop() : undefined;
  const previousEntry = previousItem && getLibraryEntry(previousItem.track);
  if (!previousEntry) return seekTo(0);
  // Going back says nothing against the current track, which stays queued.
  output.active.interrupt();
  if (currentItem.value)
    setUpcomingItems([createItem(currentItem.value.track, currentItem.value), ...upcomingItems.value]);
  await startItem(createItem(getEntryTrack(previousEntry)));
}

export function seekTo(seconds: number) {
  const clampedSeconds = Math.min(Math.max(seconds, 0), durationSeconds.value || Infinity);
  positionSeconds.value = Math.floor(clampedSeconds);
  if (!pendingRestore) output.active.audio.currentTime = clampedSeconds;
}

export async function resumePlayback() {
  if (!pendingRestore) return output.active.item && output.active.play();
  if (currentItem.value && getLibraryEntry(currentItem.value.track)) return restoreCurrentItem(currentItem.value, true);
  pendingRestore.shouldPlay = true;
  if (!scanProgress.value) await reopenMusic();
}

export const pausePlayback = () => output.active.audio.pause();
export const togglePlayback = () => (isPlaying.value ? pausePlayback() : resumePlayback());

async function startItem(item: QueueItem, isHandoff = false) {
  requestPersistenceOnce();
  pendingRestore = undefined;
  pendingRefill = { replace: !isHandoff && !output.active.audio.ended };
  batch(() => {
    setCurrentItem(item);
    positionSeconds.value = 0;
  });
  if (isPreloaded(item)) output.swap({ letFinish: isHandoff });
  else if (!(await loadCurrentItem(item))) return;
  const playing = output.start();
  publishState();
  await playing;
}

/** Loads `item` into the active deck. Resolves to false if it fails, or is no longer the current item. */
async function loadCurrentItem(item: QueueItem) {
  const stream = await openStream(item);
  const isCurrent = currentItem.value?.key === item.key;
  if (stream && isCurrent) output.active.load(item, stream.url, stream.gainFactor);
  else if (stream) URL.revokeObjectURL(stream.url);
  else if (isCurrent) await skipUnplayable(item, "could not be opened", { isFormatError: false });
  return !!stream && isCurrent;
}

async function openStream(item: QueueItem) {
  const entry = getLibraryEntry(item.track);
  const url = await entry?.source.getStreamUrl(entry).catch(() => undefined);
  return entry && url ? { url, gainFactor: getGainFactor(entry, isPlayedInAlbum(item, entry)) } : undefined;
}

/** Reports whether a neighbor of `item` in playing order is on the album of `entry`. */
function isPlayedInAlbum(item: QueueItem, { albumKey }: LibraryEntry) {
  const sequence = [previousItems.at(-1), currentItem.value, ...upcomingItems.value.slice(0, 2)];
  const index = sequence.findLastIndex((other) => other?.key === item.key);
  const neighbors = [sequence[index - 1], sequence[index + 1]];
  return !!albumKey && neighbors.some((other) => other && getLibraryEntry(other.track)?.albumKey === albumKey);
}

function isPreloaded({ key }: QueueItem) {
  const { item, audio } = output.standby;
  return item?.key === key && audio.paused && !audio.error && audio.readyState >= audio.HAVE_FUTURE_DATA;
}

async function preloadNextItem(standby: Deck) {
  const item = findNextItem();
  // iOS plays one element at a time, and does not buffer a paused one.
  if (!item || isIos || item.key === standby.item?.key || item.key === preloadingKey) return;
  preloadingKey = item.key;
  const stream = await openStream(item);
  if (!stream) return;
  preloadingKey = undefined;
  if (standby === output.standby && findNextItem()?.key === item.key) standby.load(item, stream.url, stream.gainFactor);
  else URL.revokeObjectURL(stream.url);
}

function handOffToNextItem() {
  const item = findNextItem();
  if (item && isCurrentItemLoaded() && isPreloaded(item)) skipToItem(item, { isHandoff: true });
}

const isCurrentItemLoaded = () => !!output.active.item && output.active.item.key === currentItem.value?.key;

/** Skips the track that failed to play, unless its source is unavailable: then the queue and the position are kept. */
async function handlePlaybackError() {
  const { item, audio } = output.active;
  if (!item || !isCurrentItemLoaded()) return;
  const errorCode = audio.error?.code;
  const source = getLibraryEntry(item.track)?.source;
  if (source?.checkAvailability) {
    // An outage is not a skip. An audio element reports it with the same code as an unsupported format.
    output.active.interrupt();
    const suspension = { shouldPlay: false };
    pendingRestore = suspension;
    const outageError =
      errorCode === MediaError.MEDIA_ERR_NETWORK
        ? createUnreachableError(new Error("stream: the connection was lost"))
        : await source.checkAvailability().catch((error: Error) => error);
    if (pendingRestore !== suspension) return;
    if (outageError) return showServerError(outageError, resumePlayback);
    pendingRestore = undefined;
  }
  const isFormatError = errorCode === MediaError.MEDIA_ERR_SRC_NOT_SUPPORTED;
  const reason = isFormatError ? "is damaged, or in a format that this browser cannot play" : "could not be played";
  await skipUnplayable(item, reason, { isFormatError });
}

/** Removes the tracks of a disconnected server from the queue, and their URLs, which contain credentials. */
function dropServerItems() {
  if (isServerItem(output.standby.item)) output.standby.unload();
  if (!isServerItem(currentItem.value))
    return setUpcomingItems(upcomingItems.value.filter((item) => !isServerItem(item)));
  output.active.interrupt();
  stopPlayback();
}

const isServerItem = (item: QueueItem | undefined) => String(item?.track.id).startsWith("server:");

async function skipUnplayable({ track }: QueueItem, reason: string, { isFormatError }: { isFormatError: boolean }) {
  const earlierCount = failureCounts.total++;
  const earlierText = earlierCount > 0 ? ` So were ${formatCount(earlierCount, "track")} before it.` : "";
  showNotice(`Skipped “${isolateBidi(track.title)}”: its file ${reason}.${earlierText}`, { topic: "unplayable" });
  excludeEntry(String(track.id));
  if (isFormatError || ++failureCounts.device < maxDeviceFailureCount) return playNext();
  // Continuing would exclude the whole library.
  stopPlayback();
  showNotice("Stopped after several files failed. Check the sound output and the disk, then reload.", {
    persistent: true,
  });
}

function stopPlayback() {
  output.active.unload();
  output.standby.unload();
  pendingRestore = undefined;
  previousItems = [];
  failureCounts = { total: 0, device: 0 };
  clearQueue();
  positionSeconds.value = 0;
}

function publishState() {
  const { paused, currentTime, duration, readyState } = output.active.audio;
  isPlaying.value = !paused;
  if (!isCurrentItemLoaded() || readyState === HTMLMediaElement.HAVE_NOTHING) return;
  positionSeconds.value = Math.floor(currentTime);
  durationSeconds.value = Number.isFinite(duration) ? duration : 0;
  if (currentTime > 0) failureCounts = { total: 0, device: 0 };
}

/** Loads the item that the previous page left, at its position. */
async function restoreCurrentItem(item: QueueItem, shouldPlay: boolean) {
  const startSeconds = positionSeconds.value;
  pendingRestore = undefined;
  if (!(await loadCurrentItem(item))) return;
  output.active.audio.currentTime = startSeconds;
  if (shouldPlay) await output.active.play();
}

/** Points the queue at the library's current files, and drops the items that it no longer has. */
function relinkQueue(entries: LibraryEntry[]) {
  const relinkItem = createRelinker(entries);
  const relinkItems = (items: QueueItem[]) => items.flatMap((item) => relinkItem(item) ?? []);
  const [oldItems, newItems] = [upcomingItems.value, relinkItems(upcomingItems.value)];
  previousItems = relinkItems(previousItems);
  if (oldItems.some((item, i) => item !== newItems[i])) setUpcomingItems(newItems);
  const item = currentItem.value && relinkItem(currentItem.value);
  const [nextItem] = newItems;
  if (item) setCurrentItem(item);
  else if (pendingRestore && nextItem) {
    removeItem(nextItem);
    setCurrentItem(nextItem);
    positionSeconds.value = 0;
  } else if (pendingRestore) stopPlayback();
  if (isPlaying.value && newItems.length < oldItems.length) refillQueue();
}

for (const type of stateEventTypes) output.addEventListener(type, publishState);
output.addEventListener("pause", incrementRevision);
output.addEventListener("ended", () => isCurrentItemLoaded() && playNext());
output.addEventListener("error", handlePlaybackError);
// The previous play is stored by now, so the new recommendations account for a skip.
output.addEventListener("playing", () => {
  if (isServerItem(output.active.item)) dismissServerError();
  refillQueue(pendingRefill).catch(showError);
  pendingRefill = undefined;
});

effect(() => {
  const [entries, isScanning] = [libraryEntries.value, !!scanProgress.value];
  untracked(() => {
    // A server's tracks arrive before a directory that needs a click, whose queued files must not be dropped.
    const isAwaitingDirectory = !!savedLibrary.value && !!connectedServer.value;
    if (!isScanning && !isAwaitingDirectory && entries.length > 0) relinkQueue(entries);
    const item = currentItem.value;
    if (pendingRestore && item && getLibraryEntry(item.track)) restoreCurrentItem(item, pendingRestore.shouldPlay);
  });
});
effect(() => {
  if (isDemo.value) pausePlayback();
});
serverEvents.addEventListener("disconnect", dropServerItems);
sessionEvents.addEventListener("erase", stopPlayback);
