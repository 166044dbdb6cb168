// Bytes in and out: the site's own files, gzip, and downloads.

/** A path from the folder of the scripts. @param {string} path */
export async function get(path) {
  const response = await fetch(new URL(path, import.meta.url));
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response;
}

/** @param {Response | Blob} source */
export async function bytesOf(source) {
  return new Uint8Array(await source.arrayBuffer());
}

/** A static server cannot be asked to declare an encoding, so the page unpacks. @param {ReadableStream | null | undefined} stream */
export function gunzip(stream) {
  return new Response(stream?.pipeThrough(new DecompressionStream("gzip")), { headers: { "Content-Type": "application/wasm" } });
}

/** @param {Blob} file @param {string} title @param {string} extension */
export function download(file, title, extension) {
  const words = ["wwm", ...(title.match(/[\p{L}\p{N}]+/gu) ?? [])];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = `${[...words.join("-")].slice(0, 40).join("")}.${extension}`;
  link.click();
  window.setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
