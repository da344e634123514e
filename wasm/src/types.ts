/** Anything that can be recommended: a song, a film, a page. */
export interface Track {
  title: string;
  /** The artist credit as displayed, including featured artists. */
  artist?: string;
  /** The credited artists, the primary artist first. */
  artists?: string[];
  album?: string;
  /** The album's credit, such as "Various Artists". */
  albumArtist?: string;
  trackNumber?: number;
  discNumber?: number;
  /** The year of release. */
  year?: number;
  /** The caller's identifier for the track. It is returned unchanged, with the same type. */
  id?: string | number;
  /** A MusicBrainz recording id. */
  mbid?: string;
  url?: string;
  tags?: string[];
  durationMs?: number;
  /** Whole stars, from 1 to 5. 0 is unrated. */
  rating?: number;
}

/** `T` for a track in the library, which needs only its `id`. */
export type ById<T extends Track = Track> = Partial<T> & { id: string | number };

/** A track as an argument: its description, or the `id` of a library track. */
export type TrackReference = Track | ById;

/** One start of a track. */
export interface Play extends Track {
  /** The start time, in ms since 1970. */
  at: number;
  /** Under 30 s is a skip, unless the track itself is that short. */
  playedMs?: number;
  /** Marks the play as a skip, regardless of `playedMs`. */
  skipped?: boolean;
  /** Ebb selected the track, not the listener. */
  chosen?: boolean;
  /** The play is in progress. Until `update` ends it, it is not a skip, regardless of `playedMs`. */
  playing?: boolean;
}

/** A play to record. `at` defaults to now. */
export interface NewPlay extends Omit<Play, "at"> {
  at?: number;
}

/** The paper's variants: an experience curve, then a retention curve. */
export type PaperModel = `${"NM" | "NO"}+${"LL" | "EX" | "HY"}`;

export type StorageKind = "indexeddb" | "sqlite" | "memory";

export interface OpenOptions {
  /** The table's URL or bytes. Without one, Ebb uses only the listener's history. */
  table?: string | URL | Uint8Array | ArrayBuffer | Blob;
  /** The default is `"indexeddb"` in browsers and `"memory"` in Node.js. */
  storage?: StorageKind;
  /** The file of the `"sqlite"` storage, which needs Node.js. It is created if necessary. */
  path?: string | URL;
  /** A namespace for an account or app: instances with different names share no data. */
  name?: string;
  model?: "default" | PaperModel;
  /** The URL of `worker.js`. The default is the directory of `ebb.js`. */
  workerUrl?: string | URL;
  /** The URL of `ebb.wasm`. The default is the directory of `ebb.js`. */
  wasmUrl?: string | URL;
}

export interface HistoryOptions {
  /** Only plays whose title, artist or album contains all of these words. */
  search?: string;
  /** Only the plays that `remove({ track })` would remove. */
  track?: Track;
  /** Only plays that start in `from <= at < to`. */
  from?: number;
  to?: number;
  limit?: number;
  offset?: number;
  newestFirst?: boolean;
}

/** One play, every play of a track, or the plays that start in `from <= at < to`. */
export type Removal = { play: Play } | { track: TrackReference } | { from?: number; to?: number };

export interface ImportOptions {
  /** The order of ambiguous dates such as 02/03/2024, if the file does not determine it: day or month first. */
  dates?: "dmy" | "mdy";
  onProgress?: (progress: ImportProgress) => void;
  /** Cancels the import, which then stores nothing and rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface ImportProgress {
  /** From 0 to 1, over all the files. */
  fraction: number;
}

export interface FileReport {
  name: string;
  format: string;
  added: number;
  /** The number of plays already in the history, from any source. */
  known: number;
  /** The number of skipped rows, by reason. */
  leftOut: Record<string, number>;
  /** Additional information to show to the listener. */
  note?: string;
  /** Why the file, or its remainder, could not be read, and how to fix that. */
  error?: string;
}

export interface ImportReport {
  /** The argument for `undoImport`. Absent if the import changed nothing. */
  batch?: number;
  added: number;
  known: number;
  files: FileReport[];
}

export interface ImportBatch {
  batch: number;
  /** The time of the import, in ms since 1970. */
  at: number;
  files: string[];
  /** The number of its plays that are stored. */
  plays: number;
}

export interface PredictOptions {
  /** The default is 10. */
  count?: number;
  /** The time to predict for. The default is now. */
  at?: number;
  /** Only tracks never listened to. */
  unheard?: boolean;
}

export interface Prediction extends Track {
  /** The probability that this is the next play. */
  probability: number;
}

