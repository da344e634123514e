// Measures Ebb against its speed targets, and against SASRec in onnxruntime-web in the same page.
// usage: ./build.sh bench targets [--quick] [--table FILE] [--history FILE]
import { readFileSync } from "node:fs";
import { cpus, loadavg } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { summarizeTimes } from "./page/timing.mjs";
import { buildSasrecModel } from "./peer/sasrec.mjs";
import { flags, getInputs, rootDirectory } from "./support/inputs.mjs";
import { formatValue, printTable } from "./support/report.mjs";
import { openSite } from "./support/site.mjs";

const { visitCount, roundCount, callCount } = flags.quick
  ? { visitCount: 3, roundCount: 3, callCount: 5000 }
  : { visitCount: 9, roundCount: 20, callCount: 100_000 };

const site = await openSite(getInputs(70_000, 100_000));
const { routes, requests } = site.server;
await site.runScenario("timeImport");
const { playCount, itemCount, at } = await site.runScenario("fitHistory");
const peerUrls = [32, 8].map((bits) => {
  routes[`sasrec-${bits}.onnx`] = { body: buildSasrecModel(itemCount, bits) };
  return `/sasrec-${bits}.onnx`;
});
const systems = [undefined, ...peerUrls].map((peerUrl) => ({ peerUrl, itemCount, at }));

/** The gzipped size in MB of all that a first visit fetches, excluding the benchmark's page. */
async function measureDownloadMb(system) {
  await (await site.context.newCDPSession(site.page)).send("Network.clearBrowserCache");
  requests.length = 0;
  await site.runScenario("timeFirstResult", system);
  const paths = new Set(requests.map((request) => request.slice("GET /".length)));
  const files = [...paths].filter((path) => !/^(bench\/page\/|favicon|$)/.test(path));
  return files.reduce(
    (sum, path) => sum + gzipSync(routes[path]?.body ?? readFileSync(join(rootDirectory, path))).length / 1e6,
    0,
  );
}

const downloadSizesMb = [];
for (const system of systems) downloadSizesMb.push(await measureDownloadMb(system));

// Chromium caches a module's compiled code only after it has run for a while, so the latency comparison runs first.
const { predict, afterPlay, record, duringFit } = await site.runScenario("compareLatency", {
  peerUrls,
  itemCount,
  roundCount,
});
const { at: now } = await site.runScenario("fitHistory");
const returnVisitSystems = [{ method: "predict" }, ...systems];
const returnVisitTimes = returnVisitSystems.map(() => []);
for (let visit = 0; visit < visitCount; visit++) {
  for (const [i, system] of returnVisitSystems.entries())
    returnVisitTimes[i].push(await site.runScenario("timeFirstResult", { ...system, at: now }));
}
const [firstPredictMs, firstRecommendMs, ...peerFirstResultMs] = returnVisitTimes.map(
  (times) => summarizeTimes(times).median,
);
const memorySamplesMb = await site.runScenario("sampleMemory", { callCount });
const callRows = await site.runScenario("timeAllCalls", { budgetMs: 50, librarySize: 100_000 });
const worstStall = callRows.reduce((worst, row) => (row.stallMs > worst.stallMs ? row : worst));
const version = site.context.browser().version();
await site.close();

/** Returns a row that compares Ebb with the better of the peer's two variants. */
function createComparisonRow(metric, [ebbValue, ...peerValues], limit = Number.POSITIVE_INFINITY) {
  const ratio = Math.min(...peerValues) / ebbValue;
  const target = `${Number.isFinite(limit) ? `${limit}, and ` : ""}half the peer's`;
  return [
    metric,
    target,
    ebbValue,
    ...peerValues,
    `${formatValue(ratio)}x`,
    ratio >= 2 && ebbValue <= limit ? "yes" : "NO",
  ];
}
const createLimitRow = (metric, ebbValue, limit) => [
  metric,
  limit,
  ebbValue,
  "",
  "",
  "",
  ebbValue <= limit ? "yes" : "NO",
];
const createLatencyRows = (metric, systems) =>
  ["median", "p99"].map((statistic) =>
    createComparisonRow(
      `${metric}, ${statistic}, ms`,
      systems.map((times) => times[statistic]),
    ),
  );

printTable(
  `${formatValue(itemCount)} items and ${formatValue(playCount)} stored plays. Chromium ${version}, ${cpus().length} cores of ${cpus()[0].model}, load ${formatValue(loadavg()[0])}`,
  ["Measure", "Target", "Ebb", "Peer, floats", "Peer, 8 bits", "Lead", "Met"],
  [
    ...createLatencyRows("`predict`, back to back", predict),
    ...createLatencyRows("`predict` after a stored play", afterPlay),
    createComparisonRow("Bytes before the first list, gzipped MB", downloadSizesMb, 4),
    createComparisonRow("`open` to first `predict`, returning, ms", [firstPredictMs, ...peerFirstResultMs], 400),
    createComparisonRow("`open` to first `recommend`, returning, ms", [firstRecommendMs, ...peerFirstResultMs], 400),
    createLimitRow("`record`, stored, median, ms", record.median, 10),
    createLimitRow("`record`, stored, p99, ms", record.p99, 10),
    createLimitRow(`wasm memory after ${formatValue(callCount / 10)} calls, MB`, memorySamplesMb[0], 64),
    createLimitRow(`wasm memory after ${formatValue(callCount)} calls, MB`, memorySamplesMb.at(-1), 64),
    createLimitRow(`Longest stall of the page (in ${worstStall.label}), ms`, worstStall.stallMs, 50),
    ["`predict` while a fit runs, p99, ms", "", duringFit.p99, "", "", "", ""],
  ],
);
