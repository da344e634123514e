import { effect, signal } from "@preact/signals";
import type { Concept, Ebb, Feedback, Rule, Subject, Verdict } from "ebb-recommender";
import { stripEntryId } from "../library/library";
import { dropBlockedItems } from "../player/queue";
import { isolateBidi } from "../ui/format";
import { showUndoNotice } from "./notices";
import { activeEngine, isDemo, revision } from "./session";

export const rules = signal<Rule[]>([]);

effect(() => {
  revision.value;
  const requestedEngine = activeEngine.value;
  requestedEngine
    .then((ebb) => ebb.rules())
    .catch(() => [])
    .then((storedRules) => {
      if (requestedEngine === activeEngine.value) rules.value = storedRules;
    });
});

type SubjectFields = Omit<Rule, "rule">;

export const verdictLabels = { like: "Liked", block: "Blocked", pin: "Pinned", mute: "Muted" };

export const getSubjectName = ({ track, artist, tag }: SubjectFields) => track?.title ?? artist ?? tag ?? "";
export const quoteSubject = (subject: SubjectFields) => `“${isolateBidi(getSubjectName(subject))}”`;
export const getRuleSubject = ({ track, artist, tag = "" }: SubjectFields): Subject =>
  track ? { track } : artist ? { artist } : { tag };

export const getConceptSubject = ({ kind, name }: Concept) => (kind === "artist" ? { artist: name } : { tag: name });

let pendingBatch: { ebb: Ebb; subjects: Subject[]; response: Promise<Feedback[]> } | undefined;

/** Resolves to the feedback on `subject`. Requests from one task, as for the rows of a list, share one engine call. */
export async function loadFeedback(ebb: Ebb, subject: Subject) {
  if (pendingBatch?.ebb !== ebb) {
    const subjects: Subject[] = [];
    const response = Promise.resolve().then(() => {
      pendingBatch = undefined;
      return ebb.getFeedback(subjects);
    });
    pendingBatch = { ebb, subjects, response };
  }
  const index = pendingBatch.subjects.push(subject) - 1;
  return (await pendingBatch.response)[index];
}

/** Sets `verdict` on `target`, or lifts it if it is already set. Offers an undo unless it only adds a like or pin. */
export async function toggleRule(target: Subject, verdict: Verdict) {
  const subject = "track" in target ? { track: stripEntryId(target.track) } : target;
  const ebb = await activeEngine.value;
  const previousRule = (await loadFeedback(ebb, target))?.rule;
  if (previousRule?.rule === verdict) return liftRule(previousRule);
  // The previous rule may be stored under another spelling.
  await Promise.all([previousRule && ebb.setRule(getRuleSubject(previousRule), null), ebb.setRule(subject, verdict)]);
  if (previousRule || verdict === "block" || verdict === "mute") {
    const replacementText = previousRule ? `, which lifts its ${previousRule.rule}` : "";
    showUndoNotice(`${verdictLabels[verdict]} ${quoteSubject(subject)}${replacementText}.`, async () => {
      await ebb.setRule(subject, null);
      if (previousRule) await restoreRule(ebb, previousRule);
    });
  }
  if (verdict === "block" && !isDemo.value) await dropBlockedItems();
}

export async function liftRule(rule: Rule) {
  const ebb = await activeEngine.value;
  await ebb.setRule(getRuleSubject(rule), null);
  showUndoNotice(`Lifted the ${rule.rule} on ${quoteSubject(rule)}.`, () => restoreRule(ebb, rule));
}

async function restoreRule(ebb: Ebb, rule: Rule) {
  await ebb.setRule(getRuleSubject(rule), rule.rule);
  if (rule.rule === "block" && !isDemo.value) await dropBlockedItems();
}
