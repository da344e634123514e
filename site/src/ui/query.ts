import type { Ebb, Subject } from "ebb-recommender";
import { useEffect, useState } from "preact/hooks";
import { loadFeedback, rules } from "../state/rules";
import { activeEngine, revision } from "../state/session";

export interface QueryResult<T> {
  value?: T;
  error?: unknown;
}

/**
 * Runs `query` on the active engine, and again when its data or `dependencies` change. Returns the previous result
 * until the new one arrives, unless the engine has changed.
 */
export function useEngineQuery<T>(query: (ebb: Ebb) => Promise<T>, dependencies: unknown[] = []): QueryResult<T> {
  const engine = activeEngine.value;
  const [result, setResult] = useState<QueryResult<T> & { sourceEngine?: unknown }>({});
  useEffect(() => {
    let isCurrent = true;
    engine.then(query).then(
      (value) => isCurrent && setResult({ value, sourceEngine: engine }),
      (error) => isCurrent && setResult({ error, sourceEngine: engine }),
    );
    return () => {
      isCurrent = false;
    };
  }, [engine, revision.value, ...dependencies]);
  return result.sourceEngine === engine ? result : {};
}

/** Returns the verdict on `subject` under any spelling, and whether a rule on it or on its artist or tag blocks it. */
export function useVerdict(subject: Subject | undefined) {
  const currentRules = rules.value;
  const subjectKey = currentRules.length > 0 && JSON.stringify(subject);
  const [result, setResult] = useState<{ subjectKey: string; feedback: Awaited<ReturnType<typeof loadFeedback>> }>();
  useEffect(() => {
    if (!subject || !subjectKey) return;
    let isCurrent = true;
    activeEngine.value
      .then((ebb) => loadFeedback(ebb, subject))
      .then(
        (feedback) => isCurrent && setResult({ subjectKey, feedback }),
        () => {}, // The view's own query reports a failed engine.
      );
    return () => {
      isCurrent = false;
    };
  }, [subjectKey, currentRules]);
  const feedback = result?.subjectKey === subjectKey ? result?.feedback : undefined;
  return { verdict: feedback?.rule?.rule, isBlocked: !!feedback?.blocked };
}
