// Installs each missing test browser: Debian's package if possible, otherwise Playwright's build.
import { browserConfigs, findBrowser } from "./browser.mjs";
import { installDebianPackages, runCommand } from "./system-packages.mjs";

for (const [name, { commands, environmentVariable }] of Object.entries(browserConfigs)) {
  if (!findBrowser(name)) installDebianPackages(commands[0]);
  if (!findBrowser(name)) runCommand("npx", "playwright-core", "install", name);
  if (!findBrowser(name)) {
    console.error(`error: could not install ${name}`);
    console.error(`hint: install it manually, then add it to PATH or set ${environmentVariable}`);
    process.exit(1);
  }
}
