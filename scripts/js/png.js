// Writes PNG files of any size.

import { crc32, deflateSync } from "node:zlib";

/** @param {string} kind @param {Buffer} content */
export function chunk(kind, content) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(kind), content, Buffer.alloc(4)]);
  bytes.writeUInt32BE(content.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

/**
 * @param {number} width @param {number} height
 * @param {(y: number) => Uint8Array} row Red, green and blue for each pixel.
 * @param {Buffer[]} [extras] Further chunks.
 */
export function png(width, height, row, extras = []) {
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const unfiltered = Buffer.alloc(1);
  const rows = Buffer.concat(Array.from({ length: height }, (_, y) => [unfiltered, row(y)]).flat());
  const chunks = [chunk("IHDR", header), ...extras, chunk("IDAT", deflateSync(rows, { level: 1 }))];
  return Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), ...chunks, chunk("IEND", Buffer.alloc(0))]);
}

/**
 * A page of chequered blocks, which pass for text at any size.
 * @param {number} width @param {number} height @param {Buffer[]} [extras]
 */
export function blocksPng(width, height, extras) {
  const scale = 1280 / width;
  const inked = (/** @type {number} */ phase) =>
    new Uint8Array(3 * width).map((_, index) => {
      const x = Math.floor(index / 3) * scale;
      return (x + 160) % 200 < 120 && Math.floor(x / 3) % 2 === phase ? 20 : 255;
    });
  const rows = [inked(0), inked(1), new Uint8Array(3 * width).fill(255)];
  return png(width, height, (y) => rows[(y * scale) % 150 < 80 ? Math.floor((y * scale) / 3) % 2 : 2], extras);
}
