// Fetches what the game is made of.

import { $ } from "/dom.js";
import { bytesOf, get, gunzip } from "./files.js";
import init, { Guest } from "./wwm.js";

/** Whether the page is the static site, and so has no host. */
export const IS_SITE = "site" in document.documentElement.dataset;

/** Only the site has this module. */
const lzma = IS_SITE
  ? Promise.all([import("./lzma.js"), get("lzma.bin")]).then(async ([module, code]) => {
      await module.default({ module_or_path: gunzip(code.body) });
      return module;
    })
  : null;

/** @param {Response} response One of the site's LZMA files. */
async function unpack(response) {
  const [module, packed] = await Promise.all([lzma, bytesOf(response)]);
  return module?.unpack(packed) ?? packed;
}

/** @param {(share: number) => void} onProgress */
async function loadCode(onProgress) {
  // From a host, the response's own length is the compressed one, but a page is given the unpacked bytes.
  const [about, code] = await Promise.all([get("about.json"), get(IS_SITE ? "wwm.bin" : "wwm.wasm")]);
  const { size } = await about.json();
  let arrived = 0;
  const counter = new TransformStream({
    transform(chunk, stream) {
      onProgress((arrived += chunk.length) / size);
      stream.enqueue(chunk);
    },
  });
  const counted = new Response(code.body?.pipeThrough(counter), { headers: { "Content-Type": "application/wasm" } });
  const module = await (IS_SITE ? WebAssembly.compile(await unpack(counted)) : WebAssembly.compileStreaming(counted));
  await init({ module_or_path: module });
  return module;
}

async function loadFont() {
  return IS_SITE ? unpack(await get("font.bin")) : bytesOf(await get("font.ttf"));
}

/**
 * @param {import("./shell.js").Shell} shell
 * @param {number} sampleRate
 * @param {(share: number) => void} onProgress
 */
export async function loadGuest(shell, sampleRate, onProgress) {
  const [font, code] = await Promise.all([loadFont(), loadCode(onProgress)]);
  shell.startWorkers(code);
  return Guest.start(shell, $("picture"), font, shell.settings, navigator.language, sampleRate, !IS_SITE);
}

/** The stage behind a host's title. @param {string} hostPath */
export async function loadBackdrop(hostPath) {
  return bytesOf(await get(`${hostPath}/backdrop.bin`));
}
