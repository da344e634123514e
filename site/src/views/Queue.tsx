import { useSignal } from "@preact/signals";
import { formatReason } from "ebb-recommender";
import { GripVertical, X } from "lucide-preact";
import { skipToItem } from "../player/player";
import { moveItem, type QueueItem, removeItem, setUpcomingItems, upcomingItems } from "../player/queue";
import { showUndoNotice } from "../state/notices";
import { quoteSubject } from "../state/rules";
import { appSettings } from "../state/settings";
import { Button, IconButton, Switch } from "../ui/controls";
import { closeDialog } from "../ui/dialogs";
import { formatCount } from "../ui/format";
import { Dialog } from "../ui/layout";
import { RowList } from "../ui/RowList";
import { TrackRow } from "../ui/TrackRow";

const maxVisibleItemCount = 100;

function clearWithUndo() {
  const items = upcomingItems.value;
  setUpcomingItems([]);
  showUndoNotice("Cleared the queue.", () => setUpcomingItems(items));
}

export function QueueDialog() {
  const items = upcomingItems.value;
  return (
    <Dialog title="Queue" side onClose={closeDialog}>
      <div class="queue-options">
        <Switch checked={appSettings.autoDj.value} onChange={(checked) => (appSettings.autoDj.value = checked)}>
          Auto-DJ keeps it full
        </Switch>
        <Button disabled={items.length === 0} onClick={clearWithUndo}>
          Clear
        </Button>
      </div>
      <RowList class="tracks queue" label="Queued tracks">
        {items.slice(0, maxVisibleItemCount).map((item, index) => (
          <QueueRow key={item.key} item={item} index={index} />
        ))}
      </RowList>
      {items.length === 0 && <p class="muted">Nothing is queued.</p>}
      {items.length > maxVisibleItemCount && (
        <p class="muted">Then {formatCount(items.length - maxVisibleItemCount, "more track")}.</p>
      )}
    </Dialog>
  );
}

/** Returns the index at which a row that is dragged to `clientY` belongs. */
function findDropIndex(draggedRow: Element, clientY: number) {
  const otherRows = [...(draggedRow.parentElement?.children ?? [])].filter((row) => row !== draggedRow);
  return otherRows.map((row) => row.getBoundingClientRect()).filter(({ y, height }) => y + height / 2 < clientY).length;
}

function QueueRow({ item, index }: { item: QueueItem; index: number }) {
  const { track } = item;
  const drag = useSignal<{ startY: number; offsetY: number }>();

  function removeWithUndo() {
    removeItem(item);
    showUndoNotice(`Took ${quoteSubject({ track })} off the queue.`, () => moveItem(item, index));
  }

  function handleKeyDown(event: KeyboardEvent) {
    const delta = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!delta) return;
    event.preventDefault();
    moveItem(item, index + delta);
  }

  function handleDrop(event: PointerEvent) {
    const row = (event.target as Element).closest("li");
    const dropIndex = row && drag.value ? findDropIndex(row, event.clientY) : index;
    drag.value = undefined;
    if (dropIndex !== index) moveItem(item, dropIndex);
  }

  return (
    <li class={drag.value && "dragged"} style={{ translate: drag.value ? `0 ${drag.value.offsetY}px` : "" }}>
      <TrackRow track={track} note={formatReason(track.reasons?.[0])} weak={track.weak} onPlay={() => skipToItem(item)}>
        <IconButton icon={X} label={`Take ${track.title} off the queue`} onClick={removeWithUndo} />
        <button
          type="button"
          class="icon-button drag-handle"
          aria-label={`Move ${track.title}`}
          title="Drag, or press the up and down arrows"
          onKeyDown={handleKeyDown}
          onPointerDown={(event) => {
            event.currentTarget.setPointerCapture(event.pointerId);
            drag.value = { startY: event.clientY, offsetY: 0 };
          }}
          onPointerMove={({ clientY }) => {
            drag.value &&= { ...drag.value, offsetY: clientY - drag.value.startY };
          }}
          onPointerUp={handleDrop}
          onPointerCancel={() => (drag.value = undefined)}
        >
          <GripVertical />
        </button>
      </TrackRow>
    </li>
  );
}
