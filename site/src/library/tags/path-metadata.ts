import type { Track } from "ebb-recommender";

const numberWords = ["one", "two", "three", "four", "five", "six"];
const discLabel = String.raw`(?:cd|dis[ck]|disque)[\s._-]*(\d{1,2}|${numberWords.join("|")})\b`;
// Matches "CD1", "Disc One" and "CD 2 - Live".
const discDirectoryPattern = new RegExp(`^[([]?${discLabel}`, "i");
// Matches the end of "Album (Disc 2)" and "Album - CD2".
const discSuffixPattern = new RegExp(String.raw`[\s,([-]+${discLabel}(?: of \d+)?[)\]]?$`, "i");
const genericDirectoryPattern = /^((my |itunes )?(music|media)|downloads?|desktop|audio|songs|mp3s?|flac|library)$/i;
const numberedNamePattern = /^(?:(\d)[-.](?=\d\d\b))?(\d{1,3})(\s*[.)-]\s+|\s+|[.)-](?=\D))(.+)/;
/** A larger number without padding or punctuation is more likely a part of the title, as in "99 Problems". */
const maxBareTrackNumber = 40;

const parseDiscNumber = (label: string | undefined) =>
  label ? Number(label) || numberWords.indexOf(label.toLowerCase()) + 1 || undefined : undefined;

/** Splits a suffix such as "(Disc 2)" from `name`. */
export function splitDiscSuffix(name: string) {
  const match = discSuffixPattern.exec(name);
  return { album: match?.index ? name.slice(0, match.index) : name, discNumber: parseDiscNumber(match?.[1]) };
}

/** Returns the directory of the file at `path`, with a trailing slash and without any disc number. */
export function getAlbumDirectory(path: string) {
  const directories = path.split("/").slice(0, -1);
  if (discDirectoryPattern.test(directories.at(-1) ?? "")) directories.pop();
  return directories.map((name) => `${splitDiscSuffix(name).album}/`).join("");
}

/** Reports whether most of `paths`, the files of one directory, start with distinct numbers. */
export function hasNumberedFiles(paths: string[]) {
  const numbers = paths.flatMap((path) => /(?:^|\/)(\d[\d.-]*)[^/]*$/.exec(path)?.[1] ?? []);
  return new Set(numbers).size > paths.length / 2;
}

function splitCredit(name: string): [credit: string | undefined, remainder: string] {
  const separatorIndex = name.indexOf(" - ");
  return separatorIndex > 0 ? [name.slice(0, separatorIndex), name.slice(separatorIndex + 3)] : [undefined, name];
}

function parseDirectories(directories: string[]) {
  const discLabelMatch = discDirectoryPattern.exec(directories.at(-1) ?? "");
  const [parentName, grandparentName] = directories
    .slice(0, discLabelMatch ? -1 : undefined)
    .reverse()
    .map((name) => (genericDirectoryPattern.test(name) ? undefined : name));
  if (!parentName) return { discNumber: parseDiscNumber(discLabelMatch?.[1]) };

  const { album: name, discNumber = parseDiscNumber(discLabelMatch?.[1]) } = splitDiscSuffix(parentName);
  const yearMatch = /^((?:19|20)\d\d) - |\s*[([]((?:19|20)\d\d)[)\]]\s*/.exec(name);
  const [credit, album] = splitCredit((yearMatch && name.replace(yearMatch[0], " ").trim()) || name);
  const year = Number(yearMatch?.[1] ?? yearMatch?.[2]) || undefined;
  const artist = credit ?? grandparentName;
  // A single directory is an artist, unless it has a disc number or a year.
  return artist || discNumber || year ? { artist, album, discNumber, year } : { artist: name };
}

/** Splits a leading track number from `name`. `allowBare` accepts one that only a space follows, as in "7 Title". */
function splitTrackNumber(name: string, allowBare: boolean) {
  const [, disc, digits, separator = "", remainder = ""] = numberedNamePattern.exec(name) ?? [];
  if (!digits) return { name };
  const trackNumber = Number(digits);
  const isPunctuated = /[.)-]\s/.test(separator);
  const isTrackNumber =
    !!disc ||
    /^0\d/.test(digits) ||
    (isPunctuated && (trackNumber < 100 || allowBare)) ||
    (allowBare && trackNumber <= maxBareTrackNumber);
  return isTrackNumber ? { name: remainder, trackNumber, discNumber: Number(disc) || undefined } : { name };
}

/**
 * Infers metadata from a `path` such as "Artist/Album/01 Title.mp3" or "Artist - Title.mp3". `isNumbered` is the
 * result of `hasNumberedFiles` for its directory.
 */
export function parseTrackPath(path: string, isNumbered: boolean): Track {
  const directories = path.normalize().replaceAll("_", " ").split("/");
  const fileName = directories.pop() ?? "";
  const stem = fileName.replace(/\.[^.]*$/, "").trim() || fileName;
  const { artist, album, discNumber, year } = parseDirectories(directories);

  // "50 Cent - Title" in the directory "50 Cent" has no track number.
  const startsWithArtist = !!artist && stem.toLowerCase().startsWith(`${artist.toLowerCase()} - `);
  const leading = startsWithArtist ? { name: stem } : splitTrackNumber(stem, isNumbered && !!album);
  const [credit, remainder] = splitCredit(leading.name);
  // The number may follow the credit, as in "Artist - Album - 01 - Title".
  const [, innerAlbum, innerNumber, innerTitle] =
    (credit && !leading.trackNumber && /^(?:(.+?) - )?(\d\d) - (.+)/.exec(remainder)) || [];
  return {
    title: innerTitle ?? remainder,
    artist: credit ?? artist,
    album: album ?? innerAlbum,
    trackNumber: leading.trackNumber || Number(innerNumber) || undefined,
    discNumber: leading.discNumber ?? discNumber,
    year,
  };
}
