import { computed } from "@preact/signals";
import { libraryEntries } from "../library/library";
import type { LibraryEntry } from "../library/sources/source";

/** The gain of files without ReplayGain tags, which would otherwise be much louder than the tagged ones. */
const medianGainDb = computed(() => {
  const gains = libraryEntries.value.flatMap(({ replayGain }) => replayGain?.trackGain ?? []).sort((a, b) => a - b);
  return Math.min(0, gains[gains.length >> 1] ?? 0);
});

/** Returns the amplitude factor of `entry`, limited so that its peak does not clip. */
export function getGainFactor({ replayGain = {} }: LibraryEntry, preferAlbumGain: boolean) {
  const { trackGain, trackPeak, albumGain, albumPeak } = replayGain;
  const useAlbumGain = albumGain !== undefined && (preferAlbumGain || trackGain === undefined);
  const [gainDb = medianGainDb.value, peak] = useAlbumGain ? [albumGain, albumPeak] : [trackGain, trackPeak];
  return Math.min(10 ** (gainDb / 20), peak && peak > 0 ? 1 / peak : Infinity);
}
