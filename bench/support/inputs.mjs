// The benchmarks' flags, and the simulated files that are their defaults.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { ebbExecutable, runEbb } from "../../wasm/test/support.mjs";
import { formatValue } from "./report.mjs";

export const rootDirectory = join(import.meta.dirname, "../..");

export const { values: flags } = parseArgs({
  options: { quick: { type: "boolean" }, table: { type: "string" }, history: { type: "string" } },
});

/** Simulator options by approximate table item count. A threshold of 2 reaches that count with a third of the plays. */
export const datasetConfigs = {
  10000: { tracks: 10_500, listeners: 1000, plays: 1_000_000 },
  70000: { tracks: 112_000, listeners: 2400, plays: 2_400_000 },
  200000: { tracks: 370_000, listeners: 5700, plays: 5_700_000 },
};
export const getBuildFlags = (itemCount) =>
  toFlags({ "min-listeners": 2, "max-size": `${Math.ceil(itemCount / 35_000)}MB` });
export const tableSizes = flags.quick ? [10_000] : [10_000, 200_000];
const historySizes = flags.quick ? [1000, 100_000] : [1000, 100_000, 1_000_000];

export const toFlags = (options) => Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]);

/** Simulated files are cached across runs. Delete the directory after a change to the simulator or the builder. */
const cacheDirectory = join(rootDirectory, ".cache/bench");
mkdirSync(cacheDirectory, { recursive: true });

function getCachedPath(name, writeFile) {
  const path = join(cacheDirectory, name);
  if (!existsSync(path)) {
    console.error(`simulating ${name}`);
    writeFile(`${path}.part`);
    renameSync(`${path}.part`, path);
  }
  return path;
}

/** Returns the command arguments for a simulated dataset's log and catalog. */
export function getDatasetArgs(itemCount) {
  const directory = getCachedPath(`dataset-${itemCount}`, (path) =>
    runEbb("sample", "-o", path, ...toFlags(datasetConfigs[itemCount])),
  );
  return [join(directory, "log.tsv"), "--catalog", join(directory, "catalog.tsv")];
}

const getSimulatedTable = (itemCount) =>
  getCachedPath(`table-${itemCount}.ebb`, (path) =>
    runEbb("build", ...getDatasetArgs(itemCount), ...getBuildFlags(itemCount), "-o", path),
  );

/** Concatenates simulated listeners, because one would play too few distinct tracks for a long history. */
function writeHistory(path, tracks, plays) {
  const options = toFlags({ tracks, plays, listeners: Math.ceil(plays / 5000), days: 200 });
  const log = execFileSync(ebbExecutable, ["sample", ...options], { encoding: "utf8", maxBuffer: 1e9, stdio: "pipe" });
  const [header, ...rows] = log
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));
  rows.sort(([a], [b]) => a.slice(1) - b.slice(1));
  const maxGapSeconds = 2 * 3600;
  let now = Date.UTC(2010, 0) / 1000;
  const lines = rows.map(([user, time, ...trackColumns], i) => {
    now += rows[i - 1]?.[0] === user ? Math.min(time - rows[i - 1][1], maxGapSeconds) : maxGapSeconds;
    return [now, ...trackColumns].join("\t");
  });
  writeFileSync(path, [header.slice(1).join("\t"), ...lines].join("\n"));
}

const getSimulatedHistory = (itemCount, plays) =>
  getCachedPath(`history-${itemCount}-${plays}.tsv`, (path) =>
    writeHistory(path, datasetConfigs[itemCount].tracks, plays),
  );

/** Returns the files named by flags, or simulated ones with `itemCount` items and `plays` plays. */
export function getInputs(itemCount, plays) {
  const resolveFlag = (path) => path && resolve(path);
  return {
    table: resolveFlag(flags.table) ?? getSimulatedTable(itemCount),
    history: resolveFlag(flags.history) ?? getSimulatedHistory(itemCount, plays),
  };
}

/** Yields each combination of table and history. */
export function* iterateInputs() {
  for (const itemCount of flags.table ? tableSizes.slice(0, 1) : tableSizes) {
    for (const plays of flags.history ? historySizes.slice(0, 1) : historySizes) {
      const [table, history] = [
        flags.table ?? `${formatValue(itemCount)} items`,
        flags.history ?? `${formatValue(plays)} plays`,
      ];
      yield { ...getInputs(itemCount, plays), label: `${table}, ${history}` };
    }
  }
}
