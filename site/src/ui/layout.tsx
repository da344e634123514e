import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { describeError, getErrorDetail } from "../state/errors";
import { incrementRevision } from "../state/session";
import { Logo } from "./artwork";
import { Button, IconButton } from "./controls";
import { dialogStack } from "./dialogs";
import { ErrorDetail, Notices } from "./Notices";
import type { QueryResult } from "./query";

interface TitledProps {
  title: string;
  children?: ComponentChildren;
}

export function Page({
  title,
  subtitle,
  actions,
  children,
}: TitledProps & { subtitle?: string; actions?: ComponentChildren }) {
  return (
    <>
      <header class="page-header">
        <h1 tabIndex={-1}>{title}</h1>
        {subtitle && <p>{subtitle}</p>}
        {actions && <div class="actions">{actions}</div>}
      </header>
      {children}
    </>
  );
}

export function Card({
  title,
  headerActions,
  wide,
  children,
}: TitledProps & { headerActions?: ComponentChildren; wide?: boolean }) {
  const id = useId();
  return (
    <section class={wide ? "card wide" : "card"} aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        {headerActions}
      </header>
      {children}
    </section>
  );
}

export function EmptyState({ title, children }: TitledProps) {
  return (
    <div class="empty">
      <Logo />
      <p class="empty-title">{title}</p>
      {children}
    </div>
  );
}

export function ErrorBanner({ error, title, children }: Partial<TitledProps> & { error: unknown }) {
  return (
    <div class="error-banner" role="alert">
      <div>
        <p>
          {title} {describeError(error)}
        </p>
        <ErrorDetail detail={getErrorDetail(error)} />
      </div>
      {children}
    </div>
  );
}

/** Renders `children` with the value of `result`, a skeleton while it loads, or its error. */
export function QueryView<T>({
  result,
  skeletonRowCount = 3,
  children,
}: {
  result: QueryResult<T>;
  skeletonRowCount?: number;
  children: (value: T) => ComponentChildren;
}) {
  if (result.error !== undefined) {
    return (
      <ErrorBanner error={result.error}>
        <Button onClick={incrementRevision}>Try again</Button>
      </ErrorBanner>
    );
  }
  if (result.value !== undefined) return <>{children(result.value)}</>;
  return (
    <div class="skeleton" role="status" aria-label="Loading">
      {Array.from({ length: skeletonRowCount }, () => (
        <div />
      ))}
    </div>
  );
}

interface DialogProps extends TitledProps {
  onClose: () => void;
  /** Docks the dialog to the side of a wide screen. */
  side?: boolean;
  /** Only Escape and the dialog's buttons close it. */
  ignoreBackdropClick?: boolean;
}

/** A modal dialog that is open while it is mounted. */
export function Dialog({ title, onClose, side, ignoreBackdropClick, children }: DialogProps) {
  const dialogRef = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const dialogElement = dialogRef.current;
    dialogElement?.showModal();
    dialogStack.value = [...dialogStack.peek(), id];
    return () => {
      // `close()` restores the focus, which removing the element would not.
      dialogElement?.close();
      dialogStack.value = dialogStack.peek().filter((otherId) => otherId !== id);
    };
  }, []);
  return (
    <dialog
      ref={dialogRef}
      class={side ? "side" : undefined}
      aria-labelledby={id}
      closedby={ignoreBackdropClick ? "closerequest" : "any"}
      onClose={(event) => event.currentTarget.isConnected && onClose()}
    >
      <header class="dialog-header">
        <h2 id={id}>
          <bdi>{title}</bdi>
        </h2>
        <IconButton icon={X} label="Close" onClick={onClose} />
      </header>
      {children}
      <Notices dialogId={id} />
    </dialog>
  );
}
