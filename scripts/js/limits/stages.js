// Stage files, folders of them, and pictures of them.

import { join } from "node:path";

import { blocksPng, png } from "../png.js";
import { GAME } from "../programs.js";
import { file, isRefused, MB, WORK, works } from "./case.js";

/** @typedef {[number, number]} Point */
/** @type {<T>(count: number, make: (index: number) => T) => T[]} */
const list = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/**
 * Rectangles that fill a stage. Decks join each row, and the left column; the goal is next to the start.
 * @param {number} columns @param {number} rows
 * @param {number} points Of each island: the others are a saw's teeth along its top, left of any deck.
 */
export function grid(columns, rows, points = 4) {
  const [width, height] = [Math.floor(1280 / columns) - 8, Math.min(Math.floor(1700 / rows) - 8, 200)];
  const at = (/** @type {number} */ n, /** @type {number} */ x, /** @type {number} */ y) =>
    /** @type {Point} */ ([(n % columns) * (width + 8) + x, Math.floor(n / columns) * (height + 8) + y]);
  const [count, x, y] = [columns * rows, width / 2, height / 2];
  const spot = (/** @type {number} */ island) => ({ island, at: at(island, x, y) });
  const teeth = (/** @type {number} */ n) => list(points - 3, (k) => at(n, (k * (x - 11)) / (points - 3), (points - k) % 2));
  const railsOf = (/** @type {number} */ n) => {
    const [column, isFirst] = [n % columns, n % columns === 0];
    /** Each side's last corner, the ends of a deck on it, and whether there is one. @type {[Point, Point, Point, boolean][]} */
    const sides = [
      [at(n, width, 0), at(n, x - 10, 0), at(n, x + 10, 0), isFirst && n > 0],
      [at(n, width, height), at(n, width, y - 10), at(n, width, y + 10), column < columns - 1],
      [at(n, 0, height), at(n, x + 10, height), at(n, x - 10, height), isFirst && n + columns < count],
      [teeth(n)[0], at(n, 0, y + 10), at(n, 0, y - 10), !isFirst],
    ];
    const rails = [teeth(n)];
    for (const [corner, before, after, hasDeck] of sides) {
      rails[rails.length - 1].push(hasDeck ? before : corner);
      if (hasDeck) rails.push([after, corner]);
    }
    return rails.map((points) => ({ island: n, points }));
  };
  const deck = (/** @type {number} */ n) =>
    n % columns > 0
      ? { islands: [n - 1, n], from: at(n - 1, width, y), to: at(n, 0, y) }
      : { islands: [n - columns, n], from: at(n - columns, x, height), to: at(n, x, 0) };
  return {
    ...{ format: 1, image: "texture.png", width: 1280, height: 1700, ball_radius: 6, start: spot(0), goal: spot(1) },
    islands: list(count, (n) => ({
      height: 0,
      outline: [...teeth(n), at(n, width, 0), at(n, width, height), at(n, 0, height)],
      holes: /** @type {Point[][]} */ ([]),
    })),
    bridges: list(count - 1, (n) => ({ kind: "deck", width: 20, ...deck(n + 1) })),
    rails: list(count, railsOf).flat(),
    restarts: list(count, spot),
    large_items: [],
    small_items: [],
  };
}

/** Writes `count` copies of a stage, and returns their folder. @param {object} stage */
export function folder(stage, count = 1, texture = blocksPng(128, 170)) {
  file("stages/texture.png", texture);
  list(count, (n) => file(`stages/stage-${n + 1}.json`, JSON.stringify(stage)));
  return join(WORK, "stages");
}

/** @type {(...args: Parameters<typeof folder>) => string[]} */
const autoplay = (...args) => [GAME, "autoplay", folder(...args)];
/** Meshes and plays the stage, as `autoplay` does, and also draws it. @param {object} stage */
const shot = (stage, size = "480x320") =>
  [GAME, "shot", folder(stage), "--size", size, "--at", "1e30", "--quality", "lowest", "--out", join(WORK, "shot.png")];

/** All on the ball's way. @param {number} count */
const items = (count) => ({ ...grid(2, 1), small_items: list(count, (n) => ({ island: 0, at: [400 + n / 1000, 100] })) });
const portals = (/** @type {number} */ count) => ({
  ...grid(2, 1),
  portals: list(count, (n) => ({ island: 0, at: [20 + (n % 16) * 30, 30], url: "https://wwm.invalid/news" })),
});

