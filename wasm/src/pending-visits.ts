// The state of <ebb-next> that must be readable without loading the engine, in localStorage.
import type { Track } from "./types.js";

/** A page view that the engine has not stored yet. `url` is a path with its query. */
export type Visit = Track & { url: string; at: number };

/** `paused` mirrors the engine's setting. `recorded` is set once the engine has stored a visit. */
type Flag = "paused" | "recorded";

const maxPendingVisits = 500;

function readValue(name: string, key: Flag | "visits"): unknown {
  try {
    return JSON.parse(localStorage.getItem(`ebb:${name}:${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** A falsy `value` removes the key. */
function writeValue(name: string, key: Flag | "visits", value: unknown): void {
  try {
    if (value) localStorage.setItem(`ebb:${name}:${key}`, JSON.stringify(value));
    else localStorage.removeItem(`ebb:${name}:${key}`);
  } catch {
    // Storage is denied or full. Suggestions are then based on the current page only.
  }
}

export function readPendingVisits(name: string): Visit[] {
  const visits = readValue(name, "visits");
  return Array.isArray(visits) ? visits : [];
}

/** Stores the latest `visits` for the instance `name`. An empty array removes the key. */
export function writePendingVisits(name: string, visits: Visit[]): void {
  writeValue(name, "visits", visits.length > 0 && visits.slice(-maxPendingVisits));
}

export const readFlag = (name: string, flag: Flag): boolean => readValue(name, flag) === true;

export const writeFlag: (name: string, flag: Flag, isSet: boolean) => void = writeValue;

/**
 * Updates the `paused` flag from the engine's setting. If the flag missed the start
 * of a pause, as after an import, the pending visits may date from it and are dropped.
 */
export function reconcilePause(name: string, isPaused: boolean): void {
  if (isPaused && !readFlag(name, "paused")) writePendingVisits(name, []);
  writeFlag(name, "paused", isPaused);
}

export function eraseVisitState(name: string): void {
  for (const key of ["visits", "paused", "recorded"] as const) writeValue(name, key, null);
}
