import { ListMusic, Pause, Play, SkipBack, SkipForward, Volume2 } from "lucide-preact";
import { isIos } from "../offline/install";
import {
  durationSeconds,
  isPlaying,
  playNext,
  playPrevious,
  positionSeconds,
  seekTo,
  togglePlayback,
} from "../player/player";
import { currentItem } from "../player/queue";
import { isDemo } from "../state/session";
import { appSettings } from "../state/settings";
import { Cover } from "../ui/Cover";
import { IconButton } from "../ui/controls";
import { openDialog } from "../ui/dialogs";
import { formatDuration } from "../ui/format";
import { LikeButton, MoreButton, TrackName } from "../ui/TrackRow";
import { QueueDialog } from "./Queue";

// On iOS only the hardware buttons set the volume.
const canSetVolume = !isIos;

export function PlayerBar() {
  if (!currentItem.value || isDemo.value) return null;
  const { track } = currentItem.value;
  return (
    <section class="player" aria-label="Player">
      <div class="now-playing">
        <Cover track={track} />
        <TrackName track={track} />
        <LikeButton track={track} />
      </div>
      <div class="transport">
        <IconButton icon={SkipBack} label="Previous" onClick={playPrevious} />
        <IconButton
          icon={isPlaying.value ? Pause : Play}
          label={isPlaying.value ? "Pause" : "Play"}
          variant="primary"
          onClick={togglePlayback}
        />
        <IconButton icon={SkipForward} label="Next" onClick={playNext} />
      </div>
      <Timeline />
      <div class="secondary-controls">
        {canSetVolume && <VolumeSlider />}
        <MoreButton track={track} label="More for this track" />
        <IconButton icon={ListMusic} label="Queue" onClick={() => (openDialog.value = "queue")} />
      </div>
      {openDialog.value === "queue" && <QueueDialog />}
    </section>
  );
}

function VolumeSlider() {
  const { volume } = appSettings;
  return (
    <label class="volume">
      <Volume2 />
      <input
        type="range"
        aria-label="Volume"
        min={0}
        max={1}
        step={0.05}
        value={volume.value}
        style={{ "--fill-ratio": volume.value }}
        onInput={(event) => (volume.value = event.currentTarget.valueAsNumber)}
      />
    </label>
  );
}

function Timeline() {
  return (
    <div class="timeline">
      <span>{formatDuration(positionSeconds.value)}</span>
      <input
        type="range"
        aria-label="Position"
        aria-valuetext={`${formatDuration(positionSeconds.value)} of ${formatDuration(durationSeconds.value)}`}
        min={0}
        max={Math.floor(durationSeconds.value)}
        value={positionSeconds.value}
        style={{ "--fill-ratio": positionSeconds.value / (durationSeconds.value || 1) }}
        onInput={(event) => seekTo(event.currentTarget.valueAsNumber)}
      />
      <span>{formatDuration(durationSeconds.value)}</span>
    </div>
  );
}
