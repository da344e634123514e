/** Formats a number as an integer from 100, to 3 significant digits from 1, and to 2 below. Undefined becomes "". */
export function formatValue(value) {
  if (typeof value !== "number") return value ?? "";
  return value >= 100 ? Math.round(value).toLocaleString("en") : String(+value.toPrecision(value < 1 ? 2 : 3));
}

/** Prints a Markdown table. */
export function printTable(title, header, rows) {
  const lines = [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.map(formatValue).join(" | ")} |`);
  console.log(`\n${title}\n\n${lines.join("\n")}`);
}
