export const formatNumber = (value: number) => value.toLocaleString("en");
export const formatCount = (count: number, noun: string) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
export const formatPercent = (fraction: number) => `${Math.round(fraction * 100)}%`;

export const formatDateTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" }).format;
export const formatMonth = new Intl.DateTimeFormat(undefined, { month: "short", year: "numeric" }).format;
export const formatDate = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" }).format;

export const formatDuration = (seconds: number) =>
  `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

export const formatBytes = (bytes: number) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

/** Wraps `name` in Unicode bidi isolates, so that right-to-left text does not reorder the surrounding sentence. */
export const isolateBidi = (name: string) => `\u2068${name}\u2069`;

/** Formats a long duration, as "45 min", "1 h 5 min" or "1,204 h". */
export function formatTotalTime(durationMs: number) {
  const minutes = Math.max(1, Math.round(durationMs / 60_000));
  if (minutes < 60) return `${minutes} min`;
  return minutes < 600
    ? `${Math.floor(minutes / 60)} h ${minutes % 60} min`
    : `${formatNumber(Math.round(minutes / 60))} h`;
}

/** Formats a date of a statistics timeline: "2024-03-01", "2024-03" or "2024". */
export function formatBucketDate(date: string) {
  const [year = 0, month, day] = date.split("-").map(Number);
  if (!month) return date;
  return day ? formatDayOfYear(new Date(year, month - 1, day)) : formatMonth(new Date(year, month - 1));
}

const formatDayOfYear = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" }).format;

export const formatHour = (hour: number) => new Date(2000, 0, 1, hour).toLocaleTimeString([], { hour: "numeric" });

/** `weekday` 0 is Sunday, as 2 January 2000 was. */
export const formatWeekday = (weekday: number) =>
  new Date(2000, 0, 2 + weekday).toLocaleDateString([], { weekday: "short" });
