// Unpacks stages, away from the thread that draws.

import init, { unpack } from "./wwm.js";

/** @type {Promise<unknown> | undefined} */
let started;

self.onmessage = async ({ data: { code, transfer }, ports: [reply] }) => {
  try {
    await (started ??= init({ module_or_path: code }));
    const bytes = unpack(transfer);
    reply.postMessage({ bytes }, [bytes.buffer]);
  } catch (error) {
    reply.postMessage({ reason: error instanceof Error ? error.message : String(error) });
  }
};
