// Runs supysonic, a real Subsonic server, on loopback. install-supysonic.mjs installs it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempDisposableSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

const timeoutMs = 60_000;
const [user, password] = ["mara", "sésame & salt"];

async function findFreePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await listener[Symbol.asyncDispose]();
  return port;
}

/** Resolves to `{ url, user, password, callMethod, stop }` once a new server has scanned `musicDirectory`. */
export async function startSupysonic(musicDirectory) {
  const directory = mkdtempDisposableSync(join(tmpdir(), "ebb-supysonic-"));
  const cwd = directory.path; // supysonic reads its configuration from here
  const config = `[base]\ndatabase_uri = sqlite:///${cwd}/s.db\n[webapp]\ncache_dir = ${cwd}/cache\n[daemon]\nsocket = ${cwd}/daemon\n`;
  writeFileSync(join(cwd, "supysonic.conf"), config);
  const runCli = (...args) => execFileSync("supysonic-cli", args, { cwd, stdio: "pipe", timeout: timeoutMs });
  runCli("user", "add", user, "-p", password);
  runCli("folder", "add", "music", musicDirectory);
  runCli("folder", "scan", "--foreground", "music");

  const port = await findFreePort();
  const url = `http://127.0.0.1:${port}`;
  const args = ["-S", "waitress", "-h", "127.0.0.1", "-p", String(port)];
  const server = spawn("supysonic-server", args, { cwd, stdio: ["ignore", "ignore", "pipe"] });
  let log = "";
  server.stderr.on("data", (chunk) => {
    log += chunk;
  });
  const exit = once(server, "exit");
  process.once("exit", () => server.kill("SIGKILL"));

  async function stop() {
    server.kill("SIGKILL");
    await exit;
    directory.remove();
  }

  /** `parameters` is anything that URLSearchParams accepts. */
  async function callMethod(method, parameters) {
    const body = new URLSearchParams(parameters);
    for (const [name, value] of Object.entries({ u: user, p: password, v: "1.10.2", c: "test", f: "json" }))
      body.set(name, value);
    const response = await fetch(`${url}/rest/${method}.view`, {
      method: "POST",
      body,
      signal: AbortSignal.timeout(timeoutMs),
    });
    const result = (await response.json())["subsonic-response"];
    if (result.error) throw new Error(`supysonic: ${method}: ${result.error.message}`);
    return result;
  }

  for (const deadline = Date.now() + timeoutMs; ; await setTimeout(50)) {
    try {
      await callMethod("ping");
      return { url, user, password, callMethod, stop };
    } catch (cause) {
      if (server.exitCode === null && Date.now() < deadline) continue;
      await stop();
      throw new Error(`supysonic did not start: ${log}`, { cause });
    }
  }
}
