// A client of the Subsonic API. internal/subsonic is its counterpart in the command.
import { md5 } from "@noble/hashes/legacy.js";
import { bytesToHex, randomBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { isValidPolicyOrigin } from "../../offline/content-policy";
import { ListenerError } from "../../state/errors";

/** The first version that has token authentication. */
const apiVersion = "1.13.0";
const requestTimeoutMs = 60_000;
const wrongCredentialsCode = 40;
/** The error codes with which servers refuse a token. supysonic reports the missing password, as 10. */
const tokenUnsupportedCodes = [10, 41, 42];

export interface ServerAddress {
  /** Has no trailing slash. */
  url: string;
  user: string;
}

/** The request parameters that authenticate the user: a token and its salt, or the password. */
export type Credentials = { t: string; s: string } | { p: string };

type Parameters = Record<string, string | number>;

/** A failure that the server reports with HTTP status 200. */
export class SubsonicError extends ListenerError {
  readonly code: number;

  constructor(method: string, code: number) {
    const text =
      code === wrongCredentialsCode
        ? "The music server did not accept that name and password."
        : "The music server refused a request. Check its log, and that your account may play music.";
    // The server's own message is omitted, because it may quote the credentials.
    super(text, { cause: new Error(`${method}: Subsonic error ${code}`) });
    this.code = code;
  }
}

export const createUnreachableError = (cause: unknown) =>
  new ListenerError("The music server is not answering. Check that it is running and can be reached from here.", {
    cause,
  });

/** Returns the base URL of the server at `address`. Without a scheme, it has the page's. */
export function parseServerUrl(address: string) {
  const text = address.includes("://") ? address.trim() : `${location.protocol}//${address.trim()}`;
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !isValidPolicyOrigin(url.origin) || url.username || url.password || url.search)
    throw new ListenerError("Give the server’s address alone, such as https://music.example.org.");
  // An address copied from a browser ends in Navidrome's "/app/", and one from another client may end in "/rest".
  return url.origin + url.pathname.replace(/(\/app|\/rest)?\/*$/, "");
}

/** Resolves to verified credentials. They contain `password` only if the server lacks token authentication. */
export async function authenticateUser(address: ServerAddress, password: string) {
  async function verifyCredentials(credentials: Credentials) {
    await new SubsonicClient(address, credentials).callMethod("ping");
    return credentials;
  }

  const salt = bytesToHex(randomBytes(16));
  try {
    return await verifyCredentials({ t: bytesToHex(md5(utf8ToBytes(password + salt))), s: salt });
  } catch (error) {
    if (!(error instanceof SubsonicError && tokenUnsupportedCodes.includes(error.code))) throw error;
    return verifyCredentials({ p: `enc:${bytesToHex(utf8ToBytes(password))}` });
  }
}

/** Calls one server as one user. Every rejection is a `ListenerError`. */
export class SubsonicClient {
  readonly #address: ServerAddress;
  readonly #credentials: Credentials;

  constructor(address: ServerAddress, credentials: Credentials) {
    this.#address = address;
    this.#credentials = credentials;
  }

  /** Resolves to a response whose status is "ok". */
  async callMethod<Result>(method: string, parameters: Parameters = {}): Promise<Partial<Result>> {
    const response = parseResponse(await this.#postForm(method, parameters));
    if (response?.status === "ok") return response;
    if (response?.error) throw new SubsonicError(method, Number(response.error.code));
    throw new ListenerError("The answer was incomplete, or not from a music server. Check the address and try again.", {
      cause: new Error(`${method}: the response is not Subsonic JSON`),
    });
  }

  /** Returns a URL for an audio or image element. It contains the credentials, because those can send no body. */
  getMediaUrl(method: "stream" | "getCoverArt", parameters: Parameters) {
    return `${this.#getMethodUrl(method)}?${this.#encodeParameters(parameters)}`;
  }

  /** Sends `parameters` in the body, because servers and proxies log URLs. */
  async #postForm(method: string, parameters: Parameters) {
    try {
      const response = await fetch(this.#getMethodUrl(method), {
        method: "POST",
        body: this.#encodeParameters(parameters),
        credentials: "omit",
        redirect: "error",
        signal: AbortSignal.timeout(requestTimeoutMs),
      });
      if (!response.ok) throw new Error(`${method}: HTTP status ${response.status}`);
      return await response.text();
    } catch (error) {
      throw createUnreachableError(error);
    }
  }

  #getMethodUrl(method: string) {
    return `${this.#address.url}/rest/${method}.view`;
  }

  #encodeParameters(parameters: Parameters) {
    const fields = { u: this.#address.user, ...this.#credentials, v: apiVersion, c: "ebb", f: "json", ...parameters };
    return new URLSearchParams(Object.entries(fields).map(([name, value]) => [name, String(value)]));
  }
}

function parseResponse(text: string) {
  try {
    return JSON.parse(text)["subsonic-response"];
  } catch {
    return undefined;
  }
}
