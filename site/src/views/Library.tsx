import { useComputed } from "@preact/signals";
import { FilePlus, FolderOpen, Sparkles } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { foldText } from "../collections";
import { type GroupKind, libraryGroups } from "../library/groups";
import { libraryEntries, scanProgress } from "../library/library";
import { canOpenDirectories, openDirectory, openFiles } from "../library/local-files";
import { playTracks } from "../player/player";
import { libraryFilter, libraryTab, openedGroup } from "../state/browse";
import { isDemo } from "../state/session";
import { appSettings } from "../state/settings";
import { Button, SearchBox, Tabs } from "../ui/controls";
import { formatCount } from "../ui/format";
import { EmptyState, Page } from "../ui/layout";
import { HiddenFilesBanner, ReopenBanner, ScanProgress } from "./LibraryBanners";
import { LibraryGroupPage } from "./LibraryGroupPage";
import { EntryList, GroupGrid, playFromAlbum } from "./LibraryLists";
import { ConnectButton } from "./Server";

const tabNames = { track: "Tracks", album: "Albums", artist: "Artists", genre: "Genres" };

export function Library() {
  const trackCount = useComputed(() => (isDemo.value ? 0 : libraryEntries.value.length)).value;
  const isScanning = useComputed(() => !!scanProgress.value).value;
  const group = trackCount > 0 && openedGroup.value;
  if (group) return <LibraryGroupPage key={`${group.kind} ${group.key}`} group={group} />;
  return (
    <Page
      title="Library"
      subtitle={trackCount > 0 ? formatCount(trackCount, "track") : undefined}
      actions={trackCount > 0 && <OpenButtons compact />}
    >
      <ReopenBanner />
      <HiddenFilesBanner />
      <ScanProgress />
      {trackCount > 0 && <LibraryBrowser />}
      {trackCount === 0 && !isScanning && (
        <EmptyState title="Your music plays from here">
          <p>
            MP3, FLAC, M4A, Ogg, Opus and WAV. Nothing is copied or uploaded.
            {isDemo.value && " Opening music leaves the demo."}
          </p>
          <div class="actions">
            <OpenButtons />
          </div>
        </EmptyState>
      )}
    </Page>
  );
}

function OpenButtons({ compact = false }) {
  return (
    <>
      {canOpenDirectories && (
        <Button icon={FolderOpen} compact={compact} variant={compact ? undefined : "primary"} onClick={openDirectory}>
          Open a folder
        </Button>
      )}
      <Button icon={FilePlus} compact={compact} onClick={openFiles}>
        Add files
      </Button>
      <ConnectButton compact={compact} />
    </>
  );
}

function startAutoDj() {
  appSettings.autoDj.value = true;
  return playTracks([]);
}

function LibraryBrowser() {
  const tab = libraryTab.value;
  return (
    <>
      <Tabs label="Browse by" options={tabNames} value={tab} onChange={(newTab) => (libraryTab.value = newTab)} />
      <div class="toolbar">
        <SearchBox
          label="Filter your files"
          value={libraryFilter.value}
          onChange={(text) => (libraryFilter.value = text)}
        />
        <Button icon={Sparkles} compact variant="primary" onClick={startAutoDj}>
          Start the auto-DJ
        </Button>
      </div>
      {tab === "track" ? <FilteredEntries /> : <FilteredGroups key={tab} kind={tab} />}
    </>
  );
}

/** Returns the `items` whose text contains every word of the filter. The texts are computed at the first filter. */
function useFilteredItems<T>(items: T[], getText: (item: T) => string) {
  const filter = foldText(libraryFilter.value).trim();
  const texts = useMemo(() => (filter ? items.map((item) => foldText(getText(item))) : []), [items, !filter]);
  return useMemo(() => {
    const words = filter.split(/\s+/);
    return filter ? items.filter((_, i) => words.every((word) => texts[i]?.includes(word))) : items;
  }, [items, filter]);
}

function FilteredEntries() {
  const entries = useFilteredItems(libraryEntries.value, ({ track }) =>
    [track.title, track.artist, track.album].join(" "),
  );
  if (entries.length === 0) return <EmptyState title="No file matches" />;
  return <EntryList label="Files" entries={entries} onPlay={playFromAlbum} />;
}

function FilteredGroups({ kind }: { kind: GroupKind }) {
  const groups = useFilteredItems(libraryGroups[kind].value, ({ name, artist = "" }) => `${name} ${artist}`);
  if (groups.length > 0) return <GroupGrid label={tabNames[kind]} groups={groups} />;
  return <EmptyState title={libraryFilter.value ? `No ${kind} matches` : `None of your files names its ${kind}`} />;
}
