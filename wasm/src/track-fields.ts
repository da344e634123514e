import type { Track } from "./types.js";

const isString = (value: unknown) => typeof value === "string";
const isIntegerUpTo = (maximum: number) => (value: unknown) =>
  Number.isInteger(value) && (value as number) >= 0 && (value as number) <= maximum;
const isCount = isIntegerUpTo(2 ** 31 - 1);
/** For the fields that identify a track: Go reports an invalid one, because omitting it would name another track. */
const isAnyValue = () => true;

const fieldPredicates: Record<keyof Track, (value: unknown) => boolean> = {
  id: isAnyValue,
  title: isAnyValue,
  artist: isAnyValue,
  artists: isAnyValue,
  album: isString,
  albumArtist: isString,
  trackNumber: isCount,
  discNumber: isCount,
  year: isIntegerUpTo(9999),
  mbid: isString,
  url: (value) => isString(value) || value instanceof URL,
  tags: (value) => Array.isArray(value) && value.every(isString),
  durationMs: (value) => Number.isFinite(value) && (value as number) >= 0,
  rating: isIntegerUpTo(5),
};

/**
 * Copies the `Track` fields of a host's object, including inherited getters. A descriptive field that has another
 * meaning for the host, such as a `rating` of 80, is omitted.
 */
export function pickTrackFields(source: Partial<Track>): Track {
  const entries = Object.entries(fieldPredicates).flatMap(([name, isValid]) => {
    const value = source[name as keyof Track];
    return value != null && isValid(value) ? [[name, value]] : [];
  });
  return Object.fromEntries(entries);
}
