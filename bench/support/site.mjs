import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { launchWithProfile } from "../../test/browser.mjs";
import { startServer } from "../../test/server.mjs";
import { createTemporaryDirectory } from "../../wasm/test/support.mjs";
import { rootDirectory } from "./inputs.mjs";

const headers = {
  "cache-control": "max-age=3600",
  // A cross-origin isolated page has a higher-resolution clock.
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-embedder-policy": "require-corp",
};

/** Opens Chromium, with storage and caches on disk, on a site that serves the checkout, the table and the history. */
export async function openSite({ table, history }) {
  const routes = {
    "index.html": { body: "<!doctype html><title>Benchmark</title>" },
    "table.ebb": { body: readFileSync(table) },
    history: { body: readFileSync(history) },
  };
  const server = await startServer(rootDirectory, { routes, headers });
  const context = await launchWithProfile(join(createTemporaryDirectory(), "profile"));
  const [page] = context.pages();
  await page.goto(server.url);
  return {
    server,
    context,
    page,
    /** Reloads the page, and runs the function `name` of ../page/scenarios.mjs in it. */
    async runScenario(name, options) {
      await page.goto(server.url);
      return page.evaluate(
        async ([name, options]) => (await import("/bench/page/scenarios.mjs"))[name](options),
        [name, { historyName: basename(history), ...options }],
      );
    },
    close: () => context.close().finally(server.close),
  };
}
