import { useSignal } from "@preact/signals";
import { formatReason, type Recommendation, type RecommendOptions } from "ebb-recommender";
import { FileUp, FolderOpen, Play, RefreshCw, SlidersHorizontal } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { libraryEntries } from "../library/library";
import { openMusic } from "../library/local-files";
import { playTracks } from "../player/player";
import { currentItem } from "../player/queue";
import { selectAndImportHistory } from "../state/imports";
import { isPlayable, type ListKind, listKind, listSeed, radioSeed, selectedMixId } from "../state/listening";
import { getSubjectName } from "../state/rules";
import { isDemo, status } from "../state/session";
import { appSettings } from "../state/settings";
import { Cover } from "../ui/Cover";
import { Button, Switch, Tabs } from "../ui/controls";
import { isolateBidi } from "../ui/format";
import { Dialog, EmptyState, Page, QueryView } from "../ui/layout";
import { useEngineQuery } from "../ui/query";
import { RowList } from "../ui/RowList";
import { BlockButton, LikeButton, MoreButton, TrackName, TrackRow } from "../ui/TrackRow";
import { isWideViewport } from "../ui/viewport";
import { ReopenBanner } from "./LibraryBanners";
import { ListSettings } from "./ListSettings";
import { MixPicker } from "./Mixes";
import { hasNoUnseenTracks, NoveltyHint } from "./NoveltyHint";
import { RadioPicker } from "./RadioPicker";
import { SaveList } from "./SaveList";

const listLength = 25;
const listTitles = { next: "Up next", daily: "Daily mix", radio: "Radio", forgotten: "Forgotten favourites" };
const tabNames = { ...listTitles, daily: "Daily mixes", forgotten: "Forgotten" };

function getListDescription(kind: ListKind) {
  if (kind === "radio")
    return radioSeed.value
      ? `Staying near ${isolateBidi(getSubjectName(radioSeed.value))}.`
      : "Pick something to stay near.";
  return {
    next: "What follows from your latest plays.",
    daily: "The same all day, and new tomorrow.",
    forgotten: "Once loved, long unplayed. None is new.",
  }[kind];
}

export function ForYou() {
  const kind = listKind.value;
  const hasFiles = libraryEntries.value.length > 0 && !isDemo.value;
  const { libraryOnly } = appSettings;
  const options: RecommendOptions = {
    count: listLength,
    ...(kind !== "next" && { seed: listSeed.value }),
    libraryOnly: hasFiles && libraryOnly.value,
    ...(hasNoUnseenTracks.value && { novelty: 0 }),
    ...(kind === "radio" ? { radio: radioSeed.value } : { kind }),
  };
  const settings = (
    <ListSettings>
      {hasFiles && (
        <Switch checked={libraryOnly.value} onChange={(checked) => (libraryOnly.value = checked)}>
          Only my files
        </Switch>
      )}
    </ListSettings>
  );
  return (
    <Page title="For you" actions={!isWideViewport.value && <SettingsButton>{settings}</SettingsButton>}>
      <ReopenBanner />
      <Tabs label="Lists" options={tabNames} value={kind} onChange={(newKind) => (listKind.value = newKind)} />
      <div class="with-aside">
        <section aria-label={listTitles[kind]}>
          {kind === "radio" && !radioSeed.value ? (
            <RadioPicker />
          ) : (
            <ListPanel key={kind} kind={kind} options={options} />
          )}
        </section>
        {isWideViewport.value && (
          <div class="stack">
            {settings}
            <RecentPlays />
          </div>
        )}
      </div>
    </Page>
  );
}

/** On a narrow screen the settings are in a dialog, which leaves the height to the list. */
function SettingsButton({ children }: { children: ComponentChildren }) {
  const isOpen = useSignal(false);
  return (
    <>
      <Button icon={SlidersHorizontal} onClick={() => (isOpen.value = true)}>
        Adjust
      </Button>
      {isOpen.value && (
        <Dialog title="Adjust the lists" onClose={() => (isOpen.value = false)}>
          {children}
        </Dialog>
      )}
    </>
  );
}

