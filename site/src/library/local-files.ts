// Opens local files and directories as library sources, and restores the directory on the next page load.
import { signal } from "@preact/signals";
import { isIos } from "../offline/install";
import { showNotice } from "../state/notices";
import { createPreference } from "../state/preference";
import { navigateTo } from "../state/route";
import { sessionEvents, setMode } from "../state/session";
import { store } from "../state/store";
import { selectFiles } from "../ui/files";
import { formatCount, isolateBidi } from "../ui/format";
import { clearPartition, loadSource } from "./library";
import { DirectorySource } from "./sources/directory";
import { audioExtensions, type FileListing, listDirectory, listSelectedFiles } from "./sources/file-listing";
import { preloadTagWorker } from "./tags/client";

/** A library from an earlier visit, which the browser reopens only after a user gesture. */
export const savedLibrary = signal<{ trackCount: number; directory?: FileSystemDirectoryHandle }>();

/**
 * Chromium omits names with `?`, `:`, `"` or a leading dot from a directory handle's listing, undetectably. This is
 * true while the library comes from such a listing and no file input has completed it.
 */
export const mayHaveHiddenFiles = signal(false);
/** How many tracks the handle's listing lacked when it was last compared with a complete one, or null if never. */
export const hiddenTrackCount = createPreference<number | null>("hidden-tracks", null);

/** iOS has no directory picker before 18.4, and later versions copy the whole directory. */
export const canOpenDirectories = !isIos;

function openListing(listing: FileListing, { replace = false } = {}) {
  setMode("user");
  navigateTo("library");
  return loadSource(new DirectorySource(listing, { isCacheOwner: replace }), { replace });
}

export const addFiles = (listing: FileListing) => openListing(listing);

async function selectDirectoryFiles() {
  const files = await selectFiles({ webkitdirectory: true });
  return files.length > 0 ? listSelectedFiles(files) : undefined;
}

export async function openDirectory() {
  preloadTagWorker();
  const directory = await window.showDirectoryPicker?.({ id: "music", startIn: "music" });
  const listing = directory ? listDirectory(directory) : await selectDirectoryFiles();
  if (!listing) return;
  // Set before the scan, which fails if the browser hides every file.
  mayHaveHiddenFiles.value = !!directory;
  hiddenTrackCount.value = null;
  if ((await openListing(listing, { replace: true })) === undefined) return;
  savedLibrary.value = undefined;
  await store.set("folder", directory);
}

/** Adds the files that the directory handle's listing omits, through a file input, which lists every name. */
export async function addHiddenFiles() {
  const listing = await selectDirectoryFiles();
  const addedCount = listing && (await addFiles(listing));
  if (addedCount === undefined) return;
  mayHaveHiddenFiles.value = false;
  hiddenTrackCount.value = addedCount;
  showNotice(addedCount > 0 ? `Added ${formatCount(addedCount, "hidden track")}.` : "No track was missing.");
}

export async function openFiles() {
  preloadTagWorker();
  const accept = audioExtensions.map((extension) => `.${extension}`).join();
  const files = await selectFiles({ multiple: true, accept });
  if (files.length > 0) await addFiles(listSelectedFiles(files));
}

/** Opens the directory picker where it is usable, and otherwise the file picker. */
export const openMusic = canOpenDirectories ? openDirectory : openFiles;

export async function reopenMusic() {
  const directory = savedLibrary.value?.directory;
  if (!directory) return savedLibrary.value ? openMusic() : openFiles();
  if ((await directory.requestPermission?.()) === "granted") await restoreLibrary();
}

/** Restores the stored directory if its permission is still granted, and starts a rescan for changes. */
export async function restoreLibrary() {
  const [directory, cachedFiles = []] = await Promise.all([store.get("folder"), store.get("files")]);
  if (!directory || (await directory.queryPermission?.()) !== "granted") {
    if (cachedFiles.length > 0) savedLibrary.value = { trackCount: cachedFiles.length, directory };
    return;
  }
  savedLibrary.value = undefined;
  mayHaveHiddenFiles.value = true;
  const { source, cachedEntries } = DirectorySource.restore(directory, cachedFiles);
  loadSource(source, { replace: true, cachedEntries }).catch(() => {
    clearPartition("local");
    savedLibrary.value = { trackCount: cachedFiles.length, directory };
    const text = `The folder “${isolateBidi(directory.name)}” cannot be read. Connect its disk, then choose Reopen.`;
    showNotice(text, { persistent: true });
  });
}

sessionEvents.addEventListener("erase", () => {
  savedLibrary.value = undefined;
  mayHaveHiddenFiles.value = false;
});
