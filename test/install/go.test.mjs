import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { createTemporaryDirectory } from "../../wasm/test/support.mjs";
import {
  assertCommandWorks,
  createProject,
  createRepository,
  expectedTitle,
  rootDirectory,
  runCommand,
} from "./support.mjs";

const modulePath = "github.com/ebb/ebb";

runCommand(rootDirectory, ["go", "mod", "download"]);
const env = {
  // Go fetches Ebb with git, which is restricted to the local repository.
  GOPRIVATE: "github.com/ebb",
  GIT_ALLOW_PROTOCOL: "file",
  GIT_CONFIG_COUNT: "1",
  GIT_CONFIG_KEY_0: `url.${pathToFileURL(createRepository())}.insteadOf`,
  GIT_CONFIG_VALUE_0: `https://${modulePath}`,
  // The fake release must not enter the real module cache, which only supplies the dependencies.
  GOMODCACHE: createTemporaryDirectory(),
  GOPROXY: `${pathToFileURL(runCommand(rootDirectory, ["go", "env", "GOMODCACHE"]))}/cache/download`,
  GOSUMDB: "off",
  GOFLAGS: "-modcacherw -trimpath",
  GOBIN: createTemporaryDirectory(),
};

test("go install produces a working command that reports its version", () => {
  runCommand(env.GOBIN, ["go", "install", `${modulePath}/cmd/ebb@latest`], env);
  const executable = join(env.GOBIN, "ebb");
  assert.match(runCommand(env.GOBIN, [executable, "--version"]), /0\.1\.0/);
  assertCommandWorks(executable);
});

test("go get provides a working core", () => {
  const projectDirectory = createProject();
  cpSync(new URL("testdata/main.go", import.meta.url), join(projectDirectory, "main.go"));
  runCommand(projectDirectory, ["go", "mod", "init", "example.invalid/player"], env);
  runCommand(projectDirectory, ["go", "get", `${modulePath}/core/engine@latest`], env);
  assert.equal(runCommand(projectDirectory, ["go", "run", "."], env), expectedTitle);
});
