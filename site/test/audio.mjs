// Encodes real audio files for the tests, with FFmpeg's WebAssembly build.
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, extname, join } from "node:path";
import createFFmpeg from "@ffmpeg/core";

// The build expects to run in a worker.
globalThis.self ??= { location: { href: import.meta.url } };
let ffmpegPromise;

/**
 * Encodes a sine tone in the format of `extension`. `cover` is the color of an embedded image; other options are
 * tags.
 */
export async function encodeAudio(extension, { seconds = 40, cover, ...tags } = {}) {
  ffmpegPromise ??= readFile(new URL(import.meta.resolve("@ffmpeg/core/wasm"))).then((wasmBinary) =>
    createFFmpeg({ wasmBinary }),
  );
  const ffmpeg = await ffmpegPromise;
  const outputName = `tone${extension}`;
  const coverArgs = [
    "-f",
    "lavfi",
    "-i",
    `color=${cover}:s=64x64:r=1:d=1`,
    "-map",
    "0",
    "-map",
    "1",
    "-c:v",
    "mjpeg",
    "-disposition:v",
    "attached_pic",
  ];
  const metadataArgs = Object.entries(tags).flatMap(([name, value]) => ["-metadata", `${name}=${value}`]);
  const exitStatus = ffmpeg.exec(
    "-f",
    "lavfi",
    "-i",
    `sine=330:d=${seconds}:r=16000`,
    ...(cover ? coverArgs : []),
    ...metadataArgs,
    outputName,
  );
  ffmpeg.reset();
  if (exitStatus !== 0) throw new Error(`FFmpeg failed to write ${outputName}: exit status ${exitStatus}`);
  return Buffer.from(ffmpeg.FS.readFile(outputName));
}

/**
 * Writes `files` to a directory that is removed after test `t`. Each value is a file's content, or options for
 * `encodeAudio`.
 */
export async function createTempDirectory(t, files) {
  const directory = await mkdtemp(join(tmpdir(), "ebb-test-"));
  t.after(() => rm(directory, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    const isBytes = typeof content === "string" || Buffer.isBuffer(content);
    await mkdir(dirname(join(directory, path)), { recursive: true });
    await writeFile(join(directory, path), isBytes ? content : await encodeAudio(extname(path), content));
  }
  return directory;
}

/** One file per format, by six artists. The WAV file is untagged, so its metadata comes from its path. */
export const filesInEveryFormat = {
  "a.mp3": { title: "Slack Water", artist: "Marram", album: "Dunes", genre: "ambient", cover: "red" },
  "b.flac": { title: "夜の海", artist: "青い灯台", album: "潮", genre: "ambient" },
  "c.ogg": { title: "Neap", artist: "Osier", album: "Reeds", genre: "folk" },
  "d.opus": { title: "مدّ وجزر", artist: "نورس", genre: "folk" },
  "e.m4a": { title: "Spindrift", artist: "Fulmar", album: "Cliffs" },
  "Samphire/Saltings/03 Creek Bed.wav": {},
};
