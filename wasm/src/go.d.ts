/** Go's wasm_exec.js, which ../toolchain.mjs wraps so that it uses `scope` as its global object. */
declare module "go:wasm_exec" {
  export default function loadGo(
    scope: object,
    setTimeout: (callback: () => void, delayMs: number) => unknown,
  ): new () => {
    importObject: WebAssembly.Imports;
    run(instance: WebAssembly.Instance): Promise<void>;
    _resume(): void;
  };
}
