// The benchmark scenarios that run in a page. Their arguments and results must be serializable.
import { resultCount } from "../peer/config.mjs";
import { timeCalls } from "./calls.mjs";
import { createPlayGenerator, measureMs, summarizeTimes } from "./timing.mjs";

const table = "/table.ebb";
const open = async (options) => (await import("../../dist/lib/ebb.js")).open({ table, ...options });
const openPeer = async (modelUrl, itemCount) => (await import("../peer/client.mjs")).openPeer(modelUrl, itemCount);
const fetchHistory = async (name) => new File([await (await fetch("/history")).blob()], name);

function assertFullList(list) {
  if (list.length !== resultCount) throw new Error(`expected ${resultCount} items, received ${list.length}`);
}

export async function timeAllCalls({ historyName, ...options }) {
  return timeCalls({ open, table, file: await fetchHistory(historyName), ...options });
}

/** Imports the history, and resolves to the duration in ms. */
export async function timeImport({ historyName }) {
  const [file, ebb] = [await fetchHistory(historyName), await open()];
  return measureMs(() => ebb.import(file)).finally(() => ebb.close());
}

/** Fits the stored history, to match the state of a returning listener. */
export async function fitHistory() {
  const ebb = await open();
  await ebb.fit();
  const { plays, table } = await ebb.status();
  if (table.error) throw new Error(table.error);
  const { at } = await createPlayGenerator(ebb);
  await ebb.close();
  return { playCount: plays, itemCount: table.items, at };
}

/** Resolves to the ms from loading the script to the first result: of the peer at `peerUrl`, or of Ebb's `method`. */
export async function timeFirstResult({ method = "recommend", at, peerUrl, itemCount }) {
  let system;
  const elapsedMs = await measureMs(async () => {
    system = await (peerUrl ? openPeer(peerUrl, itemCount) : open());
    assertFullList(await (peerUrl ? system.predict() : system[method]({ count: resultCount, at })));
  });
  await system.close();
  return elapsedMs;
}

const callsPerRound = 100;

/** Whether the engine will fit automatically within one round. This mirrors the refit thresholds of core/engine. */
function isAutomaticFitDue(plays) {
  let refitThreshold = 64;
  while (refitThreshold < plays - 10) refitThreshold += Math.min(refitThreshold >> 1, 1000);
  return refitThreshold <= plays + callsPerRound;
}

async function runRound(system, times) {
  const predict = () => measureMs(async () => assertFullList(await system.predict()));
  for (let play = 0; play < callsPerRound; play++) {
    times.record.push(await measureMs(system.record));
    times.afterPlay.push(await predict());
  }
  // Neither system caches a result, so each of these calls recomputes it.
  for (let call = 0; call < callsPerRound; call++) times.predict.push(await predict());
}

/**
 * Interleaves Ebb and the peers, so that a change in the machine's speed affects them equally.
 * Fits are timed separately: a listener triggers one every few days, but this call rate would every second.
 */
export async function compareLatency({ peerUrls, itemCount, roundCount }) {
  const ebb = await open();
  const playGenerator = await createPlayGenerator(ebb);
  const ebbSystem = {
    record: () => ebb.record(playGenerator.nextPlay()),
    predict: () => ebb.predict({ count: resultCount, at: playGenerator.at }),
  };
  const systems = [ebbSystem, ...(await Promise.all(peerUrls.map((modelUrl) => openPeer(modelUrl, itemCount))))];
  const times = systems.map(() => ({ record: [], afterPlay: [], predict: [] }));
  const warmUpRounds = 3;
  for (let round = 0; round < warmUpRounds + roundCount; round++) {
    while (isAutomaticFitDue((await ebb.status()).plays)) {
      await ebb.record(Array.from({ length: callsPerRound }, () => playGenerator.nextPlay()));
      await ebb.fit();
    }
    for (const [i, system] of systems.entries()) await runRound(system, times[i]);
  }

  const duringFit = [];
  let isFitting = true;
  const fitPromise = ebb.fit().finally(() => (isFitting = false));
  while (isFitting) duringFit.push(await measureMs(ebbSystem.predict));
  await fitPromise;
  await ebb.close();
  for (const system of systems) system.close?.();
  const summarizeAfterWarmUp = (times) => summarizeTimes(times.slice(warmUpRounds * callsPerRound));
  return {
    predict: times.map(({ predict }) => summarizeAfterWarmUp(predict)),
    afterPlay: times.map(({ afterPlay }) => summarizeAfterWarmUp(afterPlay)),
    record: summarizeAfterWarmUp(times[0].record),
    duringFit: summarizeTimes(duringFit),
  };
}

/** Samples the module's memory in MB after each tenth of `callCount` calls. In 100 calls, 1 records and 1 recommends. */
export async function sampleMemory({ callCount }) {
  const ebb = await open();
  const playGenerator = await createPlayGenerator(ebb);
  const samplesMb = [];
  for (let call = 1; call <= callCount; call++) {
    if (call % 100 === 1) await ebb.record(playGenerator.nextPlay());
    else if (call % 100 === 2) await ebb.recommend({ at: playGenerator.at });
    else await ebb.predict({ count: resultCount, at: playGenerator.at });
    if (call % (callCount / 10) === 0) samplesMb.push((await ebb.status()).memoryBytes / 1e6);
  }
  await ebb.close();
  return samplesMb;
}

/** Times a fixed loop in a worker, to measure the throttle's effect on workers. */
export function timeBusyLoop() {
  const source = `const start = performance.now();
    let sum = 0;
    for (let i = 0; i < 5e7; i++) sum += Math.sqrt(i);
    postMessage([performance.now() - start, sum]);`;
  const worker = new Worker(URL.createObjectURL(new Blob([source])));
  return new Promise((resolve) => {
    worker.onmessage = ({ data: [elapsedMs] }) => resolve(elapsedMs);
  }).finally(() => worker.terminate());
}
