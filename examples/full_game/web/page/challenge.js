// A challenge on a bundled or daily stage as the fragment of a link: which stage, and the run's commands.

import { bytesOf, gunzip } from "./files.js";

/** @typedef {{url: string, index: number, difficulty: string, commands: number[]}} Challenge */

/** The digit is the format's version. */
const MARK = "#challenge1=";
/** More than the commands of an hour. */
const MAX_BYTES = 16 << 20;

/** @param {Challenge} challenge */
export async function toLink({ url, index, difficulty, commands }) {
  const plain = new Blob([JSON.stringify({ url, index, difficulty }), "\n", new Uint8Array(commands)]);
  const packed = await bytesOf(new Response(plain.stream().pipeThrough(new CompressionStream("gzip"))));
  const text = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
  return location.origin + location.pathname + MARK + text.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} fragment */
export function isChallenge(fragment) {
  return fragment.startsWith(MARK);
}

/** @param {string} fragment @returns {Promise<Omit<Challenge, "commands"> & {commands: Uint8Array}>} */
export async function fromFragment(fragment) {
  try {
    const text = atob(fragment.slice(MARK.length).replaceAll("-", "+").replaceAll("_", "/"));
    let size = 0;
    const limit = new TransformStream({
      transform: (chunk, stream) => ((size += chunk.length) > MAX_BYTES ? stream.error() : stream.enqueue(chunk)),
    });
    const packed = new Blob([Uint8Array.from(text, (letter) => letter.charCodeAt(0))]);
    const plain = await bytesOf(new Response(gunzip(packed.stream()).body?.pipeThrough(limit)));
    const end = plain.indexOf(10);
    return { ...JSON.parse(new TextDecoder().decode(plain.subarray(0, end))), commands: plain.slice(end + 1) };
  } catch {
    throw JSON.stringify(["damaged", "the challenge's link is incomplete; ask for it again"]);
  }
}
