import { ArrowLeft, Ellipsis, ListPlus, Play, Shuffle } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { getAlbum, type LibraryGroup } from "../library/groups";
import { getEntryTrack } from "../library/library";
import { playTracks } from "../player/player";
import { addToQueue } from "../state/listening";
import { Button, IconButton } from "../ui/controls";
import { formatCount, formatTotalTime } from "../ui/format";
import { subjectMenu } from "../ui/SubjectMenu";
import { EntryList, GroupCover, GroupGrid, playFrom } from "./LibraryLists";

function shuffleItems<T>(items: T[]) {
  return items
    .map((item) => ({ item, sortKey: Math.random() }))
    .sort((a, b) => a.sortKey - b.sortKey)
    .map(({ item }) => item);
}

/** One album, artist or genre of the library. */
export function LibraryGroupPage({ group }: { group: LibraryGroup }) {
  const { kind, name, artist, year, entries } = group;
  const albums = useMemo(() => [...new Set(entries.flatMap((entry) => getAlbum(entry) ?? []))], [entries]);
  const totalMs = entries.reduce((sum, { track }) => sum + (track.durationMs ?? 0), 0);
  const facts = [year, formatCount(entries.length, "track"), totalMs > 0 && formatTotalTime(totalMs)];
  const getTracks = () => entries.map(getEntryTrack);
  return (
    <>
      <div class="back">
        <Button icon={ArrowLeft} variant="plain" onClick={() => history.back()}>
          Back
        </Button>
      </div>
      <header class={`group-header ${kind}-tile`}>
        <GroupCover group={group} />
        <div>
          <h1 tabIndex={-1}>
            <bdi>{name}</bdi>
          </h1>
          {artist && <bdi>{artist}</bdi>}
          <p class="muted">{facts.filter(Boolean).join(" · ")}</p>
        </div>
        <div class="actions">
          <Button
            icon={Play}
            variant="primary"
            label={`Play the ${kind}`}
            onClick={() => playTracks(getTracks(), { keepTogether: true })}
          >
            Play
          </Button>
          <Button icon={Shuffle} compact onClick={() => playTracks(shuffleItems(getTracks()))}>
            Shuffle
          </Button>
          <Button icon={ListPlus} compact onClick={() => addToQueue(getTracks())}>
            Queue all
          </Button>
          {kind !== "album" && (
            <IconButton
              icon={Ellipsis}
              label={`More for ${name}`}
              onClick={() => subjectMenu.open(kind === "artist" ? { artist: name } : { tag: name })}
            />
          )}
        </div>
      </header>
      {kind !== "album" && albums.length > 0 && <GroupGrid label="Albums" groups={albums} />}
      <EntryList
        label="Tracks"
        entries={entries}
        numbered={kind === "album"}
        onPlay={(entry) => playFrom(entry, entries)}
      />
    </>
  );
}
