// Connects a music server, restores it on each page load, and disconnects it. Connecting takes a reload, because only
// a new page can have a policy that admits the server: see offline/content-policy.ts.
import { signal } from "@preact/signals";
import { isOriginAdmitted, revokeServerOrigin } from "../../offline/content-policy";
import { waitForServiceWorker } from "../../offline/install";
import { describeError, getErrorDetail, ListenerError } from "../../state/errors";
import { dismissTopic, showNotice } from "../../state/notices";
import { ignoreStorageError } from "../../state/preference";
import { navigateTo } from "../../state/route";
import { sessionEvents } from "../../state/session";
import { appName, store } from "../../state/store";
import { clearPartition, loadSource } from "../library";
import { SubsonicSource } from "../sources/subsonic";
import { authenticateUser, type Credentials, parseServerUrl, type ServerAddress, SubsonicClient } from "./client";
import { submitScrobbles, withConnectionLock } from "./scrobbles";

export interface ServerConnection extends ServerAddress {
  /** Undefined until the server has accepted them. */
  credentials?: Credentials;
  isScrobbling?: boolean;
}

/** Dispatches "disconnect" when the server is disconnected, in this tab or another. */
export const serverEvents = new EventTarget();
/** The connected server, without its credentials. */
export const connectedServer = signal<Omit<ServerConnection, "credentials">>();
/** The state of the connection dialog, while it is open. */
export const connectionForm = signal<Partial<ServerAddress> & { isConnecting?: boolean; error?: unknown }>();

/** `sessionStorage` carries the password over the reload, so an unverified one does not outlast the tab. */
const passwordKey = `ebb:${appName}:server-password`;
const serverKeys = ["server", "serverSongs", "scrobbles"] as const;
const noticeTopic = "server";
/** Tells the other tabs that the server is disconnected. */
const disconnectChannel = new BroadcastChannel(`${appName} server`);

/** Stores the server's address and reloads the page, after which `restoreServer` verifies `password`. */
export async function connectServer(address: string, user: string, password: string) {
  const url = parseServerUrl(address);
  if (!(await waitForServiceWorker()))
    throw new ListenerError("Ebb can use a server only once it is saved for offline use, which needs an https site.");
  await disconnectServer();
  if (!(await store.set("server", { url, user })))
    throw new ListenerError("This browser will not store the connection. Allow this site to keep data.");
  sessionStorage.setItem(passwordKey, password);
  navigateTo("library");
  location.reload();
}

/** Completes a connection that the previous page began, or loads the library of the stored one. */
export async function restoreServer() {
  const password = ignoreStorageError(() => sessionStorage.getItem(passwordKey));
  if (password) sessionStorage.removeItem(passwordKey);
  const connection = await store.get("server");
  if (!connection) return;
  if (connection.credentials) return loadServerLibrary();
  if (!password) return disconnectServer();

  const { url, user } = connection;
  const form = { url, user, isConnecting: true };
  connectionForm.value = form;
  try {
    const credentials = await authenticateUser(connection, password);
    // Closing the dialog cancels the connection.
    if (connectionForm.value !== form) return;
    await store.set("server", { url, user, credentials });
  } catch (error) {
    if (connectionForm.value !== form) return;
    await disconnectServer();
    connectionForm.value = { url, user, error };
    return;
  }
  connectionForm.value = undefined;
  await loadServerLibrary();
}

export async function closeConnectionForm() {
  const isConnecting = connectionForm.value?.isConnecting;
  connectionForm.value = undefined;
  if (isConnecting) await disconnectServer();
}

/** Lists the server's library. The stored songs are the library meanwhile, and after a failure. */
export async function loadServerLibrary() {
  const [connection, songs] = await Promise.all([store.get("server"), store.get("serverSongs")]);
  if (!connection?.credentials) return;
  const { credentials, ...server } = connection;
  connectedServer.value = server;
  dismissServerError();
  const client = new SubsonicClient(server, credentials);
  const source = new SubsonicSource(client);
  try {
    await loadSource(source, {
      partition: "server",
      replace: true,
      cachedEntries: songs && source.createEntries(songs),
    });
  } catch (error) {
    return showServerError(error, loadServerLibrary);
  }
  await submitScrobbles(client);
}

/** Shows why the server cannot be used, with a button that calls `retry`. */
export function showServerError(error: unknown, retry: () => unknown) {
  if (!connectedServer.value) return;
  const options = { topic: noticeTopic, persistent: true };
  if (isOriginAdmitted(new URL(connectedServer.value.url).origin)) {
    const action = { label: "Try again", run: retry };
    showNotice(describeError(error), { ...options, action, detail: getErrorDetail(error) });
  } else {
    const action = { label: "Reload", run: () => location.reload() };
    showNotice("Reload the page to reach your music server.", { ...options, action });
  }
}

export const dismissServerError = () => dismissTopic(noticeTopic);

/** Turning scrobbling off also discards the scrobbles that are not yet sent. */
export function setScrobbling(isScrobbling: boolean) {
  if (connectedServer.value) connectedServer.value = { ...connectedServer.value, isScrobbling };
  return withConnectionLock(async () => {
    const connection = await store.get("server");
    if (connection) await store.set("server", { ...connection, isScrobbling });
    if (!isScrobbling) await store.set("scrobbles", undefined);
  });
}

/** Removes the credentials and the server's library, in every tab. The history stays. */
export async function disconnectServer() {
  releaseServer();
  disconnectChannel.postMessage("disconnected");
  await withConnectionLock(() => Promise.all(serverKeys.map((key) => store.set(key, undefined))));
}

function releaseServer() {
  if (connectedServer.value) serverEvents.dispatchEvent(new Event("disconnect"));
  revokeServerOrigin();
  clearPartition("server");
  dismissServerError();
  connectedServer.value = undefined;
}

disconnectChannel.onmessage = releaseServer;
sessionEvents.addEventListener("erase", releaseServer);
