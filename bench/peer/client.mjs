import { sequenceLength } from "./config.mjs";

/** Starts the peer in a worker. Unlike Ebb, it never loads its history and has no item metadata. */
export function openPeer(modelUrl, itemCount) {
  const worker = new Worker(new URL("worker.mjs", import.meta.url), { type: "module", name: modelUrl });
  const history = Int32Array.from({ length: sequenceLength }, () => Math.random() * itemCount);
  const sendRequest = (message) =>
    new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = ({ message }) => reject(new Error(`the peer failed: ${message}`));
      worker.postMessage(message);
    });
  return {
    record() {
      history.copyWithin(0, 1)[sequenceLength - 1] = Math.random() * itemCount;
      return sendRequest(history.at(-1));
    },
    predict: () => sendRequest(history),
    close: () => worker.terminate(),
  };
}
