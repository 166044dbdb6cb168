// Runs one program under caps, and judges what it did and what that cost.

import { mkdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { SCRATCH, start, until } from "../programs.js";

/** The most processor seconds and resident megabytes. @typedef {[number, number]} Budget */
/** Each returns what it cost, or throws. @typedef {Record<string, () => Promise<string>>} Cases */

/** What a refusal may cost. @type {Budget} */
export const QUICK = [3, 200];
export const MB = 1 << 20;
/** The folder that is emptied after each case. */
export const WORK = join(SCRATCH, "work");

/**
 * Writes a file and returns its path. With `length`, it goes on with zeros that take no room on the disk.
 * @param {string} name @param {string | Uint8Array} content @param {number} [length]
 */
export function file(name, content, length) {
  const path = join(WORK, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  if (length) truncateSync(path, length);
  return path;
}

/**
 * Starts a program that the system ends well beyond its budget, so that the machine survives a finding.
 * @param {string[]} command @param {Budget} budget @param {Record<string, string>} [variables]
 */
export function capped(command, [seconds, megabytes], variables) {
  const report = file("cost", "");
  const caps = [`--cpu=${2 * seconds}`, `--data=${(megabytes + 1500) * MB}`, "--core=0"];
  const program = start(["time", "-qf", "%U %S %M", "-o", report, "prlimit", ...caps, ...command], variables);
  const { pid } = program.child;
  return Object.assign(program, {
    /** Ends the program, and not `time`, which has yet to report. */
    stop() {
      const own = program.hasEnded ? 0 : Number(readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8"));
      if (own) process.kill(own);
    },
    /** Waits for the end, which must have this status. @param {number[]} statuses */
    async cost(...statuses) {
      await until("the program's end", () => program.hasEnded, 60 + 10 * seconds).finally(this.stop);
      const [user, system, kilobytes] = readFileSync(report, "utf8").split(" ").map(Number);
      const cost = `${(user + system).toFixed(1)} s, ${Math.round(kilobytes / 1024)} MB`;
      const status = program.child.exitCode ?? -1;
      if (!statuses.includes(status)) throw new Error(`status ${status} after ${cost}: ${program.errors.slice(-300)}`);
      if (user + system > seconds || kilobytes > 1024 * megabytes) {
        throw new Error(`${cost} is over the budget of ${seconds} s and ${megabytes} MB`);
      }
      return cost;
    },
  });
}

/** @param {string} text @param {RegExp} expected */
export function expectText(text, expected) {
  if (!expected.test(text)) throw new Error(`expected ${expected}, but it said: ${text.slice(-300)}`);
}

/** The command must succeed, and print `says`. @param {string[]} command @param {Budget} budget */
export async function works(command, budget, says = /./) {
  const program = capped(command, budget);
  const cost = await program.cost(0);
  expectText(program.errors + program.lines.join("\n"), says);
  return cost;
}

/** The command must fail with a short message that names the cause. @param {string[]} command @param {RegExp} cause */
export async function isRefused(command, cause, budget = QUICK) {
  const program = capped(command, budget);
  const cost = await program.cost(1, 2);
  expectText(program.errors, cause);
  if (program.errors.length > 3000) throw new Error(`the message has ${program.errors.length} characters`);
  return `${cost}: ${program.errors.match(/^(?!capturing).+/m)?.[0].replaceAll(`${WORK}/`, "").slice(0, 150)}`;
}