/** More rails on the first island, which follow no coast. @param {number} count @param {number} points */
function fenced(count, points) {
  const stage = grid(2, 1, 6000);
  const rail = (/** @type {number} */ n) => list(points, (k) => /** @type {Point} */ ([20 + (n % 500) + k / 100, 30 + n / 500 + (k % 2)]));
  return { ...stage, rails: [...stage.rails, ...list(count, (n) => ({ island: 0, points: rail(n) }))] };
}

/** Triangular lakes on the first island. @param {number} count */
function lakes(count) {
  const stage = grid(2, 1);
  for (const [x, y] of list(count, (n) => [10 + (n % 150) * 4, 4 + Math.floor(n / 150) * 4])) {
    /** @type {Point[]} */
    const lake = [[x, y], [x + 2, y], [x, y + 2]];
    stage.islands[0].holes.push(lake);
    stage.rails.push({ island: 0, points: [...lake, lake[0]] });
  }
  return stage;
}

/** @type {import("./case.js").Budget} */
const DRAWN = [15, 500];

/** @type {import("./case.js").Cases} */
export const stages = {
  "stage of two islands, for comparison": () => works(shot(grid(2, 1)), DRAWN),
  "stage of 1,000 islands and 40,000 points": () => works(shot(grid(25, 40, 40)), DRAWN),
  "stage of 25,600 islands": () => isRefused(autoplay(grid(128, 200)), /number of islands/),
  "stage with 6,000 points on each island": () => works(shot(grid(2, 3, 6000)), DRAWN),
  "stage with 19,000 points on an island": () => isRefused(autoplay(grid(2, 1, 19_000)), /points of island 0/),
  "stage of 300,000 points": () => isRefused(autoplay(grid(10, 6, 5000)), /points on coasts/),
  "stage with 1,990 lakes": () => works(shot(lakes(1990)), DRAWN),
  "stage with 9,990 rails": () => works(shot(fenced(9990, 4)), DRAWN),
  "stage with 100,000 rails": () => isRefused(autoplay(fenced(100_000, 2)), /number of rails/),
  "stage with 59,000 points on rails": () => works(shot(fenced(47, 1000)), DRAWN),
  "stage with 9,990 rails across it"() {
    const stage = grid(2, 1);
    const across = list(9990, (n) => ({ island: 0, points: list(6, (k) => [5 + (k % 2) * 600, 5 + (k % 2) * 50 + n / 1000]) }));
    return isRefused(autoplay({ ...stage, rails: [...stage.rails, ...across] }), /extent/);
  },
  "stage with 500,000 points on rails": () => isRefused(autoplay(fenced(500, 1000)), /points on rails/),
  "stage with 9,990 items": () => works(shot(items(9990)), DRAWN),
  "stage with 400,000 items": () => isRefused(autoplay(items(400_000)), /number of items/),
  "stage with 16 portals": () => works(shot(portals(16)), DRAWN),
  "stage with 100,000 portals": () => isRefused(autoplay(portals(100_000)), /number of portals/),
  "stage of a million pixels' height": () => isRefused(autoplay({ ...grid(2, 1), height: 1e6 }), /the height/),
  "stage file of 15 MB": () => works(autoplay({ ...grid(2, 1), title: "a".repeat(15 * MB) }), [3, 200]),
  "stage file of 15 MB of empty lakes": () =>
    isRefused(autoplay({ ...grid(2, 1), islands: [0, 1].map(() => ({ ...grid(2, 1).islands[0], holes: list(2.5e6, () => []) })) }), /island 0/, [5, 400]),
  "stage file of 8 GB": () => isRefused([GAME, "autoplay", file("stage.json", "{", 8192 * MB)], /limit of 16 MB/),
  "stage texture of 128 million pixels": () => works(autoplay(grid(2, 1), 1, blocksPng(9800, 13_000)), [40, 1500]),
  "stage texture of 60 million pixels in a row": () =>
    isRefused(autoplay(grid(2, 1), 1, png(60e6, 1, () => Buffer.alloc(180e6))), /100000 a side/),

  "folder of 100 stages": () => works(autoplay(grid(20, 1), 100), [15, 200], /stage 100/),
  "folder of 10,000 stages": () => isRefused(autoplay(grid(20, 1), 10_000), /more than 100 stages/),
  "folder with 148 million pixels of textures": () =>
    works(autoplay(grid(20, 1), 17, blocksPng(2560, 3400)), [15, 900], /stage 17/),
  "folder with 870 million pixels of textures": () =>
    isRefused(autoplay(grid(20, 1), 100, blocksPng(2560, 3400)), /150 million/, [15, 900]),

  "shot of 8192 pixels a side": () => works(shot(grid(2, 1), "8192x8192"), [90, 2000]),
  "shot of 100,000 pixels a side": () => isRefused(shot(grid(2, 1), "100000x100000"), /1 to 8192/),
};
