// Gapless output through two decks: the standby deck buffers the next track, and starts as the active one ends.
import { Deck } from "./deck";

const preloadLeadMs = 20_000;
/** "timeupdate" fires about every 250 ms, so at least one falls in this interval. */
const schedulingLeadMs = 1000;
const maxStartLatencyMs = 200;
const latencySampleSeconds = 0.5;

interface OutputCallbacks {
  /** The active deck is near its end, and `standby` is free to load the next item. */
  onPreload(standby: Deck): void;
  /** The standby deck must start now, if it has the next item. */
  onHandoff(): void;
}

export class Output extends EventTarget {
  active = new Deck();
  standby = new Deck();
  /** The delay from `play()` until the position advances, as last measured. The standby deck starts this early. */
  #startLatencyMs = 0;
  #startedAt: number | undefined;
  /** The standby deck is playing its last milliseconds, or has yet to dispatch its final events. */
  #isStandbyFinishing = false;
  #handoffTimer: number | undefined;
  readonly #callbacks: OutputCallbacks;

  /** Re-dispatches the active deck's events of `eventTypes`. */
  constructor(eventTypes: string[], callbacks: OutputCallbacks) {
    super();
    this.#callbacks = callbacks;
    document.body.append(this.active.audio);
    for (const deck of [this.active, this.standby]) {
      const addListener = (type: string, listener: () => void) =>
        deck.audio.addEventListener(type, () => deck === this.active && listener());
      addListener("timeupdate", () => this.#handleProgress());
      for (const type of ["pause", "seeking", "ratechange", "emptied"]) addListener(type, () => this.#cancelTiming());
      const releaseIfFinishing = () => deck === this.standby && this.#isStandbyFinishing && this.#releaseStandby();
      for (const type of ["ended", "error", "emptied"]) deck.audio.addEventListener(type, releaseIfFinishing);
      for (const type of eventTypes) addListener(type, () => this.dispatchEvent(new Event(type)));
    }
    // Safari lets an element play by itself only after a call of `load` during a user gesture.
    addEventListener("click", () => this.standby.item ?? this.standby.audio.load(), { once: true, capture: true });
  }

  /** Starts the active deck from the beginning of its track, and measures the latency. */
  start() {
    const playing = this.active.play();
    // Only a buffered deck is a sample of a handoff.
    this.#startedAt = this.active.audio.readyState >= HTMLMediaElement.HAVE_FUTURE_DATA ? performance.now() : undefined;
    return playing;
  }

  /** Makes the standby deck active. If `letFinish` is set, the other plays its last few milliseconds. */
  swap({ letFinish }: { letFinish: boolean }) {
    this.#cancelTiming();
    [this.active, this.standby] = [this.standby, this.active];
    const { defaultPlaybackRate, playbackRate } = this.standby.audio;
    Object.assign(this.active.audio, { defaultPlaybackRate, playbackRate });
    this.#isStandbyFinishing = letFinish;
    if (!letFinish) this.#releaseStandby();
  }

  #releaseStandby() {
    this.#isStandbyFinishing = false;
    this.standby.unload();
    // Removing an element from the document pauses it, so this waits until it has ended.
    this.standby.audio.replaceWith(this.active.audio);
  }

  #cancelTiming() {
    clearTimeout(this.#handoffTimer);
    this.#startedAt = undefined;
  }

  #handleProgress() {
    const { paused, currentTime, playbackRate } = this.active.audio;
    if (paused) return;
    if (this.#startedAt !== undefined && currentTime > latencySampleSeconds) {
      const latencyMs = performance.now() - this.#startedAt - (currentTime / playbackRate) * 1000;
      this.#startLatencyMs = Math.min(Math.max(latencyMs, 0), maxStartLatencyMs);
      this.#startedAt = undefined;
    }
    const remainingMs = this.active.getRemainingMs();
    if (remainingMs < preloadLeadMs && !this.#isStandbyFinishing) this.#callbacks.onPreload(this.standby);
    clearTimeout(this.#handoffTimer);
    if (remainingMs < schedulingLeadMs)
      this.#handoffTimer = setTimeout(this.#callbacks.onHandoff, remainingMs - this.#startLatencyMs);
  }
}