/** List parameters. Each can be stored with `settings`, or passed for one list. */
export interface ListSettings {
  /** From 0 (only known tracks) to 1 (only unheard ones). The default is 0.3. */
  novelty?: number;
  /** Excludes tracks heard within this many hours. The default is 6. */
  noRepeatHours?: number;
  /** The maximum number of tracks by one artist in a list. The default is a tenth of its length, and at least 2. */
  maxPerArtist?: number;
}

export interface Settings extends ListSettings {
  /** While paused, `record` stores nothing. */
  paused?: boolean;
  /** Your own settings, up to 4 KiB. Ebb stores, exports and merges them, and does not read them. */
  app?: string;
}

/** Years from `from` to `to`, inclusive. Either end may be left open. */
export interface YearRange {
  from?: number;
  to?: number;
}

/** A track must match at least one element of each field that is given. */
export interface ListFilter {
  /** Any credited artist. The default of `maxPerArtist` is then no limit. */
  artists?: string[];
  tags?: string[];
  /** A range, or single years and ranges: `[1991, { from: 2000, to: 2009 }]`. */
  years?: YearRange | (number | YearRange)[];
}

export interface ListOptions extends ListSettings {
  count?: number;
  /** The maximum total duration. With it, `count` has no default. */
  durationMs?: number;
  at?: number;
  /** An integer. Another seed gives another list. */
  seed?: number;
  /** Tracks to leave out. */
  exclude?: TrackReference[];
  filter?: ListFilter;
  /** The default is true while the library is not empty. */
  libraryOnly?: boolean;
}

export interface RecommendOptions extends ListOptions {
  /** What to play next (the default), the day's mix, or forgotten favourites. */
  kind?: "next" | "daily" | "forgotten";
  /** The tracks that will play before the list. */
  queue?: TrackReference[];
  /** Restricts the list to tracks similar to this seed. */
  radio?: Subject<TrackReference> | { tracks: TrackReference[] };
}

export type ReasonKind =
  | "own-sequence" // the listener has played it within 3 plays after `track` at least 3 times
  | "crowd-sequence" // other listeners play it after or near `track`
  | "same-artist" // as `track`
  | "same-album" // as `track`
  | "related-artist" // other listeners play its artist with that of `track`
  | "favorite" // at least 5 listens on 3 days, in the last 180 days
  | "heard" // the listener has listened to it
  | "recent" // a listen in the last 14 days
  | "liked-artist" // at least 2 listens of `artist`
  | "liked-album" // at least 2 listens of other tracks on its album
  | "liked-tags" // the listener plays `tag`
  | "liked" // a like, pin or library favorite: on `artist` or `tag` if one is given, else on the track
  | "radio" // it is similar to the radio's `track`, `artist` or `tag`
  | "forgotten" // played often in the past, but not recently
  | "popular"; // many listeners play it

export interface Reason {
  kind: ReasonKind;
  track?: Track;
  artist?: string;
  tag?: string;
  /** This cause's share of the score, from 0 to 1. */
  share: number;
}

export interface Recommendation extends Prediction {
  /** The chance of a listen in the rest of the session or, for other kinds of list, in the next week or month. */
  probability: number;
  /** No strong candidate was left for this position. */
  weak: boolean;
  /** Marks the play as Ebb's choice when this object is passed to `record`. */
  chosen: true;
  /** The main causes, the strongest first. */
  reasons: Reason[];
}

/** A daily mix from one cluster of the listener's taste. */
export interface Mix {
  /** The same from day to day, for as long as one artist leads the cluster. */
  id: string;
  /** Its distinctive tags, or else its leading artists. */
  name: string;
  /** Its leading artists, most played first. */
  artists: string[];
  tracks: Recommendation[];
}

export type ConceptName = { artist: string } | { tag: string };
export type Subject<T extends TrackReference = Track> = { track: T } | ConceptName;
export type Verdict = "like" | "block" | "pin" | "mute";

export interface Rule {
  track?: Track;
  artist?: string;
  tag?: string;
  rule: Verdict;
}

/** What the listener has expressed about a subject. */
export interface Feedback {
  /** The rule on the subject, under any variant of its name. */
  rule?: Rule;
  /** The subject is blocked or, for a track, one of its artists or tags is. */
  blocked: boolean;
  /** The subject is a track with a listen. */
  heard: boolean;
}

export interface StatisticsOptions {
  /** Selects the plays that start in `from <= at < to`. Either may be omitted. */
  from?: number;
  to?: number;
  /** The maximum length of each ranking. The default is 10. */
  count?: number;
}

