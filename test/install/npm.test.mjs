import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import * as vite from "vite";
import webpack from "webpack";
import { contentSecurityPolicy, createTemporaryDirectory } from "../../wasm/test/support.mjs";
import { launchBrowser } from "../browser.mjs";
import { startServer } from "../server.mjs";
import {
  createProject,
  createRepository,
  expectedTitle,
  installPackage,
  rootDirectory,
  runCommand,
} from "./support.mjs";

const projectDirectory = createProject();
const packageDirectory = join(projectDirectory, "node_modules/ebb-recommender");
let browser;

before(async () => {
  runCommand(rootDirectory, ["npm", "pack", "--pack-destination", projectDirectory]);
  installPackage(projectDirectory, `./${readdirSync(projectDirectory).find((name) => name.endsWith(".tgz"))}`);
  browser = await launchBrowser();
});
after(() => browser.close());

/** Serves a built site under a sub-path, with the documented content security policy. */
async function serveSite(t, siteDirectory) {
  cpSync(join(projectDirectory, "table.ebb"), join(siteDirectory, "table.ebb"));
  const server = await startServer(siteDirectory, {
    base: "/music/",
    headers: { "content-security-policy": contentSecurityPolicy },
  });
  t.after(server.close);
  return server;
}

async function assertPageWorks(t, url, options) {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(url);
  await page.waitForSelector("ebb-next[state]", { state: "attached" });
  assert.equal(await page.getAttribute("ebb-next", "state"), "ready");
  assert.equal(
    await page.evaluate((options) => predictInPage({ table: "table.ebb", ...options }), options),
    expectedTitle,
  );
}

async function buildWithVite(config) {
  const outDir = createTemporaryDirectory();
  const warnings = [];
  const customLogger = { ...vite.createLogger("silent"), warn: (text) => warnings.push(text) };
  customLogger.warnOnce = customLogger.warn;
  const build = { outDir, emptyOutDir: true, ...config?.build };
  await vite.build({
    root: projectDirectory,
    base: "/music/",
    logLevel: "warn",
    customLogger,
    ...config,
    build,
  });
  assert.deepEqual(warnings, []);
  return outDir;
}

test("the docs contain the policy that these tests run under", () => {
  assert.ok(readFileSync(join(rootDirectory, "docs/api.md"), "utf8").includes(`\n${contentSecurityPolicy}\n`));
});

test("Vite builds a page that works", async (t) => {
  await assertPageWorks(t, (await serveSite(t, await buildWithVite())).url);
});

test("Vite's development server serves a page that works", async (t) => {
  const server = await vite.createServer({
    root: projectDirectory,
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
  });
  t.after(() => server.close());
  await server.listen();
  await assertPageWorks(t, server.resolvedUrls.local[0]);
});

test("webpack builds a page that works", async (t) => {
  const siteDirectory = createTemporaryDirectory();
  const stats = await promisify(webpack)({
    mode: "production",
    context: projectDirectory,
    entry: "./page.js",
    output: { path: siteDirectory, filename: "page.js", publicPath: "/music/" },
    performance: false, // It warns of any file over 244 KiB.
  });
  const { errors, warnings } = stats.toJson("errors-warnings");
  assert.deepEqual([...errors, ...warnings], []);
  cpSync(join(projectDirectory, "index.html"), join(siteDirectory, "index.html"));
  await assertPageWorks(t, (await serveSite(t, siteDirectory)).url);
});

test("the worker and the module can be served from other URLs", async (t) => {
  const siteDirectory = await buildWithVite();
  const urls = { workerUrl: "vendor/engine.js", wasmUrl: "binaries/engine.bin" };
  cpSync(join(packageDirectory, "dist/lib/worker.js"), join(siteDirectory, urls.workerUrl));
  cpSync(join(packageDirectory, "dist/lib/ebb.wasm"), join(siteDirectory, urls.wasmUrl));
  const server = await serveSite(t, siteDirectory);
  await assertPageWorks(t, server.url, urls);
  for (const url of Object.values(urls)) assert.ok(server.requests.includes(`GET /music/${url}`), url);
});

test("the bare files work from a script tag", async (t) => {
  const siteDirectory = createProject();
  for (const name of ["ebb.js", "ebb-next.js", "worker.js", "ebb.wasm"]) {
    cpSync(join(packageDirectory, "dist/lib", name), join(siteDirectory, "ebb", name));
  }
  const script = readFileSync(join(siteDirectory, "page.js"), "utf8")
    .replace("ebb-recommender/element", "./ebb/ebb-next.js")
    .replace("ebb-recommender", "./ebb/ebb.js");
  writeFileSync(join(siteDirectory, "page.js"), script);
  await assertPageWorks(t, (await serveSite(t, siteDirectory)).url);
});

test("Node runs it, and exits", () => {
  assert.equal(runCommand(projectDirectory, ["node", "node.js"]), expectedTitle);
});

test("without the module at its default path, Node still imports it, and runs it from wasmUrl", (t) => {
  const [defaultPath, movedPath] = [join(packageDirectory, "dist/lib/ebb.wasm"), join(projectDirectory, "moved.wasm")];
  renameSync(defaultPath, movedPath);
  t.after(() => renameSync(movedPath, defaultPath));
  assert.equal(runCommand(projectDirectory, ["node", "render.js"]), "function function");
  assert.equal(runCommand(projectDirectory, ["node", "node.js", movedPath]), expectedTitle);
});

test("importing it adds no global and leaves nothing running", () => {
  const script = `
    import assert from "node:assert";
    const getState = () => JSON.stringify([Reflect.ownKeys(globalThis).map(String), process.getActiveResourcesInfo()]);
    const getIdleState = () => new Promise(setImmediate).then(getState);
    const before = await getIdleState();
    await import("ebb-recommender");
    await import("ebb-recommender/element");
    assert.equal(await getIdleState(), before);`;
  runCommand(projectDirectory, ["node", "--input-type=module", "--eval", script]);
});

test("a server bundle that includes it renders", async () => {
  const bundleDirectory = await buildWithVite({ build: { ssr: "render.js" }, ssr: { noExternal: true } });
  writeFileSync(join(bundleDirectory, "package.json"), '{ "type": "module" }');
  assert.equal(runCommand(bundleDirectory, ["node", "render.js"]), "function function");
});

for (const module of ["nodenext", "preserve"]) {
  test(`its types compile under strict TypeScript with --module ${module}`, () => {
    const flags = `--noEmit --strict --exactOptionalPropertyTypes --skipLibCheck false --target es2022 --module ${module}`;
    runCommand(projectDirectory, [
      "node",
      join(rootDirectory, "node_modules/typescript/bin/tsc"),
      ...flags.split(" "),
      "typed.ts",
    ]);
  });
}

test("installing from git builds it", () => {
  const [repositoryDirectory, projectDirectory] = [createRepository(), createProject()];
  assert.ok(!existsSync(join(repositoryDirectory, "dist")));
  installPackage(projectDirectory, `git+${pathToFileURL(repositoryDirectory)}`);
  assert.equal(runCommand(projectDirectory, ["node", "node.js"]), expectedTitle);
});
