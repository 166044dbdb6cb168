// See scripts/check-limits.

import { rmSync } from "node:fs";

import { WORK } from "./case.js";
import { pages } from "./pages.js";
import { polygons } from "./polygons.js";
import { recordings } from "./recordings.js";
import { relay } from "./relay.js";
import { stages } from "./stages.js";
import { window } from "./window.js";

const words = process.argv.slice(2);
const cases = Object.entries({ ...pages, ...stages, ...recordings, ...window, ...polygons, ...relay }).filter(
  ([name]) => words.length === 0 || words.some((word) => name.includes(word)),
);
let findings = 0;
for (const [name, attempt] of cases) {
  try {
    console.log(`ok       ${name}: ${await attempt()}`);
  } catch (error) {
    console.log(`FINDING  ${name}: ${error instanceof Error ? error.message.trim() : error}`);
    findings++;
  }
  rmSync(WORK, { recursive: true, force: true });
}
console.log(`${cases.length} cases, ${findings} findings`);
process.exit(Number(findings > 0 || cases.length === 0));
