import type { Mix } from "ebb-recommender";
import { selectedMixId } from "../state/listening";
import { Cover } from "../ui/Cover";

interface MixPickerProps {
  mixes: Mix[];
  /** Undefined for the daily mix, which draws on the whole taste. */
  selectedMix: Mix | undefined;
}

/** The day's themed mixes, beside the daily mix. */
export function MixPicker({ mixes, selectedMix }: MixPickerProps) {
  if (mixes.length === 0) return null;
  return (
    <fieldset class="mixes" aria-label="Today’s mixes">
      {[undefined, ...mixes].map((mix) => (
        <button
          key={mix?.id ?? ""}
          type="button"
          aria-pressed={mix === selectedMix}
          onClick={() => (selectedMixId.value = mix?.id)}
        >
          <Cover track={mix?.tracks[0] ?? { title: "Ebb" }} />
          <span class="name">
            <bdi class="title">{mix?.name ?? "Everything"}</bdi>
            <bdi class="artist">{mix?.artists.join(", ") ?? "Your whole taste"}</bdi>
          </span>
        </button>
      ))}
    </fieldset>
  );
}
