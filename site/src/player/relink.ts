import type { Track } from "ebb-recommender";
import { getEntryTrack, getLibraryEntry } from "../library/library";
import type { LibraryEntry } from "../library/sources/source";
import type { QueueItem } from "./queue";

const getTagKey = ({ title, artist, album, trackNumber }: Track) => JSON.stringify([title, artist, album, trackNumber]);

/**
 * Returns a function that points a queue item at one of `entries`: its own, or else one with the same tags, as after
 * a file is moved. It returns undefined if there is neither.
 */
export function createRelinker(entries: LibraryEntry[]) {
  let entriesByTags: Map<string, LibraryEntry> | undefined;
  return (item: QueueItem): QueueItem | undefined => {
    if (getLibraryEntry(item.track)) return item;
    entriesByTags ??= new Map(entries.map((entry) => [getTagKey(entry.track), entry]));
    const entry = entriesByTags.get(getTagKey(item.track));
    return entry && { ...item, track: { ...item.track, ...getEntryTrack(entry) } };
  };
}
