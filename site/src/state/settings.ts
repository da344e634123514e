// The app's own settings. `localStorage` has them before the engine opens, and the engine's `app` setting carries
// them into exports and to other tabs.
import { computed, effect, type Signal } from "@preact/signals";
import { createPreference } from "./preference";
import { revision, sessionEvents, userEngine } from "./session";

export const searchUrlPrefixes = {
  Spotify: "https://open.spotify.com/search/",
  "YouTube Music": "https://music.youtube.com/search?q=",
  "Apple Music": "https://music.apple.com/search?term=",
  Deezer: "https://www.deezer.com/search/",
};

const defaults = {
  /** The service in which a track without a `url` is searched. */
  service: "Spotify" as keyof typeof searchUrlPrefixes,
  volume: 1,
  autoDj: true,
  replayGain: true,
  /** "For you" lists only tracks that have a file. */
  libraryOnly: true,
};

type Values = typeof defaults;

const names = Object.keys(defaults) as (keyof Values)[];
const saveDelayMs = 500;

export const appSettings = Object.fromEntries(names.map((name) => [name, createPreference(name, defaults[name])])) as {
  [Name in keyof Values]: Signal<Values[Name]>;
};

/** The settings that differ from their defaults, as JSON. */
const serializedSettings = computed(() => {
  const changedNames = names.filter((name) => appSettings[name].value !== defaults[name]);
  return JSON.stringify(Object.fromEntries(changedNames.map((name) => [name, appSettings[name].value])));
});
/** `serializedSettings` at the last save or load. */
let syncedSettings = serializedSettings.peek();

/** Stores the settings in the engine. */
export async function saveSettings() {
  syncedSettings = serializedSettings.peek();
  const app = syncedSettings === "{}" ? undefined : syncedSettings;
  const ebb = await userEngine.value;
  if ((await ebb.settings()).app !== app) await ebb.settings({ app: app ?? null });
}

/** An export is untrusted, so an invalid value is read as the default. */
function parseSettings(json: string): Values {
  const isValid = (name: keyof Values, value: unknown) =>
    typeof value === typeof defaults[name] &&
    (typeof value !== "string" || Object.hasOwn(searchUrlPrefixes, value)) &&
    (typeof value !== "number" || (value >= 0 && value <= 1));
  try {
    const values = JSON.parse(json);
    const validNames = names.filter((name) => isValid(name, values[name]));
    return { ...defaults, ...Object.fromEntries(validNames.map((name) => [name, values[name]])) };
  } catch {
    return defaults;
  }
}

/** Applies the engine's settings. The volume belongs to a device, so only an import by the listener changes it. */
export async function loadSettings({ includeVolume = false } = {}) {
  const { app } = await (await userEngine.value).settings();
  const hasUnsavedChanges = serializedSettings.peek() !== syncedSettings;
  if (app === undefined || hasUnsavedChanges) return;
  const values = parseSettings(app);
  for (const name of names) if (includeVolume || name !== "volume") (appSettings[name] as Signal).value = values[name];
  syncedSettings = serializedSettings.peek();
}

export function startSettingsSync() {
  // `engineError` already reports that the engine failed to open.
  const ignoreError = () => {};
  effect(() => {
    serializedSettings.value;
    const saveIfChanged = () => serializedSettings.peek() !== syncedSettings && saveSettings().catch(ignoreError);
    const timer = setTimeout(saveIfChanged, saveDelayMs);
    return () => clearTimeout(timer);
  });
  // An erase resets both copies. If that counted as an unsaved change, it would overwrite an import's settings.
  sessionEvents.addEventListener("erase", () => {
    syncedSettings = serializedSettings.peek();
  });
  revision.subscribe(() => loadSettings().catch(ignoreError));
}
