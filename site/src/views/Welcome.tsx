import { FileUp, FlaskConical, FolderOpen, type LucideIcon } from "lucide-preact";
import { canOpenDirectories, openMusic } from "../library/local-files";
import { connectedServer } from "../library/server/connection";
import { isOnlineOnly } from "../offline/install";
import { selectAndImportHistory } from "../state/imports";
import { navigateTo, type Route } from "../state/route";
import { type Mode, setMode, userEngine } from "../state/session";
import { Logo, WaveBackground } from "../ui/artwork";
import { SafariBanner } from "./Backup";
import { ExportHelp, InstallBanner } from "./Import";
import { openServerDialog } from "./Server";

function openView(mode: Mode, route: Route) {
  setMode(mode);
  navigateTo(route);
}

/** Opens the search view on the site's table, or on the simulated one if the site has none. */
async function openCatalogSearch() {
  const { table } = await (await userEngine.value).status();
  openView(table.items > 0 ? "user" : "empty-demo", "search");
}

function StartOption({
  icon: Icon,
  title,
  text,
  onClick,
}: {
  icon: LucideIcon;
  title: string;
  text: string;
  onClick: () => unknown;
}) {
  return (
    <button type="button" class="start-option" onClick={onClick}>
      <Icon />
      <strong>{title}</strong>
      <span>{text}</span>
    </button>
  );
}

export function Welcome() {
  return (
    <main class="welcome">
      <WaveBackground />
      <p class="brand">
        <Logo />
        Ebb
      </p>
      <h1 tabIndex={-1}>
        It learns what you’ll play next, <em>and tells no one.</em>
      </h1>
      <p class="intro">
        Ebb is a music player and recommender that runs wholly in this browser. There is no account, and your history
        never leaves this device.{!isOnlineOnly.value && " It works offline."}
      </p>
      <InstallBanner />
      <SafariBanner />
      <div class="start-options">
        <StartOption
          icon={FileUp}
          title="Bring your history"
          text="Drop the download from Spotify, Last.fm, Apple Music or YouTube here, as it came."
          onClick={selectAndImportHistory}
        />
        <StartOption
          icon={FolderOpen}
          title={canOpenDirectories ? "Open your music folder" : "Choose your music files"}
          text="Play your own files, with an auto-DJ that learns from every play and skip."
          onClick={openMusic}
        />
        <StartOption
          icon={FlaskConical}
          title="Try a simulated listener"
          text="Look around with invented music and habits. One click, and it’s gone."
          onClick={() => openView("demo", "for-you")}
        />
      </div>
      <div class="secondary-options">
        <p>
          Or start from nothing:{" "}
          <button type="button" onClick={openCatalogSearch}>
            search a catalog and mark what you’d play
          </button>
          .
        </p>
        {!connectedServer.value && (
          <button type="button" onClick={openServerDialog}>
            Play from a music server
          </button>
        )}
        <ExportHelp />
      </div>
    </main>
  );
}
