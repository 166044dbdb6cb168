// Plays the site in Firefox, from a plain file server: a screenshot, a retry, a stored score, and a visit without the server.

import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { firefox } from "playwright-core";

const [site, pictures] = process.argv.slice(2);
const server = spawn("node", [join(import.meta.dirname, "file-server.js"), site]);
process.on("exit", () => server.kill());
const [port] = await once(server.stdout, "data");
const executablePath = execSync("command -v firefox || command -v firefox-esr", { encoding: "utf8" }).trim();
const firefoxUserPrefs = { "webgl.force-enabled": true };
const browser = await firefox.launch({ channel: "moz-firefox", executablePath, headless: false, firefoxUserPrefs });
const page = await browser.newPage({ viewport: { width: 960, height: 540 } });
page.setDefaultTimeout(120_000);
const errors = [];
page.on("pageerror", (error) => errors.push(error.message));

async function reach(screen) {
  await page.waitForSelector(`html[data-screen="${screen}"], #failure:not([hidden])`);
  assert.equal(await page.textContent("#reason"), "");
  await page.screenshot({ path: join(pictures, `firefox-${screen}.png`) });
}

async function choose(label, screen) {
  await page.locator("#outline button", { hasText: label }).first().dispatchEvent("click");
  await reach(screen);
}

await page.goto(`http://127.0.0.1:${String(port).trim()}/games/wwm/`);
await reach("title");
await page.setInputFiles("#file", join(import.meta.dirname, "../../pages/search/page.png"));
await reach("play");
await page.keyboard.press("r");
await page.keyboard.down("ArrowUp");
await page.waitForTimeout(3000);
await page.keyboard.up("ArrowUp");
await page.keyboard.press("m");
await reach("paused");
await choose("Give up", "give-up");
await page.locator("#outline button", { hasText: "Give up" }).dispatchEvent("click");
await page.waitForSelector('html:not([data-screen="give-up"])');

await page.evaluate("navigator.serviceWorker.ready.then(() => true)");
await page.waitForTimeout(1000);
server.kill();
await page.reload();
await reach("title");
await choose("Ranking", "ranking");
await choose("Recordings", "ranking");
await choose("page", "watch");
assert.deepEqual(errors, []);
console.log(`Firefox ${browser.version()} plays the site`);
await browser.close();
