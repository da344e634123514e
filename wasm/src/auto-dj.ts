import { throwUncaught } from "./errors.js";
import { pickTrackFields } from "./track-fields.js";
import type { Ebb, Recommendation, RecommendOptions, Track } from "./types.js";
import { type Validator, validateOptions } from "./validation.js";

/** What the auto-DJ adds to the queue. The options of `recommend` apply to each of its requests. */
export interface AutoDJSettings extends Omit<RecommendOptions, "count" | "queue"> {
  /** The length to which the queue is filled. The default is 5. At 0 only the host's tracks play. */
  count?: number;
}

export interface AutoDJOptions extends AutoDJSettings {
  /** The element that plays the tracks. With it, a skip replaces the auto-DJ's queued tracks once it is recorded. */
  media?: HTMLMediaElement;
  /** Called after `current` or `upcoming` changes. */
  onChange?: () => void;
  /** Called when a background refill fails. The default reports `error` as uncaught. */
  onError?: (error: unknown) => void;
}

/** A play queue that Ebb keeps filled. It contains the host's objects unchanged, and recommendations. */
export interface AutoDJ<HostTrack = Track> {
  /** The track that `next` last returned, or that `setCurrent` set. */
  readonly current: HostTrack | Recommendation | undefined;
  /** The tracks after `current`. Each change creates a new array. */
  readonly upcoming: readonly (HostTrack | Recommendation)[];
  /** Advances to the next track. If there is none, it resolves to undefined and leaves `current` unchanged. */
  next(): Promise<HostTrack | Recommendation | undefined>;
  /** Sets `current` at once, for a host that starts a track by itself, as in gapless playback. It does not refill. */
  setCurrent(track: HostTrack | Recommendation): void;
  /** Inserts `track` after the listener's tracks, and before those with `chosen`. */
  enqueue(track: HostTrack | Recommendation): void;
  /** Replaces `upcoming`: to play an album, or to reorder or remove tracks. */
  setUpcoming(tracks: readonly (HostTrack | Recommendation)[]): void;
  /** Reports whether the auto-DJ queued this object, and may therefore replace it. */
  isAutomatic(track: HostTrack | Recommendation): boolean;
  /** Fills the queue. `replace` first drops the auto-DJ's tracks, as after a skip or a new rule. */
  refill(options?: { replace?: boolean }): Promise<void>;
  /** Merges `changes` into the settings, and replaces the auto-DJ's tracks. `undefined` restores a default. */
  configure(changes: AutoDJSettings): Promise<void>;
  /** Clears `current` and `upcoming`, and discards pending refills. */
  clear(): void;
}

type Advisor = Pick<Ebb, "recommend" | "getFeedback">;

const defaultCount = 5;
/** Tracks further back have no effect on a list. */
const maxContextLength = 20;

const functionValidator: Validator = [(value) => typeof value === "function", "a function"];
const countValidator: Validator = [(value) => Number.isInteger(value) && Number(value) >= 0, "an integer from 0"];

/** Creates an empty queue. `ebb` may be the promise from `open`. */
export function createAutoDJ<HostTrack extends Partial<Track> & { chosen?: boolean } = Track>(
  ebb: Advisor | Promise<Advisor>,
  { media, onChange, onError = throwUncaught, ...settings }: AutoDJOptions = {},
): AutoDJ<HostTrack> {
  // `recommend` validates the other settings.
  validateOptions(
    "createAutoDJ",
    { count: settings.count, onChange, onError },
    { count: countValidator, onChange: functionValidator, onError: functionValidator },
  );
  type Entry = HostTrack | Recommendation;
  const automaticTracks = new WeakSet<Entry>();
  let current: Entry | undefined;
  let upcoming: readonly Entry[] = [];
  let wasSkipped = false;
  let clearCount = 0;
  let lastRefill: Promise<unknown> = Promise.resolve();

  function setUpcoming(tracks: readonly Entry[]) {
    upcoming = [...tracks];
    onChange?.();
  }

  async function recommendAfter(queuedTracks: readonly Entry[]): Promise<Recommendation[]> {
    const count = (settings.count ?? defaultCount) - queuedTracks.length;
    if (count <= 0) return [];
    const advisor = await ebb;
    const queue = [...(current ? [current] : []), ...queuedTracks].slice(-maxContextLength).map(pickTrackFields);
    const recommendations = await advisor.recommend({ ...settings, count, queue });
    if (recommendations.length + queuedTracks.length > 0) return recommendations;
    // A small library can have no eligible track. Allow repeats so that playback continues.
    return advisor.recommend({ ...settings, count, queue, noRepeatHours: 0 });
  }

  /** Refills run one at a time, and each repeats its request if the queue changed in the meantime. */
  function refill({ replace = false } = {}): Promise<void> {
    const initialClearCount = clearCount;
    const result = lastRefill.then(async () => {
      while (clearCount === initialClearCount) {
        const initialTracks = upcoming;
        const retainedTracks = replace ? upcoming.filter((track) => !automaticTracks.has(track)) : upcoming;
        const recommendations = await recommendAfter(retainedTracks);
        if (upcoming !== initialTracks) continue;
        for (const track of recommendations) automaticTracks.add(track);
        return setUpcoming([...retainedTracks, ...recommendations]);
      }
    });
    lastRefill = result.catch(() => {});
    return result;
  }

  /** A rule may be newer than the recommendation. A track that the listener queued plays regardless. */
  async function isBlocked(track: Entry): Promise<boolean> {
    if (!automaticTracks.has(track)) return false;
    const [feedback] = await (await ebb).getFeedback([{ track: pickTrackFields(track) }]);
    return feedback?.blocked ?? false;
  }

  async function next(): Promise<Entry | undefined> {
    wasSkipped = current !== undefined && !media?.ended;
    const initialClearCount = clearCount;
    while (clearCount === initialClearCount) {
      if (upcoming.length === 0) await refill();
      const [track] = upcoming;
      if (!track) break;
      const shouldDrop = await isBlocked(track);
      if (upcoming[0] !== track) continue;
      if (!shouldDrop) current = track;
      setUpcoming(upcoming.slice(1));
      if (shouldDrop) continue;
      if (!media) refill().catch(onError);
      return track;
    }
    return undefined;
  }

  // By this event `attach` has recorded the previous play, so the recommendations account for a skip.
  media?.addEventListener("loadeddata", () => current && refill({ replace: wasSkipped }).catch(onError));

  return {
    get current() {
      return current;
    },
    get upcoming() {
      return upcoming;
    },
    next,
    refill,
    setUpcoming,
    setCurrent(track) {
      current = track;
      setUpcoming(upcoming);
    },
    enqueue: (track) => setUpcoming(upcoming.toSpliced(upcoming.findLastIndex(({ chosen }) => !chosen) + 1, 0, track)),
    isAutomatic: (track) => automaticTracks.has(track),
    async configure(changes) {
      validateOptions("configure", { count: changes.count }, { count: countValidator });
      Object.assign(settings, changes);
      if (current || upcoming.some((track) => automaticTracks.has(track))) await refill({ replace: true });
    },
    clear() {
      clearCount++;
      current = undefined;
      setUpcoming([]);
    },
  };
}
