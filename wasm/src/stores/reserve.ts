// Files of zeros that reserve quota for removals. A removal rewrites records, and a browser refuses
// any write at the quota, even one that frees space. The files are in the origin private file system,
// where a deletion frees its quota at once: IndexedDB may take until its next compaction.

const fileBytes = 32 * 1024;
const spareFileCount = 2;

export class QuotaReserve {
  readonly #directoryName: string;
  /** The number of files that are known to be complete. */
  #fileCount = 0;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(databaseName: string) {
    this.#directoryName = `${encodeURIComponent(databaseName)}.reserve`;
  }

  /** Starts to add files, if necessary, until they exceed what a rewrite of `storedBytes` needs. */
  reserveQuota(storedBytes: number): void {
    const targetCount = spareFileCount + Math.floor(storedBytes / fileBytes);
    if (this.#fileCount >= targetCount) return;
    void this.#enqueueOperation(async (root) => {
      const directory = await root.getDirectoryHandle(this.#directoryName, { create: true });
      for (; this.#fileCount < targetCount; this.#fileCount++) {
        const handle = await directory.getFileHandle(String(this.#fileCount), { create: true });
        if ((await handle.getFile()).size === fileBytes) continue;
        await new Blob([new Uint8Array(fileBytes)]).stream().pipeTo(await handle.createWritable());
      }
    });
  }

  /** Deletes the files, and resolves to whether there were any. */
  releaseQuota(): Promise<boolean> {
    return this.#enqueueOperation((root) => {
      this.#fileCount = 0;
      return root.removeEntry(this.#directoryName, { recursive: true });
    });
  }

  async waitUntilIdle(): Promise<void> {
    await this.#queue;
  }

  /** Resolves to whether `operation` succeeded. A failure, as in a private window, only leaves less in reserve. */
  #enqueueOperation(operation: (root: FileSystemDirectoryHandle) => Promise<void>): Promise<boolean> {
    const result = this.#queue
      .then(async () => operation(await navigator.storage.getDirectory()))
      .then(
        () => true,
        () => false,
      );
    this.#queue = result;
    return result;
  }
}
