// What only the window reads: the settings, and recordings to watch.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { blocksPng } from "../png.js";
import { GAME, startDisplay, until } from "../programs.js";
import { capped, expectText, file, MB, WORK } from "./case.js";
import { texturedRecording } from "./recordings.js";

/** @type {Promise<string> | undefined} */
let display;

/**
 * Opens the window, stays on `screen` for some seconds, and closes it.
 * @param {string[]} args @param {string} screen @param {number} seconds @param {RegExp} errors
 */
async function visit(args, screen, seconds, errors) {
  const variables = { DISPLAY: await (display ??= startDisplay()), WWM_HOME: WORK };
  const game = capped([GAME, "--json", "--listen", "127.0.0.1:0", ...args], [15 + 2 * seconds, 700], variables);
  const hasArrived = () => game.lines.includes(JSON.stringify({ screen }));
  await until(screen, () => game.hasEnded || hasArrived()).then(() => sleep(1000 * seconds)).finally(game.stop);
  const cost = await game.cost(0);
  expectText(game.errors.replace(/.*XDG_RUNTIME_DIR.*\n/g, ""), errors);
  return cost;
}

/** @type {import("./case.js").Cases} */
export const window = {
  "settings of 1 MB, with long names"() {
    const long = "a".repeat(MB / 5 - 100);
    file("settings.json", JSON.stringify({ name: long, language: long, recent: [long, long, long] }));
    // A page that cannot be read leads to the list of recent ones.
    return visit([file("cut.png", blocksPng(64, 64).subarray(0, 40))], "choose", 1, /^error: .*cut.png.*\n$/);
  },
  async "settings of 8 GB"() {
    file("settings.json", "{}", 8192 * MB);
    const cost = await visit([], "title", 0, /limit of 1 MB/);
    if (!existsSync(join(WORK, "settings.damaged-1.json"))) throw new Error("the file was not set aside");
    return cost;
  },
  "watching 200 stages with the largest textures": async () =>
    visit(["replay", "--watch", await texturedRecording(200, blocksPng(2560, 3400))], "watch", 30, /^$/),
};
