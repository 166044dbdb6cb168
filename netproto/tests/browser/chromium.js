// Starts the system's Chromium for the scripts beside this one, which the Rust tests run.

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** Runs `script` with a way to open pages. Any error in a page fails it. */
export async function withChromium(script) {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  try {
    await script(async (url, viewport) => {
      const page = await browser.newPage({ viewport, ignoreHTTPSErrors: true });
      page.on("pageerror", (error) => (console.error(error), (process.exitCode = 1)));
      await page.goto(url);
      return page;
    });
  } finally {
    await browser.close();
  }
}

/** Keeps a picture, if WWM_SCREENSHOTS names a folder. */
export async function shoot(page, name) {
  if (process.env.WWM_SCREENSHOTS) await page.screenshot({ path: `${process.env.WWM_SCREENSHOTS}/${name}.png` });
}
