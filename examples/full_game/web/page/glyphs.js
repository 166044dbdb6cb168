// Draws, with the system's fonts, a character that the game's font lacks.

/** Made on first use: the worker loads this module too, and has no document. @type {HTMLCanvasElement | undefined} */
let canvas;
/** No character of the interface is larger. One with a hundred accents is not drawn. */
const MAX_SIDE = 1024;

/**
 * `left` and `top` lead from the pen's place on the baseline to the picture's corner.
 * @param {string} cluster @param {number} size @param {boolean} isHeavy
 */
export function drawGlyph(cluster, size, isHeavy) {
  canvas ??= document.createElement("canvas");
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  // The language decides between the Japanese and the Chinese shapes of a character.
  canvas.lang = document.documentElement.lang;
  const font = (pen.font = `${isHeavy ? 700 : 400} ${size}px system-ui, sans-serif`);
  const ink = pen.measureText(cluster);
  const [left, top] = [ink.actualBoundingBoxLeft, ink.actualBoundingBoxAscent].map((reach) => -Math.ceil(reach) - 1);
  const width = Math.ceil(ink.actualBoundingBoxRight) + 1 - left;
  const height = Math.ceil(ink.actualBoundingBoxDescent) + 1 - top;
  if (Math.min(width, height) < 1 || Math.max(width, height) > MAX_SIDE) return undefined;
  // A new size clears the picture and resets the pen.
  Object.assign(canvas, { width, height });
  Object.assign(pen, { font, fillStyle: "#fff" });
  pen.fillText(cluster, -left, -top);
  const pixels = new Uint8Array(pen.getImageData(0, 0, width, height).data.buffer);
  return { width, left, top, advance: ink.width, pixels };
}
