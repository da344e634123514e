import { useSignal } from "@preact/signals";
import type { FileReport } from "ebb-recommender";
import { CircleAlert, CircleCheck, Share } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { listDroppedFiles } from "../library/sources/file-listing";
import { shouldInstallFirst } from "../offline/install";
import { handleDroppedFiles, importProgress, importReport, undoImport } from "../state/imports";
import { navigateTo, type Route } from "../state/route";
import { Button } from "../ui/controls";
import { formatCount, formatNumber, formatPercent } from "../ui/format";
import { Dialog } from "../ui/layout";

/** Accepts dropped files anywhere in the window. */
export function DropTarget() {
  const isDragOver = useSignal(false);
  useEffect(() => {
    document.ondragover = (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      isDragOver.value = true;
    };
    document.ondragleave = (event) => {
      if (!event.relatedTarget) isDragOver.value = false;
    };
    document.ondrop = (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      isDragOver.value = false;
      listDroppedFiles(event.dataTransfer).then(handleDroppedFiles);
    };
  }, [isDragOver]);
  return isDragOver.value ? <div class="drop-target">Drop your history or your music</div> : null;
}

export function InstallBanner() {
  if (!shouldInstallFirst) return null;
  return (
    <div class="banner">
      <Share />
      <p>
        <strong>Install Ebb before you import.</strong> Tap Share, then Add to Home Screen. The installed app has
        storage of its own, and Safari clears a site’s after a week away.
      </p>
    </div>
  );
}

const exportInstructions = {
  Spotify: "request Extended streaming history at spotify.com/account/privacy.",
  "Apple Music": "request Apple Media Services information at privacy.apple.com.",
  "YouTube Music": "export YouTube at takeout.google.com, with History set to JSON.",
  "Last.fm": "export your scrobbles with a tool such as lastfmstats.com.",
  ListenBrainz: "export at listenbrainz.org/settings/export.",
  Deezer: "ask for your personal data in the account settings.",
};

export function ExportHelp() {
  return (
    <details class="export-help">
      <summary>Where do I get my history?</summary>
      {Object.entries(exportInstructions).map(([service, instructions]) => (
        <p key={service}>
          <strong>{service}:</strong> {instructions}
        </p>
      ))}
      <p>Some take days to prepare it. Any spreadsheet with a time and a title column works too.</p>
    </details>
  );
}

function closeReport() {
  importReport.value = undefined;
}

export function ImportDialog() {
  const progress = importProgress.value;
  if (importReport.value) return <ReportDialog key="report" {...importReport.value} />;
  if (!progress) return null;
  return (
    <Dialog title="Reading your history" ignoreBackdropClick onClose={progress.cancel}>
      <progress aria-label="Import" value={progress.fraction} />
      <p class="muted">{formatPercent(progress.fraction)} done. Nothing is uploaded.</p>
      <div class="actions end">
        <Button onClick={progress.cancel}>Cancel</Button>
      </div>
    </Dialog>
  );
}

function ReportDialog({ added, known, batch, files, retryWithDateOrder }: NonNullable<typeof importReport.value>) {
  const hasPlays = added + known > 0;
  const hasAmbiguousDates = files.some(({ error, leftOut }) =>
    [error, ...Object.keys(leftOut)].join().includes("day and month"),
  );
  function showView(target: Route) {
    closeReport();
    navigateTo(target);
  }
  return (
    <Dialog
      title={
        added > 0
          ? `Added ${formatCount(added, "play")}`
          : known > 0
            ? "Ebb knew these plays already"
            : "No plays were added"
      }
      onClose={closeReport}
    >
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a list that scrolls must be reachable by keyboard. */}
      <ul class="report" tabIndex={0} aria-label="Files">
        {[...files.filter((file) => file.error), ...files.filter((file) => !file.error)].map(FileReportRow)}
      </ul>
      {!hasPlays && !hasAmbiguousDates && <ExportHelp />}
      {hasAmbiguousDates && (
        <div class="actions">
          <Button onClick={() => retryWithDateOrder("dmy")}>Read day first</Button>
          <Button onClick={() => retryWithDateOrder("mdy")}>Read month first</Button>
        </div>
      )}
      <div class="actions end">
        {batch !== undefined && <Button onClick={() => undoImport(batch)}>Undo import</Button>}
        {hasPlays && <Button onClick={() => showView("statistics")}>See statistics</Button>}
        {hasPlays && (
          <Button variant="primary" onClick={() => showView("for-you")}>
            See recommendations
          </Button>
        )}
      </div>
    </Dialog>
  );
}

function FileReportRow({ name, format, added, known, leftOut, note, error }: FileReport) {
  const skippedRowLabels = Object.entries(leftOut).map(([reason, rowCount]) => `${reason} (${formatNumber(rowCount)})`);
  return (
    <li class={error ? "failed" : undefined}>
      {error || (added + known === 0 && skippedRowLabels.length > 0) ? <CircleAlert /> : <CircleCheck />}
      <div>
        <bdi class="file-name" title={name}>
          {name.split("/").at(-1)}
        </bdi>
        <p>
          {added + known > 0 ? `${format}: ${formatNumber(added)} added, ${formatNumber(known)} already known` : format}
        </p>
        {error && <p>{error}</p>}
        {note && <p>{note}</p>}
        {skippedRowLabels.length > 0 && <p>Left out: {skippedRowLabels.join(", ")}</p>}
      </div>
    </li>
  );
}
