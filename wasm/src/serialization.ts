// Serializes arguments to JSON for Go, without losing invalid values or blocking the page.
import { createError } from "./errors.js";
import { yieldToEventLoop } from "./event-loop.js";
import type { SerializedArgs } from "./protocol.js";

/** As many tracks as a slow phone serializes within one or two frames. */
const elementsPerChunk = 2000;

/** Deeper than any valid argument. It ends the search of a cyclic one. */
const maxPlainDepth = 6;

/** No argument accepts this value, so Go rejects it and names the argument. */
const invalidValue = [[]];

/** JSON turns NaN and an invalid Date into null and omits a function, and Go would treat each as absent. */
function replaceNonJsonValue(this: Record<string, unknown>, name: string, value: unknown): unknown {
  if (value === null && this[name] !== null) return invalidValue;
  switch (typeof value) {
    case "number":
      return Number.isFinite(value) ? value : invalidValue;
    case "function":
    case "bigint":
    case "symbol":
      return invalidValue;
    default:
      return value;
  }
}

/** Whether `replaceNonJsonValue` would replace nothing in `value`. It is false for any value with `toJSON`. */
function isPlainJson(value: unknown, depth: number): boolean {
  if (typeof value === "number") return Number.isFinite(value);
  if (typeof value !== "object") return typeof value === "string" || typeof value === "boolean" || value === undefined;
  if (value === null) return true;
  if (depth === maxPlainDepth || "toJSON" in value) return false;
  if (Array.isArray(value)) return value.every((element) => isPlainJson(element, depth + 1));
  for (const name in value) if (!isPlainJson((value as Record<string, unknown>)[name], depth + 1)) return false;
  return true;
}

function stringifyValue(method: string, value: unknown): string {
  try {
    // A replacer makes JSON.stringify several times slower.
    return isPlainJson(value, 0) ? JSON.stringify(value) : JSON.stringify(value, replaceNonJsonValue);
  } catch (error) {
    throw createError("invalid", `${method}: ${(error as Error).message}`);
  }
}

/** If the only argument is a long array, such as a library, it is serialized asynchronously in chunks. */
export function serializeArgs(method: string, args: object): string | Promise<SerializedArgs> {
  const [first, second] = Object.entries(args);
  if (second || !Array.isArray(first?.[1]) || first[1].length <= elementsPerChunk) return stringifyValue(method, args);
  return serializeInChunks(method, first[0], [...first[1]]);
}

async function serializeInChunks(method: string, name: string, elements: unknown[]): Promise<SerializedArgs> {
  const encoder = new TextEncoder();
  const chunks = [];
  for (let start = 0; start < elements.length; start += elementsPerChunk) {
    chunks.push(encoder.encode(stringifyValue(method, elements.slice(start, start + elementsPerChunk))));
    await yieldToEventLoop();
  }
  return [`{"${name}":[]}`, ...chunks];
}

/** Reverses `serializeArgs` for a single array argument, and calls `visit` on each element. */
export async function forEachElement<T>(args: SerializedArgs, visit: (element: T) => void): Promise<void> {
  if (typeof args === "string") return Object.values<T[]>(JSON.parse(args))[0]?.forEach(visit);
  const [, ...chunks] = args;
  const decoder = new TextDecoder();
  for (const chunk of chunks) {
    JSON.parse(decoder.decode(chunk)).forEach(visit);
    await yieldToEventLoop();
  }
}
