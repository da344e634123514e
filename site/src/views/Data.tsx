import type { Status } from "ebb-recommender";
import { Download, FileUp, FlaskConical, Keyboard, MonitorDown, Table2, Trash2, X } from "lucide-preact";
import { isOnlineOnly, showInstallPrompt } from "../offline/install";
import { backupState, mergedFileName } from "../state/backup";
import { selectAndImportHistory, undoImport } from "../state/imports";
import { showNotice } from "../state/notices";
import { requestPersistence } from "../state/persistence";
import { navigateTo } from "../state/route";
import { getSubjectName, liftRule, rules, verdictLabels } from "../state/rules";
import { activeEngine, isDemo, openTableFile, setMode, status, tableFileName, writeCount } from "../state/session";
import { appSettings, saveSettings, searchUrlPrefixes } from "../state/settings";
import { requestConfirmation } from "../ui/ConfirmDialog";
import { Button, IconButton, Select, Switch } from "../ui/controls";
import { openDialog } from "../ui/dialogs";
import { saveFile, selectFiles } from "../ui/files";
import { formatBytes, formatCount, formatDate } from "../ui/format";
import { Card, Page, QueryView } from "../ui/layout";
import { useEngineQuery } from "../ui/query";
import { RowList } from "../ui/RowList";
import { BackupCard, SafariBanner } from "./Backup";
import { History } from "./History";
import { ExportHelp, InstallBanner } from "./Import";
import { ServerCard } from "./Server";

export function Data() {
  return (
    <Page
      title="Your data"
      subtitle={`All that Ebb knows. It is in this browser${backupState.value ? " and your backup folder" : ""}, and nowhere else.`}
    >
      {!isDemo.value && <SafariBanner />}
      <div class="with-aside data">
        <History />
        <div class="stack">
          <Card title="On this device">
            <QueryView result={{ value: status.value }}>
              {(currentStatus) => <StorageSummary {...currentStatus} />}
            </QueryView>
          </Card>
          {!isDemo.value && <BackupCard />}
          {!isDemo.value && <ServerCard />}
          {!isDemo.value && <ImportsCard />}
          {rules.value.length > 0 && <RulesCard />}
          {!isDemo.value && <TableCard />}
          {!isDemo.value && <OptionsCard />}
        </div>
      </div>
    </Page>
  );
}

async function requestPersistentStorage() {
  if (!(await requestPersistence()))
    showNotice("The browser said no. Installing Ebb often changes its mind; until then, keep an export.");
}

async function exportData() {
  await saveSettings();
  saveFile(await (await activeEngine.value).export());
}

async function confirmErase() {
  const warningText =
    "Your plays, likes, blocks and settings, the list of your files and any server sign-in will be gone from this browser. Your music files, exports and backups stay.";
  if (!(await requestConfirmation("Erase everything?", warningText, "Erase"))) return;
  await (await activeEngine.value).erase();
  showNotice("Everything is erased.");
}

function StorageSummary({ plays, paused, storage }: Status) {
  return (
    <>
      <p class="metric">
        {formatCount(plays, "play")} {storage.kind === "indexeddb" && <small>in {formatBytes(storage.bytes)}</small>}
      </p>
      {storage.kind === "memory" ? (
        <p class="muted">Held in memory only, and gone when this tab closes.</p>
      ) : storage.persisted ? (
        <p class="muted">The browser has promised to keep it.</p>
      ) : (
        <div class="setting">
          <p class="muted">The browser may clear it when space runs short.</p>
          <Button onClick={requestPersistentStorage}>Ask to keep it</Button>
        </div>
      )}
      <Switch checked={paused} onChange={async (isPaused) => (await activeEngine.value).pause(isPaused)}>
        Pause recording
      </Switch>
      {!isDemo.value && (
        <div class="actions">
          <Button icon={Download} onClick={exportData}>
            Export
          </Button>
          <Button icon={Trash2} variant="danger" onClick={confirmErase}>
            Erase everything
          </Button>
        </div>
      )}
    </>
  );
}

