import type { EbbError } from "./types.js";

export type ErrorCode = EbbError["code"];

/** An error in the form that is posted between threads. */
export interface SerializedError {
  code: ErrorCode;
  message: string;
}

export function createError(code: ErrorCode, message: string): EbbError {
  return Object.assign(code === "invalid" ? new TypeError(message) : new Error(message), { code });
}

/** Serializes any thrown value. One that is not an `EbbError` gets `defaultCode`. */
export function serializeError(thrown: unknown, defaultCode: ErrorCode): SerializedError {
  const { code, message } = (thrown ?? {}) as Partial<EbbError>;
  // A DOMException's code is a number, and a Node.js error's is in upper case.
  const hasEbbCode = typeof code === "string" && /^[a-z]+$/.test(code);
  return { code: hasEbbCode ? code : defaultCode, message: message || String(thrown) };
}

/** Reports `error` as uncaught, from a callback that has no caller to reject. */
export function throwUncaught(error: unknown): void {
  setTimeout(() => {
    throw error;
  });
}
