import type { LibraryTrack, Track } from "ebb-recommender";

/** A provider of playable tracks, such as a directory. The library, the player and the views use only this. */
export interface LibrarySource {
  /** Yields every track, in batches. Rejects with a `ListenerError` if the source has none. */
  listTracks(abortSignal: AbortSignal): AsyncIterable<TrackBatch>;
  /** Resolves to a URL for an audio element. The player revokes an object URL after use. */
  getStreamUrl(entry: LibraryEntry): Promise<string>;
  /** Resolves to a thumbnail of the cover, or to its URL, if there is one. */
  getCover(entry: LibraryEntry): Promise<Blob | string | undefined>;
  /** Only a remote source has this. Rejects if it is unavailable, so that a failure is not attributed to a track. */
  checkAvailability?(): Promise<void>;
  /** Called once for each play of `entry` that is long enough to scrobble. */
  reportListen?(entry: LibraryEntry, startedAt: number): Promise<void>;
}

export interface TrackBatch {
  entries: LibraryEntry[];
  progress: ScanProgress;
}

/** `totalCount` is undefined while the source is still counting its files. */
export interface ScanProgress {
  fileCount: number;
  totalCount?: number;
}

export interface LibraryEntry {
  /** Unique among all sources, and stable across page loads. */
  id: string;
  source: LibrarySource;
  /** Has no `id`, so that stored plays and rules still match after a file is moved. */
  track: Track;
  /** The source's own counts. They are separate from `track`, which is copied into plays and rules. */
  statistics?: Pick<LibraryTrack, "playCount" | "lastPlayedAt" | "favorite" | "rating">;
  /** Equal for the tracks of one album. Undefined if the track has no album. */
  albumKey?: string;
  replayGain?: ReplayGain;
  /** Set only for a local file. */
  file?: FileLocation;
}

/** Gains are in dB, and peaks are ratios of full scale. */
export interface ReplayGain {
  trackGain?: number;
  trackPeak?: number;
  albumGain?: number;
  albumPeak?: number;
}

export interface FileLocation {
  /** The name of the opened directory, or "" if the browser does not reveal it, as for individual files. */
  rootName: string;
  /** Relative to the opened directory. */
  path: string;
  size: number;
  lastModified: number;
}
