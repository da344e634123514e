/** Opens the browser's file picker. Resolves to no files if it is dismissed. */
export function selectFiles(options: Partial<Pick<HTMLInputElement, "accept" | "multiple" | "webkitdirectory">>) {
  const input = Object.assign(document.createElement("input"), { type: "file", hidden: true }, options);
  // Safari fires no events on an input that is not in the document.
  document.body.append(input);
  return new Promise<File[]>((resolve) => {
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  }).finally(() => input.remove());
}

export function saveFile(file: File) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
