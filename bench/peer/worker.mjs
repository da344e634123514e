// Predicts the next item IDs for an array of IDs, and stores a single ID. The worker's name is the model's URL.
import { env, InferenceSession, Tensor } from "../node_modules/onnxruntime-web/dist/ort.wasm.bundle.min.mjs";

env.wasm.numThreads = 1;
const sessionPromise = InferenceSession.create(self.name, { graphOptimizationLevel: "all" });

async function predict(history) {
  const [topItems] = Object.values(await (await sessionPromise).run({ history: new Tensor("int32", history) }));
  return Array.from(topItems.data, Number);
}

let database;
async function storePlay(itemId) {
  database ??= await new Promise((resolve) => {
    const request = indexedDB.open(self.name);
    request.onupgradeneeded = () => request.result.createObjectStore("plays", { autoIncrement: true });
    request.onsuccess = () => resolve(request.result);
  });
  const transaction = database.transaction("plays", "readwrite");
  transaction.objectStore("plays").add(itemId);
  await new Promise((resolve) => (transaction.oncomplete = resolve));
}

addEventListener("message", ({ data }) => {
  (typeof data === "number" ? storePlay(data) : predict(data)).then((response) => postMessage(response), reportError);
});
