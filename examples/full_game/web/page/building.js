// The site's worker: it builds stages, lets the pilots try them, and stores their files.

import init, { Stage, Stages, challenge } from "./builder.js";
import { bytesOf, get, gunzip } from "./files.js";

/**
 * @typedef {object} Order
 * @property {Blob} [file] A picture or a recording.
 * @property {Blob} [boxes] The picture's `page.json`.
 * @property {string} [name] The file's.
 * @property {string} [bundled] The name of a bundled page.
 * @property {string} [difficulty]
 * @property {number} [day]
 * @property {number} [only] The index of the one stage that is wanted.
 * @property {Uint8Array} [commands] Those of a run to beat on that stage.
 * @property {Uint8Array[]} [stored] The files of stages that were built earlier.
 * @property {Uint8Array} [share] A run on the first of those, to be made a challenge's file.
 */

/** @type {Promise<unknown> | undefined} */
let started;

/** @param {Order} order */
async function stagesOf({ file, boxes: own, name = "", bundled, difficulty = "normal", day }) {
  const [picture, boxes] = file ? [file, own] : await Promise.all(["png", "json"].map((kind) => get(`../pages/${bundled}/page.${kind}`)));
  return new Stages(await bytesOf(picture), boxes && (await bytesOf(boxes)), name, difficulty, day);
}

/** @param {Order} order @param {MessagePort} reply */
async function work(order, reply) {
  if (order.share && order.stored) return reply.postMessage({ file: challenge(order.stored[0], order.share) });
  for (const files of order.stored ?? []) {
    const stage = new Stage(files);
    const message = stage.message();
    reply.postMessage({ message, count: order.stored?.length }, [message.buffer]);
    stage.free();
  }
  if (order.stored) return;
  const stages = await stagesOf(order);
  const indices = [...Array(stages.count()).keys()].filter((index) => index === (order.only ?? index));
  if (indices.length === 0) throw JSON.stringify(["damaged", "the page has no such stage"]);
  for (const index of indices) {
    const stage = stages.load(index);
    const message = stage.message();
    const run = order.commands ? stage.simulate(order.commands) : stages.run(index);
    reply.postMessage({ message, count: indices.length, run }, [message.buffer]);
    // Slow, so after the stage has gone to be played.
    const kept = { identity: stage.identity(), title: stage.title(), thumbnail: stage.thumbnail(), files: stage.files() };
    reply.postMessage({ kept });
    stage.free();
  }
  stages.free();
}

self.onmessage = async ({ data, ports: [reply] }) => {
  try {
    await (started ??= get("builder.bin").then((response) => init({ module_or_path: gunzip(response.body) })));
    await work(data, reply);
    reply.postMessage({ isDone: true });
  } catch (error) {
    reply.postMessage({ failure: typeof error === "string" ? error : JSON.stringify(["other", String(error)]) });
  }
};
