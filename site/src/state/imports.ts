import { signal } from "@preact/signals";
import type { ImportOptions, ImportProgress, ImportReport } from "ebb-recommender";
import { addFiles } from "../library/local-files";
import { type FileListing, isAudioPath, type SourceFile } from "../library/sources/file-listing";
import { selectFiles } from "../ui/files";
import { showError, showNotice } from "./notices";
import { requestPersistenceOnce } from "./persistence";
import { incrementRevision, setMode, userEngine } from "./session";
import { loadSettings } from "./settings";

export const importProgress = signal<ImportProgress & { cancel: () => void }>();
export const importReport = signal<ImportReport & { retryWithDateOrder: (dates: ImportOptions["dates"]) => unknown }>();

export const selectAndImportHistory = async () => importHistory(await selectFiles({ multiple: true }));

async function importHistory(files: File[], dates?: ImportOptions["dates"]) {
  if (files.length === 0) return;
  if (importProgress.value) return showNotice("One import is still running. Try again when it ends.");
  setMode("user");
  requestPersistenceOnce();
  const controller = new AbortController();
  const onProgress = (progress: ImportProgress) => {
    if (!controller.signal.aborted) importProgress.value = { ...progress, cancel: () => controller.abort() };
  };
  importReport.value = undefined;
  onProgress({ fraction: 0 });
  try {
    const report = await (await userEngine.value).import(files, { onProgress, signal: controller.signal, dates });
    await loadSettings({ includeVolume: true });
    importReport.value = { ...report, retryWithDateOrder: (dateOrder) => importHistory(files, dateOrder) };
  } catch (error) {
    if (controller.signal.aborted) showNotice("Import cancelled. Nothing was stored.");
    else showError(error);
  } finally {
    importProgress.value = undefined;
    incrementRevision();
  }
}

export async function undoImport(batch: number) {
  await (await userEngine.value).undoImport(batch);
  importReport.value = undefined;
  incrementRevision();
  showNotice("Import undone.");
}

/**
 * Adds audio files to the library and imports the others. If there is audio, it ignores the other files in dropped
 * directories, and images, cue sheets, lyrics and playlists.
 */
export async function handleDroppedFiles(listing: FileListing<SourceFile[]>) {
  const droppedFiles = listing.files;
  const audioFiles = droppedFiles.filter((sourceFile) => isAudioPath(sourceFile.path));
  const isHistoryCandidate = ({ path }: SourceFile) =>
    !listing.rootName && !isAudioPath(path) && !/\/|\.(jpe?g|png|webp|cue|lrc|m3u8?)$/i.test(path);
  const historyFiles = audioFiles.length > 0 ? droppedFiles.filter(isHistoryCandidate) : droppedFiles;
  if (audioFiles.length > 0) await addFiles(listing);
  await importHistory(await Promise.all(historyFiles.map((sourceFile) => sourceFile.getFile())));
}
