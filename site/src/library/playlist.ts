import type { Track } from "ebb-recommender";
import { groupBy } from "../collections";
import { getLibraryEntry } from "./library";

/**
 * Sets the `url` of each local file in `tracks` to its relative path. A playlist can be in only one directory, so only
 * the files under the most frequent root get a path; `omittedCount` counts the others.
 */
export function resolvePlaylistLocations(tracks: Track[]) {
  const fileEntries = tracks.flatMap((track) => getLibraryEntry(track) ?? []).filter((entry) => entry.file);
  // An unnamed root is known to be the same only within one source.
  const groups = [...groupBy(fileEntries, ({ file, source }) => file?.rootName || source).values()];
  const [rootEntries] = groups.sort((a, b) => b.length - a.length);
  const pathsById = new Map<Track["id"], string | undefined>(rootEntries?.map(({ id, file }) => [id, file?.path]));
  return {
    tracks: tracks.map((track) => ({ ...track, url: pathsById.get(track.id) ?? track.url })),
    /** The location of one file that has a path, if any. */
    sampleFile: rootEntries?.[0].file,
    omittedCount: fileEntries.length - (rootEntries?.length ?? 0),
  };
}
