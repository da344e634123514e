import { signal } from "@preact/signals";
import type { Subject, Track } from "ebb-recommender";
import { getLibraryEntry, stripEntryId } from "../library/library";
import { playTracks } from "../player/player";
import { currentItem, enqueueTracks } from "../player/queue";
import { formatCount } from "../ui/format";
import { showNotice, showUndoNotice } from "./notices";
import { navigateTo } from "./route";
import { quoteSubject } from "./rules";
import { activeEngine, isDemo, sessionEvents } from "./session";

export type ListKind = "next" | "daily" | "radio" | "forgotten";

/** Which list "For you" shows. */
export const listKind = signal<ListKind>("next");
export const radioSeed = signal<Subject>();
/** The themed mix that the daily tab shows, if any. */
export const selectedMixId = signal<string>();
/** The `seed` option of each list. "Another mix" increments it. */
export const listSeed = signal(0);

export function startRadio(seed: Subject) {
  radioSeed.value = seed;
  listKind.value = "radio";
  navigateTo("for-you");
}

export const isPlayable = (track: Track) => !isDemo.value && !!getLibraryEntry(track);

/** Queues `tracks`, or plays them if nothing is playing. */
export function addToQueue(tracks: Track[], options?: { playNext: boolean }) {
  if (!currentItem.value) return playTracks(tracks);
  enqueueTracks(tracks, options);
  const [track] = tracks;
  const name = track && tracks.length === 1 ? quoteSubject({ track }) : formatCount(tracks.length, "track");
  showNotice(`Queued ${name}.`, { topic: "queued" });
}

/** Records a play of `track` that happened outside the app. */
export async function markPlayed(track: Track) {
  const ebb = await activeEngine.value;
  if ((await ebb.status()).paused) return showNotice("Recording is paused. Resume it under Your data.");
  // Copy only the track fields: a recommendation also has others, such as `chosen`.
  const { title, artist, artists, album, url, tags, durationMs, id } = stripEntryId(track);
  const play = { title, artist, artists, album, url, tags, durationMs, id, at: Date.now() };
  await ebb.record(play);
  showUndoNotice(`Marked ${quoteSubject({ track })} as played.`, () => ebb.remove({ play }));
}

function resetListSelection() {
  radioSeed.value = selectedMixId.value = undefined;
  listSeed.value = 0;
  listKind.value = "next";
}

isDemo.subscribe(resetListSelection);
sessionEvents.addEventListener("erase", resetListSelection);
