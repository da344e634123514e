// The page's content security policy admits no other origin, and a script can only tighten it. So the service worker
// adds a music server's origin to the page before the browser parses it.

/** The directives of index.html that a music server needs, as they are without one. */
const serverDirectives = ["connect-src 'self' blob:", "img-src 'self' blob:", "media-src blob:"];

/** Reports whether a policy can name exactly `origin`. A URL's host may contain `*` or `;`, or be an IPv6 address. */
export const isValidPolicyOrigin = (origin: string) => /^https?:\/\/[a-z\d.-]+(:\d+)?$/.test(origin);

/** Returns `html` with `origin` added to its policy. */
export function addPolicyOrigin(html: string, origin: string) {
  if (!isValidPolicyOrigin(origin)) return html;
  return serverDirectives.reduce((text, directive) => text.replace(directive, `${directive} ${origin}`), html);
}

const httpEquiv = "Content-Security-Policy";

/** Reports whether every policy of this page admits `origin`. A forced reload bypasses the service worker. */
export const isOriginAdmitted = (origin: string) =>
  [...document.querySelectorAll<HTMLMetaElement>(`meta[http-equiv="${httpEquiv}"]`)].every(({ content }) =>
    content.split(/[ ;]/).includes(origin),
  );

/** Adds a second policy, which admits no server until the next page load. */
export function revokeServerOrigin() {
  const content = serverDirectives.join("; ");
  document.head.append(Object.assign(document.createElement("meta"), { httpEquiv, content }));
}
