// Waits until the page has finished reacting to being loaded, resized or scrolled.

import { boxOf, coverage, documents, elements, force, hasScripts, hasTimer, runsCallbacks, shows } from "./dom.js";

/** Throttled and debounced handlers run within this many milliseconds. */
const TIMER_HORIZON = 600;

/** @type {WeakSet<Element>} */
const known = new WeakSet();
/** Elements that were invisible when first seen, and may fade in. @type {Set<Element>} */
export const unseen = new Set();
/** Elements that were moved, clipped or blurred when first seen, and may slide in. @type {Set<Element>} */
export const displaced = new Set();
/** Frames that began to load after the page had. @type {Set<HTMLIFrameElement>} */
const lateFrames = new Set();
/** Elements that change all the time, and are not waited for. @type {WeakSet<Element>} */
const restless = new WeakSet();
/** The place and opacity that each element had when its style last changed. @type {WeakMap<Element, string>} */
const poses = new WeakMap();
/** @type {Set<Document | ShadowRoot>} */
const roots = new Set();
/** @type {MutationRecord[]} */
let mutations = [];
const observer = new MutationObserver((records) => (mutations = mutations.concat(records)));
let isFirstLook = true;
let disturbed = performance.now();

/** Notes that the page has just been given something to react to. */
export function disturb() {
  disturbed = performance.now();
}

/** @param {Document | ShadowRoot} root */
function watch(root) {
  if (roots.has(root)) return;
  roots.add(root);
  observer.observe(root, { subtree: true, childList: true, attributes: true });
  root.addEventListener("load", (event) => lateFrames.delete(/** @type {HTMLIFrameElement} */ (event.target)), true);
}

/** Makes new elements load, lay out and keep their place, and notes those that wait to appear. @param {Element[]} all */
export function adopt(all) {
  for (const root of documents) watch(root);
  for (const element of all.filter((element) => !known.has(element))) {
    known.add(element);
    if (element.shadowRoot) watch(element.shadowRoot);
    const isLazy = element.getAttribute("loading") === "lazy";
    if (isLazy) element.setAttribute("loading", "eager");
    if (element.matches("iframe[src]") && (isLazy || !isFirstLook)) lateFrames.add(/** @type {HTMLIFrameElement} */ (element));
    const style = getComputedStyle(element);
    if (style.contentVisibility === "auto") force(element, { "content-visibility": "visible" });
    if (style.backgroundAttachment.includes("fixed")) force(element, { "background-attachment": "scroll" });
    if (style.scrollSnapType !== "none") force(element, { "scroll-snap-type": "none" });
    // An animation that follows the scrollbar would be caught at another point in each window.
    if (/view|scroll/.test(style.getPropertyValue("animation-timeline"))) force(element, { animation: "none", opacity: "1" });
    const floats = style.position === "fixed" || style.position === "absolute";
    const isHidden = style.visibility === "hidden" && element.parentElement !== null && shows(element.parentElement);
    // What floats is mostly menus, and the slides of carousels, which take turns and must not be piled up.
    if ((Number(style.opacity) < 0.1 || isHidden) && !floats) unseen.add(element);
    else if (!floats && [style.transform, style.translate, style.scale, style.clipPath, style.filter].some((value) => value !== "none")) {
      displaced.add(element);
    }
  }
  isFirstLook = false;
}

/** Brings transitions and animations to their end, and pauses those that have none. */
export function finishAnimations() {
  for (const animation of [...roots].flatMap((root) => root.getAnimations())) {
    const end = animation.effect?.getComputedTiming().endTime;
    if (Number.isFinite(end) && animation.playbackRate !== 0) animation.finish();
    else if (animation.playState === "running") animation.pause();
  }
}

/** Keeps what has faded in, which some pages hide again once it is partly out of view. */
export function pinRevealed() {
  for (const element of unseen) {
    const { opacity, visibility, transform } = getComputedStyle(element);
    if (Number(opacity) > 0.95 && visibility === "visible") {
      force(element, { opacity, visibility, transform, transition: "none" });
      unseen.delete(element);
    }
  }
}

/** @returns {Promise<boolean>} Whether a frame was drawn within a second. */
function nextFrame() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve, 0, true));
    setTimeout(resolve, 1000, false);
  });
}

/** The elements in the window that have changed since the last call. */
function takeChanges() {
  const changed = new Set();
  for (const { type, target, attributeName } of mutations.concat(observer.takeRecords())) {
    const element = /** @type {Element} */ (/** @type {ShadowRoot} */ (target).host ?? target);
    if (element.nodeType !== Node.ELEMENT_NODE || changed.has(element) || restless.has(element)) continue;
    if (attributeName === "src" && element.matches("iframe")) lateFrames.add(/** @type {HTMLIFrameElement} */ (element));
    if (coverage(element) === 0) continue;
    // Smooth scrolling goes on writing ever smaller steps.
    const { x, y, width, height } = boxOf(element);
    const pose = [x, y, width, height, 10 * Number(getComputedStyle(element).opacity)].map((value) => value.toFixed(1)).join();
    if (type === "childList" || poses.get(element) !== pose) changed.add(element);
    poses.set(element, pose);
  }
  mutations = [];
  return changed;
}

function loadingFrames() {
  const isLoading = (/** @type {HTMLIFrameElement} */ frame) =>
    /^https?:/.test(frame.src) && coverage(frame) > 0.005 && performance.getEntriesByName(frame.src).length === 0;
  return [...lateFrames].filter(isLoading);
}

/**
 * Resolves when some frames have passed without a change or a timer, or after `patience` milliseconds.
 * @param {number} patience
 */
export async function settle(patience) {
  const began = performance.now();
  adopt(elements());
  finishAnimations();
  if (!runsCallbacks() || (!hasScripts() && lateFrames.size === 0)) return;
  /** When each element was first seen to change. @type {Map<Element, number>} */
  const changing = new Map();
  // On a busy machine a fade-in can begin several frames late, and stands still while no frame is drawn.
  const mayFadeIn = [...unseen].some((element) => !restless.has(element) && coverage(element) > 0);
  for (let quiet = 0; quiet < (mayFadeIn ? 8 : 2); ) {
    const counts = (await nextFrame()) || !mayFadeIn;
    finishAnimations();
    const now = performance.now();
    const changed = takeChanges();
    for (const element of changed) {
      if (!changing.has(element)) changing.set(element, now);
      // Only a fade-in, or what carries the whole page as in smooth scrolling, is worth a long wait.
      const isWorthIt = unseen.has(element) || boxOf(element).height > 1.2 * innerHeight;
      const lasted = now - (changing.get(element) ?? now);
      if (isWorthIt ? now - began >= patience : lasted > 1500) restless.add(element);
    }
    const isDue = hasTimer({ since: now - disturbed, within: TIMER_HORIZON, repeating: true });
    quiet = changed.size > 0 || isDue || loadingFrames().length > 0 ? 0 : quiet + Number(counts);
    if (now - began >= patience) break;
  }
  for (const frame of loadingFrames()) lateFrames.delete(frame);
}
