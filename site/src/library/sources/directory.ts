import { compareNames, foldText } from "../../collections";
import { ListenerError } from "../../state/errors";
import { store } from "../../state/store";
import { runTagJob } from "../tags/client";
import { getAlbumDirectory } from "../tags/path-metadata";
import {
  audioExtensions,
  type FileListing,
  getDirectoryPath,
  isAudioPath,
  listDirectory,
  openFileAtPath,
  type SourceFile,
} from "./file-listing";
import { type CachedFile, type ScannedFile, scanFiles } from "./scan";
import type { LibraryEntry, LibrarySource, TrackBatch } from "./source";

const coverPathPattern = /(^|\/)(cover|folder|front|album)\.(jpe?g|png|webp)$/i;
const filesPerProgressUpdate = 500;

/** The local files of one `listing`. If `isCacheOwner`, a completed scan replaces the stored tag cache. */
export class DirectorySource implements LibrarySource {
  readonly #listing: FileListing;
  readonly #isCacheOwner: boolean;
  readonly #filesById = new Map<string, SourceFile>();
  readonly #coversByDirectory = new Map<string, SourceFile>();

  constructor(listing: FileListing, { isCacheOwner = false } = {}) {
    this.#listing = listing;
    this.#isCacheOwner = isCacheOwner;
  }

  /** Returns a source for `directory`, and entries for its `cachedFiles`, which are playable before any scan. */
  static restore(directory: FileSystemDirectoryHandle, cachedFiles: CachedFile[]) {
    const source = new DirectorySource(listDirectory(directory), { isCacheOwner: true });
    const cachedEntries = cachedFiles.map((file) =>
      source.#createEntry({ ...file, getFile: () => openFileAtPath(directory, file.path) }),
    );
    return { source, cachedEntries };
  }

  async *listTracks(abortSignal: AbortSignal): AsyncGenerator<TrackBatch> {
    const cachedFiles = store.get("files");
    const audioFiles: SourceFile[] = [];
    for await (const file of this.#listing.files) {
      abortSignal.throwIfAborted();
      if (coverPathPattern.test(file.path)) this.#coversByDirectory.set(getDirectoryPath(file.path), file);
      else if (isAudioPath(file.path) && audioFiles.push(file) % filesPerProgressUpdate === 0)
        yield { entries: [], progress: { fileCount: audioFiles.length } };
    }
    if (audioFiles.length === 0)
      throw new ListenerError(`No music found there. Ebb plays ${audioExtensions.join(", ")} files.`);
    audioFiles.sort((a, b) => compareNames(a.path, b.path));

    const { rootName, isRootMetadata } = this.#listing;
    const pathPrefix = rootName && (isRootMetadata || rootName.includes(" - ")) ? `${rootName}/` : "";
    const scannedFiles: ScannedFile[] = [];
    for await (const batch of scanFiles(audioFiles, (await cachedFiles) ?? [], pathPrefix)) {
      abortSignal.throwIfAborted();
      scannedFiles.push(...batch);
      yield {
        entries: batch.map((file) => this.#createEntry(file)),
        progress: { fileCount: scannedFiles.length, totalCount: audioFiles.length },
      };
    }
    if (this.#isCacheOwner) await store.set("files", scannedFiles.map(toCachedFile));
  }

  async getStreamUrl(entry: LibraryEntry) {
    return URL.createObjectURL(await this.#openFile(entry));
  }

  /** Prefers the embedded cover to an image such as "cover.jpg" in the file's or the album's directory. */
  async getCover(entry: LibraryEntry) {
    const embeddedCover = await runTagJob("embeddedCover", await this.#openFile(entry));
    if (embeddedCover) return embeddedCover;
    const path = entry.file?.path ?? "";
    const imageFile =
      this.#coversByDirectory.get(getDirectoryPath(path)) ?? this.#coversByDirectory.get(getAlbumDirectory(path));
    return imageFile && runTagJob("thumbnail", await imageFile.getFile());
  }

  #openFile({ id }: LibraryEntry) {
    return (this.#filesById.get(id) as SourceFile).getFile();
  }

  #createEntry(scannedFile: ScannedFile): LibraryEntry {
    const { path, stamp, track, replayGain } = scannedFile;
    // The stamp distinguishes files that have or had the same path.
    const id = `file:${path} ${stamp}`;
    const [size = 0, lastModified = 0] = stamp.split(" ").map(Number);
    this.#filesById.set(id, scannedFile);
    return {
      id,
      source: this,
      track,
      // Without an album artist, the directory keeps a compilation together, and equal album titles apart.
      albumKey: track.album && foldText(`${track.albumArtist ?? getAlbumDirectory(path)}\n${track.album}`),
      replayGain,
      file: { rootName: this.#listing.rootName, path, size, lastModified },
    };
  }
}

const toCachedFile = ({ getFile: _, ...cachedFile }: ScannedFile): CachedFile => cachedFile;
