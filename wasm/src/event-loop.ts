/** Created on first use, and reused: a new channel costs more than a message. */
let channel: MessageChannel | undefined;
const resolvers: (() => void)[] = [];

/** Resolves after queued events have been handled. A timer would take 4 ms, and a second in a hidden tab. */
export function yieldToEventLoop(): Promise<void> {
  channel ??= new MessageChannel();
  const { port1, port2 } = channel;
  port1.onmessage ??= () => {
    resolvers.shift()?.();
    if (resolvers.length === 0) port1.onmessage = null; // a listener would keep Node.js running
  };
  port2.postMessage(null);
  return new Promise((resolve) => resolvers.push(resolve));
}
