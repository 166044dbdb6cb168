// Fetches what the game is made of.

import { $ } from "/dom.js";
import init, { Guest } from "./wwm.js";

/** @param {string} path */
async function get(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response;
}

/** @param {string} path */
async function getBytes(path) {
  return new Uint8Array(await (await get(path)).arrayBuffer());
}

/** Compiles it as it arrives. @param {(share: number) => void} onProgress */
async function loadCode(onProgress) {
  // The response's own length is the compressed one, but a page is given the unpacked bytes.
  const [about, code] = await Promise.all([get("/web/about.json"), get("/web/wwm.wasm")]);
  const { size } = await about.json();
  let arrived = 0;
  const counter = new TransformStream({
    transform(chunk, stream) {
      onProgress((arrived += chunk.length) / size);
      stream.enqueue(chunk);
    },
  });
  const headers = { "Content-Type": "application/wasm" };
  const module = await WebAssembly.compileStreaming(new Response(code.body?.pipeThrough(counter), { headers }));
  await init({ module_or_path: module });
  return module;
}

/**
 * @param {import("./shell.js").Shell} shell
 * @param {number} sampleRate
 * @param {(share: number) => void} onProgress
 */
export async function loadGuest(shell, sampleRate, onProgress) {
  const [font, code] = await Promise.all([getBytes("/web/font.ttf"), loadCode(onProgress)]);
  shell.code = code;
  return Guest.start(shell, $("picture"), font, shell.settings, navigator.language, sampleRate);
}

/** The stage behind the title. @param {string} hostPath */
export function loadBackdrop(hostPath) {
  return getBytes(`${hostPath}/backdrop.bin`);
}
