import { signal } from "@preact/signals";
import type { StatisticsOptions } from "ebb-recommender";
import { Select } from "../ui/controls";
import { useEngineQuery } from "../ui/query";

/** "all", "custom", "days N" for the last N days, or "year N". */
const selectedPeriod = signal("all");
/** Inclusive local dates, as "2024-03-01". An empty one is unbounded. */
const customDates = { From: signal(""), To: signal("") };

/** Returns the local midnight `dayOffset` days after that of `date`, or undefined if `date` is invalid. */
function getMidnight(date: Date, dayOffset: number) {
  const at = new Date(date.getFullYear(), date.getMonth(), date.getDate() + dayOffset).getTime();
  return Number.isNaN(at) ? undefined : at;
}

export function getSelectedRange(): StatisticsOptions {
  const [kind, digits] = selectedPeriod.value.split(" ");
  const number = Number(digits);
  if (kind === "days") return { from: getMidnight(new Date(), 1 - number) };
  if (kind === "year") return { from: new Date(number, 0).getTime(), to: new Date(number + 1, 0).getTime() };
  if (kind !== "custom") return {};
  return {
    from: getMidnight(new Date(`${customDates.From.value}T00:00`), 0),
    to: getMidnight(new Date(`${customDates.To.value}T00:00`), 1),
  };
}

export function PeriodPicker() {
  const [firstPlay] = useEngineQuery((ebb) => ebb.history({ limit: 1 })).value ?? [];
  const currentYear = new Date().getFullYear();
  const yearCount = firstPlay ? currentYear - new Date(firstPlay.at).getFullYear() + 1 : 0;
  const years = Array.from({ length: Math.min(yearCount, 60) }, (_, i) => currentYear - i);
  const options: Record<string, string> = {
    all: "All time",
    ...Object.fromEntries([7, 30, 90, 365].map((dayCount) => [`days ${dayCount}`, `Last ${dayCount} days`])),
    ...Object.fromEntries(years.map((year) => [`year ${year}`, String(year)])),
    custom: "Other dates",
  };
  return (
    <div class="period">
      <Select
        label="Period"
        options={options}
        value={selectedPeriod.value}
        onChange={(period) => (selectedPeriod.value = period)}
      />
      {selectedPeriod.value === "custom" &&
        Object.entries(customDates).map(([label, date]) => (
          <label key={label} class="field">
            <span>{label}</span>
            <input
              type="date"
              max="9999-12-31"
              value={date.value}
              onChange={(event) => (date.value = event.currentTarget.value)}
            />
          </label>
        ))}
    </div>
  );
}
