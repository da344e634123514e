import type { Track } from "ebb-recommender";
import { appSettings, searchUrlPrefixes } from "./settings";

/** Returns `url` only if it is a valid HTTP or HTTPS URL, because it comes from an untrusted file. */
export function getTrackUrl({ url = "" }: Track) {
  return /^https?:\/\//i.test(url) && URL.canParse(url) ? new URL(url).href : undefined;
}

export function getExternalUrl(track: Track) {
  const query = [track.artist, track.title].filter(Boolean).join(" ").toWellFormed();
  return getTrackUrl(track) ?? searchUrlPrefixes[appSettings.service.value] + encodeURIComponent(query);
}

export const getSpotifyUrls = (tracks: Track[]) =>
  tracks
    .flatMap((track) => getTrackUrl(track) ?? [])
    .filter((url) => url.startsWith("https://open.spotify.com/track/"));
