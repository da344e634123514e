import { yieldToEventLoop } from "../../src/event-loop.js";
import { compileModule, startModule } from "../../src/runtime.js";
import { IndexedDbStore } from "../../src/stores/indexeddb.js";

const platform = { fetch: fetch.bind(globalThis), setTimeout: setTimeout.bind(globalThis), yieldToEventLoop };

const createIndexedDbStore = () =>
  new IndexedDbStore(crypto.randomUUID(), { onConnectionLost() {}, onEraseBlocked() {} });

/** Runs main.go from `wasmUrl`. Resolves to `{ name, error }` for each case, or rejects if the program exits. */
export async function runCases(wasmUrl, createStore = createIndexedDbStore) {
  const exit = Promise.withResolvers();
  const onExit = ({ message }) => exit.reject(new Error(message));
  const module = await startModule(await compileModule(platform.fetch(wasmUrl), wasmUrl), platform, { onExit });
  return JSON.parse(await Promise.race([module.callMethod(1, "runCases", 0, "{}", createStore), exit.promise]));
}
