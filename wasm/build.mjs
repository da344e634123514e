// Writes dist/lib: the WebAssembly module, the JavaScript bundles and their type declarations.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { globSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { compileGoProgram, getBundleOptions, goEnvironment, rootDirectory } from "./toolchain.mjs";

process.chdir(rootDirectory);
const outputDirectory = "dist/lib";

/** The ID changes whenever the protocol between page, worker and module, or the content of a startup cache, may have changed. */
function computeBuildId() {
  const hash = createHash("sha256").update(goEnvironment.GOVERSION);
  const sources = ["go.mod", "{core,internal}/**/*.go", "wasm/*.{go,mjs}", "wasm/internal/**/*.go", "wasm/src/**/*.ts"];
  for (const path of globSync(sources, { exclude: ["**/*_test.go"] }).sort()) {
    hash.update(readFileSync(path));
  }
  return `${JSON.parse(readFileSync("package.json", "utf8")).version}+${hash.digest("hex").slice(0, 8)}`;
}

const buildId = computeBuildId();
rmSync(outputDirectory, { recursive: true, force: true });
const modulePath = join(outputDirectory, "ebb.wasm");
compileGoProgram("./wasm", modulePath, buildId);
// The file carries its own compression, which src/runtime.ts removes, because many hosts do not compress .wasm.
writeFileSync(modulePath, gzipSync(readFileSync(modulePath), { level: 9, memLevel: 7 }));

const options = { ...getBundleOptions(buildId), outdir: outputDirectory };
// ebb.js is not minified, because that would drop the comments that direct bundlers.
await build({ ...options, entryPoints: ["wasm/src/ebb.ts"] });
await build({ ...options, entryPoints: ["wasm/src/worker.ts", "wasm/src/node.ts"], minify: true });
await build({ ...options, entryPoints: { "ebb-next": "wasm/src/element.ts" }, external: ["./ebb.js"], minify: true });

execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { stdio: "inherit" });
const publicDeclarations = ["auto-dj", "ebb", "element", "reasons", "tracker", "types"].map((name) => `${name}.d.ts`);
rmSync(join(outputDirectory, "stores"), { recursive: true });
for (const name of readdirSync(outputDirectory)) {
  if (name.endsWith(".d.ts") && !publicDeclarations.includes(name)) rmSync(join(outputDirectory, name));
}
