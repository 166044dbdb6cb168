// Steps a match on its own clock, away from the thread that draws.

import init, { Match, Prepared } from "./wwm.js";

/**
 * One of these at a time.
 * @typedef {object} Order
 * @property {WebAssembly.Module} [code] Comes first.
 * @property {{stage: string, setup: Uint8Array}} [start] With the port for that match's messages.
 * @property {Uint8Array} [bytes]
 * @property {boolean} [isPaused]
 * @property {boolean} [isKept] Ends the match.
 */

/** Half a tick, so that none is late by more. */
const TIMER_MS = 4;

/** @type {Promise<unknown> | undefined} */
let started;
/** @type {{json: string, prepared: Prepared} | null} */
let stage = null;
/** @type {{match: Match, port: MessagePort} | null} */
let current = null;
let timer = 0;

/** Does `work`, and then passes on what the match has to say. @param {() => void} work */
function attempt(work) {
  try {
    work();
    for (let bytes; current && (bytes = current.match.poll()); ) current.port.postMessage(bytes, [bytes.buffer]);
  } catch (error) {
    self.postMessage({ failure: String(error) });
  }
}

function advance() {
  attempt(() => current?.match.advance(performance.now()));
}

function stop() {
  self.clearInterval(timer);
  current?.match.free();
  current = null;
}

/** @param {Order} order @param {MessagePort} port */
function obey({ start, bytes, isPaused, isKept }, port) {
  if (start) {
    stop();
    if (stage?.json !== start.stage) {
      const prepared = new Prepared(start.stage);
      stage?.prepared.free();
      stage = { json: start.stage, prepared };
    }
    current = { match: new Match(stage.prepared, start.setup), port };
  }
  if (bytes) current?.match.receive(bytes);
  if (isPaused !== undefined) {
    current?.match.pause(isPaused);
    self.clearInterval(timer);
    if (!isPaused) timer = self.setInterval(advance, TIMER_MS);
  }
  if (isKept) self.postMessage({ recording: current?.match.recording() });
  if (isKept !== undefined) stop();
}

self.onmessage = async ({ data, ports: [port] }) => {
  await (started ??= init({ module_or_path: data.code }));
  attempt(() => obey(data, port));
};
