// Converts a server's songs to the library's fields. One value out of range would make the engine reject the library.
import type { LibraryEntry, ReplayGain } from "../sources/source";

/** The type Child of the OpenSubsonic specification. Some servers send numbers for IDs and names. */
export interface SubsonicSong {
  id: string | number;
  type?: string;
  title?: string;
  artist?: string;
  artists?: { name?: string }[];
  album?: string;
  albumId?: string | number;
  displayAlbumArtist?: string;
  coverArt?: string | number;
  track?: number;
  discNumber?: number;
  year?: number;
  genre?: string;
  genres?: { name?: string }[];
  /** In seconds. */
  duration?: number;
  musicBrainzId?: string;
  playCount?: number;
  played?: string;
  starred?: string;
  userRating?: number;
  replayGain?: ReplayGain;
}

/** A song as the app stores it between page loads. */
export interface ServerSong extends Pick<LibraryEntry, "track" | "statistics" | "albumKey" | "replayGain"> {
  songId: string;
  coverId?: string;
}

/** What Navidrome and supysonic report for a missing tag. */
const placeholderNames = ["[Unknown Artist]", "[Unknown Album]", "[unknown]", "[non-album tracks]"];
const maxYear = 9999;
const maxRating = 5;
const maxClockSkewMs = 86_400_000;

export const isMusic = ({ type = "" }: SubsonicSong) => !["podcast", "audiobook", "video"].includes(type);

function cleanName(value: unknown) {
  const name = String(value ?? "").trim();
  return name && !placeholderNames.includes(name) ? name : undefined;
}

function listNames(entries: { name?: string }[] | undefined) {
  const names = entries?.flatMap(({ name }) => cleanName(name) ?? []);
  return names?.length ? names : undefined;
}

/** Returns `value` rounded, if it is from 1 to `max`. */
const toPositiveInteger = (value = 0, max = 2 ** 31 - 1) =>
  value >= 1 && value <= max ? Math.round(value) : undefined;

/** Returns an xs:dateTime in ms since 1970, unless it is invalid or in the future. One without a zone is in UTC. */
function parseTime(text = "") {
  const time = Date.parse(/T[\d:.]+$/.test(text) ? `${text}Z` : text);
  return toPositiveInteger(time, Date.now() + maxClockSkewMs);
}

export function convertSong(song: SubsonicSong): ServerSong {
  const album = cleanName(song.album);
  return {
    songId: String(song.id),
    coverId: cleanName(song.coverArt),
    albumKey: album && `server:${song.albumId ?? `${song.artist}\n${album}`}`,
    replayGain: song.replayGain ?? undefined,
    track: {
      title: cleanName(song.title) ?? String(song.id),
      artist: cleanName(song.artist),
      artists: listNames(song.artists),
      album,
      albumArtist: cleanName(song.displayAlbumArtist),
      trackNumber: toPositiveInteger(song.track),
      discNumber: toPositiveInteger(song.discNumber),
      year: toPositiveInteger(song.year, maxYear),
      tags: listNames(song.genres) ?? listNames([{ name: song.genre }]),
      durationMs: toPositiveInteger((song.duration ?? 0) * 1000),
      mbid: cleanName(song.musicBrainzId),
    },
    statistics: {
      playCount: toPositiveInteger(song.playCount),
      lastPlayedAt: parseTime(song.played),
      favorite: !!song.starred,
      rating: toPositiveInteger(song.userRating, maxRating),
    },
  };
}