function RecentPlays() {
  const plays = useEngineQuery((ebb) => ebb.history({ newestFirst: true, limit: 4 })).value ?? [];
  if (plays.length === 0) return null;
  return (
    <section class="card recent-plays">
      <h2>Played last</h2>
      <ul class="items">
        {plays.map((play) => (
          <li>
            <Cover track={play} />
            <TrackName track={play} />
          </li>
        ))}
      </ul>
    </section>
  );
}

function ListPanel({ kind, options }: { kind: ListKind; options: RecommendOptions }) {
  const { kind: _, ...mixOptions } = options;
  const optionsKey = JSON.stringify(options);
  const listResult = useEngineQuery((ebb) => ebb.recommend(options), [optionsKey, currentItem.value]);
  const mixes = useEngineQuery(async (ebb) => (kind === "daily" ? ebb.getMixes(mixOptions) : []), [optionsKey]).value;
  const mix = mixes?.find(({ id }) => id === selectedMixId.value);
  const result = mix ? { value: mix.tracks } : listResult;
  const tracks = result.value ?? [];
  return (
    <>
      <MixPicker mixes={mixes ?? []} selectedMix={mix} />
      <div class="list-header">
        <p>{getListDescription(kind)}</p>
        <div class="actions">
          {kind === "radio" && <Button onClick={() => (radioSeed.value = undefined)}>Change</Button>}
          {tracks.some(isPlayable) && (
            <Button icon={Play} compact variant="primary" onClick={() => playRecommendations(tracks, options.radio)}>
              Play
            </Button>
          )}
          {tracks.length > 0 && kind !== "next" && (
            <Button icon={RefreshCw} compact onClick={() => listSeed.value++}>
              Another mix
            </Button>
          )}
          {tracks.length > 0 && <SaveList name={mix?.name ?? listTitles[kind]} tracks={tracks} />}
        </div>
      </div>
      {tracks.length > 0 && kind !== "forgotten" && <NoveltyHint tracks={tracks} options={options} />}
      <QueryView result={result} skeletonRowCount={8}>
        {(recommendations) =>
          recommendations.length > 0 ? (
            <RecommendationList recommendations={recommendations} seed={options.radio} />
          ) : (
            <EmptyList kind={kind} />
          )
        }
      </QueryView>
    </>
  );
}

const playRecommendations = (recommendations: Recommendation[], radio: RecommendOptions["radio"]) =>
  playTracks(recommendations.filter(isPlayable), { radio });

export function RecommendationList({
  recommendations,
  seed,
}: {
  recommendations: Recommendation[];
  seed?: RecommendOptions["radio"];
}) {
  return (
    <RowList class="tracks" label="Recommendations">
      {recommendations.map((track, i) => (
        <li key={`${track.id} ${track.artist} ${track.title}`}>
          <TrackRow
            track={track}
            note={formatReason(track.reasons[0])}
            weak={track.weak}
            onPlay={() => playRecommendations(recommendations.slice(i), seed)}
          >
            <LikeButton track={track} />
            <BlockButton track={track} />
            <MoreButton track={track} />
          </TrackRow>
        </li>
      ))}
    </RowList>
  );
}

function EmptyList({ kind }: { kind: ListKind }) {
  if (status.value?.plays === 0 && !isDemo.value && libraryEntries.value.length === 0) {
    return (
      <EmptyState title="Nothing to go on yet">
        <p>Give Ebb your listening history or your music, and this list fills in seconds.</p>
        <div class="actions">
          <Button icon={FileUp} variant="primary" onClick={selectAndImportHistory}>
            Import a history
          </Button>
          <Button icon={FolderOpen} onClick={openMusic}>
            Open your music
          </Button>
        </div>
      </EmptyState>
    );
  }
  return kind === "forgotten" ? (
    <EmptyState title="No forgotten favourites">
      <p>Tracks come here once you have played them often, and then not for a long time.</p>
    </EmptyState>
  ) : (
    <EmptyState title="Nothing fits just now">
      <p>What is left was heard lately, or is blocked. Move the dial, or allow repeats sooner.</p>
    </EmptyState>
  );
}
