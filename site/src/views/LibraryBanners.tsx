import { EyeOff, FolderOpen, X } from "lucide-preact";
import { scanProgress } from "../library/library";
import {
  addHiddenFiles,
  hiddenTrackCount,
  mayHaveHiddenFiles,
  reopenMusic,
  savedLibrary,
} from "../library/local-files";
import { isDemo } from "../state/session";
import { Button, IconButton } from "../ui/controls";
import { formatCount, formatNumber, isolateBidi } from "../ui/format";

export function ReopenBanner() {
  if (!savedLibrary.value || scanProgress.value || isDemo.value) return null;
  const { trackCount, directory } = savedLibrary.value;
  return (
    <div class="banner">
      <FolderOpen />
      <p>
        Your browser needs a click to reach {directory ? `“${isolateBidi(directory.name)}”` : "your music"} again (
        {formatCount(trackCount, "track")}).
      </p>
      <Button onClick={reopenMusic}>Reopen</Button>
    </div>
  );
}

export function HiddenFilesBanner() {
  const knownCount = hiddenTrackCount.value;
  if (!mayHaveHiddenFiles.value || knownCount === 0 || isDemo.value) return null;
  return (
    <div class="banner">
      <EyeOff />
      <p>
        This browser hides {knownCount ? `${formatCount(knownCount, "track")} with` : "names with"} ? : " or a leading
        dot. Choose the same folder again to add them. It may say “upload”, but nothing leaves this device.
      </p>
      <Button onClick={addHiddenFiles}>Add hidden files</Button>
      <IconButton icon={X} label="Ignore hidden files" onClick={() => (hiddenTrackCount.value = 0)} />
    </div>
  );
}

export function ScanProgress() {
  if (!scanProgress.value || isDemo.value) return null;
  const { fileCount, totalCount } = scanProgress.value;
  return (
    <div class="scan">
      {totalCount ? (
        <progress key="reading" aria-label="Reading tags" value={fileCount / totalCount} />
      ) : (
        <progress aria-label="Looking for music" />
      )}
      <p class="muted">
        {totalCount
          ? `Reading tags: ${formatNumber(fileCount)} of ${formatNumber(totalCount)}`
          : `Looking for music: ${formatNumber(fileCount)} found`}
      </p>
    </div>
  );
}
