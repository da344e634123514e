// The current and upcoming tracks. The package's auto-DJ has the queue; the signals mirror it, and survive a reload.
import { computed, effect } from "@preact/signals";
import { createAutoDJ, type Recommendation, type RecommendOptions, type Track } from "ebb-recommender";
import { getLibraryEntry, waitForEngineUpdate } from "../library/library";
import { showError } from "../state/notices";
import { createPreference } from "../state/preference";
import { userEngine } from "../state/session";
import { appSettings } from "../state/settings";

/** A track, with the fields of a `Recommendation` if Ebb recommended it. */
export type QueuedTrack = Track & Partial<Recommendation>;

export interface QueueItem {
  /** Distinguishes items that have the same track. */
  key: number;
  /** No other item has this object. */
  track: QueuedTrack;
  /** The listener queued or moved the item, so starting another track or list keeps it. */
  isPinned?: boolean;
}

/** Keeps the stored queue far below the quota of `localStorage`. */
export const maxQueueLength = 1000;

/** Read-only: use `setCurrentItem`. */
export const currentItem = createPreference<QueueItem | undefined>("current-item", undefined);
/** Read-only: use `setUpcomingItems`. */
export const upcomingItems = createPreference<QueueItem[]>("upcoming-items", []);
/** The `radio` option of the auto-DJ's requests, if any. */
export const queueRadioSeed = createPreference<RecommendOptions["radio"]>("queue-radio", undefined);
export const currentTrackId = computed(() => currentItem.value?.track.id);

const itemsByTrack = new WeakMap<QueuedTrack, QueueItem>();

// The engine is resolved on each call, because opening a table replaces it.
const autoDj = createAutoDJ<QueuedTrack>(
  {
    async recommend(options) {
      await waitForEngineUpdate();
      return (await (await userEngine.value).recommend(options)).filter(getLibraryEntry);
    },
    getFeedback: async (subjects) => (await userEngine.value).getFeedback(subjects),
  },
  { libraryOnly: true, onChange: publishUpcomingItems, onError: showError },
);

function publishUpcomingItems() {
  upcomingItems.value = autoDj.upcoming.map((track) => {
    const item = itemsByTrack.get(track) ?? { key: Math.random(), track };
    itemsByTrack.set(track, item);
    return item;
  });
}

export const createItem = (track: QueuedTrack, { isPinned = false } = {}): QueueItem => ({
  key: Math.random(),
  track: { ...track },
  isPinned,
});

export function setCurrentItem(item: QueueItem) {
  currentItem.value = item;
  autoDj.setCurrent(item.track);
}

/** Drops each recommended item whose track is also queued on request, so that it does not play twice. */
export function setUpcomingItems(items: QueueItem[]) {
  const isRequested = ({ isPinned, track }: QueueItem) => isPinned || !track.chosen;
  const requestedIds = new Set(items.filter(isRequested).map(({ track }) => track.id));
  const retainedItems = items.filter((item) => isRequested(item) || !requestedIds.has(item.track.id));
  for (const item of retainedItems) itemsByTrack.set(item.track, item);
  autoDj.setUpcoming(retainedItems.slice(0, maxQueueLength).map(({ track }) => track));
}

export function clearQueue() {
  autoDj.clear();
  currentItem.value = queueRadioSeed.value = undefined;
}

export const refillQueue = autoDj.refill;

/** Inserts `tracks` after the listener's other items, or before all items if `playNext` is set. */
export function enqueueTracks(tracks: Track[], { playNext = false } = {}) {
  const items = upcomingItems.value;
  const index = playNext ? 0 : items.findLastIndex((item) => item.isPinned) + 1;
  const newItems = tracks.slice(0, maxQueueLength).map((track) => createItem(track, { isPinned: true }));
  setUpcomingItems(items.toSpliced(index, 0, ...newItems));
}

const listOtherItems = ({ key }: QueueItem) => upcomingItems.value.filter((item) => item.key !== key);

export const removeItem = (item: QueueItem) => setUpcomingItems(listOtherItems(item));

/** Moves `item` to `index`, or inserts it there. Its track is copied, so that the auto-DJ no longer replaces it. */
export function moveItem(item: QueueItem, index: number) {
  const movedItem = { key: item.key, track: { ...item.track }, isPinned: true };
  setUpcomingItems(listOtherItems(item).toSpliced(Math.max(0, index), 0, movedItem));
}

/** Removes the recommended items that a block now excludes, and refills the queue. */
export async function dropBlockedItems() {
  const items = upcomingItems.value.filter(({ track, isPinned }) => track.chosen && !isPinned);
  const feedback = await (await userEngine.value).getFeedback(items.map(({ track }) => ({ track })));
  const blockedItems = items.filter((_, i) => feedback[i]?.blocked);
  setUpcomingItems(upcomingItems.value.filter((item) => !blockedItems.includes(item)));
  if (currentItem.value) await refillQueue();
}

effect(() => {
  autoDj.configure({ radio: queueRadioSeed.value, count: appSettings.autoDj.value ? undefined : 0 }).catch(showError);
});
setUpcomingItems(upcomingItems.peek());
if (currentItem.value) setCurrentItem(currentItem.value);
