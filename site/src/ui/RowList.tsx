import type { ComponentChild } from "preact";
import { useRef } from "preact/hooks";
import { useRovingFocus } from "./focus";

interface RowListProps {
  label: string;
  class: string;
  /** One `<li>` for each row. */
  children: ComponentChild[];
}

/** A list that is one tab stop. Arrow keys move between its rows. */
export function RowList({ label, class: className, children }: RowListProps) {
  const listRef = useRef<HTMLUListElement>(null);
  const { listProps } = useRovingFocus(listRef, children.length);
  return (
    <ul ref={listRef} class={className} aria-label={label} {...listProps}>
      {children}
    </ul>
  );
}
