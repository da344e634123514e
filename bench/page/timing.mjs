// The files in this directory run both in a page and in Node.js.

export async function measureMs(task) {
  const start = performance.now();
  await task();
  return performance.now() - start;
}

/** With fewer than 100 `times`, p99 is the maximum. */
export function summarizeTimes(times) {
  const sorted = times.toSorted((a, b) => a - b);
  const getQuantile = (fraction) => sorted[Math.ceil(fraction * sorted.length) - 1];
  return { runs: times.length, median: getQuantile(0.5), p99: getQuantile(0.99) };
}

/** Resolves to the longest interval between this thread's timer ticks during `task`. It is at least 4 ms. */
export async function measureLongestStall(task) {
  let [longestMs, lastTickMs] = [0, performance.now()];
  const recordTick = () => {
    longestMs = Math.max(longestMs, performance.now() - lastTickMs);
    lastTickMs = performance.now();
  };
  const timer = setInterval(recordTick, 4);
  await task().finally(() => clearInterval(timer));
  recordTick();
  return longestMs;
}

/** Generates plays after the end of the history, by cycling through its last 2,000 plays. */
export async function createPlayGenerator(ebb) {
  const plays = (await ebb.history({ newestFirst: true, limit: 2000 })).reverse();
  if (plays.length === 0) throw new Error("the history contains no plays that Ebb can import");
  let playIndex = 0;
  return {
    at: plays.at(-1).at,
    nextPlay() {
      this.at += 200_000;
      return { ...plays[playIndex++ % plays.length], at: this.at };
    },
  };
}
