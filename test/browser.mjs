import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";

export const browserConfigs = {
  chromium: {
    browserType: chromium,
    environmentVariable: "EBB_CHROMIUM",
    commands: ["chromium", "chromium-browser", "google-chrome"],
  },
  firefox: { browserType: firefox, environmentVariable: "EBB_FIREFOX", commands: ["firefox-esr", "firefox"] },
};

/** Returns the executable's path from the browser's environment variable, PATH or Playwright, in that order. */
export function findBrowser(browserName) {
  const { browserType, environmentVariable, commands } = browserConfigs[browserName];
  const directories = process.env.PATH.split(delimiter);
  const candidates = commands.flatMap((command) => directories.map((directory) => join(directory, command)));
  return process.env[environmentVariable] ?? [...candidates, browserType.executablePath()].find(existsSync);
}

function getLaunchOptions(browserName) {
  const executablePath = findBrowser(browserName);
  if (!executablePath) {
    const { environmentVariable } = browserConfigs[browserName];
    throw new Error(`no ${browserName} found: run ./build.sh test, or set ${environmentVariable}`);
  }
  if (browserName === "chromium") return { executablePath, args: ["--disable-gpu", "--disable-quic"] };
  // Playwright drives a stock Firefox through WebDriver BiDi, which this channel selects.
  return executablePath === firefox.executablePath() ? {} : { executablePath, channel: "moz-firefox" };
}

/**
 * Playwright 1.66 sends emulation.setMediaFeaturesOverride for every new context, and Firefox ESR 153 does not
 * implement it. No option disables that, so this patches a private API to skip the command if it overrides nothing.
 */
function skipDefaultMediaEmulation(browser) {
  const session = browser._connection.toImpl(browser)._browserSession;
  const sendCommand = session.send.bind(session);
  session.send = async (method, params) =>
    method === "emulation.setMediaFeaturesOverride" && Object.values(params.features).every((value) => value == null)
      ? {}
      : sendCommand(method, params);
}

/** Launches a headless browser, which the caller must close. */
export async function launchBrowser(browserName = "chromium", options = {}) {
  const launchOptions = { ...getLaunchOptions(browserName), ...options };
  const browser = await browserConfigs[browserName].browserType.launch(launchOptions);
  if (launchOptions.channel === "moz-firefox") skipDefaultMediaEmulation(browser);
  return browser;
}

/** Launches Chromium with `profileDirectory`, so that its storage persists across launches. */
export function launchWithProfile(profileDirectory, options = {}) {
  return chromium.launchPersistentContext(profileDirectory, { ...getLaunchOptions("chromium"), ...options });
}
