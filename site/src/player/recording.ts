// Records what an audio element plays. A play that a reload interrupts is continued, not lost or counted twice.
import { attach, type NewPlay, type Play } from "ebb-recommender";
import { getLibraryEntry, stripEntryId } from "../library/library";
import type { LibraryEntry } from "../library/sources/source";
import { showError } from "../state/notices";
import { createPreference } from "../state/preference";
import { userEngine } from "../state/session";
import { currentItem, type QueueItem } from "./queue";

/** The current play. `localStorage` is synchronous, so it gets the last update of a closing page; the engine may not. */
const unfinishedPlay = createPreference<{ itemKey: number; play: Play; isRecorded: boolean } | undefined>(
  "unfinished-play",
  undefined,
);
let resumablePlay = unfinishedPlay.peek();

/** Stores the previous page's last update of its play. */
export async function recoverUnfinishedPlay() {
  if (!resumablePlay) return;
  const { play, isRecorded } = resumablePlay;
  const ebb = await userEngine.value;
  // If the play was stored after all, the update makes it an exact duplicate, which `record` drops.
  await Promise.all([ebb.update(play), isRecorded || ebb.record(play)]);
}

/** As on Last.fm, a play is scrobbled after half of its track, or after 4 minutes. */
const isLongEnoughToScrobble = ({ playedMs = 0, durationMs = Infinity }: Play) =>
  playedMs >= Math.min(durationMs / 2, 240_000);

async function reportListen(entry: LibraryEntry, startedAt: number) {
  if (entry.source.reportListen && !(await (await userEngine.value).status()).paused)
    await entry.source.reportListen(entry, startedAt);
}

/** Records the plays of `audio`. Returns a function that stops, and ends the current play without making it a skip. */
export function recordPlays(audio: HTMLAudioElement, getItem: () => QueueItem | undefined) {
  let itemKey = 0;
  let earlierPart: Play | undefined;
  /** The entry of the current play, until its source has been told of the listen. */
  let unreportedEntry: LibraryEntry | undefined;

  function getStartedTrack() {
    const item = getItem();
    if (!item) return undefined;
    itemKey = item.key;
    earlierPart = resumablePlay?.itemKey === item.key ? resumablePlay.play : undefined;
    resumablePlay = undefined;
    unreportedEntry = earlierPart && isLongEnoughToScrobble(earlierPart) ? undefined : getLibraryEntry(item.track);
    return stripEntryId(item.track);
  }

  async function savePlay(part: Play, isNew: boolean) {
    const playedMs = (earlierPart?.playedMs ?? 0) + (part.playedMs ?? 0);
    const play = { ...part, at: earlierPart?.at ?? part.at, playedMs };
    const isRecorded = !isNew || !!earlierPart;
    const state = { itemKey, play, isRecorded: isRecorded && !!unfinishedPlay.value?.isRecorded };
    if (play.playing && currentItem.value?.key === itemKey) unfinishedPlay.value = state;
    else if (unfinishedPlay.value?.itemKey === itemKey) unfinishedPlay.value = undefined;
    if (unreportedEntry && isLongEnoughToScrobble(play)) {
      reportListen(unreportedEntry, play.at).catch(showError);
      unreportedEntry = undefined;
    }
    // The engine is resolved on each call, because opening a table can replace it during a play.
    const ebb = await userEngine.value;
    await (isRecorded ? ebb.update(play) : ebb.record(play));
    if (unfinishedPlay.value === state) unfinishedPlay.value = { ...state, isRecorded: true };
  }

  const recorder = {
    record: (play: NewPlay | NewPlay[]) => savePlay(play as Play, true),
    update: (play: Play) => savePlay(play, false),
  };
  return attach(recorder, audio, getStartedTrack, { onError: showError });
}