export interface RankedArtist {
  name: string;
  listenCount: number;
}

export interface RankedAlbum extends RankedArtist {
  artist?: string;
}

export interface RankedTrack extends Track {
  listenCount: number;
}

/** A period's listening. All counts but `skipCount` are of listens: plays that are not skips. */
export interface Statistics {
  listenCount: number;
  skipCount: number;
  /** The played time of all plays. A listen without `playedMs` counts as its track's duration. */
  listenedMs: number;
  /** The listens that `listenedMs` omits, because they have neither. */
  untimedListenCount: number;
  /** The starts of the first and last listen, if there is any. */
  firstAt?: number;
  lastAt?: number;

  artistCount: number;
  trackCount: number;
  albumCount: number;
  /** A listen counts for its track's first artist. */
  topArtists: RankedArtist[];
  topTracks: RankedTrack[];
  topAlbums: RankedAlbum[];

  /** New artists and tracks had their first listen of the whole history in the period. */
  newArtistCount: number;
  newTrackCount: number;
  newArtists: RankedArtist[];
  newTracks: RankedTrack[];

  /** 24 counts, in local time. */
  listensByHour: number[];
  /** 7 counts from Sunday, in local time. */
  listensByWeekday: number[];
  /** Listens by local day, month or year, from the first listen to the last. */
  timeline: {
    /** As `"2024-03-01"`, `"2024-03"` or `"2024"`. */
    dates: string[];
    listenCounts: number[];
    /** For each tenth of the timeline, its top artist that does not lead an earlier one. */
    artists: { name: string; listenCounts: number[] }[];
  };
}

export interface LibraryTrack extends Track {
  playCount?: number;
  lastPlayedAt?: number;
  favorite?: boolean;
}

/** The tracks that the host can play. It is not persisted: set it after each `open`. */
export interface Library {
  set(tracks: LibraryTrack[]): Promise<void>;
  add(tracks: LibraryTrack[]): Promise<void>;
  remove(ids: (string | number)[]): Promise<void>;
}

export interface Concept {
  kind: "artist" | "tag";
  name: string;
  /** From 0 to 1: a forecast of its share of the next week's listens, where 0.5 is 2%. */
  weight: number;
  /** Approximately its listens per day, normalized between light and heavy listeners. */
  persistence: number;
  trend: "emerging" | "stable" | "fading" | "returning";
  /** Up to 120 points over the whole history, at the same times for every concept. */
  timeline: { at: number; weight: number }[];
  rule?: Verdict;
}

export interface Profile {
  /** Sorted by descending `weight`. */
  concepts: Concept[];
}

/** The listener's fitted parameters. */
export interface Parameters {
  model: "default" | PaperModel;
  phi: number;
  alpha: number;
  beta: number;
  c: number;
  /** The number of plays used for the fit. */
  plays: number;
  /** The weight of the play at lag 1, 2, 3..., relative to lag 1. */
  retention: number[];
  /** The same curve with the default parameters. */
  defaultRetention: number[];
}

/** How often a held-out listen was among the top ten predictions. */
export interface Accuracy {
  /** The number of listens predicted. */
  plays: number;
  hitRate: number;
  /** The hit rate of the listener's ten most played tracks. */
  mostPlayedHitRate: number;
}

/** An error from which Ebb recovered. */
export interface Warning {
  code: "table" | "damaged" | "storage" | "restarted";
  message: string;
}

export interface Status {
  plays: number;
  paused: boolean;
  /** The number of tracks in the library. */
  library: number;
  /**
   * `error` is why the table passed to `open` is not in use. `items` then refers to the cached table, if any.
   * `attribution` is the source and license of the table's data, if it states them.
   */
  table: { items: number; error?: string; attribution?: string };
  /** `persisted`: the browser will not evict the data. Request that with `navigator.storage.persist()`. */
  storage: { kind: StorageKind; bytes: number; persisted: boolean };
  /** The size of the WebAssembly memory. */
  memoryBytes: number;
  /** Every warning since `open`, including those from before a listener could be added. */
  warnings: Warning[];
}

export interface Change {
  kind: "plays" | "preferences" | "erase";
  /** The change was made in another tab. */
  remote: boolean;
}

/** The error that calls reject with. It is a `TypeError` if `code` is `"invalid"`. */
export interface EbbError extends Error {
  code:
    | "invalid" // an argument is invalid, and the message names it
    | "storage" // storage is full, denied or unreadable; nothing was written
    | "table" // the table's bytes are truncated, corrupt or from a newer Ebb
    | "load" // the worker or the WebAssembly module did not load
    | "version" // the page, the worker and the module are from different builds
    | "closed"
    | "failed" // for example, an import exceeded a limit
    | "internal"; // a bug in Ebb
}

