// Plays the site in Firefox, from a plain file server: a screenshot, a retry, a stored score, and a visit without the server.

import assert from "node:assert/strict";
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as wait } from "node:timers/promises";
import puppeteer from "puppeteer-core";

const [site, pictures] = process.argv.slice(2);
const server = spawn("node", [join(import.meta.dirname, "../file-server.js"), site]);
process.on("exit", () => server.kill());
const [port] = await once(server.stdout, "data");
const executablePath = execSync("command -v firefox || command -v firefox-esr", { encoding: "utf8" }).trim();
const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath,
  headless: false,
  defaultViewport: { width: 960, height: 540 },
  extraPrefsFirefox: { "webgl.force-enabled": true },
});
const page = await browser.newPage();
page.setDefaultTimeout(120_000);
const errors = [];
page.on("pageerror", (error) => errors.push(error.message));

async function reach(screen) {
  await page.waitForSelector(`html[data-screen="${screen}"], #failure:not([hidden])`);
  assert.equal(await page.$eval("#reason", (reason) => reason.textContent), "");
  await wait(2000);
  await page.screenshot({ path: join(pictures, `firefox-${screen}.png`) });
}

async function choose(label) {
  const click = (text) => {
    const button = [...document.querySelectorAll("#outline button")].find((it) => it.textContent.includes(text));
    button?.click();
    return Boolean(button);
  };
  await page.waitForFunction(click, {}, label);
}

await page.goto(`http://127.0.0.1:${String(port).trim()}/games/wwm/`);
await reach("title");
await (await page.$("#file")).uploadFile(join(import.meta.dirname, "../../../pages/search/page.png"));
await reach("play");
await page.keyboard.press("r");
await page.keyboard.down("ArrowUp");
await wait(3000);
await page.keyboard.up("ArrowUp");
await page.keyboard.press("m");
await reach("paused");
await choose("Give up");
await reach("give-up");
await choose("Give up");
await page.waitForSelector('html:not([data-screen="give-up"])');

await page.evaluate("navigator.serviceWorker.ready.then(() => true)");
await wait(1000);
server.kill();
await page.reload();
await reach("title");
await choose("Ranking");
await choose("Recordings");
await choose("page");
await reach("watch");
assert.deepEqual(errors, []);
console.log(`${await browser.version()} plays the site`);
await browser.close();
