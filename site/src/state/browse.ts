// Navigation within the library. Browser history entries contain only an index, because they outlast an erase.
import { computed, signal } from "@preact/signals";
import { type GroupKind, type LibraryGroup, libraryGroups } from "../library/groups";
import { createPreference } from "./preference";
import { route } from "./route";
import { sessionEvents } from "./session";

export const libraryTab = createPreference<"track" | GroupKind>("library-tab", "track");
export const libraryFilter = signal("");

let visitedGroups: Pick<LibraryGroup, "kind" | "key">[] = [];
const visitIndex = signal<number>();

/** The album, artist or genre that the library shows, if any. */
export const openedGroup = computed(() => {
  const visit = visitedGroups[visitIndex.value ?? -1];
  return visit && libraryGroups[visit.kind].value.find((group) => group.key === visit.key);
});

export function openGroup({ kind, key }: LibraryGroup) {
  const index = visitedGroups.push({ kind, key }) - 1;
  history.pushState({ visitIndex: index }, "", "#library");
  route.value = "library";
  visitIndex.value = index;
  scrollTo(0, 0);
}

addEventListener("popstate", () => {
  visitIndex.value = history.state?.visitIndex;
});

sessionEvents.addEventListener("erase", () => {
  visitedGroups = [];
  libraryFilter.value = "";
});
