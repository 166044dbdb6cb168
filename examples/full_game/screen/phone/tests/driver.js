// A phone and a desktop in Chromium, for the Rust tests. Each line of standard input is the JSON of a function
// body to run, and each is answered by a line of JSON.

import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const executablePath = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find(existsSync);
if (!executablePath) throw new Error("chromium is not on the PATH");
const graphics = process.argv.includes("--webgl") ? ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"] : ["--disable-gpu"];
const browser = await chromium.launch({ executablePath, args: graphics });
const errors = [];

class Device {
  #fingers = new Map();

  async open(url, { locale = "en-US", socketHangs = false, denies = false, isDesktop = false } = {}) {
    const viewport = isDesktop ? { width: 800, height: 450 } : { width: 390, height: 720 };
    const options = { viewport, locale, ignoreHTTPSErrors: true, isMobile: !isDesktop, hasTouch: !isDesktop };
    const context = await browser.newContext(options);
    // Emulated full screen would take the emulated rotation away.
    await context.addInitScript("Element.prototype.requestFullscreen = undefined");
    // What iOS does with a self-signed certificate: no open, and no error.
    if (socketHangs) await context.addInitScript("window.WebSocket = class { close() {} }");
    if (denies) {
      await context.addInitScript(
        "DeviceOrientationEvent.requestPermission = DeviceMotionEvent.requestPermission = async () => 'denied'",
      );
    }
    await this.#openTab(context, url);
  }

  /** Closes the tab, and opens `url` in a new one of the same browser. */
  async reopen(url) {
    const context = this.page.context();
    await this.page.close({ runBeforeUnload: true });
    await this.#openTab(context, url);
  }

  async #openTab(context, url) {
    this.page = await context.newPage();
    this.page.setDefaultTimeout(20_000);
    this.page.on("pageerror", (error) => errors.push(error.stack));
    this.page.on("request", (request) => (this.posted ||= request.url().includes("/relay/send")));
    this.cdp = await context.newCDPSession(this.page);
    await this.page.goto(url);
  }

  tilt(beta, gamma) {
    return this.cdp.send("DeviceOrientation.setDeviceOrientationOverride", { alpha: 0, beta, gamma });
  }

  async rotate(angle) {
    const [width, height] = angle ? [720, 390] : [390, 720];
    const screenOrientation = { angle, type: angle ? "landscapePrimary" : "portraitPrimary" };
    const metrics = { width, height, deviceScaleFactor: 1, mobile: true, screenOrientation };
    await this.cdp.send("Emulation.setDeviceMetricsOverride", metrics);
    await this.page.waitForFunction(`innerWidth === ${width}`);
    await this.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
  }

  async center(selector) {
    await this.page.waitForSelector(selector);
    const { x, y, width, height } = await this.page.locator(selector).boundingBox();
    return [Math.round(x + width / 2), Math.round(y + height / 2)];
  }

  async press(selector) {
    const [x, y] = await this.center(selector);
    this.#fingers.set(selector, { x, y, id: this.#fingers.size });
    await this.#touch("touchStart", [...this.#fingers.values()]);
  }

  async drag(selector, right, down) {
    const finger = this.#fingers.get(selector);
    Object.assign(finger, { x: finger.x + right, y: finger.y + down });
    await this.#touch("touchMove", [...this.#fingers.values()]);
  }

  async release(selector) {
    await this.#touch("touchEnd", [this.#fingers.get(selector)]);
    this.#fingers.delete(selector);
  }

  async cancel() {
    await this.#touch("touchCancel", []);
    this.#fingers.clear();
  }

  async tap(selector) {
    await this.press(selector);
    await this.release(selector);
  }

  /** Waits for the browser build to show this screen. */
  async reach(place) {
    await this.page.waitForSelector(`[data-place="${place}"], #failure:not([hidden])`, { timeout: 100_000 });
    if (await this.page.isVisible("#failure")) throw new Error(await this.page.textContent("#reason"));
  }

  /** A PNG file's bytes. */
  async picture() {
    return [...Buffer.from((await this.cdp.send("Page.captureScreenshot")).data, "base64")];
  }

  /** What another tab in front does to a page: no frames. Under test, Chromium keeps every page visible. */
  hide(isHidden) {
    return this.page.evaluate((hidden) => {
      Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
      const held = (window.held ??= { request: requestAnimationFrame.bind(window), frames: [] });
      window.requestAnimationFrame = hidden ? (frame) => held.frames.push(frame) : held.request;
      document.dispatchEvent(new Event("visibilitychange"));
      if (!hidden) held.frames.splice(0).forEach(held.request);
    }, isHidden);
  }

  /** Keeps a picture, if WWM_SCREENSHOTS names a folder. */
  async shoot(name) {
    if (!process.env.WWM_SCREENSHOTS) return;
    await this.page.waitForTimeout(400);
    await writeFile(join(process.env.WWM_SCREENSHOTS, `${name}.png`), Buffer.from(await this.picture()));
  }

  #touch(type, touchPoints) {
    return this.cdp.send("Input.dispatchTouchEvent", { type, touchPoints });
  }
}

const [phone, desk] = [new Device(), new Device()];
const AsyncFunction = (async () => {}).constructor;
for await (const line of createInterface({ input: process.stdin })) {
  const answer = await new AsyncFunction("phone", "page", "desk", JSON.parse(line))(phone, phone.page, desk).then(
    (value) => ({ value, error: errors[0] }),
    (error) => ({ error: errors[0] ?? error.stack }),
  );
  console.log(JSON.stringify(answer));
}
await browser.close();
