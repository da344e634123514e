// Installs supysonic, the Subsonic server that the tests run, if it is missing.
import { spawnSync } from "node:child_process";
import { installDebianPackages } from "./system-packages.mjs";

const isInstalled = () => spawnSync("supysonic-server", ["--help"]).status === 0;

if (!isInstalled() && !(installDebianPackages("supysonic", "python3-waitress") && isInstalled())) {
  console.error("error: could not install supysonic");
  console.error("hint: install the Python packages supysonic and waitress, and add supysonic-server to PATH");
  process.exit(1);
}
