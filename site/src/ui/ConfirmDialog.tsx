import { signal } from "@preact/signals";
import { Button } from "./controls";
import { Dialog } from "./layout";

const pendingConfirmation = signal<{
  title: string;
  text: string;
  confirmLabel: string;
  resolve: (isConfirmed: boolean) => void;
}>();

/** Shows a confirmation dialog for an irreversible action. Resolves to true if the user confirms. */
export function requestConfirmation(title: string, text: string, confirmLabel: string) {
  return new Promise<boolean>((resolve) => {
    pendingConfirmation.value = { title, text, confirmLabel, resolve };
  }).finally(() => {
    pendingConfirmation.value = undefined;
  });
}

export function ConfirmDialog() {
  if (!pendingConfirmation.value) return null;
  const { title, text, confirmLabel, resolve } = pendingConfirmation.value;
  return (
    <Dialog title={title} onClose={() => resolve(false)}>
      <p>{text} This cannot be undone.</p>
      <div class="actions end">
        <Button onClick={() => resolve(false)}>Keep</Button>
        <Button variant="danger" onClick={() => resolve(true)}>
          {confirmLabel}
        </Button>
      </div>
    </Dialog>
  );
}
