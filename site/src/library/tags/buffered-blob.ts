const pageBytes = 128 * 1024;

/**
 * Wraps `file` in a blob that reads `pageBytes` at a time. The tag parser makes dozens of small reads, and each read of
 * a `File` is an inter-process call.
 */
export function createBufferedBlob(file: File): Blob {
  const pageCache = new Map<number, Promise<ArrayBuffer>>();

  function readPage(start: number) {
    const bytes = pageCache.get(start) ?? file.slice(start, start + pageBytes).arrayBuffer();
    // Cache only the first and the latest page: the parser reads the end, then reads sequentially from the start.
    for (const cachedStart of pageCache.keys()) if (cachedStart !== 0) pageCache.delete(cachedStart);
    pageCache.set(start, bytes);
    return bytes;
  }

  async function readRange(start: number, end: number) {
    const pageStart = start - (start % pageBytes);
    if (end > pageStart + pageBytes) return file.slice(start, end).arrayBuffer();
    return (await readPage(pageStart)).slice(start - pageStart, end - pageStart);
  }

  const slice = (start: number, end: number) => ({ arrayBuffer: () => readRange(start, end) });
  return { size: file.size, type: file.type, slice } as Blob;
}
