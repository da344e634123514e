import { signal } from "@preact/signals";

const routes = ["for-you", "search", "library", "statistics", "taste", "data"] as const;
export type Route = (typeof routes)[number];

// The route is in the URL fragment, which is not sent to the server. It never contains a track or artist name, which
// the browser history would retain.
const parseRoute = () => routes.find((name) => location.hash === `#${name}`);

/** The open view, or undefined for the welcome screen. */
export const route = signal(parseRoute());

addEventListener("hashchange", () => {
  route.value = parseRoute();
});

export function navigateTo(target: Route | undefined, { replace = false } = {}) {
  route.value = target;
  location[replace ? "replace" : "assign"](`#${target ?? ""}`);
}
