import { useSignal } from "@preact/signals";
import type { Ebb } from "ebb-recommender";
import type { ComponentChildren } from "preact";
import { activeEngine } from "../state/session";
import { Select } from "../ui/controls";
import { formatPercent } from "../ui/format";
import { useEngineQuery } from "../ui/query";
import { defaultNovelty, hasNoUnseenTracks } from "./NoveltyHint";

const updateSettings: Ebb["settings"] = async (changes) => (await activeEngine.value).settings(changes);
const parseOptionalNumber = (optionValue: string) => (optionValue === "" ? null : Number(optionValue));

function formatNovelty(novelty: number) {
  if (novelty === 0) return "Only tracks you know";
  return novelty === 1 ? "Only tracks you have never heard" : `Aim for ${formatPercent(novelty)} new`;
}

/** Controls for the stored list settings, which also apply to the auto-DJ. */
export function ListSettings({ children }: { children: ComponentChildren }) {
  const settings = useEngineQuery((ebb) => ebb.settings()).value ?? {};
  const draftNovelty = useSignal<number>();
  const novelty = hasNoUnseenTracks.value ? 0 : (draftNovelty.value ?? settings.novelty ?? defaultNovelty);

  return (
    <section class="card list-settings" aria-label="How lists are made">
      <label>
        <span class="range-labels">
          <span>Familiar</span> <span class="visually-hidden">to</span> <span>New</span>
        </span>
        <input
          type="range"
          min={0}
          max={1}
          step={0.1}
          value={novelty}
          aria-valuetext={formatNovelty(novelty)}
          disabled={hasNoUnseenTracks.value}
          onInput={(event) => (draftNovelty.value = event.currentTarget.valueAsNumber)}
          onChange={(event) => updateSettings({ novelty: event.currentTarget.valueAsNumber })}
          onBlur={() => (draftNovelty.value = undefined)}
        />
      </label>
      <p class="muted">{formatNovelty(novelty)}</p>
      {children}
      <details>
        <summary>Variety</summary>
        <Select
          label="Repeat a track"
          options={
            {
              0: "At any time",
              1: "After an hour",
              12: "After 12 hours",
              24: "After a day",
              168: "After a week",
              "": "As Ebb sees fit",
            } as Record<string, string>
          }
          value={String(settings.noRepeatHours ?? "")}
          onChange={(hours) => updateSettings({ noRepeatHours: parseOptionalNumber(hours) })}
        />
        <Select
          label="Tracks by one artist"
          options={
            { 1: "One", 2: "Up to 2", 5: "Up to 5", 25: "Up to 25", "": "As Ebb sees fit" } as Record<string, string>
          }
          value={String(settings.maxPerArtist ?? "")}
          onChange={(maxCount) => updateSettings({ maxPerArtist: parseOptionalNumber(maxCount) })}
        />
      </details>
    </section>
  );
}
