// What `scripts/web` generates from ../lzma/src.

export default function init(options: { module_or_path: Response }): Promise<unknown>;
export function unpack(packed: Uint8Array): Uint8Array<ArrayBuffer>;
