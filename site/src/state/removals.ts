import type { ConceptName, Ebb, Play, Track } from "ebb-recommender";
import { formatCount } from "../ui/format";
import { showNotice, showUndoNotice } from "./notices";
import { quoteSubject } from "./rules";
import { activeEngine } from "./session";

type Removal = { play: Play } | { track: Track } | { from: number; to: number };

/** Removes the plays that `removal` selects, and offers to record them again. */
export async function removePlays(removal: Removal) {
  const ebb = await activeEngine.value;
  const [plays, removedCount] = await Promise.all([
    "play" in removal ? [removal.play] : ebb.history(removal),
    ebb.remove(removal),
  ]);
  if (removedCount === 0) return showNotice("There was no such play to remove.");
  const track = "play" in removal ? removal.play : "track" in removal ? removal.track : undefined;
  const trackText = track ? ` of ${quoteSubject({ track })}` : "";
  showUndoNotice(`Removed ${formatCount(removedCount, "play")}${trackText}.`, () => restorePlays(ebb, plays));
}

async function restorePlays(ebb: Ebb, plays: Play[]) {
  const { paused } = await ebb.status();
  // `record` stores nothing during a pause. Calls take effect in order, so no other play slips in between these.
  await Promise.all([paused && ebb.pause(false), ebb.record(plays), paused && ebb.pause(true)]);
}

export async function forgetConcept(concept: ConceptName) {
  const ebb = await activeEngine.value;
  await ebb.forget(concept);
  showUndoNotice(`Forgot ${quoteSubject(concept)}.`, () => ebb.unforget(concept));
}
