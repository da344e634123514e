import { ListenerError } from "../../state/errors";
import type { Jobs } from "./worker";

let tagWorker: { worker: Worker; loadFailure: Promise<never> } | undefined;

function startTagWorker() {
  const worker = new Worker("tags.js", { type: "module" });
  const loadFailure = new Promise<never>((_, reject) => {
    worker.onerror = () => {
      tagWorker = undefined;
      reject(
        new ListenerError("Ebb could not load the part that reads music files. Check the connection and try again."),
      );
    };
  });
  loadFailure.catch(() => {}); // Only a pending job reports it.
  return { worker, loadFailure };
}

/** Starts the worker ahead of its first job, so that it loads while the listener chooses files. */
export function preloadTagWorker() {
  tagWorker ??= startTagWorker();
}

/** Runs `job` on `input` in the tag worker, which starts on first use. */
export function runTagJob<Job extends keyof Jobs>(job: Job, input: Parameters<Jobs[Job]>[0]) {
  tagWorker ??= startTagWorker();
  const { port1, port2 } = new MessageChannel();
  const response = new Promise<Awaited<ReturnType<Jobs[Job]>>>((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
  tagWorker.worker.postMessage({ job, input }, [port2]);
  return Promise.race([response, tagWorker.loadFailure]).finally(() => port1.close());
}
