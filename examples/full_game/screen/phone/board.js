// Between the thumbs: the stage's map with the ball, the time and the score.

import { $ } from "./dom.js";

/** @typedef {[number, number]} Point */
/**
 * @typedef {object} StageMap
 * @property {Point[][]} rings
 * @property {{from: Point, to: Point, width: number, lift: boolean}[]} bridges
 * @property {Point} goal
 */
/**
 * @typedef {object} Hud
 * @property {Point | null} ball
 * @property {number | null} seconds
 * @property {number} score
 * @property {number | null} balls
 * @property {boolean} [is_urgent]
 * @property {boolean} [can_retry]
 */

const MARGIN = 0.06;
/** The map's width and height in the stage's units. */
let extent = [1, 1];

/** @param {Element} element @param {Record<string, string | number>} attributes */
function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/** Markers keep their size on the glass, however large the stage. */
function scaleMarkers() {
  const { clientWidth, clientHeight } = $("map");
  if (clientWidth === 0 || clientHeight === 0) return;
  const pixel = Math.max(extent[0] / clientWidth, extent[1] / clientHeight);
  $("map").style.setProperty("--pixel", `${pixel}px`);
  for (const circle of $("map").querySelectorAll("circle")) set(circle, { r: 6.5 * pixel });
}

/** @param {StageMap} map */
export function showMap({ rings, bridges, goal }) {
  const points = [...rings.flat(), goal];
  const [low, high] = [Math.min, Math.max].map((pick) =>
    [0, 1].map((axis) => points.reduce((best, point) => pick(best, point[axis]), goal[axis])),
  );
  const margin = MARGIN * Math.max(high[0] - low[0], high[1] - low[1], 1);
  extent = [0, 1].map((axis) => high[axis] - low[axis] + 2 * margin);
  set($("map"), { viewBox: `${low[0] - margin} ${low[1] - margin} ${extent.join(" ")}` });
  set($("islands"), { d: rings.map((ring) => `M${ring.join(" ")}Z`).join("") });
  const lines = bridges.map(({ from, to, width, lift }) =>
    set(document.createElementNS("http://www.w3.org/2000/svg", "path"), {
      d: `M${from} ${to}`,
      "stroke-width": width,
      class: lift ? "lift" : "deck",
    }),
  );
  $("bridges").replaceChildren(...lines);
  set($("goal"), { transform: `translate(${goal})` });
  scaleMarkers();
}

/** @param {Hud} hud */
export function showHud({ ball, seconds, score, balls, is_urgent = false }) {
  $("ball").style.visibility = ball ? "visible" : "hidden";
  if (ball) $("ball").style.transform = `translate(${ball[0]}px, ${ball[1]}px)`;
  const clock = seconds === null ? "∞" : `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  $("time").textContent = clock;
  $("time").classList.toggle("warning", is_urgent);
  $("score").textContent = score.toLocaleString(document.documentElement.lang);
  const length = Math.min(balls ?? 0, 5);
  if ($("balls").childElementCount !== length) {
    $("balls").replaceChildren(...Array.from({ length }, () => document.createElement("i")));
  }
}

/** @param {{name: string, color: number[]}} player */
export function showPlayer({ name, color }) {
  $("app").style.setProperty("--player", `rgb(${color})`);
  for (const badge of document.querySelectorAll(".player")) badge.textContent = name;
}

new ResizeObserver(scaleMarkers).observe($("board"));
