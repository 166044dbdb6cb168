// One click captures the tab window by window, and opens the game on it.

const { action, runtime, scripting, tabs } = /** @type {any} */ (self).chrome;

/** As in a capture: four stages of a page that is 1280 wide. */
const MAX_ASPECT = 5;
const MAX_WIDTH = 2560;
/** The browser's limit, with a margin. The page also has this long to show what was scrolled to. */
const INTERVAL_MS = 1100 / tabs.MAX_CAPTURE_VISIBLE_TAB_CALLS_PER_SECOND;

let isBusy = false;

/** Calls a method of `tab.js`. @param {number} tabId @param {string} method @param {number} [argument] */
async function call(tabId, method, argument = 0) {
  const func = (/** @type {string} */ name, /** @type {number} */ value) => /** @type {any} */ (self).wwmTab[name](value);
  const [{ result }] = await scripting.executeScript({ target: { tabId }, func, args: [method, argument] });
  return result;
}

/** @param {{id: number, windowId: number}} tab */
async function photograph({ id, windowId }) {
  const windows = [];
  let known = 0;
  for (;;) {
    await call(id, "scroll", known);
    await new Promise((resolve) => setTimeout(resolve, INTERVAL_MS));
    const view = await call(id, "look", known);
    if (view.top + view.height <= known + 1 || !(await tabs.get(id)).active) break;
    const file = await fetch(await tabs.captureVisibleTab(windowId, { format: "png" }));
    windows.push({ ...view, from: known, picture: await createImageBitmap(await file.blob()) });
    known = Math.min(view.top + view.height, view.contentWidth * MAX_ASPECT);
    if (known >= view.contentWidth * MAX_ASPECT) break;
  }
  const { width, contentWidth, picture } = windows[0];
  const scale = Math.min(picture.width, MAX_WIDTH) / width;
  const canvas = new OffscreenCanvas(Math.round(contentWidth * scale), Math.round(known * scale));
  // The last window may overlap the one before, which then stays on top.
  for (const { picture, top, height } of windows.reverse()) {
    canvas.getContext("2d")?.drawImage(picture, 0, Math.round(top * scale), width * scale, Math.ceil(height * scale));
  }
  return { picture: await canvas.convertToBlob(), width: contentWidth, height: Math.round(known) };
}

/** Leaves the page in a cache, from which the game takes it. @param {{id: number, windowId: number}} tab */
async function capture(tab) {
  await scripting.executeScript({ target: { tabId: tab.id }, files: ["tab.js"] });
  const taken = photograph(tab);
  await taken.catch(() => {});
  const { title, url, boxes } = await call(tab.id, "finish");
  const { picture, width, height } = await taken;
  const cache = await caches.open("wwm-capture");
  await cache.put("https://wwm.invalid/page.png", new Response(picture));
  await cache.put("https://wwm.invalid/page.json", Response.json({ format: 1, title, url, width, height, boxes }));
}

action.onClicked.addListener(async (/** @type {{id: number, windowId: number}} */ tab) => {
  if (isBusy) return;
  isBusy = true;
  await caches.delete("wwm-capture");
  // Without a page in the cache, the game says that this tab cannot be read.
  await capture(tab).catch(console.warn);
  isBusy = false;
  await tabs.create({ url: runtime.getURL("index.html#captured"), openerTabId: tab.id });
});
