import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createTemporaryDirectory, runEbb } from "../../wasm/test/support.mjs";

export const rootDirectory = join(import.meta.dirname, "../..");

/** The title that follows Tides. Only a table predicts it: the history contains only Tides, and Rye is more popular. */
export const expectedTitle = "Waders";

/** Runs a command in `cwd`, asserts that it succeeds, and returns its standard output. */
export function runCommand(cwd, [executable, ...args], env) {
  const { status, stdout, stderr, error } = spawnSync(executable, args, {
    cwd,
    env: { ...process.env, ...env },
    encoding: "utf8",
  });
  assert.equal(status, 0, `${executable} ${args.join(" ")}\n${error ?? stdout + stderr}`);
  return stdout.trim();
}

/** Returns the path of a new log. It is outside every project, because a project has an index.html and may be served. */
function createLog() {
  const path = join(createTemporaryDirectory(), "log.csv");
  const plays = Array.from({ length: 9 }, (_, user) => [
    `${user},1600000000,Rye,/rye/`,
    ...(user < 6 ? [`${user},1700000000,Tides,/`, `${user},1700000300,Waders,/waders/`] : []),
  ]);
  writeFileSync(path, ["user,time,title,url", ...plays.flat()].join("\n"));
  return path;
}

/** Creates a project outside the checkout that contains app/ and a table. */
export function createProject() {
  const directory = createTemporaryDirectory();
  cpSync(new URL("app", import.meta.url), directory, { recursive: true });
  writeFileSync(join(directory, "package.json"), '{ "private": true, "type": "module" }');
  runEbb("build", createLog(), "-o", join(directory, "table.ebb"));
  return directory;
}

/** Commits the working tree's sources, without build output, to a new repository. */
export function createRepository() {
  const directory = createTemporaryDirectory();
  const sources = runCommand(rootDirectory, ["git", "ls-files", "--cached", "--others", "--exclude-standard"]).split(
    "\n",
  );
  for (const path of sources)
    if (existsSync(join(rootDirectory, path))) cpSync(join(rootDirectory, path), join(directory, path));
  const runGit = (...args) => runCommand(directory, ["git", ...args], { GIT_CONFIG_GLOBAL: "/dev/null" });
  runGit("init");
  runGit("add", ".");
  runGit("-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "Sources");
  runGit("tag", "v0.1.0");
  return directory;
}

export const installPackage = (projectDirectory, source) =>
  runCommand(projectDirectory, ["npm", "install", "--no-audit", "--no-fund", source]);

/** Asserts that `executable` can build a table and recommend from it. Returns the project's directory. */
export function assertCommandWorks(executable) {
  const projectDirectory = createProject();
  writeFileSync(join(projectDirectory, "history.csv"), "time,title\n1800000000,Tides\n");
  runCommand(projectDirectory, [executable, "build", createLog(), "-o", "built.ebb"]);
  const list = runCommand(projectDirectory, [
    executable,
    "recommend",
    "history.csv",
    "--table",
    "built.ebb",
    "--count",
    "1",
  ]);
  assert.match(list, new RegExp(expectedTitle));
  return projectDirectory;
}
