import { groupBy } from "../collections";
import type { FileLocation, LibraryEntry } from "./sources/source";

const getFullPath = ({ rootName, path }: FileLocation) => `/${rootName ? `${rootName}/` : ""}${path}`.normalize();

/** Each route of opening a file reveals a different part of its path, so one must be a suffix of the other. */
function isSameFile(a: LibraryEntry, b: LibraryEntry) {
  if (!a.file || !b.file) return a.id === b.id;
  const [pathA, pathB] = [getFullPath(a.file), getFullPath(b.file)];
  return (
    (pathA.endsWith(pathB) || pathB.endsWith(pathA)) &&
    (a.file.lastModified === b.file.lastModified ||
      (a.track.title === b.track.title && a.track.artist === b.track.artist))
  );
}

const getCandidateKey = ({ id, file }: LibraryEntry) =>
  file ? `${file.size} ${file.path.split("/").at(-1)?.normalize()}` : id;

/** Returns a predicate that reports whether an entry is the same file as one of `entries`. */
export function createDuplicateDetector(entries: LibraryEntry[]) {
  const candidatesByKey = groupBy(entries, getCandidateKey);
  return (entry: LibraryEntry) =>
    !!candidatesByKey.get(getCandidateKey(entry))?.some((candidate) => isSameFile(entry, candidate));
}
