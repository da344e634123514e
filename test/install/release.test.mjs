import assert from "node:assert/strict";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createTemporaryDirectory } from "../../wasm/test/support.mjs";
import { assertCommandWorks, createRepository, rootDirectory, runCommand } from "./support.mjs";

const nativePlatform = runCommand(rootDirectory, ["go", "env", "GOOS", "GOARCH"]).replace("\n", "/");
// A platform takes minutes to compile for the first time, so only one is cross-compiled unless EBB_PLATFORMS lists more.
const crossPlatforms = (process.env.EBB_PLATFORMS ?? "windows/amd64").split(" ");
const platforms = [...new Set([nativePlatform, ...crossPlatforms])];

/** Each system's executable format: its magic number, its machine type field, and that field's value by architecture. */
const executableFormats = {
  linux: { magic: "7f454c46", readMachineType: (file) => file.readUInt16LE(18), amd64: 0x3e, arm64: 0xb7 },
  darwin: { magic: "cffaedfe", readMachineType: (file) => file.readUInt32LE(4), amd64: 0x1000007, arm64: 0x100000c },
  windows: {
    magic: "4d5a",
    readMachineType: (file) => file.readUInt16LE(file.readUInt32LE(0x3c) + 4),
    amd64: 0x8664,
    arm64: 0xaa64,
  },
};

const repositoryDirectory = createRepository();
const releaseDirectory = join(repositoryDirectory, "dist/release");
cpSync(join(rootDirectory, "dist/site"), join(repositoryDirectory, "dist/site"), { recursive: true });
runCommand(repositoryDirectory, ["scripts/release.sh", "v0.1.0", ...platforms]);

test("the checksums match, and cover every archive", () => {
  const verifiedLines = runCommand(releaseDirectory, ["shasum", "-a", "256", "--check", "SHA256SUMS"]).split("\n");
  assert.equal(verifiedLines.length, platforms.length + 1);
});

for (const platform of platforms) {
  test(`the archive for ${platform} contains its command${platform === nativePlatform ? ", which works standalone" : ""}`, () => {
    const [os, arch] = platform.split("/");
    const name = `ebb-${os}-${arch}`;
    const directory = createTemporaryDirectory();
    const archive = join(releaseDirectory, name);
    runCommand(directory, os === "windows" ? ["unzip", `${archive}.zip`] : ["tar", "-xzf", `${archive}.tar.gz`]);
    assert.ok(existsSync(join(directory, name, "LICENSE")));
    const executable = join(directory, name, os === "windows" ? "ebb.exe" : "ebb");
    const [file, format] = [readFileSync(executable), executableFormats[os]];
    assert.ok(file.toString("hex", 0, 4).startsWith(format.magic));
    assert.equal(format.readMachineType(file), format[arch]);
    if (platform !== nativePlatform) return;

    assert.match(runCommand(directory, [executable, "--version"]), /0\.1\.0/);
    const projectDirectory = assertCommandWorks(executable);
    runCommand(projectDirectory, [executable, "publish", "built.ebb", "-o", "public"]);
    assert.ok(existsSync(join(projectDirectory, "public/index.html")));
  });
}
