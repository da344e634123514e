const maxIntervalMs = 500;
const maxDistancePixels = 24;

/**
 * Cancels the second click of a double tap if another control is under the pointer by then, as when the first has
 * removed a row, or opened or closed a dialog.
 */
export function guardAgainstDoubleTaps() {
  let previousClick: { event: MouseEvent; control: Element | null; isInRow: boolean } | undefined;

  function handleClick(event: MouseEvent) {
    // A click from the keyboard or a script has a `detail` of 0.
    if (event.detail === 0) return;
    const control = (event.target as Element).closest("button, a");
    const isInRow = !!control?.closest("li, .notice");
    const isDoubleTap =
      previousClick &&
      event.timeStamp - previousClick.event.timeStamp < maxIntervalMs &&
      Math.hypot(event.clientX - previousClick.event.clientX, event.clientY - previousClick.event.clientY) <
        maxDistancePixels &&
      (event.detail > 1 || (event as PointerEvent).pointerType === "touch" || (isInRow && previousClick.isInRow));
    if (isDoubleTap && control && previousClick?.control && control !== previousClick.control) {
      event.preventDefault();
      event.stopPropagation();
    } else previousClick = { event, control, isInRow };
  }

  addEventListener("click", handleClick, { capture: true });
}
