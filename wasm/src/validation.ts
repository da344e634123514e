// Validates the few arguments that never reach Go. Package bridge validates all others.
import { createError } from "./errors.js";

export type Validator = [isValid: (value: unknown) => boolean, expected: string];

export const createEnumValidator = (...allowed: string[]): Validator => [
  (value) => allowed.includes(value as string),
  `one of ${allowed.map((value) => `"${value}"`).join(", ")}`,
];

const isPlainObject = (value: unknown): value is object => Object.prototype.toString.call(value) === "[object Object]";

/** Throws unless every property of `options` is in `validators`, and is valid, null or undefined. */
export function validateOptions(method: string, options: unknown, validators: Record<string, Validator>): void {
  if (!isPlainObject(options)) throw createError("invalid", `${method}: options must be an object`);
  for (const [name, value] of Object.entries(options)) {
    const [isValid, expected] = (Object.hasOwn(validators, name) && validators[name]) || [];
    if (!isValid) {
      const knownNames = Object.keys(validators).join(", ");
      throw createError("invalid", `${method}: options.${name} is unknown: expected one of ${knownNames}`);
    }
    if (value != null && !isValid(value)) {
      throw createError("invalid", `${method}: options.${name} must be ${expected}`);
    }
  }
}

/** Returns `value`, or throws if it is null or undefined. */
export function requireArgument<T>(method: string, name: string, value: T): T {
  if (value == null) throw createError("invalid", `${method}: ${name} is missing`);
  return value;
}
