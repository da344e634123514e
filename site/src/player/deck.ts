import { effect, signal } from "@preact/signals";
import { appSettings } from "../state/settings";
import type { QueueItem } from "./queue";
import { recordPlays } from "./recording";

/** An audio element with the queue item that it has loaded. Its plays are recorded. */
export class Deck {
  readonly audio = Object.assign(new Audio(), { preload: "auto" });
  item: QueueItem | undefined;
  readonly #gainFactor = signal(1);
  #stopRecording = recordPlays(this.audio, () => this.item);

  constructor() {
    effect(() => {
      const gainFactor = appSettings.replayGain.value ? this.#gainFactor.value : 1;
      this.audio.volume = Math.min(1, appSettings.volume.value * gainFactor);
    });
  }

  load(item: QueueItem, url: string, gainFactor: number) {
    URL.revokeObjectURL(this.audio.src);
    this.item = item;
    this.#gainFactor.value = gainFactor;
    this.audio.src = url;
  }

  unload() {
    URL.revokeObjectURL(this.audio.src);
    this.item = undefined;
    this.audio.removeAttribute("src");
    this.audio.load();
  }

  // The rejection is ignored: blocked autoplay leaves `audio` paused, and an undecodable file fires "error".
  play = () => this.audio.play().catch(() => {});

  /** Ends the current play so that it is not a skip, however short it was. */
  interrupt() {
    this.#stopRecording();
    this.unload();
    this.#stopRecording = recordPlays(this.audio, () => this.item);
  }

  /** The wall-clock time until the end, or NaN if the duration is unknown. */
  getRemainingMs() {
    return ((this.audio.duration - this.audio.currentTime) / this.audio.playbackRate) * 1000;
  }
}
