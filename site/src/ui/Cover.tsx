import type { Track } from "ebb-recommender";
import { useEffect, useState } from "preact/hooks";
import { getCoverUrl } from "../library/covers";
import { buildWavePath } from "./artwork";

// Files are not opened for rows that are mounted for less than this, as during fast scrolling.
const loadDelayMs = 120;

function hashString(text: string) {
  let hash = 7;
  for (const character of text) hash = Math.imul(hash ^ (character.codePointAt(0) ?? 0), 0x01000193);
  return hash >>> 8;
}

/** The cover, or a generated placeholder whose hue depends on the artist and whose shape on the album. */
export function Cover({ track }: { track: Track }) {
  const [cover, setCover] = useState<{ id: Track["id"]; url?: string }>();
  const { id } = track;
  useEffect(() => {
    const timer = setTimeout(async () => {
      const url = await getCoverUrl({ id });
      if (url) setCover({ id, url });
    }, loadDelayMs);
    return () => clearTimeout(timer);
  }, [id]);

  if (cover && cover.id === id) return <img class="cover" src={cover.url} alt="" onError={() => setCover(undefined)} />;
  const shapeSeed = hashString(track.album ?? track.title);
  return (
    <svg
      class="cover"
      viewBox="0 0 48 48"
      aria-hidden="true"
      style={{ "--hue": hashString(track.artist ?? track.title) % 360 }}
    >
      <circle cx={11 + (shapeSeed % 27)} cy={13 + (shapeSeed % 7)} r={5 + (shapeSeed % 4)} />
      <path d={`${buildWavePath(48, 27, 2.5, 60, shapeSeed % 17)}V48H0Z`} />
      <path d={`${buildWavePath(48, 36, 2.5, 52, shapeSeed % 13)}V48H0Z`} />
    </svg>
  );
}