async function confirmUndo(batch: number, playCount: number) {
  if (
    await requestConfirmation(
      "Undo this import?",
      `Its ${formatCount(playCount, "play")} will leave your history.`,
      "Remove them",
    )
  )
    await undoImport(batch);
}

function ImportsCard() {
  const allBatches = useEngineQuery((ebb) => ebb.imports(), [writeCount.value]).value ?? [];
  const batches = allBatches.filter(({ files }) => files[0] !== mergedFileName);
  return (
    <Card title="Imports">
      <InstallBanner />
      <p class="muted">
        Drop a service’s download or an Ebb export anywhere on this page. Importing twice does no harm.
      </p>
      <ul class="items">
        {batches.map(({ batch, at, files, plays }) => (
          <li key={batch}>
            <span class="name">
              <bdi class="title">{files.join(", ")}</bdi>
              <span class="artist">
                {formatCount(plays, "play")}, {formatDate(at)}
              </span>
            </span>
            <Button onClick={() => confirmUndo(batch, plays)}>Undo</Button>
          </li>
        ))}
      </ul>
      <div class="actions">
        <Button icon={FileUp} onClick={selectAndImportHistory}>
          Import files
        </Button>
      </div>
      <ExportHelp />
    </Card>
  );
}

function RulesCard() {
  return (
    <Card title="Likes and blocks">
      <RowList class="items scrolling" label="Rules">
        {rules.value.map((rule) => (
          <li key={JSON.stringify(rule)}>
            <span class="name">
              <bdi class="title">{getSubjectName(rule)}</bdi>
              <span class="artist">
                {verdictLabels[rule.rule]} {rule.track ? "track" : rule.artist ? "artist" : "tag"}
              </span>
            </span>
            <IconButton
              icon={X}
              label={`Lift the ${rule.rule} on ${getSubjectName(rule)}`}
              onClick={() => liftRule(rule)}
            />
          </li>
        ))}
      </RowList>
    </Card>
  );
}

async function selectTableFile() {
  const [file] = await selectFiles({});
  if (file) await openTableFile(file);
}

function TableCard() {
  const itemCount = status.value?.table.items;
  return (
    <Card title="Table">
      <p class="muted">
        {itemCount
          ? `${tableFileName.value ?? "This site’s table"} lists ${formatCount(itemCount, "track")}.`
          : "None is open."}{" "}
        A table says what other people play together, which lets Ebb suggest tracks that you have never met.
      </p>
      {status.value?.table.attribution && <p class="muted">Source: {status.value.table.attribution}</p>}
      {itemCount === 0 && (
        <p class="muted">
          To get one, run <code>ebb starter</code> on a computer. It builds <code>table.ebb</code> from ListenBrainz’s
          open data.
        </p>
      )}
      <div class="actions">
        <Button icon={Table2} onClick={selectTableFile}>
          Open a table file
        </Button>
        {tableFileName.value && <Button onClick={() => openTableFile(undefined)}>Stop using it</Button>}
      </div>
    </Card>
  );
}

function startDemo() {
  setMode("demo");
  navigateTo("for-you");
}

function OptionsCard() {
  const serviceOptions = Object.fromEntries(
    Object.keys(searchUrlPrefixes).map((name) => [name, name]),
  ) as typeof searchUrlPrefixes;
  return (
    <Card title="This app">
      <Select
        label="Look tracks up in"
        options={serviceOptions}
        value={appSettings.service.value}
        onChange={(service) => (appSettings.service.value = service)}
      />
      <Switch checked={appSettings.replayGain.value} onChange={(checked) => (appSettings.replayGain.value = checked)}>
        Even out loudness (ReplayGain)
      </Switch>
      {isOnlineOnly.value && <p class="muted">Ebb could not be saved for offline use, so it needs a connection.</p>}
      <div class="actions">
        {showInstallPrompt.value && (
          <Button icon={MonitorDown} onClick={showInstallPrompt.value}>
            Install Ebb
          </Button>
        )}
        <Button icon={Keyboard} onClick={() => (openDialog.value = "shortcuts")}>
          Keyboard shortcuts
        </Button>
        <Button icon={FlaskConical} onClick={startDemo}>
          Try the simulated listener
        </Button>
      </div>
    </Card>
  );
}
