// The game in a window of its own display: its keys, the screens that it reports, and its picture.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { png } from "../png.js";
import { GAME, run, SCRATCH, start, until } from "../programs.js";

export class Desk {
  /** What a phone opens. */
  link = "";
  #screen = "";
  /** How often each screen has come. @type {Record<string, number>} */
  visits = {};
  /** The seconds spent on each screen, up to the last look. @type {Record<string, number>} */
  seconds = {};
  #looked = Date.now();
  #display;

  /** @param {string} display */
  constructor(display) {
    this.#display = { DISPLAY: display };
    this.game = start([GAME, "--json", "--listen", "127.0.0.1:0"], this.#display);
  }

  /** Where the player is now. */
  get screen() {
    if (this.game.hasEnded) throw new Error(`the game ended: ${this.game.errors.slice(-2000)}`);
    const now = Date.now();
    this.seconds[this.#screen] = (this.seconds[this.#screen] ?? 0) + (now - this.#looked) / 1000;
    this.#looked = now;
    for (const { link, screen } of this.game.lines.splice(0).map((line) => JSON.parse(line))) {
      this.link = link ?? this.link;
      this.#screen = screen ?? this.#screen;
      if (screen) this.visits[screen] = (this.visits[screen] ?? 0) + 1;
    }
    return this.#screen;
  }

  /** @param {string[]} args */
  xdotool(...args) {
    return run(["xdotool", ...args], this.#display);
  }

  /** Presses keys, if any, and waits for another screen. @param {string[]} keys */
  async leave(...keys) {
    const changes = () => this.screen && Object.values(this.visits).reduce((sum, count) => sum + count);
    const [screen, before] = [this.screen, changes()];
    if (keys.length > 0) await this.xdotool("key", ...keys);
    await until(`the end of ${screen}`, () => changes() !== before);
  }

  /** The display as a PNG file. Xvfb keeps it as an X window dump, which ends with blue, green, red and padding. */
  screenshot() {
    const dump = readFileSync(join(SCRATCH, "Xvfb_screen0"));
    const [width, height] = [dump.readUInt32BE(16), dump.readUInt32BE(20)];
    const pixels = dump.subarray(-4 * width * height);
    const row = (/** @type {number} */ y) =>
      new Uint8Array(3 * width).map((_, at) => pixels[4 * (y * width + Math.floor(at / 3)) + 2 - (at % 3)]);
    return png(width, height, row);
  }
}
