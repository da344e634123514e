/** `Map.groupBy`, which Safari lacks before 17.4. */
export function groupBy<T, Key>(items: Iterable<T>, getKey: (item: T) => Key) {
  const groups = new Map<Key, [T, ...T[]]>();
  for (const item of items) {
    const key = getKey(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Compares strings in natural order: "2" precedes "10", and case and accents are ignored. */
export const compareNames = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" }).compare;

/** Removes case and accents from `text`, for filtering and grouping file names and tags. */
export const foldText = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
