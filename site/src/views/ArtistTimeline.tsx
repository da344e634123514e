import type { Statistics } from "ebb-recommender";
import { Plot } from "../charts/Plot";
import { formatBucketDate } from "../ui/format";
import { Card } from "../ui/layout";

const colorCount = 3;

/** Plots the leading artist of each era of `timeline`, each scaled to its own peak. */
export function ArtistTimeline({ timeline: { dates, artists } }: Pick<Statistics, "timeline">) {
  if (dates.length < 2 || artists.length === 0) return null;
  const strips = artists.map(({ name, listenCounts }, i) => {
    const peakCount = Math.max(...listenCounts);
    return { name, colorIndex: i % colorCount, points: listenCounts.map((count, x) => ({ x, y: count / peakCount })) };
  });
  return (
    <Card title="Who led when" wide>
      <Plot
        label={`Your leading artists, from first to last: ${artists.map(({ name }) => name).join(", ")}`}
        spec={{ kind: "strips", strips, formatX: (x) => formatBucketDate(dates[Math.round(x)] ?? "") }}
      />
    </Card>
  );
}