export interface EbbEventMap {
  change: CustomEvent<Change>;
  warning: CustomEvent<Warning>;
}

/**
 * One listener's recommender. Calls take effect in the order in which they are made,
 * but later ones do not wait for `import`, `fit` or `accuracy` to finish.
 */
export interface Ebb extends EventTarget {
  /** As passed to `open`, or `""`. */
  readonly name: string;

  /** Resolves once the plays are stored. Exact duplicates are dropped. */
  record(plays: NewPlay | ById<NewPlay> | (NewPlay | ById<NewPlay>)[]): Promise<void>;
  /**
   * Sets `playedMs` and `skipped` on the recorded play that has this `at` and track,
   * and ends it unless `playing` is set. A play that is not in the history is ignored.
   */
  update(play: Play | (ById<Play> & { at: number })): Promise<void>;
  /** Resolves to the plays as recorded, oldest first, including skips. */
  history(options?: HistoryOptions): Promise<Play[]>;
  /**
   * Removes plays and all that was learned from them, and resolves to their number.
   * Later imports skip them. Only `record` stores them again.
   */
  remove(selector: Removal): Promise<number>;
  /** Stops or resumes recording. */
  pause(paused: boolean): Promise<void>;

  /** Reads exports from music services, or from Ebb. It is atomic: it stores all of the plays or none. */
  import(files: File | Iterable<File>, options?: ImportOptions): Promise<ImportReport>;
  /** The imports that can be undone, oldest first. */
  imports(): Promise<ImportBatch[]>;
  /** Reverts an import's plays, rules, settings and removals. */
  undoImport(batch: number): Promise<void>;
  /** Plays, rules, settings and removals, as a file for `import`. Exports merge to one result in any order. */
  export(): Promise<File>;
  /** Removes everything stored under this name, in every tab. */
  erase(): Promise<void>;

  /** Fits the model to the history. This also runs automatically as the history grows. */
  fit(): Promise<Parameters>;
  /** The model's raw ranking of the next play, without blocked tracks. */
  predict(options?: PredictOptions): Promise<Prediction[]>;
  /** A list to listen to: predictions under the listener's rules, with reasons. */
  recommend(options?: RecommendOptions): Promise<Recommendation[]>;
  /** The day's themed mixes, up to six, the largest taste first. `count` is 25 by default. */
  getMixes(options?: ListOptions): Promise<Mix[]>;
  playlist(tracks: Track[], format: "m3u8" | "xspf" | "csv"): Promise<string>;
  /** `at` defaults to the time of the last play. */
  profile(options?: { at?: number }): Promise<Profile>;
  /** Top artists, tracks and albums, time listened, hours, weekdays and discoveries. The default period is all time. */
  getStatistics(options?: StatisticsOptions): Promise<Statistics>;
  /** Replays the latest listens (200 by default) against a model that has not seen them. */
  accuracy(options?: { plays?: number }): Promise<Accuracy>;
  /** Finds tracks in the table, the library and the history. */
  search(text: string, options?: { count?: number }): Promise<Track[]>;

  /** A `rule` of `null` removes the rule for `subject`. */
  setRule(subject: Subject<TrackReference>, rule: Verdict | null): Promise<void>;
  rules(): Promise<Rule[]>;
  /** Resolves to the feedback on each of `subjects`, which are matched by identity and not by spelling. */
  getFeedback(subjects: Subject<TrackReference>[]): Promise<Feedback[]>;
  /** Clears a concept from the profile. Later plays can restore it. */
  forget(concept: ConceptName): Promise<void>;
  /** Reverses `forget`. */
  unforget(concept: ConceptName): Promise<void>;
  /** The concepts that `unforget` can restore, oldest first. */
  getForgotten(): Promise<ConceptName[]>;
  /** Stores the changes, if any, and resolves to the settings. `null` restores a default. */
  settings(changes?: { [Name in keyof Settings]?: Settings[Name] | null }): Promise<Settings>;
  readonly library: Library;

  status(): Promise<Status>;
  /** Waits for pending calls, then terminates the worker. */
  close(): Promise<void>;

  addEventListener<Type extends keyof EbbEventMap>(
    type: Type,
    listener: (event: EbbEventMap[Type]) => void,
    options?: AddEventListenerOptions | boolean,
  ): void;
  addEventListener(
    type: string,
    listener: EventListenerOrEventListenerObject | null,
    options?: AddEventListenerOptions | boolean,
  ): void;
}
