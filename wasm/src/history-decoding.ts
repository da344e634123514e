// Decodes the response of `history`, which handleHistory in ../internal/bridge writes.
import { yieldToEventLoop } from "./event-loop.js";
import type { Play, Track } from "./types.js";

interface HistoryChunk {
  /** The tracks that no earlier chunk has. */
  tracks: Track[];
  /** For each play: the index of its track, `at`, `playedMs`, and the sum of its flags. */
  plays: number[];
}

const numbersPerPlay = 4;
const flags = { timed: 1, skipped: 2, chosen: 4, playing: 8 };

/** Yields to the event loop between `chunks`. The plays of a track share its strings, but no arrays. */
export async function decodeHistory(chunks: string[]): Promise<Play[]> {
  const tracks: Track[] = [];
  const plays: Play[] = [];
  for (const [chunkIndex, json] of chunks.entries()) {
    if (chunkIndex > 0) await yieldToEventLoop();
    const chunk: HistoryChunk = JSON.parse(json);
    tracks.push(...chunk.tracks);
    const getNumber = (index: number) => chunk.plays[index] as number;
    for (let i = 0; i < chunk.plays.length; i += numbersPerPlay) {
      const play: Play = { ...(tracks[getNumber(i)] as Track), at: getNumber(i + 1) };
      const playFlags = getNumber(i + 3);
      if (play.artists) play.artists = play.artists.slice();
      if (play.tags) play.tags = play.tags.slice();
      if (playFlags & flags.timed) play.playedMs = getNumber(i + 2);
      if (playFlags & flags.skipped) play.skipped = true;
      if (playFlags & flags.chosen) play.chosen = true;
      if (playFlags & flags.playing) play.playing = true;
      plays.push(play);
    }
  }
  return plays;
}
