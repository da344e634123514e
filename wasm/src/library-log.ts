import type { Call } from "./protocol.js";
import { forEachElement, serializeArgs } from "./serialization.js";
import type { LibraryTrack } from "./types.js";

/** Below this many edited elements, compaction would free too little memory to be worthwhile. */
const minCompactionCount = 256;

/**
 * The library calls to replay in a restarted worker, because the library exists only in the worker's memory.
 *
 * The log is a snapshot (a `library.set` call) and the edits since. It is compacted into a new snapshot when the edits
 * have more than half as many elements as the snapshot. So its size is proportional to the library's, compaction takes
 * amortized constant time per element, and a library that is only ever set is never parsed.
 */
export class LibraryLog {
  #calls: Call[] = [];
  #snapshotTrackCount = 0;
  #editedElementCount = 0;
  #isCompacting = false;

  get calls(): readonly Call[] {
    return this.#calls;
  }

  /** Synchronously appends a successful call with `elementCount` tracks or IDs. Resolves after any compaction. */
  async appendCall(call: Call, elementCount: number): Promise<void> {
    if (call.method === "library.set") {
      this.#calls = [call];
      this.#snapshotTrackCount = elementCount;
      this.#editedElementCount = 0;
    } else if (elementCount > 0) {
      this.#calls.push(call);
      this.#editedElementCount += elementCount;
    }
    if (this.#isCompacting) return;
    this.#isCompacting = true;
    try {
      while (this.#editedElementCount > Math.max(minCompactionCount, this.#snapshotTrackCount / 2)) {
        await this.#compactCalls(call);
      }
    } finally {
      this.#isCompacting = false;
    }
  }

  /** The snapshot reuses the ID of `completedCall`, so the client ignores the reply when it is replayed. */
  async #compactCalls(completedCall: Call): Promise<void> {
    const calls = this.#calls;
    const [callCount, editedElementCount] = [calls.length, this.#editedElementCount];
    const tracks = await replayCalls([...calls]);
    const args = await serializeArgs("library.set", { tracks });
    // During the awaits, a `library.set` may have replaced the log, or edits may have been appended to it.
    if (this.#calls !== calls) return;
    calls.splice(0, callCount, { ...completedCall, method: "library.set", args });
    this.#snapshotTrackCount = tracks.length;
    this.#editedElementCount -= editedElementCount;
  }
}

/** Returns the library that `calls` produce, in the engine's order: a replaced track moves to the end. */
async function replayCalls(calls: Call[]): Promise<LibraryTrack[]> {
  const tracksByKey = new Map<string, LibraryTrack>();
  const removeTrack = (id: string | number) => tracksByKey.delete(getIdKey(id));
  const upsertTrack = (track: LibraryTrack) => {
    const key = getTrackKey(track);
    tracksByKey.delete(key);
    tracksByKey.set(key, track);
  };
  for (const { method, args } of calls) {
    await (method === "library.remove" ? forEachElement(args, removeTrack) : forEachElement(args, upsertTrack));
  }
  return [...tracksByKey.values()];
}

/** As in the engine, 7 and "7" are the same ID. */
const getIdKey = (id: string | number) => `id:${id}`;

/**
 * Tracks with equal keys replace each other in the engine. It also merges tracks without an ID that differ only in
 * their featured artists, and does so again when the snapshot is replayed.
 */
function getTrackKey({ id, url, title, artist, artists, album }: LibraryTrack): string {
  if (id != null && id !== "") return getIdKey(id);
  return JSON.stringify([url ?? "", title, artists?.[0] ?? artist ?? "", album ?? ""]);
}
