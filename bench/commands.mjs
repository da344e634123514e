// Times every command from start to exit. It needs GNU time, to measure peak memory.
// usage: ./build.sh bench commands [--quick] [--table FILE] [--history FILE]
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createTemporaryDirectory, ebbExecutable } from "../wasm/test/support.mjs";
import { measureMs, summarizeTimes } from "./page/timing.mjs";
import {
  datasetConfigs,
  flags,
  getBuildFlags,
  getDatasetArgs,
  iterateInputs,
  tableSizes,
  toFlags,
} from "./support/inputs.mjs";
import { formatValue, printTable } from "./support/report.mjs";

const budgetMs = flags.quick ? 200 : 1500;
const directory = createTemporaryDirectory();
const rows = [];

/** Repeats `runOnce` for `budgetMs`. It resolves to its peak memory in MB, or to undefined if that is unknown. */
async function measureRuns(name, label, runOnce) {
  const [times, peaksMb] = [[], []];
  for (const deadline = performance.now() + budgetMs; performance.now() < deadline;) {
    times.push(await measureMs(async () => peaksMb.push(await runOnce())));
  }
  const { runs, median, p99 } = summarizeTimes(times);
  rows.push([name, label, runs, median, runs > 1 ? p99 : "", Math.max(...peaksMb) || ""]);
}

const measureCommand = (label, ...args) =>
  measureRuns(args[0], label, () => {
    execFileSync("time", ["-f", "%M", "-o", "peak", ebbExecutable, ...args], {
      cwd: directory,
      stdio: [0, "ignore", "pipe"],
    });
    return (readFileSync(join(directory, "peak"), "utf8") * 1024) / 1e6;
  });

async function serveTable() {
  const server = spawn(ebbExecutable, ["serve", "public", "--port", "0"], { cwd: directory });
  const [url] = String(await once(server.stdout, "data")).match(/http:\S+/);
  await (await fetch(new URL("table.ebb", url))).arrayBuffer();
  server.kill();
}

for (const itemCount of flags.table ? [] : tableSizes) {
  const label = `${formatValue(datasetConfigs[itemCount].plays)} plays of ${formatValue(datasetConfigs[itemCount].tracks)} tracks`;
  await measureCommand(label, "sample", ...toFlags(datasetConfigs[itemCount]));
  await measureCommand(label, "build", ...getDatasetArgs(itemCount), ...getBuildFlags(itemCount));
  const replayFlags = toFlags({ run: "replay", methods: "default", listeners: 10 });
  await measureCommand(
    `${label}, 10 listeners replayed`,
    "eval",
    ...getDatasetArgs(itemCount),
    ...getBuildFlags(itemCount),
    ...replayFlags,
  );
}

const measuredTables = new Set();
for (const { table, history, label } of iterateInputs()) {
  if (!measuredTables.has(table)) {
    measuredTables.add(table);
    const [tableLabel] = label.split(", ");
    await measureCommand(tableLabel, "inspect", table);
    await measureCommand(tableLabel, "publish", table, "-o", "public", "--package");
    await measureRuns("serve", `${tableLabel}, until the table is fetched`, serveTable);
  }
  await measureCommand(label, "recommend", history, "--table", table);
  await measureCommand(label, "profile", history, "--table", table);
}
printTable("Commands, in ms", ["Command", "Inputs", "Runs", "Median", "p99", "Peak MB"], rows);
