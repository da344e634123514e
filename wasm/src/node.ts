// In Node.js the engine runs on the caller's thread, so an idle engine does not keep the process alive.
import { readFile } from "node:fs/promises";
import { setTimeout } from "node:timers";
import { setImmediate } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { Host } from "./host.js";
import type { Connect } from "./protocol.js";
import type { Platform } from "./runtime.js";
import { SqliteStore } from "./stores/sqlite.js";

const platform: Platform = {
  async fetch(url) {
    if (/^(https?|data|blob):/.test(url)) return fetch(url);
    return new Response(await readFile(url.startsWith("file:") ? new URL(url) : pathToFileURL(url)));
  },
  yieldToEventLoop: () => setImmediate(),
  setTimeout: (callback, delayMs) => setTimeout(callback, delayMs).unref(),
  openFileStore: (path, name) => new SqliteStore(path, name),
};

export const connect: Connect = (onReply) => {
  // Replies are deferred because Go is on the stack, and an event listener must not throw into it.
  const host = new Host(platform, (reply) => queueMicrotask(() => onReply(reply)));
  return { postRequest: (request) => void host.handleRequest(request), close: () => void host.close() };
};
