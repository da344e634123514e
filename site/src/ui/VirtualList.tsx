import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { useRovingFocus } from "./focus";

const listRowHeightPixels = 60;
const minTileWidthPixels = 160;
const tileCaptionHeightPixels = 52;
const overscanPixels = 480;

interface VirtualListProps<T> {
  label: string;
  items: T[];
  /** Lays the items out as square tiles with captions, instead of as rows. */
  grid?: boolean;
  children: (item: T, index: number) => ComponentChildren;
}

/** A list that scrolls with the page and renders only the items near the viewport. */
export function VirtualList<T>({ label, items, grid, children }: VirtualListProps<T>) {
  const listRef = useRef<HTMLUListElement>(null);
  const [width, setWidth] = useState(0);
  const [firstRow, setFirstRow] = useState(0);
  const [rowCount, setRowCount] = useState(0);
  const columnCount = grid ? Math.max(2, Math.floor(width / minTileWidthPixels)) : 1;
  const rowHeight = grid ? Math.round(width / columnCount) + tileCaptionHeightPixels : listRowHeightPixels;
  const { activeIndex, listProps } = useRovingFocus(listRef, items.length, columnCount);

  useLayoutEffect(() => {
    const controller = new AbortController();
    function measureViewport() {
      const { top = 0, width: listWidth = 0 } = listRef.current?.getBoundingClientRect() ?? {};
      setWidth(listWidth);
      setFirstRow(Math.max(0, Math.floor((-top - overscanPixels) / rowHeight)));
      setRowCount(Math.ceil((innerHeight + 2 * overscanPixels) / rowHeight) + 1);
    }
    for (const type of ["scroll", "resize"])
      addEventListener(type, measureViewport, { passive: true, signal: controller.signal });
    measureViewport();
    return () => controller.abort();
  }, [items, rowHeight]);

  const startIndex = firstRow * columnCount;
  const visibleIndexes = items.slice(startIndex, startIndex + rowCount * columnCount).map((_, i) => startIndex + i);
  // The active item stays rendered, so that scrolling keeps the focus and the list's tab stop.
  const indexes = [...new Set([...visibleIndexes, activeIndex])].filter((index) => index >= 0).sort((a, b) => a - b);
  return (
    <ul
      ref={listRef}
      class="virtual-list"
      aria-label={label}
      style={{ height: `${Math.ceil(items.length / columnCount) * rowHeight}px` }}
      {...listProps}
    >
      {indexes.map((index) => (
        <li
          key={index}
          aria-posinset={index + 1}
          aria-setsize={items.length}
          style={{
            top: `${Math.floor(index / columnCount) * rowHeight}px`,
            left: `${((index % columnCount) * 100) / columnCount}%`,
            width: `${100 / columnCount}%`,
            height: `${rowHeight}px`,
          }}
        >
          <MemoizedRow cacheKey={items}>{() => children(items[index] as T, index)}</MemoizedRow>
        </li>
      ))}
    </ul>
  );
}

/** Calls `children` again only when `cacheKey` changes, so that scrolling renders only the newly visible rows. */
function MemoizedRow({ cacheKey, children }: { cacheKey: unknown; children: () => ComponentChildren }) {
  return <>{useMemo(children, [cacheKey])}</>;
}
