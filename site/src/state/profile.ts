import type { Concept, Ebb } from "ebb-recommender";

const dayMs = 24 * 3600_000;
const minGapMs = 21 * dayMs;
/** After this many plays since a gap, the current profile stands by itself. */
const maxRecentPlayCount = 300;
const maxGapCount = 4;

const countActiveConcepts = (concepts: Concept[]) => concepts.filter((concept) => concept.weight > 0).length;

/**
 * After a long gap, a few new plays decay every interest. In that case this returns the profile at the start of the
 * gap, if it has more than twice as many concepts. `asOf` is set if the profile is not a recent one.
 */
export async function loadLatestProfile(ebb: Ebb): Promise<{ concepts: Concept[]; asOf?: number }> {
  const plays = await ebb.history({ newestFirst: true, limit: maxRecentPlayCount });
  const gapStarts = plays.filter((play, i) => (plays[i - 1]?.at ?? play.at) - play.at > minGapMs).map(({ at }) => at);
  let { concepts } = await ebb.profile();
  let asOf = plays[0]?.at;
  for (const at of gapStarts.slice(0, maxGapCount)) {
    const earlierProfile = await ebb.profile({ at });
    if (countActiveConcepts(earlierProfile.concepts) <= 2 * countActiveConcepts(concepts)) continue;
    [concepts, asOf] = [earlierProfile.concepts, at];
    break;
  }
  return { concepts, asOf: asOf && Date.now() - asOf > minGapMs ? asOf : undefined };
}
