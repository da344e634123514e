// Compiler and bundler settings shared by the package's build and the test-only module.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { mergeDataSegments } from "./merge-data-segments.mjs";
import { stripDebugTables, strippableGoVersion } from "./strip-debug-tables.mjs";

export const rootDirectory = join(import.meta.dirname, "..");

function runGo(args, environment) {
  const env = { ...process.env, ...environment };
  return execFileSync("go", args, { cwd: rootDirectory, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

export const goEnvironment = JSON.parse(runGo(["env", "-json", "GOROOT", "GOVERSION"]));

/** The environment in which Go compiles for the browser. Package core/internal/vector uses the SIMD instructions. */
export const wasmEnvironment = { GOOS: "js", GOARCH: "wasm", GOEXPERIMENT: "simd" };

/**
 * Compiles the Go program `packagePath` to WebAssembly, with `buildId` in its variable main.buildID.
 * Only if the environment variable EBB_DEBUG is set, its stack traces have line numbers, and its profiles have names.
 */
export function compileGoProgram(packagePath, outputPath, buildId) {
  const isDebug = Boolean(process.env.EBB_DEBUG);
  const flags = ["-trimpath", "-buildvcs=false", `-ldflags=-s=${!isDebug} -w -X main.buildID=${buildId}`];
  rmSync(outputPath, { force: true }); // go build would keep a post-processed file that has the same build ID
  runGo(["build", ...flags, "-o", outputPath, packagePath], wasmEnvironment);
  const isStripped = strippableGoVersion.test(goEnvironment.GOVERSION) && !isDebug;
  writeFileSync(outputPath, mergeDataSegments(readFileSync(outputPath), isStripped ? stripDebugTables : undefined));
}

/** Provides the module "go:wasm_exec", which src/go.d.ts declares. */
const goRuntimePlugin = {
  name: "go",
  setup(plugin) {
    plugin.onResolve({ filter: /^go:/ }, () => ({ path: "wasm_exec.js", namespace: "go" }));
    plugin.onLoad({ filter: /./, namespace: "go" }, ({ path }) => ({
      contents: `/*! Includes Go's ${path}. Copyright The Go Authors, under a BSD-style license: go.dev/LICENSE */
        export default function (globalThis, setTimeout) {
          ${readFileSync(join(goEnvironment.GOROOT, "lib/wasm", path), "utf8")};
          const fs = globalThis.fs;
          return globalThis.Go;
        }`,
    }));
  },
};

/** Returns the esbuild options for code that imports from src/. */
export const getBundleOptions = (buildId) => ({
  bundle: true,
  format: "esm",
  target: "es2022",
  define: { EBB_BUILD_ID: JSON.stringify(buildId) },
  plugins: [goRuntimePlugin],
  external: ["node:*"],
});
