// Installs the programs that the tests need.
import { spawnSync } from "node:child_process";

export const runCommand = (command, ...args) => spawnSync(command, args, { stdio: "inherit" }).status === 0;

const sudoPrefix = process.getuid?.() === 0 ? [] : ["sudo", "-n"];
const runAptGet = (...args) => runCommand(...sudoPrefix, "apt-get", "-qq", ...args);

export const installDebianPackages = (...names) =>
  runAptGet("update") && runAptGet("install", "-y", "--no-install-recommends", ...names);
