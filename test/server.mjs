import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

export const distDirectory = join(import.meta.dirname, "../dist");

const contentTypes = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".webmanifest": "application/manifest+json",
};

/**
 * Starts a static file server for `directory` on a free port, under the path `base`.
 *
 * `routes` maps a path relative to `base` to `{ body, status, type }` and overrides the directory; tests may mutate it
 * while the server runs. `headers` are added to every response. `requests` logs each request as "METHOD /path?query".
 */
export async function startServer(directory, { base = "/", routes = {}, headers = {} } = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(`${request.method} ${request.url}`);
    const { pathname } = new URL(request.url, "http://localhost");
    const path = pathname.replace(/\/$/, "/index.html").slice(base.length);
    const route = routes[path] ?? {};
    const body = pathname.startsWith(base)
      ? (route.body ?? (await readFile(join(directory, path)).catch(() => undefined)))
      : undefined;
    response.writeHead(route.status ?? (body === undefined ? 404 : 200), {
      "content-type": route.type ?? contentTypes[extname(path)] ?? "application/octet-stream",
      ...headers,
    });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}${base}`,
    routes,
    requests,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
