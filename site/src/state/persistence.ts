import { createPreference } from "./preference";
import { refreshStatus } from "./session";

/** Firefox shows a prompt, so Ebb asks by itself only once. */
const hasRequested = createPreference("persistence-requested", false);

/** Asks the browser not to evict the history. Resolves to whether it agrees. */
export async function requestPersistence() {
  hasRequested.value = true;
  const isPersisted = await navigator.storage?.persist?.().catch(() => false);
  await refreshStatus();
  return !!isPersisted;
}

/** Called at each import and play, since the first of them gives the history something to lose. */
export function requestPersistenceOnce() {
  if (!hasRequested.value) requestPersistence();
}
