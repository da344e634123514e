import { useSignal } from "@preact/signals";
import type { Track } from "ebb-recommender";
import { Plus } from "lucide-preact";
import { useChartModule } from "../charts/Plot";
import { playTracks } from "../player/player";
import { markPlayed } from "../state/listening";
import { status } from "../state/session";
import { Button, SearchBox } from "../ui/controls";
import { formatCount } from "../ui/format";
import { Card, EmptyState, Page, QueryView } from "../ui/layout";
import { useEngineQuery } from "../ui/query";
import { RowList } from "../ui/RowList";
import { MoreButton, TrackRow } from "../ui/TrackRow";
import { ForgettingCurve } from "./ForgettingCurve";
import { RecommendationList } from "./ForYou";

const maxResultCount = 20;

export function Search() {
  useChartModule();
  const text = useSignal("");
  const query = text.value.trim();
  const searchResult = useEngineQuery<Track[]>(
    (ebb) => (query ? ebb.search(query, { count: maxResultCount }) : ebb.predict({ count: 8 })),
    [query],
  );
  const nextResult = useEngineQuery((ebb) => ebb.recommend({ count: 3 }));
  const itemCount = status.value?.table.items;

  return (
    <Page title="Search" subtitle="Mark what you have played, and watch Ebb change its mind.">
      <div class="two-columns">
        <section aria-label="Results">
          <SearchBox
            label={itemCount ? `Search ${formatCount(itemCount, "track")}` : "Search your history and files"}
            value={text.value}
            onChange={(newText) => (text.value = newText)}
          />
          <QueryView result={searchResult} skeletonRowCount={6}>
            {(tracks) =>
              tracks.length > 0 ? (
                <>
                  <p class="caption">{query ? "Matches" : "Or pick one of the likeliest"}</p>
                  <SearchResults tracks={tracks} />
                </>
              ) : (
                <EmptyState title={query ? "No track matches" : "Nothing to search yet"}>
                  <p>Ebb searches your history, your files and its table, all on this device.</p>
                </EmptyState>
              )
            }
          </QueryView>
        </section>
        <div class="stack">
          <Card title="Up next">
            <QueryView result={nextResult} skeletonRowCount={5}>
              {(recommendations) =>
                recommendations.length > 0 ? (
                  <RecommendationList recommendations={recommendations} />
                ) : (
                  <p class="muted">Nothing to suggest yet.</p>
                )
              }
            </QueryView>
          </Card>
          <ForgettingCurve />
        </div>
      </div>
    </Page>
  );
}

function SearchResults({ tracks }: { tracks: Track[] }) {
  return (
    <RowList class="tracks" label="Tracks">
      {tracks.map((track) => (
        <li key={`${track.id} ${track.artist} ${track.title}`}>
          <TrackRow track={track} onPlay={() => playTracks([track])}>
            <Button icon={Plus} label={`Mark ${track.title} as played`} onClick={() => markPlayed(track)}>
              Played
            </Button>
            <MoreButton track={track} />
          </TrackRow>
        </li>
      ))}
    </RowList>
  );
}
