// A killed worker fires no event. So the worker holds a Web Lock while it has work, and the page polls
// for that lock while a response is pending. An idle worker releases it, because a held lock excludes
// the page from the back/forward cache. Insecure origins have no Web Locks, and so no detection.

const pollIntervalMs = 1000;
const maxConsecutiveMisses = 2;

const sleep = (delayMs: number) => new Promise((resolve) => setTimeout(resolve, delayMs));

export type HoldLock = (task: Promise<void>) => void;

/** Returns a function that holds the lock `lockName` until its `task` settles, and up to one poll interval longer. */
export function createLivenessLock(lockName: string): HoldLock {
  let activeTaskCount = 0;
  let isHeld = false;
  const waitUntilIdle = async () => {
    do await sleep(pollIntervalMs);
    while (activeTaskCount > 0);
    isHeld = false;
  };
  return (task) => {
    activeTaskCount++;
    void task.finally(() => activeTaskCount--);
    if (!isHeld) navigator.locks?.request(lockName, { mode: "shared" }, waitUntilIdle).catch(() => {});
    isHeld = true;
  };
}

/** Polls the lock `lockName` every second. Resolves to true after 2 consecutive misses while `hasPendingCalls()`. */
export async function detectWorkerExit(lockName: string, hasPendingCalls: () => boolean): Promise<boolean> {
  let missCount = 0;
  while (missCount < maxConsecutiveMisses) {
    await sleep(pollIntervalMs);
    if (!hasPendingCalls()) return false;
    const locks = await navigator.locks?.query().catch(() => undefined);
    missCount = locks?.held?.every((lock) => lock.name !== lockName) ? missCount + 1 : 0;
  }
  return hasPendingCalls();
}
