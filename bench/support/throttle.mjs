// Chromium's own CPU throttle slows a page but not its workers, where Ebb runs.
// This one stops all of the browser's processes for three quarters of the time.
import { once } from "node:events";
import { isMainThread, Worker, workerData } from "node:worker_threads";

const [runMs, stopMs] = [2, 6];

export async function runThrottled(browser, task) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const doneFlag = new Int32Array(new SharedArrayBuffer(4));
  const worker = new Worker(new URL(import.meta.url), {
    workerData: { pids: processInfo.map(({ id }) => id), doneFlag },
  });
  await once(worker, "online");
  try {
    return await task();
  } finally {
    Atomics.store(doneFlag, 0, 1);
    await once(worker, "exit");
  }
}

if (!isMainThread) {
  const { doneFlag } = workerData;
  const pids = new Set(workerData.pids);
  const signalAndWait = (signal, durationMs) => {
    for (const pid of pids) {
      try {
        process.kill(pid, signal);
      } catch {
        pids.delete(pid); // The process has exited.
      }
    }
    Atomics.wait(doneFlag, 0, 0, durationMs);
  };
  while (!Atomics.load(doneFlag, 0)) {
    signalAndWait("SIGSTOP", stopMs);
    signalAndWait("SIGCONT", runMs);
  }
}
