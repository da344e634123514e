import { useSignal } from "@preact/signals";
import type { Concept } from "ebb-recommender";
import { Minus, Pin, RotateCcw, TrendingDown, TrendingUp, Undo2 } from "lucide-preact";
import { Plot } from "../charts/Plot";
import { loadLatestProfile } from "../state/profile";
import { getConceptSubject, getRuleSubject, getSubjectName, rules, verdictLabels } from "../state/rules";
import { activeEngine } from "../state/session";
import { Button, Tabs } from "../ui/controls";
import { formatDate, formatMonth } from "../ui/format";
import { Card, QueryView } from "../ui/layout";
import { useEngineQuery } from "../ui/query";
import { subjectMenu } from "../ui/SubjectMenu";

const plottedConceptsPerTrend = 2;
const listedConceptsPerTrend = 5;
const yearMs = 365 * 24 * 3600_000;

const trends = [
  { trend: "emerging", name: "Rising", Icon: TrendingUp, colorIndex: 1 },
  { trend: "returning", name: "Returning", Icon: RotateCcw, colorIndex: 2 },
  { trend: "stable", name: "Steady", Icon: Minus, colorIndex: 0 },
  { trend: "fading", name: "Fading", Icon: TrendingDown, colorIndex: 3 },
] as const;

export function Interests() {
  const kind = useSignal<Concept["kind"]>("artist");
  const profile = useEngineQuery(loadLatestProfile);
  const hasTags = profile.value?.concepts.some((concept) => concept.kind === "tag");
  const tabs = hasTags && (
    <Tabs
      label="Kind of interest"
      options={{ artist: "Artists", tag: "Tags" }}
      value={kind.value}
      onChange={(newKind) => (kind.value = newKind)}
    />
  );
  return (
    <Card title="Interests over time" headerActions={tabs} wide>
      <QueryView result={profile} skeletonRowCount={6}>
        {({ concepts, asOf }) => {
          const visibleConcepts = concepts.filter(
            (concept) => concept.kind === kind.value && concept.rule !== "mute" && concept.rule !== "block",
          );
          if (visibleConcepts.length === 0)
            return <p class="muted">Interests show here once you have come back to them on a few days.</p>;
          return (
            <>
              {asOf && <p class="muted">As of {formatDate(asOf)}, when you last listened regularly.</p>}
              <Timelines concepts={visibleConcepts} />
              <Trends concepts={visibleConcepts} />
            </>
          );
        }}
      </QueryView>
      <SuppressedConcepts />
    </Card>
  );
}

/** The muted, blocked and forgotten artists and tags, which the profile would not show. */
function SuppressedConcepts() {
  const suppressingRules = rules.value.filter(({ track, rule }) => !track && (rule === "mute" || rule === "block"));
  const forgottenConcepts = useEngineQuery((ebb) => ebb.getForgotten()).value ?? [];
  if (suppressingRules.length + forgottenConcepts.length === 0) return null;
  return (
    <section class="suppressed" aria-label="Kept out of your taste">
      <h3>Kept out</h3>
      <div class="actions">
        {suppressingRules.map((rule) => (
          <Button key={JSON.stringify(rule)} onClick={() => subjectMenu.open(getRuleSubject(rule))}>
            <bdi>{getSubjectName(rule)}</bdi> <span class="badge">{verdictLabels[rule.rule]}</span>
          </Button>
        ))}
        {forgottenConcepts.map((concept) => (
          <Button
            key={JSON.stringify(concept)}
            icon={Undo2}
            onClick={async () => (await activeEngine.value).unforget(concept)}
          >
            Remember <bdi>{getSubjectName(concept)}</bdi>
          </Button>
        ))}
      </div>
    </section>
  );
}

function Timelines({ concepts }: { concepts: Concept[] }) {
  const strips = trends.flatMap(({ trend, colorIndex }) =>
    concepts
      .filter((concept) => concept.trend === trend)
      .slice(0, plottedConceptsPerTrend)
      .map(({ name, timeline }) => ({
        name,
        colorIndex,
        points: timeline.map(({ at, weight }) => ({ x: at, y: weight })),
      })),
  );
  const times = strips.flatMap(({ points }) => points.map((point) => point.x));
  const timeRangeMs = Math.max(...times) - Math.min(...times);
  if (!(timeRangeMs > 0)) return null;
  return (
    <Plot
      label="The weight of your main interests over time"
      spec={{ kind: "strips", strips, formatX: timeRangeMs > yearMs ? formatMonth : formatDate }}
    />
  );
}

function Trends({ concepts }: { concepts: Concept[] }) {
  return (
    <div class="trends">
      {trends.map(({ trend, name, Icon, colorIndex }) => {
        const trendConcepts = concepts.filter((concept) => concept.trend === trend).slice(0, listedConceptsPerTrend);
        return (
          <div key={trend} style={{ "--trend-color": `var(--series-${colorIndex})` }}>
            <h3>
              <Icon /> {name}
            </h3>
            {trendConcepts.length === 0 && <p class="muted">None just now</p>}
            {trendConcepts.map((concept) => (
              <button
                key={concept.name}
                type="button"
                class="concept"
                style={{ "--fill-ratio": concept.weight / (concepts[0]?.weight || 1) }}
                onClick={() => subjectMenu.open(getConceptSubject(concept))}
              >
                <bdi>{concept.name}</bdi>
                {concept.rule === "pin" && <Pin role="img" aria-label="pinned" />}
              </button>
            ))}
          </div>
        );
      })}
    </div>
  );
}
