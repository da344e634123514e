// Converts the browser's three ways of opening files (handles, file inputs and drops) to one form.
import { showNotice } from "../../state/notices";
import { isolateBidi } from "../../ui/format";

/** A lazily opened file. */
export interface SourceFile {
  /** Relative to the opened directory, excluding that directory's name. */
  path: string;
  getFile(): Promise<File>;
}

export interface FileListing<Files = Iterable<SourceFile> | AsyncIterable<SourceFile>> {
  /** The name of the opened directory, or "" if it is unknown. */
  rootName: string;
  /** `rootName` may be an artist or an album, as is likely for a dropped directory. */
  isRootMetadata?: boolean;
  files: Files;
}

export const audioExtensions = ["mp3", "flac", "m4a", "aac", "ogg", "oga", "opus", "wav"];

// Trash, version and metadata entries of operating systems and sync tools. A leading dot alone does not qualify:
// ".hack" and "...And Justice for All" are music.
const systemNamePatterns = [
  /\._.*|\.DS_Store|\.AppleDouble|__MACOSX|\.Spotlight-V100|\.fseventsd|\.TemporaryItems|\.DocumentRevisions-V100/,
  /\.Trash(es|-\d+)?|\.(trashed|pending)-\d+-.*|\$RECYCLE\.BIN|[#@.]recycle|@eaDir|[#.]snapshots?|\.zfs/,
  /\.git|\.cache|\.local|\.thumbnails|\.stversions|\.stfolder|\.sync|\.dropbox(\.cache)?/,
];
const systemPathPattern = new RegExp(`(^|/)(${systemNamePatterns.map(({ source }) => source).join("|")})(/|$)`, "i");

export const isSystemPath = (path: string) => systemPathPattern.test(path);

export const isAudioPath = (path: string) =>
  audioExtensions.includes(path.slice(path.lastIndexOf(".") + 1).toLowerCase()) && !isSystemPath(path);

export const getDirectoryPath = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);

export const listDirectory = (directory: FileSystemDirectoryHandle): FileListing => ({
  rootName: directory.name ?? "",
  files: walkDirectory(directory, ""),
});

async function* walkDirectory(directory: FileSystemDirectoryHandle, prefix: string): AsyncGenerator<SourceFile> {
  for await (const entry of directory.values()) {
    if (isSystemPath(entry.name)) continue;
    const path = prefix + entry.name;
    if (entry.kind === "file") {
      yield { path, getFile: () => entry.getFile() };
      continue;
    }
    try {
      yield* walkDirectory(entry, `${path}/`);
    } catch {
      reportUnreadableDirectory(path);
    }
  }
}

const reportUnreadableDirectory = (path: string) =>
  showNotice(`The folder “${isolateBidi(path)}” cannot be read, and is left out.`);

/** Opens the file at `path` under `root`, without walking the directory. */
export async function openFileAtPath(root: FileSystemDirectoryHandle, path: string) {
  const segments = path.split("/");
  let directory = root;
  for (const name of segments.slice(0, -1)) directory = await directory.getDirectoryHandle(name);
  return (await directory.getFileHandle(segments.at(-1) ?? "")).getFile();
}

/** Lists the result of a file input, with or without `webkitdirectory`. */
export function listSelectedFiles(files: File[]): FileListing<SourceFile[]> {
  const rootName = files[0]?.webkitRelativePath.split("/")[0] ?? "";
  return {
    rootName,
    files: files.map((file) => ({
      path: rootName ? file.webkitRelativePath.slice(rootName.length + 1) : file.name,
      getFile: async () => file,
    })),
  };
}

/** Must be called during the drop event: the browser invalidates `items` afterwards. */
export async function listDroppedFiles({ items, files }: DataTransfer): Promise<FileListing<SourceFile[]>> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return listSelectedFiles([...files]);
  const rootName = entries.length === 1 ? (entries[0]?.name ?? "") : "";
  const prefixLength = rootName ? `/${rootName}/`.length : "/".length;
  const fileLists = await Promise.all(entries.map((entry) => listEntryFiles(entry, prefixLength)));
  return { rootName, isRootMetadata: true, files: fileLists.flat() };
}

async function listEntryFiles(entry: FileSystemEntry, prefixLength: number): Promise<SourceFile[]> {
  if (isSystemPath(entry.name)) return [];
  if (entry.isFile) {
    const getFile = () => new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(prefixLength), getFile }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const fileLists: SourceFile[][] = [];
  for (;;) {
    const childEntries = await new Promise<FileSystemEntry[] | undefined>((resolve) =>
      reader.readEntries(resolve, () => resolve(undefined)),
    );
    if (!childEntries) reportUnreadableDirectory(entry.name);
    if (!childEntries?.length) return fileLists.flat();
    fileLists.push(...(await Promise.all(childEntries.map((child) => listEntryFiles(child, prefixLength)))));
  }
}
