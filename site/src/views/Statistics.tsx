import { useSignal } from "@preact/signals";
import type { RankedAlbum, RankedArtist, RankedTrack, Subject, Statistics as Summary } from "ebb-recommender";
import { FileUp } from "lucide-preact";
import { Plot, useChartModule } from "../charts/Plot";
import { selectAndImportHistory } from "../state/imports";
import { status } from "../state/session";
import { Button } from "../ui/controls";
import {
  formatBucketDate,
  formatCount,
  formatDate,
  formatHour,
  formatNumber,
  formatTotalTime,
  formatWeekday,
} from "../ui/format";
import { Card, EmptyState, Page, QueryView } from "../ui/layout";
import { useEngineQuery } from "../ui/query";
import { RowList } from "../ui/RowList";
import { subjectMenu } from "../ui/SubjectMenu";
import { ArtistTimeline } from "./ArtistTimeline";
import { getSelectedRange, PeriodPicker } from "./PeriodPicker";

const shortRankingLength = 10;
const longRankingLength = 100;
const weekdaysFromMonday = [1, 2, 3, 4, 5, 6, 0];

export function Statistics() {
  useChartModule();
  const range = getSelectedRange();
  const result = useEngineQuery(
    (ebb) => ebb.getStatistics({ ...range, count: longRankingLength }),
    [range.from, range.to],
  );
  return (
    <Page title="Statistics">
      <PeriodPicker />
      <QueryView result={result} skeletonRowCount={8}>
        {(summary) => (summary.listenCount > 0 ? <Report summary={summary} /> : <EmptyReport />)}
      </QueryView>
    </Page>
  );
}

function EmptyReport() {
  if (status.value?.plays) return <EmptyState title="No listens in this period" />;
  return (
    <EmptyState title="No listens yet">
      <p>Your top artists, tracks and albums show here, once you play something or bring your history.</p>
      <div class="actions">
        <Button icon={FileUp} variant="primary" onClick={selectAndImportHistory}>
          Import a history
        </Button>
      </div>
    </EmptyState>
  );
}

interface RankingRow extends RankedAlbum {
  subject?: Subject;
}

const toArtistRow = (artist: RankedArtist): RankingRow => ({ ...artist, subject: { artist: artist.name } });
const toTrackRow = (track: RankedTrack): RankingRow => ({ ...track, name: track.title, subject: { track } });

function Report({ summary }: { summary: Summary }) {
  const { timeline, listensByHour, listensByWeekday } = summary;
  // In a period that starts with the history, everything is new.
  const hasEarlierListens = summary.newTrackCount < summary.trackCount;
  return (
    <div class="stack">
      <Card title={`${formatDate(summary.firstAt)} to ${formatDate(summary.lastAt)}`}>
        <Totals summary={summary} />
        {timeline.dates.length > 1 && (
          <ColumnPlot
            label="Listens over time"
            names={timeline.dates.map(formatBucketDate)}
            counts={timeline.listenCounts}
          />
        )}
      </Card>
      <div class="rankings">
        <Ranking title="Top artists" rows={summary.topArtists.map(toArtistRow)} />
        <Ranking title="Top tracks" rows={summary.topTracks.map(toTrackRow)} />
        <Ranking title="Top albums" rows={summary.topAlbums} />
      </div>
      <div class="cards">
        <Card title="Time of day">
          <ColumnPlot
            label="Listens by hour"
            names={listensByHour.map((_, hour) => formatHour(hour))}
            counts={listensByHour}
          />
        </Card>
        <Card title="Day of the week">
          <ColumnPlot
            label="Listens by weekday"
            names={weekdaysFromMonday.map(formatWeekday)}
            counts={weekdaysFromMonday.map((weekday) => listensByWeekday[weekday] ?? 0)}
          />
        </Card>
        <ArtistTimeline timeline={timeline} />
      </div>
      {hasEarlierListens && (
        <div class="rankings">
          <Ranking
            title={formatCount(summary.newArtistCount, "new artist")}
            rows={summary.newArtists.map(toArtistRow)}
          />
          <Ranking title={formatCount(summary.newTrackCount, "new track")} rows={summary.newTracks.map(toTrackRow)} />
        </div>
      )}
    </div>
  );
}

function Totals({ summary }: { summary: Summary }) {
  const { listenedMs, untimedListenCount } = summary;
  const totals = {
    Listens: formatNumber(summary.listenCount),
    "Time listened": listenedMs > 0 ? formatTotalTime(listenedMs) : "Unknown",
    Artists: formatNumber(summary.artistCount),
    Tracks: formatNumber(summary.trackCount),
    Skips: formatNumber(summary.skipCount),
  };
  return (
    <>
      <dl class="totals">
        {Object.entries(totals).map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd class="metric">{value}</dd>
          </div>
        ))}
      </dl>
      {untimedListenCount > 0 && (
        <p class="muted">The time leaves out {formatCount(untimedListenCount, "listen")} of unknown length.</p>
      )}
    </>
  );
}

function ColumnPlot({ label, names, counts }: { label: string; names: string[]; counts: number[] }) {
  const peakName = names[counts.indexOf(Math.max(...counts))];
  return <Plot label={`${label}. The most: ${peakName}`} spec={{ kind: "columns", names, counts }} />;
}

function Ranking({ title, rows }: { title: string; rows: RankingRow[] }) {
  const isExpanded = useSignal(false);
  if (rows.length === 0) return null;
  return (
    <Card title={title}>
      <RowList class="ranking" label={title}>
        {rows
          .slice(0, isExpanded.value ? undefined : shortRankingLength)
          .map(({ name, artist, listenCount, subject }) => {
            const content = (
              <>
                <span class="name">
                  <bdi class="title">{name}</bdi>
                  {artist && <bdi class="artist">{artist}</bdi>}
                </span>
                <span class="count">{formatNumber(listenCount)}</span>
              </>
            );
            return (
              <li style={{ "--fill-ratio": listenCount / (rows[0]?.listenCount ?? 1) }}>
                {subject ? (
                  <button type="button" onClick={() => subjectMenu.open(subject)}>
                    {content}
                  </button>
                ) : (
                  <div>{content}</div>
                )}
              </li>
            );
          })}
      </RowList>
      {rows.length > shortRankingLength && (
        <div class="actions">
          <Button onClick={() => (isExpanded.value = !isExpanded.value)}>
            {isExpanded.value ? "Show fewer" : "Show more"}
          </Button>
        </div>
      )}
    </Card>
  );
}
