// Times every public call in Chromium and Node, then import and open with the CPU throttled.
// usage: ./build.sh bench calls [--quick] [--table FILE] [--history FILE]
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { open } from "../dist/lib/ebb.js";
import { timeCalls } from "./page/calls.mjs";
import { summarizeTimes } from "./page/timing.mjs";
import { flags, iterateInputs } from "./support/inputs.mjs";
import { printTable } from "./support/report.mjs";
import { openSite } from "./support/site.mjs";
import { runThrottled } from "./support/throttle.mjs";

const options = flags.quick ? { budgetMs: 30, librarySize: 10_000 } : { budgetMs: 150, librarySize: 100_000 };

const throttledRows = [];
for (const { table, history, label } of iterateInputs()) {
  const site = await openSite({ table, history });
  const chromiumRows = await site.runScenario("timeAllCalls", options);
  const runSlowly = (task) => runThrottled(site.context.browser(), task);
  const throttledImportMs = await runSlowly(() => site.runScenario("timeImport"));
  const { at } = await site.runScenario("fitHistory");
  const timeReturnVisit = () => site.runScenario("timeFirstResult", { at });
  const openMs = summarizeTimes([await timeReturnVisit(), await timeReturnVisit(), await timeReturnVisit()]).median;
  const throttledOpenMs = await runSlowly(timeReturnVisit);
  const slowdown = (await runSlowly(() => site.runScenario("timeBusyLoop"))) / (await site.runScenario("timeBusyLoop"));
  await site.close();
  throttledRows.push([label, throttledImportMs, openMs, throttledOpenMs, slowdown]);

  const file = new File([readFileSync(history)], basename(history));
  const nodeRows = await timeCalls({ open, table, file, ...options });
  const getCells = ({ runs, median, p99, memoryMb }) => [runs, median, runs > 1 ? p99 : "", memoryMb];
  printTable(
    `${label}: times in ms, and the module's memory after the call`,
    ["Call", "Chromium: runs", "median", "p99", "MB", "page stalled", "Node: runs", "median", "p99", "MB"],
    chromiumRows.map((row, i) => [row.label, ...getCells(row), row.stallMs, ...getCells(nodeRows[i])]),
  );
}
printTable(
  "Chromium at full speed and throttled, in ms",
  ["Inputs", "import, throttled", "open to first list", "throttled", "A worker's loop slowed by"],
  throttledRows,
);
