// Browser APIs that TypeScript's DOM declarations lack.

interface Window {
  showDirectoryPicker?(options?: {
    id?: string;
    startIn?: string;
    mode?: "readwrite";
  }): Promise<FileSystemDirectoryHandle>;
}

interface FileSystemHandle {
  queryPermission?(options?: { mode: "readwrite" }): Promise<PermissionState>;
  requestPermission?(options?: { mode: "readwrite" }): Promise<PermissionState>;
}

interface Navigator {
  /** Defined only on Apple devices: whether the page runs as an installed app. */
  standalone?: boolean;
}

interface WindowEventMap {
  beforeinstallprompt: Event & { prompt(): Promise<void> };
}
