import {
  ChartColumn,
  ChartSpline,
  FlaskConical,
  LibraryBig,
  Search as SearchIcon,
  ShieldCheck,
  Waves,
} from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { connectedServer } from "../library/server/connection";
import { currentItem } from "../player/queue";
import { navigateTo, type Route, route } from "../state/route";
import { engineError, isDemo, mode, reopenUserEngine, setMode, status } from "../state/session";
import { Logo } from "../ui/artwork";
import { ConfirmDialog } from "../ui/ConfirmDialog";
import { Button } from "../ui/controls";
import { openDialog } from "../ui/dialogs";
import { ErrorBanner } from "../ui/layout";
import { Notices } from "../ui/Notices";
import { SubjectMenu } from "../ui/SubjectMenu";
import { BackupPermissionBanner } from "./Backup";
import { Data } from "./Data";
import { ForYou } from "./ForYou";
import { DropTarget, ImportDialog } from "./Import";
import { Library } from "./Library";
import { PlayerBar } from "./PlayerBar";
import { Search } from "./Search";
import { ServerDialog } from "./Server";
import { ShortcutsDialog } from "./Shortcuts";
import { Statistics } from "./Statistics";
import { Taste } from "./Taste";
import { Welcome } from "./Welcome";

const views = {
  "for-you": { name: "For you", Icon: Waves, View: ForYou },
  search: { name: "Search", Icon: SearchIcon, View: Search },
  library: { name: "Library", Icon: LibraryBig, View: Library },
  statistics: { name: "Statistics", Icon: ChartColumn, View: Statistics },
  taste: { name: "Your taste", Icon: ChartSpline, View: Taste },
  data: { name: "Your data", Icon: ShieldCheck, View: Data },
} satisfies Record<Route, unknown>;

export function App() {
  const currentRoute = route.value;
  const previousRoute = useRef(currentRoute);
  useLayoutEffect(() => {
    document.title = currentRoute ? `${views[currentRoute].name} · Ebb` : "Ebb";
    if (previousRoute.current === currentRoute) return;
    previousRoute.current = currentRoute;
    scrollTo(0, 0);
    document.querySelector("h1")?.focus({ preventScroll: true });
  }, [currentRoute]);

  return (
    <>
      {currentRoute ? <Shell currentRoute={currentRoute} /> : <Welcome />}
      <DropTarget />
      <ImportDialog />
      <ServerDialog />
      <SubjectMenu />
      <ConfirmDialog />
      {openDialog.value === "shortcuts" && <ShortcutsDialog />}
      <Notices />
    </>
  );
}

function Shell({ currentRoute }: { currentRoute: Route }) {
  const { View } = views[currentRoute];
  return (
    <div class="shell">
      <nav aria-label="Views">
        <SkipLinks />
        <button type="button" class="brand" onClick={() => navigateTo(undefined)}>
          <Logo />
          Ebb
        </button>
        {Object.entries(views).map(([path, { name, Icon }]) => (
          <a key={path} href={`#${path}`} aria-current={path === currentRoute ? "page" : undefined}>
            <Icon />
            {name}
          </a>
        ))}
        <p>Your history stays on this device.{connectedServer.value && " Your server sees what you load."}</p>
      </nav>
      {/* Precedes the view, so that its tab order comes before the library's rows. */}
      <PlayerBar />
      <main>
        <StatusBanner />
        <BackupPermissionBanner />
        <View key={mode.value} />
      </main>
    </div>
  );
}

/** Buttons, because the URL fragment is the route. */
function SkipLinks() {
  const focusElement = (selector: string) => () => document.querySelector<HTMLElement>(selector)?.focus();
  return (
    <>
      <button type="button" class="skip-link" onClick={focusElement("h1")}>
        Skip to the content
      </button>
      {currentItem.value && !isDemo.value && (
        <button type="button" class="skip-link" onClick={focusElement(".transport .primary")}>
          Skip to the player
        </button>
      )}
    </>
  );
}

function leaveDemo() {
  setMode("user");
  navigateTo(undefined);
}

function StatusBanner() {
  if (engineError.value) {
    return (
      <ErrorBanner title="Ebb’s engine did not start." error={engineError.value}>
        <Button onClick={isDemo.value ? () => setMode(mode.value) : reopenUserEngine}>Start it again</Button>
      </ErrorBanner>
    );
  }
  if (isDemo.value) {
    return (
      <div class="banner">
        <FlaskConical />
        <p>
          <strong>Simulated {mode.value === "demo" ? "listener" : "catalog"}.</strong> Invented music; nothing is saved.
        </p>
        <Button onClick={leaveDemo}>Leave the demo</Button>
      </div>
    );
  }
  if (!status.value?.paused) return null;
  return (
    <div class="banner">
      <p>
        <strong>Recording is paused.</strong> Ebb learns nothing from what you play until you resume it in{" "}
        <a href="#data">your data</a>.
      </p>
    </div>
  );
}
