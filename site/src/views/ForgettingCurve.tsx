import type { Parameters } from "ebb-recommender";
import { Plot } from "../charts/Plot";
import { formatCount, formatPercent } from "../ui/format";
import { Card, QueryView } from "../ui/layout";
import { useEngineQuery } from "../ui/query";

const maxPlottedLag = 10;
const quotedLag = 3;
const minRetentionDifference = 0.02;

const buildRetentionPoints = (retention: number[]) =>
  retention.slice(0, maxPlottedLag).map((y, i) => ({ x: i + 1, y }));

export function ForgettingCurve() {
  const fitResult = useEngineQuery((ebb) => ebb.fit());
  return (
    <Card title="How fast you move on">
      <QueryView result={fitResult} skeletonRowCount={4}>
        {(parameters) => <RetentionPlot {...parameters} />}
      </QueryView>
    </Card>
  );
}

function RetentionPlot({ retention, defaultRetention, plays }: Parameters) {
  const curve = { name: `You, from ${formatCount(plays, "play")}`, points: buildRetentionPoints(retention) };
  const baseline = { name: "Ebb’s default", points: buildRetentionPoints(defaultRetention) };
  const userValue = retention[quotedLag - 1] ?? 0;
  const defaultValue = defaultRetention[quotedLag - 1] ?? 0;
  const comparisonText =
    Math.abs(userValue - defaultValue) < minRetentionDifference
      ? "So far, that is about what Ebb assumes of anyone."
      : `Ebb assumes ${formatPercent(defaultValue)} at first, so you ${userValue < defaultValue ? "move on faster" : "stay in a mood longer"} than it expected.`;
  return (
    <>
      <p>
        A track from three plays ago has <strong>{formatPercent(userValue)}</strong> as much say in what you play next
        as the latest one. {comparisonText}
      </p>
      <Plot
        label="Your forgetting curve beside the default"
        spec={{ kind: "curve", curve, baseline, xTitle: "Plays ago" }}
      />
    </>
  );
}
