import { getAlbum, type LibraryGroup } from "../library/groups";
import { getEntryTrack } from "../library/library";
import type { LibraryEntry } from "../library/sources/source";
import { playTracks } from "../player/player";
import { openGroup } from "../state/browse";
import { Cover } from "../ui/Cover";
import { formatCount, formatDuration } from "../ui/format";
import { MoreButton, TrackRow } from "../ui/TrackRow";
import { VirtualList } from "../ui/VirtualList";

/** Plays `entry` and queues the entries that follow it in `entries`. */
export const playFrom = (entry: LibraryEntry, entries: LibraryEntry[]) =>
  playTracks(entries.slice(entries.indexOf(entry)).map(getEntryTrack));

/** Plays `entry` and queues the rest of its album. */
export const playFromAlbum = (entry: LibraryEntry) => playFrom(entry, getAlbum(entry)?.entries ?? [entry]);

interface EntryListProps {
  label: string;
  entries: LibraryEntry[];
  /** Shows each track's position on its album, instead of the cover and the album's name. */
  numbered?: boolean;
  onPlay: (entry: LibraryEntry) => unknown;
}

export function EntryList({ label, entries, numbered, onPlay }: EntryListProps) {
  const hasSeveralDiscs = numbered && entries.some(({ track }) => (track.discNumber ?? 1) > 1);
  return (
    <VirtualList label={label} items={entries}>
      {(entry, index) => {
        const track = getEntryTrack(entry);
        const position = `${hasSeveralDiscs ? `${track.discNumber ?? 1}·` : ""}${track.trackNumber ?? index + 1}`;
        return (
          <TrackRow track={track} {...(numbered ? { position } : { note: track.album })} onPlay={() => onPlay(entry)}>
            <span class="duration">{track.durationMs ? formatDuration(track.durationMs / 1000) : ""}</span>
            <MoreButton track={track} />
          </TrackRow>
        );
      }}
    </VirtualList>
  );
}

export function GroupCover({ group }: { group: LibraryGroup }) {
  return <Cover track={getEntryTrack(group.entries[0] as LibraryEntry)} />;
}

export function GroupGrid({ label, groups }: { label: string; groups: LibraryGroup[] }) {
  return (
    <VirtualList label={label} items={groups} grid>
      {(group) => (
        <button type="button" class={`tile ${group.kind}-tile`} onClick={() => openGroup(group)}>
          <GroupCover group={group} />
          <span class="name">
            <bdi class="title">{group.name}</bdi>
            <bdi class="artist">{group.artist ?? formatCount(group.entries.length, "track")}</bdi>
          </span>
        </button>
      )}
    </VirtualList>
  );
}
