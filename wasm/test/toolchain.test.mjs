import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempDisposableSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { compileGoProgram, goEnvironment, rootDirectory, wasmEnvironment } from "../toolchain.mjs";

const runnerPath = join(goEnvironment.GOROOT, "lib/wasm/wasm_exec_node.js");

test("a module without debug tables recovers from panics, grows its stack and names its functions", () => {
  using directory = mkdtempDisposableSync(join(tmpdir(), "ebb-"));
  const modulePath = join(directory.path, "unwinding.wasm");
  compileGoProgram("./wasm/test/unwinding", modulePath, "test");
  const output = execFileSync(process.execPath, [runnerPath, modulePath], { encoding: "utf8", env: {} });
  assert.deepEqual(output.split("\n").slice(0, 3), [
    "recovered: <nil>",
    "recovered: runtime error: index out of range [2] with length 2",
    "sum: 50005000",
  ]);
  assert.match(output, /^main\.main\(\)\n\t\?:0/m);
});

test("the SIMD kernels give the results of the scalar ones, bit for bit", () => {
  using directory = mkdtempDisposableSync(join(tmpdir(), "ebb-"));
  const modulePath = join(directory.path, "vector.wasm");
  const env = { ...process.env, ...wasmEnvironment };
  execFileSync("go", ["test", "-c", "-trimpath", "-o", modulePath, "./core/internal/vector"], {
    cwd: rootDirectory,
    env,
  });
  assert.equal(execFileSync(process.execPath, [runnerPath, modulePath], { encoding: "utf8", env: {} }), "PASS\n");
});
