// Keeps an export in a directory that the listener chooses, and merges the exports that other devices put there.
// Each device writes only its own file, so a file-sync tool never sees a conflict.
import { effect, signal } from "@preact/signals";
import type { Ebb } from "ebb-recommender";
import { describeError, ListenerError } from "./errors";
import { incrementRevision, revision, sessionEvents, userEngine } from "./session";
import { appName, type BackupTarget, store } from "./store";

const delayAfterChangeMs = 5000;
const pollIntervalMs = 5 * 60_000;
const readWrite = { mode: "readwrite" } as const;

/** The file name under which merges appear in `ebb.imports()`. */
export const mergedFileName = "Backup folder";
export const canChooseBackupDirectory = !!window.showDirectoryPicker;

/** Undefined unless a directory is chosen. */
export const backupState = signal<{
  directoryName: string;
  needsPermission?: boolean;
  syncedAt?: number;
  errorText?: string;
}>();

let eraseCount = 0;
let isSyncScheduled = false;

const withBackupLock = (operation: () => Promise<unknown>) => navigator.locks.request(`${appName} backup`, operation);

export async function chooseBackupDirectory() {
  const directory = await window.showDirectoryPicker?.({ id: "backup", ...readWrite });
  if (!directory) return;
  // The name is new each time, so an empty or damaged history never overwrites an earlier backup: it merges it.
  const fileName = `ebb-${crypto.randomUUID().slice(0, 8)}.ebbx`;
  if (!(await withBackupLock(() => store.set("backup", { directory, fileName, mergedStamps: {} }))))
    throw new ListenerError("This browser will not remember the folder. Allow this site to keep data, or use Export.");
  await syncBackup();
}

export async function stopBackups() {
  await withBackupLock(() => store.set("backup", undefined));
  backupState.value = undefined;
}

export async function resumeBackups() {
  await (await store.get("backup"))?.directory.requestPermission?.(readWrite);
  await syncBackup();
}

/** Merges the other devices' changed exports, and then writes this device's if it has changed. */
export async function syncBackup() {
  await withBackupLock(async () => {
    const initialEraseCount = eraseCount;
    const isErased = () => eraseCount !== initialEraseCount;
    const target = await store.get("backup");
    const result =
      target && (await syncTarget(target, isErased).catch((error) => ({ errorText: describeError(error) })));
    backupState.value = target && !isErased() ? { directoryName: target.directory.name, ...result } : undefined;
  });
}

async function syncTarget(target: BackupTarget, isErased: () => boolean) {
  if ((await target.directory.queryPermission?.(readWrite)) !== "granted") return { needsPermission: true };
  const ebb = await userEngine.value;
  const unreadableNames = await mergeExports(ebb, target, isErased);
  const exportFile = await ebb.export();
  const { plays, storage } = await ebb.status();
  if (isErased()) return {};
  await store.set("backup", target);
  // In-memory storage means that the stored history could not be opened, so the export lacks it.
  if (plays > 0 && storage.kind !== "memory") await writeIfChanged(target, exportFile);
  const errorText =
    unreadableNames.length > 0 ? `${unreadableNames.join(", ")} cannot be read yet. Ebb will try again.` : undefined;
  return { syncedAt: Date.now(), errorText };
}

/** Updates `target.mergedStamps`, and returns the names of the files that failed, as one does during its transfer. */
async function mergeExports(ebb: Ebb, target: BackupTarget, isErased: () => boolean) {
  const unreadableNames: string[] = [];
  for await (const entry of target.directory.values()) {
    if (entry.kind !== "file" || !/^[^.].*\.ebbx$/.test(entry.name) || entry.name === target.fileName) continue;
    const file = await entry.getFile();
    const stamp = `${file.size} ${file.lastModified}`;
    if (target.mergedStamps[entry.name] === stamp || isErased()) continue;
    const report = await ebb.import(new File([file], mergedFileName));
    if (report.files.some(({ error }) => error)) unreadableNames.push(entry.name);
    else target.mergedStamps[entry.name] = stamp;
    if (report.batch !== undefined) incrementRevision();
  }
  return unreadableNames;
}

async function writeIfChanged({ directory, fileName }: BackupTarget, exportFile: File) {
  const handle = await directory.getFileHandle(fileName, { create: true });
  const [oldBuffer, newBuffer] = await Promise.all([(await handle.getFile()).arrayBuffer(), exportFile.arrayBuffer()]);
  if (indexedDB.cmp(oldBuffer, newBuffer) === 0) return;
  // The browser writes a temporary file, and renames it on `close`.
  await exportFile.stream().pipeTo(await handle.createWritable());
}

function scheduleSync() {
  if (isSyncScheduled) return;
  isSyncScheduled = true;
  setTimeout(() => {
    isSyncScheduled = false;
    syncBackup();
  }, delayAfterChangeMs);
}

export function startBackups() {
  if (!canChooseBackupDirectory) return;
  const syncIfChosen = () => backupState.value && syncBackup();
  syncBackup();
  setInterval(syncIfChosen, pollIntervalMs);
  document.addEventListener("visibilitychange", syncIfChosen);
  effect(() => {
    revision.value;
    if (backupState.peek()) scheduleSync();
  });
}

sessionEvents.addEventListener("erase", () => {
  eraseCount++;
  backupState.value = undefined;
});
