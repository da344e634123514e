import { effect } from "@preact/signals";
import { savedLibrary } from "../library/local-files";
import { createPreference } from "./preference";
import { navigateTo, route } from "./route";
import { isDemo, status } from "./session";

/** Only the engine knows whether there is a history, so the first screen is chosen from the previous visit's result. */
export function skipWelcomeIfReturning() {
  const isReturningUser = createPreference("returning", false);
  if (isReturningUser.value && !route.value) navigateTo("for-you", { replace: true });
  effect(() => {
    if (status.value && !isDemo.value)
      isReturningUser.value = status.value.plays + status.value.library > 0 || !!savedLibrary.value;
  });
}
