import { throwUncaught } from "./errors.js";
import { pickTrackFields } from "./track-fields.js";
import type { Ebb, Play, TrackReference } from "./types.js";

/** A track, and whether Ebb chose it. It may be the host's own object: other fields are ignored. */
export type StartedTrack = TrackReference & Pick<Play, "chosen">;

/** One play, from its start to its end. Several may overlap, as in a crossfade. */
export interface TrackedPlay {
  /** Reports that playback has advanced to `positionMs`. Call it about once a second. */
  progress(positionMs: number): void;
  /** Reports a jump to `positionMs`. The interval jumped over does not count as played. */
  seek(positionMs: number): void;
  /** Stores the played time so far. Call it on a pause; it also runs every five seconds. */
  save(): Promise<void>;
  /** Stores the final played time. `interrupted` means that the listener did not stop it, so it is not a skip. */
  end(options?: { interrupted?: boolean }): Promise<void>;
}

export interface Tracker {
  start(track: StartedTrack, positionMs?: number): TrackedPlay;
}

export interface TrackerOptions {
  /** Called when a play could not be stored. The default reports `error` as uncaught. */
  onError?: (error: unknown) => void;
}

type Recorder = Pick<Ebb, "record" | "update">;

// A closing tab may not run its event handlers, so this is the most played time that can be lost.
const saveIntervalMs = 5000;
const jumpToleranceSeconds = 1;

/** Records a player's plays with their actual played time. `ebb` may be the promise from `open`. */
export function tracker(ebb: Recorder | Promise<Recorder>, { onError = throwUncaught }: TrackerOptions = {}): Tracker {
  return { start: (track, positionMs = 0) => startPlay(Promise.resolve(ebb), track, positionMs, onError) };
}

const pickStartedTrack = (track: StartedTrack) => ({ ...pickTrackFields(track), chosen: track.chosen === true });

function startPlay(
  ebb: Promise<Recorder>,
  track: StartedTrack,
  startPositionMs: number,
  onError: (error: unknown) => void,
): TrackedPlay {
  const initialPlay: Play = { ...pickStartedTrack(track), at: Date.now() };
  let lastPositionMs = startPositionMs;
  let playedMs = 0;
  let savedMs = 0;
  let hasEnded = false;

  async function savePlay(playing: boolean) {
    if (hasEnded || playedMs === 0) return;
    const method = savedMs === 0 ? "record" : "update";
    const play = { ...initialPlay, playedMs: Math.round(playedMs), playing };
    savedMs = playedMs;
    await ebb.then((recorder) => recorder[method](play)).catch(onError);
  }

  return {
    progress(positionMs) {
      if (positionMs > lastPositionMs) playedMs += positionMs - lastPositionMs;
      lastPositionMs = positionMs;
      if (savedMs === 0 || Math.floor(playedMs / saveIntervalMs) > Math.floor(savedMs / saveIntervalMs)) savePlay(true);
    },
    seek(positionMs) {
      lastPositionMs = positionMs;
    },
    save: () => savePlay(true),
    end({ interrupted = false } = {}) {
      const saved = savePlay(interrupted);
      hasEnded = true;
      return saved;
    },
  };
}

/**
 * Records what an `<audio>` or `<video>` element plays. `getCurrentTrack` is called as each track starts, and may
 * return null or undefined to exclude it. Returns a function that stops recording.
 */
export function attach(
  ebb: Recorder | Promise<Recorder>,
  media: HTMLMediaElement,
  getCurrentTrack: () => StartedTrack | null | undefined,
  options?: TrackerOptions,
): () => void {
  const playTracker = tracker(ebb, options);
  const listenerController = new AbortController();
  let play: TrackedPlay | undefined;
  let lastPositionSeconds = media.currentTime;
  let lastUpdateMs = performance.now();
  let lastPlaybackRate = media.playbackRate;
  let hasJumpedToEnd = false;

  function beginPlay() {
    if (play) return;
    const track = getCurrentTrack();
    if (!track) return;
    // A busy page handles "playing" late, when the position has already advanced.
    lastPositionSeconds = Math.min(lastPositionSeconds, media.currentTime);
    lastUpdateMs = performance.now();
    const mediaDurationMs = Number.isFinite(media.duration) ? Math.round(media.duration * 1000) : undefined;
    play = playTracker.start({ durationMs: mediaDurationMs, ...pickStartedTrack(track) }, lastPositionSeconds * 1000);
  }

  function endPlay(interrupted = false) {
    play?.end({ interrupted });
    play = undefined;
  }

  /** A looping element fires no "ended" event, and Firefox fires "seeking" late, so compare positions instead. */
  function hasLooped(positionSeconds: number) {
    const toleranceSeconds = Math.max(1, media.playbackRate);
    return (
      media.loop &&
      positionSeconds < Math.min(lastPositionSeconds, toleranceSeconds) &&
      media.duration - lastPositionSeconds <= toleranceSeconds
    );
  }

  /** At the end of a truncated file, the position jumps to the header's duration without a "seeking" event. */
  function hasJumped(positionSeconds: number) {
    const rate = Math.max(1, lastPlaybackRate, media.playbackRate);
    const elapsedSeconds = (performance.now() - lastUpdateMs) / 1000;
    return positionSeconds - lastPositionSeconds > (elapsedSeconds + jumpToleranceSeconds) * rate;
  }

  function updatePosition(isSeek = media.seeking) {
    const positionSeconds = media.currentTime;
    const isJump = !isSeek && hasJumped(positionSeconds);
    hasJumpedToEnd = media.ended && (hasJumpedToEnd || isJump);
    if (hasLooped(positionSeconds)) {
      play?.progress(media.duration * 1000);
      endPlay();
      beginPlay();
    }
    lastPositionSeconds = positionSeconds;
    lastUpdateMs = performance.now();
    lastPlaybackRate = media.playbackRate;
    play?.[isSeek || isJump ? "seek" : "progress"](positionSeconds * 1000);
  }

  function saveProgress() {
    updatePosition();
    play?.save();
  }

  // Capturing listeners run before the player's, which may change the track.
  const addListener = (target: EventTarget, type: string, listener: () => void) =>
    target.addEventListener(type, listener, { signal: listenerController.signal, capture: true });
  addListener(media, "playing", beginPlay);
  addListener(media, "timeupdate", () => updatePosition());
  addListener(media, "seeking", () => updatePosition(true));
  addListener(media, "pause", saveProgress);
  addListener(media, "ended", () => endPlay(hasJumpedToEnd));
  addListener(media, "emptied", () => {
    endPlay();
    lastPositionSeconds = 0;
  });
  // The event may come from a child <track>, which leaves `media.error` null.
  addListener(media, "error", () => media.error && endPlay(true));
  addListener(document, "visibilitychange", saveProgress);
  addListener(window, "pagehide", saveProgress);
  if (!media.paused && media.readyState >= media.HAVE_FUTURE_DATA) beginPlay();

  return () => {
    updatePosition();
    endPlay(true);
    listenerController.abort();
  };
}
