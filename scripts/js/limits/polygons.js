// The triangulate example.

import { TRIANGULATE } from "../programs.js";
import { file, isRefused, MB, works } from "./case.js";

/** A ring that takes every `stride`th of `count` points on a circle. @param {number} count @param {number} stride */
function star(count, stride, radius = 1e6) {
  const point = (/** @type {unknown} */ _, /** @type {number} */ n) => {
    const [angle, reach] = [(2 * Math.PI * ((n * stride) % count)) / count, radius * (1 + Math.sin(n * n) / count)];
    return [reach * Math.cos(angle), reach * Math.sin(angle)];
  };
  return [TRIANGULATE, file("rings.json", JSON.stringify([Array.from({ length: count }, point)]))];
}

/** @type {import("./case.js").Cases} */
export const polygons = {
  "polygon of 100,000 vertices, for comparison": () => works(star(1e5, 1), [4, 100], /^99998 triangles/),
  "polygon of a million vertices": () => works(star(1e6, 1), [40, 1000], /^999998 triangles/),
  "polygon with 980,000 crossings": () => works(star(1401, 700), [60, 1500]),
  "polygon with 200 million crossings": () => isRefused(star(20_001, 10_000), /cross/, [30, 500]),
  "polygon with coordinates of 10³⁰⁰": () => works(star(1000, 1, 1e300), [1, 100], /^998 triangles/),
  "polygon file of 8 GB": () => isRefused([TRIANGULATE, file("rings.json", "[", 8192 * MB)], /256 MB/, [3, 600]),
};
