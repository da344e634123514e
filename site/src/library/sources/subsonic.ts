import { ListenerError } from "../../state/errors";
import { store } from "../../state/store";
import type { SubsonicClient } from "../server/client";
import { submitScrobbles } from "../server/scrobbles";
import { convertSong, isMusic, type ServerSong, type SubsonicSong } from "../server/songs";
import type { LibraryEntry, LibrarySource, TrackBatch } from "./source";

/** The largest `songCount` that every server accepts. */
const pageSize = 500;
const coverSizePixels = 400;

const createIncompleteError = (detail: string) =>
  new ListenerError("The music server sent only part of its library. If it is scanning, try again when it is done.", {
    cause: new Error(`search3: ${detail}`),
  });

/** The library of a Subsonic server. A completed listing replaces the stored songs. */
export class SubsonicSource implements LibrarySource {
  readonly #client: SubsonicClient;
  readonly #songsByEntryId = new Map<string, ServerSong>();

  constructor(client: SubsonicClient) {
    this.#client = client;
  }

  /**
   * Navidrome reports a failed query as an empty page, which would look like the end of the library. Each page
   * therefore overlaps the previous one by a song, and the last page contains only that song.
   */
  async *listTracks(abortSignal: AbortSignal): AsyncGenerator<TrackBatch> {
    const songs: ServerSong[] = [];
    const listedIds = new Set<SubsonicSong["id"]>();
    let lastId: SubsonicSong["id"] | undefined;
    for (;;) {
      const page = await this.#fetchPage(Math.max(listedIds.size - 1, 0));
      abortSignal.throwIfAborted();
      if (listedIds.size > 0 && page.shift()?.id !== lastId)
        throw createIncompleteError(`the page after ${listedIds.size} songs is empty or shifted`);
      if (page.length === 0) break;
      for (const { id } of page) {
        if (id === undefined || listedIds.has(id))
          throw createIncompleteError(`song ${listedIds.size + 1} has a missing or repeated id`);
        listedIds.add(id);
        lastId = id;
      }
      const newSongs = page.filter(isMusic).map(convertSong);
      songs.push(...newSongs);
      yield { entries: this.createEntries(newSongs), progress: { fileCount: songs.length } };
    }
    if (songs.length === 0) throw new ListenerError("The music server lists no music. Let it scan, then try again.");
    await store.set("serverSongs", songs);
  }

  createEntries(songs: ServerSong[]): LibraryEntry[] {
    return songs.map((song) => {
      const { songId, coverId: _, ...fields } = song;
      const id = `server:${songId}`;
      this.#songsByEntryId.set(id, song);
      return { id, source: this, ...fields };
    });
  }

  async getStreamUrl(entry: LibraryEntry) {
    return this.#client.getMediaUrl("stream", { id: this.#getSong(entry).songId });
  }

  async getCover(entry: LibraryEntry) {
    const { coverId } = this.#getSong(entry);
    // A script cannot fetch the image, because supysonic sends it without CORS headers.
    return coverId && this.#client.getMediaUrl("getCoverArt", { id: coverId, size: coverSizePixels });
  }

  async checkAvailability() {
    await this.#client.callMethod("ping");
  }

  reportListen(entry: LibraryEntry, startedAt: number) {
    return submitScrobbles(this.#client, [{ id: this.#getSong(entry).songId, time: startedAt }]);
  }

  #getSong({ id }: LibraryEntry) {
    return this.#songsByEntryId.get(id) as ServerSong;
  }

  async #fetchPage(songOffset: number) {
    const parameters = { query: "", artistCount: 0, albumCount: 0, songCount: pageSize, songOffset };
    const response = await this.#client.callMethod<{ searchResult3: { song?: SubsonicSong[] } }>("search3", parameters);
    return response.searchResult3?.song ?? [];
  }
}
