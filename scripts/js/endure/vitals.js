// What the game holds, and whether that stays flat.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

import { HOME, TMP } from "../programs.js";

/** @typedef {ReturnType<typeof sample>} Sample */

/** Entries vanish while they are read. @template T @param {() => T} read @param {T} otherwise */
function unlessGone(read, otherwise) {
  try {
    return read();
  } catch {
    return otherwise;
  }
}

/** The game's children, dead ones too, and every browser with a profile in its temporary folder. */
export function processes(/** @type {number} */ game) {
  const belongs = (/** @type {string} */ id) =>
    readFileSync(`/proc/${id}/status`, "utf8").includes(`\nPPid:\t${game}\n`) ||
    readFileSync(`/proc/${id}/cmdline`, "utf8").includes(TMP);
  return readdirSync("/proc").filter((id) => /^\d+$/.test(id) && unlessGone(() => belongs(id), false)).length;
}

/** @param {number} game Its process id. */
export function sample(game) {
  const status = readFileSync(`/proc/${game}/status`, "utf8");
  const field = (/** @type {string} */ name) => Number(status.match(new RegExp(`${name}:\\s*(\\d+)`))?.[1]);
  const stored = readdirSync(HOME, { recursive: true, encoding: "utf8" });
  const size = (/** @type {string} */ name) => unlessGone(() => statSync(join(HOME, name)).size, 0);
  return {
    "resident MB": Math.round(field("VmRSS") / 1024),
    threads: field("Threads"),
    "open files": readdirSync(`/proc/${game}/fd`).length,
    processes: processes(game),
    "temporary files": existsSync(TMP) ? readdirSync(TMP).length : 0,
    "files in WWM_HOME": stored.length,
    "KB in WWM_HOME": Math.round(stored.reduce((sum, name) => sum + size(name), 0) / 1024),
  };
}

/**
 * Prints the median of each fifth of the run, and returns what grew. The first fifth fills caches and stores
 * the textures, so the last is compared with the second.
 * @param {Sample[]} samples One for each stage.
 */
export function judge(samples) {
  const fifth = Math.floor(samples.length / 5);
  /** How much each may grow. Phones that are coming or going hold a few sockets. */
  const allowances = /** @type {[keyof Sample, (before: number) => number][]} */ ([
    ["resident MB", (before) => 0.1 * before],
    ["threads", () => 1],
    ["open files", () => 3],
    ["processes", () => 0],
    ["temporary files", () => 0],
    ["files in WWM_HOME", () => 0],
    // Every match is kept: docs/storage.md gives its size.
    ["KB in WWM_HOME", () => 50 * 3 * fifth],
  ]);
  return allowances.flatMap(([name, allowance]) => {
    const values = samples.map((sample) => sample[name]);
    const medians = [0, 1, 2, 3, 4].map(
      (part) => values.slice(part * fifth, (part + 1) * fifth).sort((a, b) => a - b)[fifth >> 1],
    );
    const columns = medians.map((median) => String(median).padStart(8)).join("");
    console.log(`${name.padEnd(18)}${columns}   most ${Math.max(...values)}`);
    return medians[4] - medians[1] > allowance(medians[1]) ? [`${name} grew from ${medians[1]} to ${medians[4]}`] : [];
  });
}
