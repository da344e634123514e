// The library grouped by album, artist and genre. Each grouping is computed when a view first reads it.
import { computed } from "@preact/signals";
import { compareNames, foldText, groupBy } from "../collections";
import { libraryEntries } from "./library";
import type { LibraryEntry } from "./sources/source";

export type GroupKind = "album" | "artist" | "genre";

export interface LibraryGroup {
  kind: GroupKind;
  key: string;
  name: string;
  /** The album artist, for an album. */
  artist?: string;
  year?: number;
  /** In playing order: by album, disc and track. */
  entries: LibraryEntry[];
}

/** Entries without numbers keep their source's order, since sorting is stable. */
const compareAlbumPositions = ({ track: a }: LibraryEntry, { track: b }: LibraryEntry) =>
  (a.discNumber ?? 1) - (b.discNumber ?? 1) || (a.trackNumber ?? 0) - (b.trackNumber ?? 0);

const getFirstArtist = ({ track }: LibraryEntry) => track.artists?.[0] ?? track.artist;

/** Returns the artist of more than half of `entries`, or "Various Artists". */
function inferAlbumArtist(entries: LibraryEntry[]) {
  const majority = [...groupBy(entries, getFirstArtist)].find(([, group]) => group.length > entries.length / 2);
  return majority ? majority[0] : "Various Artists";
}

const albumsByKey = computed(() => {
  const albums = new Map<string, LibraryGroup>();
  for (const [key, entries] of groupBy(libraryEntries.value, (entry) => entry.albumKey)) {
    if (!key) continue;
    const { album: name = "", albumArtist: artist = inferAlbumArtist(entries), year } = entries[0].track;
    albums.set(key, { kind: "album", key, name, artist, year, entries: entries.sort(compareAlbumPositions) });
  }
  return albums;
});

const albums = computed(() =>
  [...albumsByKey.value.values()].sort(
    (a, b) =>
      compareNames(a.artist ?? "", b.artist ?? "") || (a.year ?? 0) - (b.year ?? 0) || compareNames(a.name, b.name),
  ),
);

export const getAlbum = ({ albumKey = "" }: LibraryEntry) => albumsByKey.value.get(albumKey);

const getNameKey = (name: string) => foldText(name).replace(/^the /, "");

/** Groups the entries under each name that `getNames` returns, ignoring case, accents and a leading "The". */
function groupByNames(kind: GroupKind, getNames: (entry: LibraryEntry) => (string | undefined)[]) {
  const orderedEntries = [
    ...albums.value.flatMap((album) => album.entries),
    ...libraryEntries.value.filter((entry) => !entry.albumKey),
  ];
  const groups = new Map<string, LibraryGroup>();
  for (const entry of orderedEntries) {
    for (const name of getNames(entry)) {
      if (!name) continue;
      const key = getNameKey(name);
      const group = groups.get(key) ?? { kind, key, name, entries: [] };
      groups.set(key, group);
      if (group.entries.at(-1) !== entry) group.entries.push(entry);
    }
  }
  return [...groups.values()].sort((a, b) => compareNames(a.key, b.key));
}

export const libraryGroups = {
  album: albums,
  artist: computed(() =>
    groupByNames("artist", ({ track }) => [...(track.artists ?? [track.artist]), track.albumArtist]),
  ),
  genre: computed(() => groupByNames("genre", ({ track }) => track.tags ?? [])),
};

export function findArtist(name: string) {
  const key = getNameKey(name);
  return libraryGroups.artist.value.find((group) => group.key === key);
}
