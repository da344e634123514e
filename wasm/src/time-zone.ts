const minuteMs = 60_000;
/** No time zone changes its offset and changes it back within this interval. */
const samplingIntervalMs = 7 * 24 * 60 * minuteMs;

const getOffsetMs = (at: number) => -new Date(at).getTimezoneOffset() * minuteMs;

/** Returns the local time zone's offset from UTC in 1970, and each change of it up to now. */
export function listZoneTransitions() {
  let offsetMs = getOffsetMs(0);
  const transitions = [{ at: 0, offsetMs }];
  for (let start = 0; start < Date.now(); start += samplingIntervalMs) {
    let [before, after] = [start, start + samplingIntervalMs];
    if (getOffsetMs(after) === offsetMs) continue;
    while (after - before > 1) {
      const middle = Math.floor((before + after) / 2);
      if (getOffsetMs(middle) === offsetMs) before = middle;
      else after = middle;
    }
    offsetMs = getOffsetMs(after);
    transitions.push({ at: after, offsetMs });
  }
  return transitions;
}
