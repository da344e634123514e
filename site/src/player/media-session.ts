import { effect } from "@preact/signals";
import { getCoverUrl } from "../library/covers";
import {
  durationSeconds,
  isPlaying,
  pausePlayback,
  playNext,
  playPrevious,
  positionSeconds,
  resumePlayback,
  seekTo,
} from "./player";
import { currentItem } from "./queue";

/** Connects the player to media keys and the lock screen. */
export function connectMediaSession(mediaSession: MediaSession) {
  mediaSession.setActionHandler("play", resumePlayback);
  mediaSession.setActionHandler("pause", pausePlayback);
  mediaSession.setActionHandler("nexttrack", playNext);
  mediaSession.setActionHandler("previoustrack", playPrevious);
  mediaSession.setActionHandler("seekto", ({ seekTime = 0 }) => seekTo(seekTime));

  currentItem.subscribe((item) => {
    if (!item) {
      mediaSession.metadata = null;
      return;
    }
    const { title, artist, album } = item.track;
    const metadata = new MediaMetadata({ title, artist, album });
    mediaSession.metadata = metadata;
    getCoverUrl(item.track).then((src) => {
      if (src) metadata.artwork = [{ src, type: "image/jpeg" }];
    });
  });

  effect(() => {
    const duration = currentItem.value ? durationSeconds.value : 0;
    mediaSession.setPositionState(
      duration > 0 ? { duration, position: Math.min(positionSeconds.value, duration) } : {},
    );
  });

  effect(() => {
    mediaSession.playbackState = isPlaying.value ? "playing" : currentItem.value ? "paused" : "none";
  });
}
