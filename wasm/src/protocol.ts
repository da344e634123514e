// The messages between the page (client.ts) and the worker (host.ts).
import { createError, type SerializedError } from "./errors.js";
import type { Change, StorageKind, Warning } from "./types.js";

/** Defined by the bundler. The page, the worker and the module must have the same value. */
declare const EBB_BUILD_ID: string;
export const buildId = EBB_BUILD_ID;

export interface EngineConfig {
  /** A URL, or the table's bytes. */
  table: string | Uint8Array | Blob | undefined;
  storage: StorageKind;
  /** Set if and only if `storage` is "sqlite". */
  path: string | undefined;
  name: string;
  model: string;
  wasmUrl: string;
}

/** A JSON object of the arguments by name. If its only one is a long array, that is empty, and continues in JSON chunks. */
export type SerializedArgs = string | [json: string, ...chunks: Uint8Array[]];

export interface Call {
  id: number;
  method: string;
  args: SerializedArgs;
  now: number;
  files?: File[];
}

/** `build`, `setup` and the reply `fatal` must keep their shape in every release, so that a mismatch is reported. */
export type Request = Call | { cancel: number } | { build: string; setup: EngineConfig; lockName: string };

/** JSON, the empty string for no result, or a file's bytes. */
export type Result = string | Uint8Array<ArrayBuffer>;

export type CallReply = { id: number } & ({ result: Result } | { chunk: string } | { error: SerializedError });

export type Reply =
  CallReply | { change: Change } | { warning: Warning } | { started: true } | { fatal: SerializedError };

/** The page's connection to a worker, or to an in-process host. */
export interface Connection {
  postRequest(request: Request): void;
  close(): void;
}

export type Connect = (onReply: (reply: Reply) => void) => Connection;

/** Throws a "version" error if `componentBuildId` differs from the worker's. */
export function assertSameBuild(component: string, componentBuildId: string): void {
  if (componentBuildId === buildId) return;
  const message = `${component} has build ID ${componentBuildId}, but the worker has ${buildId}: reload the page`;
  throw createError("version", message);
}
