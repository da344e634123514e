// Matches the URL at which a page was viewed with the URL that the table has for it.

/** Equal for `/a`, `/a/`, `/a.html` and `/a/index.html`, which hosts serve interchangeably. */
function getPathKey({ pathname }: URL): string {
  return pathname.replace(/%[0-9a-f]{2}/g, (escaped) => escaped.toUpperCase()).replace(/(\/index)?\.html?$|\/$/, "");
}

/** Returns a function that finds the element of `tableUrls` for a viewed URL. Both are relative to `baseUrl`. */
export function createUrlResolver(tableUrls: string[], baseUrl: URL): (viewedUrl: string) => string | undefined {
  const pages = tableUrls.flatMap((tableUrl) => {
    const url = URL.parse(tableUrl, baseUrl);
    return url ? [{ tableUrl, url }] : [];
  });
  const pagesByPath = Map.groupBy(pages, ({ url }) => getPathKey(url));
  return (viewedUrl) => {
    const viewed = new URL(viewedUrl, baseUrl);
    // The viewed URL may have additional parameters, such as utm_source. The most specific match wins.
    const getSpecificity = ({ searchParams, pathname }: URL) =>
      2 * searchParams.size + Number(pathname === viewed.pathname);
    return pagesByPath
      .get(getPathKey(viewed))
      ?.filter(({ url }) => [...url.searchParams].every(([key, value]) => viewed.searchParams.has(key, value)))
      .sort((a, b) => getSpecificity(b.url) - getSpecificity(a.url))[0]?.tableUrl;
  };
}
