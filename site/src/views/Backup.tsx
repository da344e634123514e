import { FolderSync, TriangleAlert } from "lucide-preact";
import { isDesktopSafari } from "../offline/install";
import {
  backupState,
  canChooseBackupDirectory,
  chooseBackupDirectory,
  resumeBackups,
  stopBackups,
} from "../state/backup";
import { isDemo } from "../state/session";
import { Button } from "../ui/controls";
import { formatDateTime, isolateBidi } from "../ui/format";
import { Card } from "../ui/layout";

export function SafariBanner() {
  if (!isDesktopSafari) return null;
  return (
    <div class="banner">
      <TriangleAlert />
      <p>
        Safari clears a site’s data after seven days without a visit. Choose File, then Add to Dock, and use Ebb from
        there, or keep an export.
      </p>
    </div>
  );
}

export function BackupPermissionBanner() {
  if (!backupState.value?.needsPermission || isDemo.value) return null;
  return (
    <div class="banner">
      <FolderSync />
      <p>Your browser needs a click to go on with backups to “{isolateBidi(backupState.value.directoryName)}”.</p>
      <Button onClick={resumeBackups}>Allow</Button>
    </div>
  );
}

export function BackupCard() {
  const state = backupState.value;
  if (!canChooseBackupDirectory) return null;
  return (
    <Card title="Backup and other devices">
      {state ? (
        <>
          <p class="muted">
            Ebb keeps a copy of your history in “{isolateBidi(state.directoryName)}”, and adds what other devices leave
            there. {state.syncedAt && `Last done: ${formatDateTime(state.syncedAt)}.`}
          </p>
          {state.errorText && <p role="alert">{state.errorText}</p>}
          <div class="actions">
            <Button icon={FolderSync} onClick={resumeBackups}>
              Back up now
            </Button>
            <Button onClick={stopBackups}>Stop</Button>
          </div>
        </>
      ) : (
        <div class="setting">
          <p class="muted">
            Choose a folder, and Ebb keeps a copy of your history there by itself. Share that folder with any file-sync
            tool, and your devices have one history. The copy is not encrypted.
          </p>
          <Button icon={FolderSync} onClick={chooseBackupDirectory}>
            Choose a backup folder
          </Button>
        </div>
      )}
    </Card>
  );
}
