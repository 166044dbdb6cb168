// The built programs, and a folder and child processes that end with the script.

import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const built = resolve(process.env.PROGRAMS ?? "target/debug");
export const GAME = join(built, "examples/full_game");
export const TRIANGULATE = join(built, "examples/triangulate");
export const RELAY = join(built, "wwm-relay");

/** Where every program runs. It holds the game's `home`, and its temporary folder `tmp`. */
export const SCRATCH = mkdtempSync(join(tmpdir(), "wwm-"));
export const HOME = join(SCRATCH, "home");
export const TMP = join(SCRATCH, "tmp");
[HOME, TMP].forEach((folder) => mkdirSync(folder));

/** @type {Set<import("node:child_process").ChildProcess>} */
const running = new Set();
process.on("exit", () => {
  running.forEach((child) => child.kill());
  rmSync(SCRATCH, { recursive: true, force: true, maxRetries: 5 });
});
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(130));

/**
 * Starts a program, without a display unless `variables` name one.
 * @param {string[]} command @param {Record<string, string>} [variables]
 */
export function start([program, ...args], variables = {}) {
  const own = { WWM_HOME: HOME, TMPDIR: TMP, DISPLAY: "", WAYLAND_DISPLAY: "", LP_NUM_THREADS: "1" };
  const child = spawn(program, args, { cwd: SCRATCH, env: { ...process.env, ...own, ...variables } });
  const state = { child, lines: /** @type {string[]} */ ([]), errors: "", hasEnded: false };
  running.add(child);
  createInterface(child.stdout).on("line", (line) => state.lines.push(line));
  child.stderr.on("data", (text) => (state.errors += text));
  const closed = new Promise((done) => child.on("close", done));
  const ended = closed.then(() => ((state.hasEnded = true), running.delete(child)));
  return Object.assign(state, { ended });
}

/** Runs a program that must succeed. @param {string[]} command @param {Record<string, string>} [variables] */
export async function run(command, variables) {
  const program = start(command, variables);
  await program.ended;
  if (program.child.exitCode !== 0) throw new Error(`${command.join(" ")} failed: ${program.errors}`);
  return program.lines;
}

/**
 * Waits until `look` finds something, and returns that.
 * @template T @param {string} what @param {() => T} look @returns {Promise<NonNullable<T>>}
 */
export async function until(what, look, seconds = 180) {
  for (const deadline = Date.now() + 1000 * seconds; Date.now() < deadline; await sleep(20)) {
    const found = look();
    if (found) return found;
  }
  throw new Error(`waited ${seconds} s for ${what}`);
}

/** Starts a display of the game's smallest size, whose picture is the file `Xvfb_screen0`, and returns its name. */
export async function startDisplay() {
  const server = start(["Xvfb", ..."-displayfd 1 -nolisten tcp -noreset -screen 0 480x320x24 -fbdir .".split(" ")]);
  return `:${await until("a display", () => server.lines[0])}`;
}
