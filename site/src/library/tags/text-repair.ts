// Repairs tags that an old format has truncated or stored in a legacy code page, with the file's path as evidence.

const legacyEncodings = [
  ...[1251, 1250, 1253, 1254, 1255, 1256, 1257, 874].map((codePage) => `windows-${codePage}`),
  ...["koi8-r", "ibm866", "shift_jis", "gbk", "big5", "euc-kr"],
];
/** ID3v1 fields have 30 bytes, of which trailing spaces are trimmed. */
const minTruncatedLength = 28;
const placeholderPattern = /^(unknown( (artist|album|title))?|(audio ?)?track ?\d+|no (artist|title))$/i;

const windows1252 = new TextDecoder("windows-1252");
const byteByCharacter = new Map(
  Array.from({ length: 256 }, (_, byte) => [
    [String.fromCharCode(byte), byte] as const,
    [windows1252.decode(Uint8Array.of(byte)), byte] as const,
  ]).flat(),
);

/** Decodes `text` as `encoding`. Returns undefined unless `text` is a Latin-1 reading of valid non-ASCII bytes. */
function reinterpretText(text: string, encoding: string) {
  const bytes = [...text].map((character) => byteByCharacter.get(character) ?? -1);
  if (bytes.includes(-1) || bytes.every((byte) => byte < 0x80)) return undefined;
  try {
    // `stream` drops a final character that ID3v1 has cut in half.
    const isTruncated = bytes.length >= minTruncatedLength && encoding !== "utf-8";
    return new TextDecoder(encoding, { fatal: true }).decode(Uint8Array.from(bytes), { stream: isTruncated });
  } catch {
    return undefined;
  }
}

/** File names replace or omit punctuation, so only letters and digits are compared. */
const getComparisonKey = (text: string) =>
  text
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** Returns the legacy encoding under which one of `tagValues` occurs in `path` only after decoding, if any. */
export function detectEncoding(tagValues: string[], path: string) {
  const suspectValues = tagValues.filter((value) => /[\x80-\xff]/.test(value));
  if (suspectValues.length === 0) return undefined;
  const pathKey = getComparisonKey(path);
  function occursOnlyDecoded(value: string, encoding: string) {
    const key = getComparisonKey(reinterpretText(value, encoding) ?? "");
    return /\P{ASCII}/u.test(key) && key !== getComparisonKey(value) && pathKey.includes(key);
  }
  return legacyEncodings.find((encoding) => suspectValues.some((value) => occursOnlyDecoded(value, encoding)));
}

/** Matches replacement characters, "???" for a whole word, and longer runs of Latin-1 letters than any language has. */
const isGarbled = (text: string) => /\ufffd|[\x80-\x9f]|(^|\s)\?{2,}(\s|$)|[\xa1-\xff]{5}/.test(text);

/**
 * Returns `tagValue` decoded as UTF-8 or `encoding`, or `pathValue` if the tag is missing, a placeholder, garbled or
 * a truncation of it.
 */
export function repairTag(tagValue: string | undefined, pathValue: string | undefined, encoding: string | undefined) {
  const rawValue = tagValue?.trim();
  if (!rawValue) return pathValue;
  const value = reinterpretText(rawValue, "utf-8") ?? (encoding && reinterpretText(rawValue, encoding)) ?? rawValue;
  if (!pathValue) return value;
  const [key, pathKey] = [getComparisonKey(value), getComparisonKey(pathValue)];
  const isTruncated =
    rawValue.length >= minTruncatedLength && rawValue.length <= 30 && pathKey !== key && pathKey.startsWith(key);
  const isPathInformative = /\p{L}/u.test(pathValue);
  return isTruncated || (isPathInformative && (isGarbled(value) || placeholderPattern.test(value))) ? pathValue : value;
}

/** Splits lists such as "Folk; Ambient", but not names such as "Singer/Songwriter" or "Folk, World, & Country". */
export function splitGenres(genres: string[]) {
  const names = genres
    .flatMap((genre) => genre.split(/[;|\0]|\s\/\s|\\\\/))
    .flatMap((genre) => (genre.includes(", &") ? genre : genre.split(",")));
  return [...new Set(names.map((name) => name.trim()).filter(Boolean))];
}
