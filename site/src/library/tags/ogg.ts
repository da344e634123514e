import type { IFormat } from "music-metadata";

// The page header is specified in RFC 3533, section 6.
const capturePattern = 0x4f676753; // "OggS"
const granulePositionOffset = 6;
const headerBytes = 27;
const maxPageBytes = 65_307;
const opusSampleRate = 48_000;

/**
 * Computes the duration from the last page's granule position. The tag parser would read the whole file to reach
 * it.
 */
export async function readOggDurationSeconds(file: File, { container, codec, sampleRate }: IFormat) {
  const granuleRate = codec === "Opus" ? opusSampleRate : sampleRate;
  if (container !== "Ogg" || !granuleRate) return undefined;
  const tail = new DataView(await file.slice(-maxPageBytes).arrayBuffer());
  for (let offset = tail.byteLength - headerBytes; offset >= 0; offset--) {
    const sampleCount =
      tail.getUint32(offset) === capturePattern ? tail.getBigInt64(offset + granulePositionOffset, true) : 0;
    if (sampleCount > 0) return Number(sampleCount) / granuleRate;
  }
  return undefined;
}
