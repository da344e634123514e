// Reads tags and covers off the main thread. Each request transfers the port for its response.
import type { LibraryTrack } from "ebb-recommender";
import { type IAudioMetadata, parseBlob, selectCover } from "music-metadata";
import type { ReplayGain } from "../sources/source";
import { createBufferedBlob } from "./buffered-blob";
import { readOggDurationSeconds } from "./ogg";
import { parseTrackPath, splitDiscSuffix } from "./path-metadata";
import { detectEncoding, repairTag, splitGenres } from "./text-repair";

export interface FileMetadata {
  track: LibraryTrack;
  replayGain?: ReplayGain;
}

interface MetadataRequest {
  file: File;
  path: string;
  /** Most files in the directory start with a track number. */
  isNumbered: boolean;
}

const coverWidthPixels = 320;
/** Opus gains are relative to -23 LUFS, and ReplayGain's to -18 LUFS. */
const opusGainOffsetDb = 5;

/** The engine rejects a whole library for one invalid number, so an implausible tag is dropped. */
const acceptInteger = (value: number | undefined, max: number) =>
  value && Number.isInteger(value) && value > 0 && value <= max ? value : undefined;

async function readMetadata({ file, path, isNumbered }: MetadataRequest): Promise<FileMetadata> {
  const pathTrack = parseTrackPath(path, isNumbered);
  // An empty separator keeps "AC/DC" whole.
  const options = { skipCovers: true, id3v23Separator: "" };
  const metadata = await parseBlob(createBufferedBlob(file), options).catch(() => undefined);
  if (!metadata) return { track: pathTrack };
  const { common, format } = metadata;
  const durationSeconds = format.duration ?? (await readOggDurationSeconds(file, format).catch(() => undefined));
  const encoding = detectEncoding([common.title ?? "", common.artist ?? "", common.album ?? ""], path);
  const repair = (tagValue?: string, pathValue?: string) => repairTag(tagValue, pathValue, encoding);
  const repairAll = (tagValues: string[] = []) => tagValues.flatMap((value) => repair(value) ?? []);
  const { album, discNumber } = splitDiscSuffix(repair(common.album, pathTrack.album) ?? "");
  const artists = repairAll(common.artists);
  return {
    track: {
      title: repair(common.title, pathTrack.title) ?? pathTrack.title,
      artist: repair(common.artist?.trim() || common.albumArtist, pathTrack.artist),
      artists: artists.length > 1 ? artists : undefined,
      album: album || undefined,
      albumArtist: repair(common.albumArtist) ?? (common.compilation ? "Various Artists" : undefined),
      trackNumber: acceptInteger(common.trackNumber, 9999) ?? pathTrack.trackNumber,
      discNumber: acceptInteger(common.discNumber, 999) ?? discNumber ?? pathTrack.discNumber,
      year: acceptInteger(common.originalYear ?? common.year, 9999) ?? pathTrack.year,
      tags: common.genres && splitGenres(repairAll(common.genres)),
      durationMs: acceptInteger(Math.round((durationSeconds ?? 0) * 1000), 2 ** 31 - 1),
    },
    replayGain: readReplayGain(metadata),
  };
}

function readReplayGain({ common, native }: IAudioMetadata): ReplayGain | undefined {
  const acceptFinite = (value: number | undefined) => (Number.isFinite(value) ? value : undefined);
  // RFC 7845, section 5.2.1: the value is in units of 1/256 dB.
  const readOpusGain = (id: string) =>
    Number(native.vorbis?.find((tag) => tag.id === id)?.value) / 256 + opusGainOffsetDb;
  const trackGain = acceptFinite(common.replayGainTrackGain?.dB ?? readOpusGain("R128_TRACK_GAIN"));
  const albumGain = acceptFinite(common.replayGainAlbumGain?.dB ?? readOpusGain("R128_ALBUM_GAIN"));
  if (trackGain === undefined && albumGain === undefined) return undefined;
  const trackPeak = acceptFinite(common.replayGainTrackPeak?.ratio);
  return { trackGain, albumGain, trackPeak, albumPeak: acceptFinite(common.replayGainAlbumPeak?.ratio) };
}

async function readEmbeddedCover(file: File) {
  const picture = selectCover((await parseBlob(createBufferedBlob(file), { skipPostHeaders: true })).common.picture);
  return picture ? createThumbnail(new Blob([new Uint8Array(picture.data)])) : undefined;
}

/** Scales `original`, which can be several megabytes, to `coverWidthPixels`. */
async function createThumbnail(original: Blob) {
  const image = await createImageBitmap(original, { resizeWidth: coverWidthPixels, resizeQuality: "high" });
  const canvas = new OffscreenCanvas(image.width, image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0);
  return canvas.convertToBlob({ type: "image/jpeg" });
}

const jobs = {
  metadata: (requests: MetadataRequest[]) => Promise.all(requests.map(readMetadata)),
  embeddedCover: (file: File) => readEmbeddedCover(file).catch(() => undefined),
  thumbnail: (image: Blob) => createThumbnail(image).catch(() => undefined),
};

export type Jobs = typeof jobs;

addEventListener("message", async ({ data, ports }) =>
  ports[0]?.postMessage(await jobs[data.job as keyof Jobs](data.input)),
);
