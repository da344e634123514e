import { shortcuts } from "../player/shortcuts";
import { closeDialog } from "../ui/dialogs";
import { Dialog } from "../ui/layout";

export function ShortcutsDialog() {
  const rows = [...shortcuts, { keys: ["↑ ↓"], label: "Move in a list" }];
  return (
    <Dialog title="Keyboard shortcuts" onClose={closeDialog}>
      <dl class="shortcuts">
        {rows.map(({ keys, label }) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>
              {keys.map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
