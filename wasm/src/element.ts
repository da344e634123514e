import { createUrlResolver } from "./page-urls.js";
import {
  readFlag,
  readPendingVisits,
  reconcilePause,
  type Visit,
  writeFlag,
  writePendingVisits,
} from "./pending-visits.js";
import type { Ebb, Track } from "./types.js";

const defaultCount = 3;

// Server rendering has no HTMLElement, and importing this module there must not throw.
const BaseElement = (globalThis.HTMLElement ?? class {}) as typeof HTMLElement;

/**
 * `<ebb-next table="/table.ebb">` records the page view and lists what to read next. If it contains the links
 * of `ebb related`, it personalizes them. Other children are the fallback, shown until there is a suggestion.
 * Attributes: `table`, `base`, `count` and `name`.
 */
export class EbbNext extends BaseElement {
  #viewportObserver = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      this.#viewportObserver.disconnect();
      this.#loadSuggestions().then(
        (state) => this.setAttribute("state", state),
        (error) => {
          this.setAttribute("state", "error");
          reportError(error);
        },
      );
    },
    { rootMargin: "400px" },
  );

  #listenerController: AbortController | undefined;
  /** The original children, after a list has replaced them. */
  #fallbackNodes: Node[] | undefined;
  /** The list that was written at build time, if any. */
  #staticList: HTMLElement | null = null;
  /** The current page view, unless it began during a pause. */
  #recordableVisit: Visit | undefined;

  get #name() {
    return this.getAttribute("name") ?? "next";
  }

  connectedCallback() {
    this.#listenerController = new AbortController();
    const { signal } = this.#listenerController;
    // A prerendered page may never be shown, and a page in the back/forward cache may be shown again.
    if ("prerendering" in document && document.prerendering) {
      document.addEventListener("prerenderingchange", () => this.#handlePageView(), { signal });
    } else {
      this.#handlePageView();
    }
    addEventListener("pagehide", endCurrentVisit, { signal });
    addEventListener("pageshow", ({ persisted }) => persisted && this.#handlePageView(), { signal });
  }

  disconnectedCallback() {
    this.#listenerController?.abort();
    this.#viewportObserver.disconnect();
  }

  #handlePageView() {
    this.#staticList ??= this.querySelector<HTMLElement>(":scope > [data-related]");
    const [name, visit] = [this.#name, getCurrentVisit()];
    const pendingVisits = readPendingVisits(name).filter(({ at, url }) => at !== visit.at || url !== visit.url);
    this.#recordableVisit = readFlag(name, "paused") ? undefined : visit;
    if (this.#recordableVisit) writePendingVisits(name, [...pendingVisits, visit]);
    const hasHistory = readFlag(name, "recorded") || pendingVisits.some(({ url }) => url !== visit.url);
    // The static links are already the best for a reader without a history, and for a view that is not recorded.
    if (this.#staticList && !(hasHistory && this.#recordableVisit)) this.setAttribute("state", "ready");
    else this.#viewportObserver.observe(this);
  }

  /** Resolves to the value for the `state` attribute. */
  async #loadSuggestions() {
    const tableAttribute = this.getAttribute("table");
    const tableUrl = new URL(tableAttribute ?? "table.ebb", tableAttribute ? document.baseURI : import.meta.url);
    const baseUrl = new URL(this.getAttribute("base") ?? new URL(".", tableUrl), document.baseURI);
    const { open } = await import("./ebb.js");
    const ebb = await open({ table: tableUrl, name: this.#name });
    try {
      const count = this.#staticList?.children.length ?? Number(this.getAttribute("count") ?? defaultCount);
      const pages = await predictPages(ebb, count, baseUrl, this.#recordableVisit);
      return this.#renderList(pages.flatMap((page) => createListItem(page, baseUrl) ?? []));
    } finally {
      await ebb.close();
    }
  }

  #renderList(listItems: Node[]) {
    if (this.#staticList) {
      // Replacing a focused link would send a keyboard user back to the top of the page.
      if (listItems.length > 0 && !this.matches(":focus-within")) replaceItemsInPlace(this.#staticList, listItems);
      return "ready";
    }
    if (listItems.length === 0) {
      if (this.#fallbackNodes) this.replaceChildren(...this.#fallbackNodes);
      return "empty";
    }
    const list = document.createElement("ol");
    list.append(...listItems);
    this.#fallbackNodes ??= [...this.childNodes];
    this.replaceChildren(list);
    return "ready";
  }
}

/** Replaces the children of `list` and preserves its height, by truncating the links to one line if they need more. */
function replaceItemsInPlace(list: HTMLElement, listItems: Node[]) {
  const originalHeight = list.offsetHeight;
  list.style.minBlockSize = getComputedStyle(list).blockSize;
  list.replaceChildren(...listItems);
  if (list.offsetHeight <= originalHeight) return;
  for (const anchor of list.querySelectorAll("a")) {
    anchor.title = anchor.text;
    anchor.style.cssText =
      "display:inline-block;max-inline-size:100%;vertical-align:top;white-space:nowrap;overflow:hidden;text-overflow:ellipsis";
  }
}

let currentVisit: Visit | undefined;

/** All elements on a page share one visit, so it is recorded once. It has no `playedMs`, so it is not a skip. */
function getCurrentVisit(): Visit {
  const canonicalLink = document.querySelector<HTMLLinkElement>("link[rel=canonical]");
  const { pathname, search } = new URL(canonicalLink?.href || location.href);
  const url = pathname + search;
  if (currentVisit?.url !== url) currentVisit = { title: document.title || pathname, url, at: Date.now() };
  return currentVisit;
}

function endCurrentVisit() {
  currentVisit = undefined;
}

/** Records the pending visits and `visit`, and resolves to at most `count` pages to read next. */
async function predictPages(ebb: Ebb, count: number, baseUrl: URL, visit: Visit | undefined): Promise<Track[]> {
  const { paused, plays, table } = await ebb.status();
  reconcilePause(ebb.name, paused);
  // Only the table has each page's URL in the form that identifies it. Without one, the visits stay pending.
  if (table.items === 0) return [];
  const knownPages = await ebb.predict({ count: table.items + plays });
  const resolveUrl = createUrlResolver(
    knownPages.flatMap(({ url }) => url ?? []),
    baseUrl,
  );
  if (!paused) await recordPendingVisits(ebb, visit, resolveUrl);
  // During a pause the engine does not know that the current page has been read.
  const currentUrls = [resolveUrl(getCurrentVisit().url), resolveUrl(location.href)];
  const pages = await ebb.predict({ count: count + currentUrls.length, unheard: true });
  return pages.filter(({ url }) => !currentUrls.includes(url)).slice(0, count);
}

async function recordPendingVisits(
  ebb: Ebb,
  latestVisit: Visit | undefined,
  resolveUrl: (url: string) => string | undefined,
) {
  // latestVisit is not pending if localStorage is unavailable. Otherwise the engine drops the duplicate.
  const visits = readPendingVisits(ebb.name).concat(latestVisit ?? []);
  await ebb.record(visits.map((visit) => ({ ...visit, url: resolveUrl(visit.url) ?? visit.url.replace(/\?.*/, "") })));
  writeFlag(ebb.name, "recorded", true);
  // Another tab may have added visits in the meantime.
  const recordedTimestamps = new Set(visits.map((visit) => visit.at));
  const remainingVisits = readPendingVisits(ebb.name).filter((visit) => !recordedTimestamps.has(visit.at));
  writePendingVisits(ebb.name, remainingVisits);
}

function createListItem({ title, url }: Track, baseUrl: URL) {
  if (!url) return undefined;
  const anchor = Object.assign(document.createElement("a"), { href: url, textContent: title, dir: "auto" });
  if (!["http:", "https:"].includes(anchor.protocol)) return undefined;
  anchor.href = new URL(url, baseUrl).href;
  const listItem = document.createElement("li");
  listItem.append(anchor);
  return listItem;
}

if (globalThis.customElements && !customElements.get("ebb-next")) customElements.define("ebb-next", EbbNext);

declare global {
  interface HTMLElementTagNameMap {
    "ebb-next": EbbNext;
  }
}
