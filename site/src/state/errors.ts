import type { EbbError } from "ebb-recommender";

/** An error whose message is written for the listener: it says what happened and what to do. */
export class ListenerError extends Error {}

const storageFullText = "This device is out of space, so nothing was saved. Free some space and try again.";
const networkText = "Part of Ebb could not be downloaded. Check the connection and try again.";
const unknownText = "Something went wrong in Ebb. Your history is safe. Reload the page and try again.";

const textsByErrorCode: Record<EbbError["code"], string> = {
  invalid: "Ebb could not use that, so nothing was changed. Check it and try again.",
  storage: "The browser would not save that. Free some space, or allow this site to keep data, and try again.",
  table: "That is not a table that Ebb can read, or it is damaged. Download or build it again.",
  load: networkText,
  version: "Ebb has been updated. Close its other tabs and reload this one.",
  closed: "Ebb was restarting. Try again.",
  failed: "Ebb could not finish that, so nothing was changed.",
  internal: unknownText,
};

const textsByErrorName: Record<string, string> = {
  QuotaExceededError: storageFullText,
  NotAllowedError: "The browser did not allow that. Check this site’s permissions and try again.",
  SecurityError: "The browser does not let Ebb use that place. Choose another folder.",
  NotFoundError: "A file or folder has been moved or deleted. Open it again from where it is now.",
  NotReadableError: "A file could not be read. Check that its disk is connected, and open it again.",
  NoModificationAllowedError: "That folder cannot be written to. Choose another one.",
};

/** Returns a text for the listener about `error`. The technical message is in `getErrorDetail`. */
export function describeError(error: unknown) {
  if (error instanceof ListenerError) return error.message;
  if (!(error instanceof Error)) return unknownText;
  if (/fetch|dynamically imported module|NetworkError|Load failed/i.test(error.message)) return networkText;
  return textsByErrorCode[(error as EbbError).code] ?? textsByErrorName[error.name] ?? unknownText;
}

/** Returns the technical message of `error`, unless `describeError` already shows it. */
export function getErrorDetail(error: unknown) {
  if (error instanceof ListenerError) return error.cause instanceof Error ? error.cause.message : undefined;
  return error instanceof Error ? error.message : String(error);
}
