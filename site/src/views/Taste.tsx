import type { Accuracy } from "ebb-recommender";
import { Plot, useChartModule } from "../charts/Plot";
import { formatCount, formatPercent } from "../ui/format";
import { Card, Page, QueryView } from "../ui/layout";
import { useEngineQuery } from "../ui/query";
import { ArtistTimeline } from "./ArtistTimeline";
import { ForgettingCurve } from "./ForgettingCurve";
import { Interests } from "./Interests";

export function Taste() {
  useChartModule();
  return (
    <Page title="Your taste" subtitle="What Ebb has learned, worked out on this device.">
      <div class="cards">
        <Interests />
        <ForgettingCurve />
        <AccuracyCard />
        <WholeHistory />
      </div>
    </Page>
  );
}

function WholeHistory() {
  const statistics = useEngineQuery((ebb) => ebb.getStatistics({ count: 0 })).value;
  return statistics ? <ArtistTimeline timeline={statistics.timeline} /> : null;
}

function AccuracyCard() {
  const result = useEngineQuery((ebb) => ebb.accuracy());
  return (
    <Card title="How often Ebb saw it coming">
      <QueryView result={result} skeletonRowCount={4}>
        {(accuracy) =>
          accuracy.plays > 0 ? (
            <HitRates {...accuracy} />
          ) : (
            <p class="muted">After some more listening, Ebb will test itself on your latest plays.</p>
          )
        }
      </QueryView>
    </Card>
  );
}

function HitRates({ plays, hitRate, mostPlayedHitRate }: Accuracy) {
  const bars = [
    { name: "Ebb", value: hitRate },
    { name: "Most played", value: mostPlayedHitRate },
  ];
  return (
    <>
      <p>
        Of your last {formatCount(plays, "listen")}, <strong>{formatPercent(hitRate)}</strong> were among Ebb’s ten
        guesses. Guessing your ten most played tracks would have caught{" "}
        <strong>{formatPercent(mostPlayedHitRate)}</strong>.
      </p>
      <Plot label="The share of listens foreseen, by Ebb and by most played" spec={{ kind: "bars", bars }} />
      <p class="muted">Each guess was made from earlier plays alone, by a model that had not been fitted on these.</p>
    </>
  );
}
