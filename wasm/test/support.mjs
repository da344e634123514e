import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";
import { launchBrowser } from "../../test/browser.mjs";
import { distDirectory, startServer } from "../../test/server.mjs";

export const minuteMs = 60_000;

/** Returns `count` plays that cycle through twelve tracks. */
export const createPlays = (count, titlePrefix = "Track") =>
  Array.from({ length: count }, (_, i) => ({
    title: `${titlePrefix} ${i % 12}`,
    artist: "Mara Voss",
    at: i * 3 * minuteMs,
  }));

const temporaryDirectories = new DisposableStack();
process.on("exit", () => temporaryDirectories.dispose());

/** Returns the path of a new directory, which is removed when the process exits. */
export const createTemporaryDirectory = () =>
  temporaryDirectories.use(mkdtempDisposableSync(join(tmpdir(), "ebb-"))).path;

export const ebbExecutable = join(distDirectory, "ebb");

export const runEbb = (...args) => execFileSync(ebbExecutable, args, { stdio: "pipe", encoding: "utf8" });

/** Simulates a small dataset. Returns its table, and the history of a listener who is not in it. */
export function simulateDataset() {
  const directory = createTemporaryDirectory();
  const [tablePath, historyPath] = [join(directory, "table.ebb"), join(directory, "history.csv")];
  runEbb("sample", "-o", directory, "--listeners", "40", "--tracks", "600", "--plays", "20000");
  runEbb("build", join(directory, "log.tsv"), "--catalog", join(directory, "catalog.tsv"), "-o", tablePath);
  return { tablePath, historyPath, table: readFileSync(tablePath), history: readFileSync(historyPath, "utf8") };
}

/** The strictest policy that Ebb runs under, as documented in docs/api.md. */
export const contentSecurityPolicy =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; connect-src 'self'";

/** Serves the package, and a page that sets `window.openEbb`. */
export const servePackage = (routes = {}) =>
  startServer(join(distDirectory, "lib"), {
    headers: { "content-security-policy": contentSecurityPolicy },
    routes: {
      "index.html": { body: '<!doctype html><script type="module" src="page.js"></script>' },
      "page.js": { body: 'import { open } from "./ebb.js"; window.openEbb = open;' },
      ...routes,
    },
  });

/** Opens `window.ebb` in `page`, and logs its events in `window.events`. */
export function openEbb(page, options = {}) {
  return page.evaluate(async (options) => {
    window.ebb = await openEbb(options);
    window.events = [];
    for (const type of ["change", "warning"]) ebb.addEventListener(type, ({ detail }) => events.push(detail));
  }, options);
}

/** Calls `method` on `window.ebb` in `page`. */
export const callMethod = (page, method, ...args) =>
  page.evaluate(([method, args]) => ebb[method](...args), [method, args]);

/** Resolves to the code and message that the call rejects with, or to the code "none" if it succeeds. */
export const getRejection = (page, method, ...args) =>
  page.evaluate(
    ([method, args]) =>
      (method === "open" ? openEbb(...args) : ebb[method](...args)).then(
        () => ({ code: "none" }),
        ({ code, message }) => ({ code, message }),
      ),
    [method, args],
  );

/** Launches a browser for the enclosing suite. Returns a function that gives a test its own server and storage. */
export function useBrowser(browserName) {
  let browser;
  before(async () => {
    browser = await launchBrowser(browserName);
  });
  after(() => browser?.close());
  return async (t, routes) => {
    const context = await browser.newContext();
    t.after(() => context.close());
    const server = await servePackage(routes);
    t.after(server.close);
    const openBlankTab = async () => {
      const page = await context.newPage();
      await page.goto(server.url);
      return page;
    };
    const openTab = async (options) => {
      const page = await openBlankTab();
      await openEbb(page, options);
      return page;
    };
    return { server, context, openBlankTab, openTab };
  };
}
