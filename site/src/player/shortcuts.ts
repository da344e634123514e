import { runLatestUndo } from "../state/notices";
import { navigateTo } from "../state/route";
import { toggleRule } from "../state/rules";
import { isDemo } from "../state/session";
import { appSettings } from "../state/settings";
import { openDialog } from "../ui/dialogs";
import { playNext, playPrevious, positionSeconds, seekTo, togglePlayback } from "./player";
import { currentItem } from "./queue";

const seekStepSeconds = 10;
const volumeStep = 0.1;

interface Shortcut {
  /** Values of `KeyboardEvent.key`, with "Space" for " " and the prefix "Ctrl+" for Control or Command. */
  keys: string[];
  label: string;
  run: () => unknown;
}

const requireTrack = (run: () => unknown) => () => currentItem.value && !isDemo.value && run();
const seekBy = (seconds: number) => requireTrack(() => seekTo(positionSeconds.value + seconds));

const changeVolume = (delta: number) => () => {
  appSettings.volume.value = Math.min(1, Math.max(0, Number((appSettings.volume.value + delta).toFixed(2))));
};

function focusSearchBox() {
  const findSearchBox = () => document.querySelector<HTMLElement>("main input[type=search]");
  if (!findSearchBox()) navigateTo("search");
  // After a navigation, wait until the view has rendered and focused its heading.
  requestAnimationFrame(() => findSearchBox()?.focus());
}

export const shortcuts: Shortcut[] = [
  { keys: ["Space", "k"], label: "Play or pause", run: requireTrack(togglePlayback) },
  { keys: ["n"], label: "Next track", run: requireTrack(playNext) },
  { keys: ["p"], label: "Previous track", run: requireTrack(playPrevious) },
  { keys: ["j"], label: `Back ${seekStepSeconds} seconds`, run: seekBy(-seekStepSeconds) },
  { keys: ["l"], label: `Forward ${seekStepSeconds} seconds`, run: seekBy(seekStepSeconds) },
  { keys: ["+", "="], label: "Louder", run: changeVolume(volumeStep) },
  { keys: ["-"], label: "Quieter", run: changeVolume(-volumeStep) },
  {
    keys: ["f"],
    label: "Like this track",
    run: requireTrack(() => currentItem.value && toggleRule({ track: currentItem.value.track }, "like")),
  },
  { keys: ["q"], label: "Show the queue", run: requireTrack(() => (openDialog.value = "queue")) },
  { keys: ["/"], label: "Search", run: focusSearchBox },
  { keys: ["Ctrl+z"], label: "Undo a removal or block", run: runLatestUndo },
  { keys: ["?"], label: "Show these shortcuts", run: () => (openDialog.value = "shortcuts") },
];

export function handleShortcut(event: KeyboardEvent) {
  const target = event.target as Element;
  const key = `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.key === " " ? "Space" : event.key}`;
  const isTyping = target.matches("select, input:not([type=range], [type=checkbox])");
  const isActivation = key === "Space" && target.matches("button, summary, [type=checkbox]");
  const shortcut = shortcuts.find(({ keys }) => keys.includes(key));
  if (!shortcut || isTyping || isActivation || event.altKey || event.defaultPrevented) return;
  // Without a track, Space keeps scrolling the page.
  if (key !== "Space" || currentItem.value) event.preventDefault();
  shortcut.run();
}
