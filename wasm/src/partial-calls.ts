// postMessage copies its message synchronously. So each chunk of a long call is posted by itself, before the call.
import { yieldToEventLoop } from "./event-loop.js";
import type { Call, Request } from "./protocol.js";

export type Message = Request | { method: string; args: [chunk: Uint8Array]; isPartial: true };

type ChunkedCall = Omit<Call, "args"> & { args: Exclude<Call["args"], string> };

const isChunkedCall = (request: Request): request is ChunkedCall => "args" in request && Array.isArray(request.args);

/** Returns a function that posts each request, in order, as one or more messages. */
export function createRequestSplitter(postMessage: (message: Message) => void): (request: Request) => void {
  const queue: Request[] = [];
  const postChunks = async ({ args: [json, ...chunks], ...call }: ChunkedCall) => {
    for (const chunk of chunks) {
      postMessage({ method: call.method, args: [chunk], isPartial: true });
      await yieldToEventLoop();
    }
    postMessage({ ...call, args: [json] });
  };
  const postQueue = async () => {
    for (const request of queue) {
      if (isChunkedCall(request)) await postChunks(request);
      else postMessage(request);
    }
    queue.length = 0;
  };
  return (request) => {
    if (queue.length === 0 && !isChunkedCall(request)) postMessage(request);
    else if (queue.push(request) === 1) void postQueue();
  };
}

/** Returns a function that takes each message, and returns its request, or undefined if it is only a chunk. */
export function createRequestJoiner(): (message: Message) => Request | undefined {
  const chunks: Uint8Array[] = [];
  return (message) => {
    if ("isPartial" in message) return void chunks.push(...message.args);
    if (isChunkedCall(message)) message.args.push(...chunks.splice(0));
    return message;
  };
}
