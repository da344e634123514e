// Reports listens to the server. Each is stored until the server has answered, so an outage loses none.
import { appName, store } from "../../state/store";
import { type SubsonicClient, SubsonicError } from "./client";

/** The parameters of the method `scrobble`. `time` is in ms since 1970. */
export type Scrobble = { id: string; time: number };

const songNotFoundCode = 70;

/** Runs `operation` while no other tab changes the stored connection or its scrobbles. */
export const withConnectionLock = <T>(operation: () => Promise<T>) =>
  navigator.locks.request(`${appName} server`, operation);

const updatePendingScrobbles = (update: (scrobbles: Scrobble[]) => Scrobble[]) =>
  withConnectionLock(async () => {
    // The setting is read from storage, because another tab may have turned it off.
    if (!(await store.get("server"))?.isScrobbling) return [];
    const scrobbles = update((await store.get("scrobbles")) ?? []);
    // Without the write, a scrobble that was sent would be read and sent again.
    return (await store.set("scrobbles", scrobbles)) ? scrobbles : [];
  });

/** Sends the pending scrobbles and `newScrobbles`, if scrobbling is on. The first failure defers the rest. */
export async function submitScrobbles(client: SubsonicClient, newScrobbles: Scrobble[] = []) {
  await updatePendingScrobbles((scrobbles) => [...scrobbles, ...newScrobbles]);
  await navigator.locks.request(`${appName} scrobbling`, async () => {
    let [scrobble] = await updatePendingScrobbles((scrobbles) => scrobbles);
    while (scrobble) {
      try {
        await client.callMethod("scrobble", scrobble);
      } catch (error) {
        if (!(error instanceof SubsonicError && error.code === songNotFoundCode)) return;
      }
      const sentTime = scrobble.time;
      [scrobble] = await updatePendingScrobbles((scrobbles) => scrobbles.filter(({ time }) => time !== sentTime));
    }
  });
}
