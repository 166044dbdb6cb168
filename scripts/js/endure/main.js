// See scripts/endure.

import { appendFileSync, copyFileSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { blocksPng } from "../png.js";
import { GAME, HOME, run, SCRATCH, startDisplay, TMP, until } from "../programs.js";
import { Desk } from "./desk.js";
import { DEPARTURES, Phone, visit } from "./phone.js";
import { judge, processes, sample } from "./vitals.js";

const [stages = 500, minutes = 30] = process.argv.slice(2).map(Number);
if (!(stages >= 50 && minutes >= 0)) throw new Error("usage: scripts/endure [STAGES [MINUTES]], with 50 stages or more");
const out = process.env.OUT;

/** Every kind of page, most of them small, so that the run is mainly changes and play. `line` is won by rolling on. */
const PAGES = "news a.png built line page.html shop b.png line built a.png welcome line b.png built".split(" ");

async function writePages() {
  const path = (/** @type {string} */ name) => join(SCRATCH, name);
  writeFileSync(path("a.png"), blocksPng(1280, 500));
  writeFileSync(path("b.png"), blocksPng(640, 400));
  await run([GAME, "build", "a.png", "--seed", "1", "--out", "built"]);
  const paragraph = "<p style='float: left; width: 240px; margin: 30px'>" + "Roll on. ".repeat(16);
  writeFileSync(path("page.html"), `<!doctype html><title>A capture</title>${paragraph.repeat(12)}`);
  mkdirSync(path("line"));
  writeFileSync(path("line/stage-1.png"), blocksPng(1280, 200));
  for (const name of ["line/stage-1.json", "line/stage-2.json"]) {
    copyFileSync("examples/full_game/tests/samples/stage-1.json", path(name));
  }
  writeFileSync(join(HOME, "settings.json"), JSON.stringify({ has_seen_tutorial: true, quality: "lowest" }));
}

await writePages();
if (out) mkdirSync(out, { recursive: true });
const desk = new Desk(await startDisplay());
const game = desk.game.child.pid ?? 0;
await until("the title", () => desk.screen === "title");
await desk.xdotool(..."search --sync --onlyvisible --name ^wwm$ windowsize 480 320 windowfocus --sync".split(" "));
const player = new Phone(desk.link);
await player.connect(30);
await until("the phone's calibration", () => desk.screen === "choose");

/** @type {import("./vitals.js").Sample[]} */
const samples = [];
const rolled = () => desk.seconds.play ?? 0;
const isDone = () => samples.length >= stages && rolled() >= 60 * minutes;
const visitors = Promise.all([1, 2].map(() => visit(desk.link, () => !isDone())));
let [page, chosen, chosenAt, dropOuts] = ["", 0, 0, 0];

/** Steers until the stage ends or `seconds` are up. In a long stay the phone drops out every ten seconds. */
async function roll(/** @type {number} */ seconds) {
  const end = rolled() + seconds;
  let drop = rolled() + 5;
  for (let step = 0; rolled() < end; step++) {
    const swerves = page !== "line";
    Object.assign(player.held, { forward: 30, sideways: swerves ? 18 * Math.sin(step / 9) : 0, power: step % 20 > 0 });
    player.held.jumps += Number(swerves && step % 30 === 10);
    await sleep(100);
    if (desk.screen === "portal") await desk.leave("Escape");
    if (desk.screen !== "play") return;
    if (swerves && rolled() > drop) {
      player.depart(DEPARTURES[1 + (dropOuts++ % 2)]);
      await until("a pause for the lost phone", () => desk.screen !== "play");
      await player.connect(30);
      await until("the phone's return", () => !["paused", "resuming"].includes(desk.screen));
      drop = rolled() + 10;
    }
  }
  if (out && seconds > 10) writeFileSync(join(out, `stage-${samples.length}.png`), desk.screenshot());
}

async function playStage() {
  // Most stays are short. Every ninth is as long as it takes to keep up with the minutes that are asked for.
  const owed = (60 * minutes * (samples.length + 1)) / stages - rolled();
  const isLong = samples.length % 9 === 8 || samples.length + 1 >= stages;
  await roll(page === "line" ? 15 : isLong ? Math.max(owed, 1) : 1);
  Object.assign(player.held, { forward: 0, sideways: 0, power: false });
  samples.push(sample(game));
  const progress = { stage: samples.length, page, rolled: Math.round(rolled()), ...samples.at(-1) };
  if (out) appendFileSync(join(out, "samples.jsonl"), `${JSON.stringify(progress)}\n`);
  if (samples.length % 25 === 0) console.log(JSON.stringify(progress));
  if (desk.screen === "play") await desk.leave("Escape");
}

/** What to do on each screen. Elsewhere the game goes on by itself. @type {Record<string, () => Promise<void>>} */
const moves = {
  title: () => desk.leave("Return"),
  async choose() {
    page = PAGES[chosen++ % PAGES.length];
    chosenAt = samples.length;
    await desk.xdotool("type", page);
    await desk.leave("Return");
  },
  opening: () => desk.leave("Return"),
  play: playStage,
  portal: () => desk.leave("Escape"),
  paused: () => desk.leave("Up", "Return"),
  "give-up": () => desk.leave("Right", "Return"),
  tally: () => desk.leave("Return"),
  // The first button leads to the second stage of `line`, and the last one ends the run.
  result: () => (page === "line" && samples.length === chosenAt + 1 ? desk.leave("Return") : desk.leave("Left", "Return")),
  "name-entry": () => desk.leave("Return"),
  async ranking() {
    if (desk.visits.ranking % 10 === 0) {
      await sleep(2000);
      await desk.leave("Down", "Return");
      await sleep(4000);
      if (desk.screen === "watch") await desk.leave("Escape");
    }
    await desk.leave("Escape");
  },
};
const began = Date.now();
try {
  while (!isDone()) await (moves[desk.screen] ?? (() => desk.leave()))();
} catch (error) {
  if (out) writeFileSync(join(out, "stuck.png"), desk.screenshot());
  console.error(desk.game.errors.slice(-2000));
  throw error;
}
await visitors;
player.depart("goodbye");
desk.game.child.kill();
await until("the game's end", () => desk.game.hasEnded);

const inMinutes = (/** @type {number} */ seconds) => (seconds / 60).toFixed(1);
console.log(`${samples.length} stages and ${inMinutes(rolled())} minutes of rolling, in ${inMinutes((Date.now() - began) / 1000)}`);
console.log(`${Phone.connections} connections of phones; the player's dropped out ${dropOuts} times`);
console.log(`screens: ${JSON.stringify(desk.visits)}`);
const findings = [...judge(samples), ...(desk.game.errors.match(/^(error|warning): (?!XDG_RUNTIME_DIR).*|.*panicked.*/gm) ?? [])];
if (desk.game.child.exitCode !== 0) findings.push("the game did not end cleanly");
if (processes(game) + readdirSync(TMP).length > 0) findings.push("the game left processes or temporary files");
findings.forEach((finding) => console.error(`FINDING: ${finding}`));
process.exit(Number(findings.length > 0));
