import { signal } from "@preact/signals";
import { describeError, getErrorDetail } from "./errors";

export interface Notice {
  text: string;
  /** A technical message, which is shown on request. */
  detail?: string;
  action?: { label: string; run: () => unknown };
  /** A new notice replaces any with the same `topic`. The default is `text`. */
  topic?: string;
  /** Disables the timeout, so the notice is shown until it is dismissed. */
  persistent?: boolean;
}

const noticeTimeoutMs = 7000;
const actionTimeoutMs = 15_000;
const maxNoticeCount = 3;
const undoLabel = "Undo";

export const notices = signal<Notice[]>([]);

export function showNotice(text: string, options: Omit<Notice, "text"> = {}) {
  const notice = { text, topic: text, ...options };
  notices.value = [...notices.value.filter((other) => other.topic !== notice.topic), notice].slice(-maxNoticeCount);
  if (!notice.persistent) setTimeout(dismissNotice, notice.action ? actionTimeoutMs : noticeTimeoutMs, notice);
}

/** Reports a change that `undo` reverts. Two changes with the same `text` each keep their notice. */
export const showUndoNotice = (text: string, undo: () => unknown) =>
  showNotice(text, { action: { label: undoLabel, run: undo }, topic: String(Math.random()) });

export function dismissNotice(notice: Notice) {
  notices.value = notices.value.filter((other) => other !== notice);
}

export function dismissTopic(topic: string) {
  notices.value = notices.peek().filter((notice) => notice.topic !== topic);
}

export function runNoticeAction(notice: Notice) {
  dismissNotice(notice);
  return notice.action?.run();
}

const isUndoNotice = ({ action }: Notice) => action?.label === undoLabel;

/** An undo refers to one history, so it must not outlast that history's erasure. */
export function dismissUndoNotices() {
  notices.value = notices.peek().filter((notice) => !isUndoNotice(notice));
}

export function runLatestUndo() {
  const notice = notices.value.findLast(isUndoNotice);
  return notice && runNoticeAction(notice);
}

/** Shows `error` as a persistent notice, unless it is an `AbortError` from a cancellation. */
export function showError(error: unknown) {
  if (!(error instanceof Error && error.name === "AbortError"))
    showNotice(describeError(error), { detail: getErrorDetail(error), persistent: true });
}
