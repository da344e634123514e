import { signal } from "@preact/signals";

/** The open one of the dialogs that a keyboard shortcut can open. */
export const openDialog = signal<"queue" | "shortcuts">();

export function closeDialog() {
  openDialog.value = undefined;
}

/** The IDs of all open dialogs, the topmost last. */
export const dialogStack = signal<string[]>([]);
