// Loads the extension in Chromium, presses its button on a long page and on one that it may not read, and prints what happened.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { chromium } from "playwright-core";

const [folder, profile] = process.argv.slice(2);
// No test can press the browser's own button, which is what grants `activeTab`.
const manifest = JSON.parse(readFileSync(join(folder, "manifest.json")));
writeFileSync(join(folder, "manifest.json"), JSON.stringify({ ...manifest, host_permissions: ["<all_urls>"] }));

const card = (index) => `<div style="float: left; width: 180px; margin: 30px"><h2>Card ${index}</h2>${"Some words to roll on. ".repeat(5)}<button>Go</button></div>`;
const html = `<!doctype html><title>Behind a login</title><nav style="position: fixed; top: 0; background: gold">A bar</nav>
  ${Array.from({ length: 15 }, (_, index) => card(index)).join("")}`;
const server = createServer((_, response) => response.setHeader("Content-Type", "text/html").end(html));
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));

const context = await chromium.launchPersistentContext(profile, {
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  viewport: null,
  ignoreDefaultArgs: ["--disable-extensions"],
  args: [`--load-extension=${folder}`, "--window-size=900,600", "--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
context.setDefaultTimeout(100_000);
const worker = context.serviceWorkers()[0] ?? (await context.waitForEvent("serviceworker"));
const page = await context.newPage();

async function press(screen) {
  await page.bringToFront();
  const opened = context.waitForEvent("page");
  await worker.evaluate("chrome.tabs.query({ active: true }).then(([tab]) => chrome.action.onClicked.dispatch(tab))");
  const game = await opened;
  await game.waitForSelector(`html[data-screen="${screen}"]`);
  return game;
}

await page.goto(`http://127.0.0.1:${server.address().port}/`);
const look = () => page.evaluate("JSON.stringify([scrollY, document.documentElement.outerHTML, document.getAnimations().length])");
await page.evaluate("scrollTo(0, 123)");
const before = await look();
const game = await press("play");
await game.keyboard.press("m");
await game.waitForSelector('html[data-screen="paused"]');
const title = await game.textContent("#outline p");
if (process.env.WWM_SCREENSHOTS) {
  await game.waitForTimeout(3000);
  await game.screenshot({ path: join(process.env.WWM_SCREENSHOTS, "extension.png") });
}
await game.close();
const isUnchanged = before === (await look());

await page.goto("chrome://version");
const refusal = await (await press("choose")).textContent("#outline p");
console.log(JSON.stringify({ permissions: manifest.permissions, title, isUnchanged, refusal }));
await context.close();
server.close();
