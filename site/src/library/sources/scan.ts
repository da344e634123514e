import { groupBy } from "../../collections";
import { runTagJob } from "../tags/client";
import { hasNumberedFiles } from "../tags/path-metadata";
import type { FileMetadata } from "../tags/worker";
import { getDirectoryPath, type SourceFile } from "./file-listing";

/** The field names are stored in IndexedDB. */
export interface CachedFile extends FileMetadata {
  path: string;
  /** Size and modification time. The tags are read again when it changes. */
  stamp: string;
  parserVersion?: number;
}

export interface ScannedFile extends SourceFile, CachedFile {}

/** Increment it when a file's metadata is parsed differently, to invalidate the cache. */
const parserVersion = 2;
/** About one screen of rows, so that they appear early. */
const firstBatchSize = 16;
const batchSize = 64;

/**
 * Yields batches of the `sourceFiles` that can be opened, in order. Reads tags only for files that are new or differ
 * from `cachedFiles`. `pathPrefix` is prepended to each path before metadata is inferred from it.
 */
export async function* scanFiles(sourceFiles: SourceFile[], cachedFiles: CachedFile[], pathPrefix: string) {
  const cacheByPath = new Map(cachedFiles.map((file) => [file.path, file]));
  const pathsByDirectory = groupBy(
    sourceFiles.map(({ path }) => path),
    getDirectoryPath,
  );
  const isNumberedByDirectory = new Map<string, boolean>();

  function isInNumberedDirectory(path: string) {
    const directory = getDirectoryPath(path);
    const isNumbered = isNumberedByDirectory.get(directory) ?? hasNumberedFiles(pathsByDirectory.get(directory) ?? []);
    isNumberedByDirectory.set(directory, isNumbered);
    return isNumbered;
  }

  async function openFile(sourceFile: SourceFile) {
    const file = await sourceFile.getFile();
    const stamp = `${file.size} ${file.lastModified}`;
    const cachedFile = cacheByPath.get(sourceFile.path);
    const isCached = cachedFile?.stamp === stamp && cachedFile.parserVersion === parserVersion;
    return { sourceFile, file, stamp, metadata: isCached ? cachedFile : undefined };
  }

  async function readBatch(batch: SourceFile[]): Promise<ScannedFile[]> {
    const openedFiles = (await Promise.all(batch.map((sourceFile) => openFile(sourceFile).catch(() => [])))).flat();
    const requests = openedFiles.flatMap(({ sourceFile: { path }, file, metadata }) =>
      metadata ? [] : { file, path: pathPrefix + path, isNumbered: isInNumberedDirectory(path) },
    );
    const responses = requests.length > 0 ? await runTagJob("metadata", requests) : [];
    return openedFiles.map(({ sourceFile, stamp, metadata }) => ({
      ...(metadata ?? (responses.shift() as FileMetadata)),
      ...sourceFile,
      stamp,
      parserVersion,
    }));
  }

  yield await readBatch(sourceFiles.slice(0, firstBatchSize));
  let previousBatch: Promise<ScannedFile[]> | undefined;
  for (let start = firstBatchSize; start < sourceFiles.length; start += batchSize) {
    // Two batches overlap, so that the worker parses one while the browser opens the next.
    const nextBatch = readBatch(sourceFiles.slice(start, start + batchSize));
    nextBatch.catch(() => {});
    if (previousBatch) yield await previousBatch;
    previousBatch = nextBatch;
  }
  if (previousBatch) yield await previousBatch;
}
