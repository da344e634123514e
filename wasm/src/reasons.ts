import { createError } from "./errors.js";
import type { Reason, ReasonKind } from "./types.js";

/** Each text claims no more than its kind guarantees. `source` is the reason's track, artist or tag, if it has one. */
const formatters: Record<ReasonKind, (source: string | undefined) => string> = {
  "own-sequence": (source = "a recent track") => `You have played it soon after ${source} several times`,
  "crowd-sequence": (source = "a recent track") => `Others play it with ${source}`,
  "same-artist": (source = "a recent track") => `By the artist of ${source}`,
  "related-artist": (source = "a recent track") => `Its artist goes with ${source}`,
  "same-album": (source = "a recent track") => `On the album with ${source}`,
  favorite: () => "One of your regulars",
  recent: () => "You played it in the last two weeks",
  heard: () => "You have played it before",
  "liked-artist": () => "You have listened to this artist",
  "liked-album": () => "From an album you have listened to",
  "liked-tags": (source) => (source ? `You listen to ${source}` : "In a style you listen to"),
  liked: (source = "it") => `You like ${source}`,
  radio: (source = "this radio") => `Close to ${source}`,
  forgotten: () => "Once a favourite, long unplayed",
  popular: () => "Widely played",
};

/**
 * Returns one English sentence for `reason`, as plain text, or "" if `reason` is undefined. A name is wrapped in
 * Unicode bidi isolates, so that right-to-left text does not reorder the sentence.
 */
export function formatReason(reason: Reason | undefined): string {
  if (reason === undefined) return "";
  if (!Object.hasOwn(formatters, reason?.kind)) {
    throw createError("invalid", "formatReason: reason must be an element of a recommendation's reasons");
  }
  const source = reason.track?.title ?? reason.artist ?? reason.tag;
  return formatters[reason.kind](source ? `\u2068${source}\u2069` : undefined);
}
