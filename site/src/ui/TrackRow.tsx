import type { Track } from "ebb-recommender";
import { ArrowUpRight, Ban, Check, Ellipsis, Heart, Play } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { currentTrackId } from "../player/queue";
import { getExternalUrl } from "../state/links";
import { isPlayable, markPlayed } from "../state/listening";
import { toggleRule } from "../state/rules";
import { isDemo } from "../state/session";
import { Cover } from "./Cover";
import { IconButton } from "./controls";
import { useVerdict } from "./query";
import { subjectMenu } from "./SubjectMenu";

interface TrackRowProps {
  track: Track;
  /** Secondary text, such as the reason for a recommendation or the album. */
  note?: string;
  weak?: boolean;
  /** The position on the album, which replaces the cover. */
  position?: string;
  /** Called on click if the track has a file. */
  onPlay: () => unknown;
  /** The row's buttons. */
  children?: ComponentChildren;
}

export function TrackName({ track, badge }: { track: Track; badge?: string }) {
  return (
    <span class="name">
      <bdi class="title">{track.title}</bdi>
      <span class="byline">
        {badge && <span class="badge">{badge}</span>}
        {track.artist && <bdi class="artist">{track.artist}</bdi>}
      </span>
    </span>
  );
}

/**
 * A click plays the file of `track`, or opens its external URL. A simulated track has neither, and is marked as
 * played.
 */
export function TrackRow({ track, note, weak, position, onPlay, children }: TrackRowProps) {
  const playable = isPlayable(track);
  const { isBlocked } = useVerdict({ track });
  const [Icon, actionLabel] = playable
    ? [Play, "Play"]
    : isDemo.value
      ? [Check, "Mark as played:"]
      : [ArrowUpRight, "Open"];
  const content = (
    <>
      <span class="thumbnail">
        {position ? <span class="position">{position}</span> : <Cover track={track} />}
        <Icon />
      </span>
      <span class="visually-hidden">{actionLabel} </span>
      <TrackName track={track} badge={isBlocked ? "Blocked" : undefined} />
      {(note || weak) && (
        <span class="note">
          {weak && <span class="badge">Long shot</span>} {note}
        </span>
      )}
    </>
  );
  return (
    <div class={playable && currentTrackId.value === track.id ? "track current" : "track"}>
      {playable || isDemo.value ? (
        <button type="button" class="track-action" onClick={playable ? onPlay : () => markPlayed(track)}>
          {content}
        </button>
      ) : (
        <a class="track-action" href={getExternalUrl(track)} target="_blank" rel="noreferrer">
          {content}
        </a>
      )}
      <span class="row-actions">{children}</span>
    </div>
  );
}

export function LikeButton({ track }: { track: Track }) {
  const { verdict } = useVerdict({ track });
  return (
    <IconButton
      icon={Heart}
      label={`Like ${track.title}`}
      pressed={verdict === "like"}
      onClick={() => toggleRule({ track }, "like")}
    />
  );
}

export function BlockButton({ track }: { track: Track }) {
  return <IconButton icon={Ban} label={`Block ${track.title}`} onClick={() => toggleRule({ track }, "block")} />;
}

export function MoreButton({ track, label = `More for ${track.title}` }: { track: Track; label?: string }) {
  return <IconButton icon={Ellipsis} label={label} onClick={() => subjectMenu.open({ track })} />;
}
