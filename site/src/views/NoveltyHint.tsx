import { computed } from "@preact/signals";
import type { Recommendation, RecommendOptions } from "ebb-recommender";
import { status } from "../state/session";
import { useEngineQuery } from "../ui/query";

export const defaultNovelty = 0.3;
/** A smaller difference between the requested and the actual share of new tracks is rounding. */
const shareTolerance = 0.1;

export const hasNoUnseenTracks = computed(() => status.value?.table.items === 0 && status.value.library === 0);

export function MissingTableHint() {
  return (
    <>
      Tracks you have never met come from a table of what other people play, and none is open. Make one with the command{" "}
      <code>ebb starter</code>, then open it in <a href="#data">Your data</a>.
    </>
  );
}

function Explanation({ options, hasTooFew }: { options: RecommendOptions; hasTooFew: boolean }) {
  if (!hasTooFew) return <>Too few of the tracks you know fit here, or were not heard lately.</>;
  if (options.libraryOnly) return <>Too few of your files are still unheard and fit here.</>;
  return status.value?.table.items ? <>Too few tracks that you have not heard fit here.</> : <MissingTableHint />;
}

/** Explains why the share of new tracks in `tracks` differs from the `novelty` setting, if it does. */
export function NoveltyHint({ tracks, options }: { tracks: Recommendation[]; options: RecommendOptions }) {
  const { value } = useEngineQuery(
    async (ebb) => {
      const [settings, feedback] = await Promise.all([
        ebb.settings(),
        ebb.getFeedback(tracks.map((track) => ({ track }))),
      ]);
      const newCount = feedback.filter(({ heard }) => !heard).length;
      return { novelty: settings.novelty ?? defaultNovelty, newCount, totalCount: feedback.length };
    },
    [tracks],
  );
  if (hasNoUnseenTracks.value) {
    return (
      <p class="list-hint">
        There is nothing new to offer: Ebb knows only your history. <MissingTableHint /> Or{" "}
        <a href="#library">open your music</a>.
      </p>
    );
  }
  if (!value) return null;
  const { novelty, newCount, totalCount } = value;
  const surplusCount = newCount - novelty * totalCount;
  if (Math.abs(surplusCount) < Math.max(1, shareTolerance * totalCount)) return null;
  return (
    <p class="list-hint">
      {newCount} of these {totalCount} {newCount === 1 ? "is" : "are"} new to you, {surplusCount < 0 ? "fewer" : "more"}{" "}
      than the dial asks for. <Explanation options={options} hasTooFew={surplusCount < 0} />
    </p>
  );
}
