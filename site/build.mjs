// Writes dist/site: the app, the package, the simulated demo and the examples. Requires dist/ebb and dist/lib.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cp, mkdir, mkdtempDisposable, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const siteDirectory = import.meta.dirname;
const distDirectory = join(siteDirectory, "../dist");
const outputDirectory = join(distDirectory, "site");

const runEbb = (...args) => execFileSync(join(distDirectory, "ebb"), args, { stdio: "pipe" });
const computeSha256 = (bytes) => createHash("sha256").update(bytes).digest("base64");

// The oldest versions that support every API the app uses. esbuild adds the CSS prefixes that they need.
const browserTargets = ["chrome120", "firefox121", "safari17.2", "ios17.2"];

const buildBundle = (options) =>
  build({
    absWorkingDir: siteDirectory,
    outdir: outputDirectory,
    bundle: true,
    minify: true,
    target: browserTargets,
    format: "esm",
    ...options,
  });

// The app imports the package's built files, as any other site would.
const externalPackagePlugin = {
  name: "external-package",
  setup: (build) => build.onResolve({ filter: /^ebb-recommender$/ }, () => ({ path: "./lib/ebb.js", external: true })),
};

async function buildApp() {
  await cp(join(siteDirectory, "public"), outputDirectory, { recursive: true });
  await cp(join(distDirectory, "lib"), join(outputDirectory, "lib"), {
    recursive: true,
    filter: (path) => !/(\.d\.ts|\.map|node\.js)$/.test(path),
  });
  await buildBundle({
    entryPoints: [
      { in: "src/main.tsx", out: "app" },
      { in: "src/styles/app.css", out: "app" },
    ],
    splitting: true,
    plugins: [externalPackagePlugin],
  });
  // One bundle for all audio formats, so that no request reveals which formats a library contains.
  await buildBundle({ entryPoints: { tags: "src/library/tags/worker.ts" } });
}

async function buildDemo() {
  await using sampleDirectory = await mkdtempDisposable(join(tmpdir(), "ebb-sample-"));
  await mkdir(join(outputDirectory, "demo"));
  runEbb("sample", "-o", sampleDirectory.path);
  runEbb(
    "build",
    join(sampleDirectory.path, "log.tsv"),
    "--catalog",
    join(sampleDirectory.path, "catalog.tsv"),
    "-o",
    join(outputDirectory, "demo/table.ebb"),
  );
  // Not named .gz, which some hosts would decompress in transit.
  await writeFile(
    join(outputDirectory, "demo/listener.bin"),
    gzipSync(await readFile(join(sampleDirectory.path, "history.csv"))),
  );
}

async function buildServiceWorker() {
  const entries = await readdir(outputDirectory, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  const fileHashes = {};
  for (const path of paths.sort())
    fileHashes[relative(outputDirectory, path).replaceAll("\\", "/")] = computeSha256(await readFile(path));
  const version = computeSha256(JSON.stringify(fileHashes));
  const pageMarker = Buffer.from(version, "base64").toString("hex", 0, 8);
  const pagePath = join(outputDirectory, "index.html");
  await writeFile(pagePath, (await readFile(pagePath, "utf8")).replace("PAGE_MARKER", pageMarker));
  await buildBundle({
    entryPoints: { sw: "src/offline/service-worker.ts" },
    format: "iife",
    define: {
      FILE_HASHES: JSON.stringify(fileHashes),
      VERSION: JSON.stringify(version),
      PAGE_MARKER: JSON.stringify(pageMarker),
    },
  });
}

async function buildExamples() {
  const examplesDirectory = join(outputDirectory, "examples");
  for (const name of ["player", "blog", "example.css"])
    await cp(join(siteDirectory, "examples", name), join(examplesDirectory, name), { recursive: true });
  runEbb(
    "build",
    "--catalog",
    join(examplesDirectory, "blog/catalog.csv"),
    "-o",
    join(examplesDirectory, "blog/table.ebb"),
  );
}

await rm(outputDirectory, { recursive: true, force: true });
await buildApp();
await buildDemo();
await buildServiceWorker();
// The remaining files are excluded from the service worker's hashes, so a site owner can replace or delete them.
await writeFile(join(outputDirectory, "table.ebb"), "");
await buildExamples();
