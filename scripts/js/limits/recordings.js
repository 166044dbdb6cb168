// Recordings, made by adding to a real one: in protobuf a later field replaces or extends an earlier one.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";

import { GAME, run } from "../programs.js";
import { file, isRefused, MB, WORK, works } from "./case.js";
import { folder, grid } from "./stages.js";

/** The numbers of a `RecordedMatch`'s fields in recording.proto. */
const [SIMULATION, STAGE, TEXTURE, COMMAND, TICKS, FIRST, MOMENT, FRAME] = [1, 2, 3, 5, 6, 7, 8, 9];
const HEADER = 16;

/** @param {number} value @returns {number[]} */
const varint = (value) => (value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))]);
/** @param {number} tag @param {number | Uint8Array} value */
const field = (tag, value = Buffer.alloc(0)) =>
  typeof value === "number"
    ? Buffer.from([tag << 3, ...varint(value)])
    : Buffer.concat([Buffer.from([(tag << 3) | 2, ...varint(value.length)]), value]);
/** @param {Buffer} bytes @param {number} count */
const repeat = (bytes, count) => Buffer.alloc(bytes.length * count, bytes);

/** @param {Buffer} body */
function recording(body) {
  const header = Buffer.from("WWMREC\r\n\x01\0\0\0\0\0\0\0");
  header.writeUInt32LE(crc32(body), 12);
  return file("run.wwmrec", Buffer.concat([header, body]));
}

/**
 * A file that has a short, real take `count` times, with `additions` to each.
 * @param {number} count @param {Buffer[]} additions
 */
async function takes(count, ...additions) {
  const path = join(WORK, "real.wwmrec");
  await run([GAME, "autoplay", folder(grid(20, 1)), "--record", path]);
  const message = readFileSync(path).subarray(HEADER + 1);
  const take = message.subarray(message.findIndex((byte) => byte < 128) + 1);
  return recording(repeat(field(1, Buffer.concat([take, ...additions])), count));
}

/** @param {number} count @param {Buffer} texture */
export const texturedRecording = (count, texture) => takes(count, field(TEXTURE, texture));

const replay = async (/** @type {string | Promise<string>} */ path) => [GAME, "replay", await path];
/** Its additions are not what was played, so it claims a simulation that cannot be checked. */
const UNCHECKED = field(SIMULATION, 999);
/** @param {number} minutes */
const lasting = (minutes) => [field(TICKS, minutes * 7200), repeat(field(FRAME, Buffer.alloc(1)), minutes * 1800)];
/** Reading the file is the most that a refusal may cost. @type {import("./case.js").Budget} */
const READ = [10, 700];

/** @type {import("./case.js").Cases} */
export const recordings = {
  "recording of 511 MB": async () => works(await replay(takes(7, field(TEXTURE, Buffer.alloc(73 * MB)))), [10, 1300]),
  "recording of 8 GB": async () => isRefused(await replay(file("run.wwmrec", "WWMREC\r\n", 8192 * MB)), /limit of 512 MB/),
  "recording of 1,000 stages": async () => works(await replay(takes(1000)), [60, 200], /stage 1000.*confirmed/),
  "recording of 200 million empty stages": async () => isRefused(await replay(recording(repeat(field(1), 2e8))), /1000 stages/, READ),
  "recording of 5,000 stages": async () => isRefused(await replay(takes(5000)), /1000 stages/),
  "recording of two hours": async () => works(await replay(takes(1, UNCHECKED, ...lasting(119))), [3, 200]),
  "recording of 50 hours": async () => isRefused(await replay(takes(1, UNCHECKED, ...lasting(3000))), /two hours/, READ),
  "recording that only claims two hours": async () => isRefused(await replay(takes(1, field(TICKS, 864_000))), /damaged/),
  "recording of two hours that diverges at once": async () => isRefused(await replay(takes(1, ...lasting(119))), /diverges/),
  "recording of 9.9 million commands": async () =>
    works(await replay(takes(1, UNCHECKED, repeat(field(COMMAND), 9.9e6))), [15, 500]),
  "recording of 200 million commands": async () =>
    isRefused(await replay(takes(1, repeat(field(COMMAND), 2e8))), /10 million/, READ),
  "recording of 200 million effects": async () =>
    isRefused(await replay(takes(1, field(MOMENT, repeat(field(2), 2e8)))), /10 million/, READ),
  "recording of 100 million players": async () =>
    isRefused(await replay(takes(1, field(FIRST, repeat(field(3), 1e8)))), /10 million/, READ),
  "recording with a name of 100 MB": async () =>
    isRefused(await replay(takes(1, UNCHECKED, field(FIRST, field(3, field(1, Buffer.alloc(100 * MB, "a")))))), /10 million/, READ),
  "recording with a stage of 300 MB": async () =>
    isRefused(await replay(takes(1, field(STAGE, Buffer.alloc(300 * MB, " ")))), /limit of 16 MB/, [10, 1000]),
};
