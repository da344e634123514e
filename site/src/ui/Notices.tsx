import { X } from "lucide-preact";
import { dismissNotice, notices, runNoticeAction } from "../state/notices";
import { Button, IconButton } from "./controls";
import { dialogStack } from "./dialogs";

export function ErrorDetail({ detail }: { detail: string | undefined }) {
  if (!detail) return null;
  return (
    <details class="error-detail">
      <summary>Details</summary>
      {detail}
    </details>
  );
}

/** A modal dialog makes the page inert, so only the instance in the topmost dialog, if any, shows the notices. */
export function Notices({ dialogId }: { dialogId?: string }) {
  if (dialogStack.value.at(-1) !== dialogId) return null;
  return (
    <section class="notices" aria-label="Notices" aria-live="polite">
      {notices.value.map((notice) => (
        <div class="notice" key={notice.topic}>
          <div>
            <p>{notice.text}</p>
            <ErrorDetail detail={notice.detail} />
          </div>
          {notice.action && (
            <Button variant="plain" onClick={() => runNoticeAction(notice)}>
              {notice.action.label}
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => dismissNotice(notice)} />
        </div>
      ))}
    </section>
  );
}
