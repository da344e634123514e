import { yieldToEventLoop } from "./event-loop.js";
import { Host } from "./host.js";
import { createLivenessLock, type HoldLock } from "./liveness.js";
import { createRequestJoiner, type Message } from "./partial-calls.js";

const host = new Host(
  { fetch: (url) => fetch(url), setTimeout: (callback, delayMs) => setTimeout(callback, delayMs), yieldToEventLoop },
  (reply) => postMessage(reply),
);

let holdLock: HoldLock | undefined;
const joinRequest = createRequestJoiner();
addEventListener("message", ({ data: message }: MessageEvent<Message>) => {
  const request = joinRequest(message);
  if (request && "build" in request) {
    holdLock = createLivenessLock(request.lockName);
    postMessage({ started: true });
  }
  const task = request ? host.handleRequest(request) : Promise.resolve();
  holdLock?.(task);
});
