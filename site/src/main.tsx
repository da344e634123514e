import { render } from "preact";
import { restoreLibrary } from "./library/local-files";
import { restoreServer } from "./library/server/connection";
import { registerServiceWorker } from "./offline/install";
import { connectMediaSession } from "./player/media-session";
import { recoverUnfinishedPlay } from "./player/recording";
import { handleShortcut } from "./player/shortcuts";
import { startBackups } from "./state/backup";
import { skipWelcomeIfReturning } from "./state/initial-route";
import { showError } from "./state/notices";
import { userEngine } from "./state/session";
import { startSettingsSync } from "./state/settings";
import { guardAgainstDoubleTaps } from "./ui/double-tap";
import { retainFocus } from "./ui/focus";
import { App } from "./views/App";

// Event handlers return their promises uncaught, so this listener reports every failure.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  showError(event.reason);
});

skipWelcomeIfReturning();
render(<App />, document.getElementById("app") as HTMLElement);
if (navigator.mediaSession) connectMediaSession(navigator.mediaSession);
addEventListener("keydown", handleShortcut);
guardAgainstDoubleTaps();
retainFocus();
restoreLibrary();
restoreServer();
recoverUnfinishedPlay().catch(() => {}); // `engineError` already reports that the engine failed to open.
startSettingsSync();
startBackups();
// Precaching starts after the engine opens, so that it does not compete with the engine's download.
userEngine.value.then(registerServiceWorker, registerServiceWorker);
