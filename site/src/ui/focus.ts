// Keyboard focus in lists: one tab stop for each list, arrow keys between rows, and recovery when a row is removed.
import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const listControls = (row: Element) => [...row.querySelectorAll<HTMLElement>("button, a")];

/** A virtual list renders only some rows, and numbers them with `aria-posinset`. */
function getRowIndex(row: Element) {
  const position = row.getAttribute("aria-posinset");
  return position ? Number(position) - 1 : [...(row.parentElement?.children ?? [])].indexOf(row);
}

function locateControl(control: Element) {
  const row = control.closest("li");
  const controlIndex = row ? listControls(row).indexOf(control as HTMLElement) : -1;
  return row?.parentElement ? { list: row.parentElement, rowIndex: getRowIndex(row), controlIndex } : undefined;
}

function getControl(row: Element | undefined, controlIndex: number) {
  const controls = row ? listControls(row) : [];
  return controls[controlIndex] ?? controls.at(-1);
}

/** Makes only the active row of a list tabbable. A virtual list must render the row at `activeIndex`. */
export function useRovingFocus(listRef: RefObject<HTMLElement | null>, rowCount: number, columnCount = 1) {
  const [requestedIndex, setRequestedIndex] = useState(0);
  const pendingControlIndex = useRef<number | undefined>(undefined);
  const activeIndex = Math.min(requestedIndex, rowCount - 1);

  useLayoutEffect(() => {
    for (const row of listRef.current?.children ?? []) {
      const isActive = getRowIndex(row) === activeIndex;
      for (const control of listControls(row)) control.tabIndex = isActive ? 0 : -1;
      if (isActive && pendingControlIndex.current !== undefined) getControl(row, pendingControlIndex.current)?.focus();
    }
    pendingControlIndex.current = undefined;
  });

  function onKeyDown(event: KeyboardEvent) {
    const location = locateControl(event.target as Element);
    const deltas: Record<string, number> = {
      ...{ ArrowUp: -columnCount, ArrowDown: columnCount, PageUp: -10 * columnCount, PageDown: 10 * columnCount },
      ...{ Home: -rowCount, End: rowCount },
      ...(columnCount > 1 && { ArrowLeft: -1, ArrowRight: 1 }),
    };
    const delta = deltas[event.key];
    if (!location || !delta || event.defaultPrevented || event.altKey || event.metaKey) return;
    event.preventDefault();
    const index = Math.min(Math.max(location.rowIndex + delta, 0), rowCount - 1);
    if (index === activeIndex) return;
    pendingControlIndex.current = location.controlIndex;
    setRequestedIndex(index);
  }

  const onFocusIn = (event: FocusEvent) => setRequestedIndex(locateControl(event.target as Element)?.rowIndex ?? 0);
  return { activeIndex, listProps: { onKeyDown, onFocusIn } };
}

/**
 * Whenever a DOM change drops the focus, moves it to the same control in the row that took the old one's place, or
 * else to the previously focused element or the view's heading.
 */
export function retainFocus() {
  const maxRecordCount = 4;
  let records: { element: HTMLElement; location: ReturnType<typeof locateControl> }[] = [];
  addEventListener("focusin", ({ target }) => {
    const element = target as HTMLElement;
    records = [{ element, location: locateControl(element) }, ...records].slice(0, maxRecordCount);
  });
  // A click on the background drops the focus on purpose.
  addEventListener("pointerdown", ({ target }) => {
    if (!(target as Element).closest("button, a, input, dialog")) records = [];
  });

  new MutationObserver(() => {
    if (records.length === 0 || document.activeElement !== document.body) return;
    const candidates = records.flatMap(({ element, location }) => {
      if (element.isConnected || !location?.list.isConnected) return element;
      const rows = [...location.list.children];
      const row = rows.find((other) => getRowIndex(other) >= location.rowIndex) ?? rows.at(-1);
      return getControl(row, location.controlIndex) ?? [];
    });
    for (const candidate of [...candidates, ...document.querySelectorAll<HTMLElement>("dialog button, h1")]) {
      candidate.focus({ preventScroll: true });
      if (document.activeElement === candidate) return;
    }
  }).observe(document.body, { childList: true, subtree: true });
}
