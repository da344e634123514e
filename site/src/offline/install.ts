import { signal } from "@preact/signals";
import { showNotice } from "../state/notices";

/** Opens the browser's install dialog. Undefined unless the browser has fired `beforeinstallprompt`. */
export const showInstallPrompt = signal<() => void>();

export const isIos = navigator.standalone !== undefined && navigator.maxTouchPoints > 0;

/** On iOS the installed app has separate storage, so it would not see a history imported in the browser. */
export const shouldInstallFirst = isIos && !navigator.standalone;

/** Safari on a Mac, outside an app in the Dock. It clears a site's storage after seven days without a visit. */
export const isDesktopSafari =
  !isIos && !navigator.standalone && /Macintosh.* Version\/[\d.]+ Safari\//.test(navigator.userAgent);

/** Set if the app could not be cached for offline use. */
export const isOnlineOnly = signal(false);

window.addEventListener("beforeinstallprompt", (event) => {
  event.preventDefault();
  showInstallPrompt.value = () => {
    showInstallPrompt.value = undefined;
    event.prompt();
  };
});

/** Resolves to true once the service worker is active, or to false if it cannot be installed. */
export function waitForServiceWorker() {
  return new Promise<boolean>((resolve) => {
    navigator.serviceWorker?.ready.then(() => resolve(true));
    isOnlineOnly.subscribe((hasFailed) => hasFailed && resolve(false));
  });
}

/** Precaches the app for offline use. A new version activates when the listener chooses Update or closes every tab. */
export async function registerServiceWorker() {
  const container = navigator.serviceWorker;
  const registration = await container?.register("sw.js").catch(() => undefined);
  if (!registration) {
    isOnlineOnly.value = true;
    return;
  }

  function applyUpdate() {
    if (!registration?.waiting) return location.reload();
    container.oncontrollerchange = () => location.reload();
    container.onmessage = () => notifyUpdate("Close Ebb’s other tabs to update.");
    registration.waiting.postMessage("skip-waiting");
  }

  function notifyUpdate(text = "A new version of Ebb is ready.") {
    if (registration?.waiting && container.controller)
      showNotice(text, { action: { label: "Update", run: applyUpdate }, persistent: true });
  }

  function watchInstallation() {
    const worker = registration?.installing;
    worker?.addEventListener("statechange", () => {
      if (worker.state !== "redundant" || registration?.active || registration?.installing) return notifyUpdate();
      isOnlineOnly.value = true;
      showNotice(
        "Ebb will not work offline yet: this site did not serve all of its files. It will try again next time.",
      );
    });
  }

  registration.addEventListener("updatefound", watchInstallation);
  watchInstallation();
  notifyUpdate();
}
