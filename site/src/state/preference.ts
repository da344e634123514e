import { signal } from "@preact/signals";
import { sessionEvents } from "./session";
import { appName } from "./store";

/**
 * Returns a signal persisted in `localStorage` under `name`. Erasing the listener's data resets it to
 * `defaultValue`.
 */
export function createPreference<T>(name: string, defaultValue: T) {
  const key = `ebb:${appName}:${name}`;
  const preference = signal<T>(
    ignoreStorageError(() => JSON.parse(localStorage.getItem(key) ?? "null")) ?? defaultValue,
  );
  preference.subscribe((newValue) =>
    ignoreStorageError(() =>
      newValue === defaultValue ? localStorage.removeItem(key) : localStorage.setItem(key, JSON.stringify(newValue)),
    ),
  );
  sessionEvents.addEventListener("erase", () => {
    preference.value = defaultValue;
  });
  return preference;
}

/** If `localStorage` is blocked or full, a preference lasts until the page is closed. */
export function ignoreStorageError<T>(operation: () => T) {
  try {
    return operation();
  } catch {
    return undefined;
  }
}
