import { signal } from "@preact/signals";

/** The width from which shell.css lays a side column out. */
const wideQuery = matchMedia("(width >= 72rem)");

export const isWideViewport = signal(wideQuery.matches);

wideQuery.addEventListener("change", () => {
  isWideViewport.value = wideQuery.matches;
});
