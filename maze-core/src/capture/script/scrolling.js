// Goes down the page a window at a time, and says where each window belongs in the whole picture.

import { boxOf, coverage, elements, enterMainFrame, force, hasScripts, holds, mainFrame, ownText, pageOf, parentOf, shows, textOf, visiblePart } from "./dom.js";
import { clearOverlays } from "./overlays.js";
import { adopt, displaced, disturb, finishAnimations, pinRevealed, unseen } from "./settling.js";
import { recordBoxes } from "./survey.js";

/**
 * What scrolls. A `script` scroller has a scroll position. A `wheel` one is moved by the page in answer to the wheel,
 * and an `opaque` one is a frame or canvas whose movement shows only in its pixels.
 * @typedef {{ kind: "script" | "wheel" | "opaque", element: Element, viewport?: Element }} Scroller
 */

/** @type {Scroller} */
let scroller = { kind: "script", element: pageOf() };
/** How far the content has moved up in all. */
let offset = 0;
/** The row of the whole picture from which the next window replaces the last. */
let seam = 0;
let lastPosition = 0;
let misses = 0;
/** Elements of the last window, and where they were in it. @type {[Element, number][]} */
let landmarks = [];
/** The bars of the first window, which are moved up with the page. @type {Set<Element>} */
const bars = new Set();
/** Where each absolutely positioned element was in the last window. @type {WeakMap<Element, number>} */
const lastTops = new WeakMap();
/** Invisible elements that have been brought to the top of the window once. @type {WeakSet<Element>} */
const tried = new WeakSet();

/** The part of the window that scrolls. */
function region() {
  const { viewport } = scroller;
  if (!viewport) return new DOMRect(0, 0, innerWidth, innerHeight);
  const { x, y } = boxOf(viewport);
  return visiblePart(new DOMRect(x + viewport.clientLeft, y + viewport.clientTop, viewport.clientWidth, viewport.clientHeight));
}

function position() {
  return scroller.kind === "wheel" ? -boxOf(scroller.element).top : scroller.element.scrollTop;
}

/** How much of the scroller is still below its viewport. */
function remaining() {
  const { kind, element } = scroller;
  if (kind === "opaque") return misses === 0 ? Infinity : 0;
  if (kind === "wheel") return misses < 4 ? boxOf(element).top + element.scrollHeight - region().bottom : 0;
  if (misses > 0) return 0;
  const isReversed = getComputedStyle(element).flexDirection === "column-reverse" && element.scrollTop <= 0;
  return isReversed && scroller.viewport ? -element.scrollTop : element.scrollHeight - element.clientHeight - element.scrollTop;
}

/** @param {Element[]} all @param {boolean} wasLocked Whether a dialog may have turned scrolling off. @returns {Scroller} */
function findScroller(all, wasLocked) {
  /** @type {Scroller} */
  const page = { kind: "script", element: pageOf() };
  if (page.element.scrollHeight > innerHeight + 100) return page;
  const large = all.filter((element) => !element.matches("html") && coverage(element) > 0.3 && shows(element));
  large.sort((a, b) => coverage(b) - coverage(a));
  const overflows = (/** @type {Element} */ element) => element.scrollHeight > element.clientHeight + 50;

  const scrolls = wasLocked ? /auto|scroll|hidden/ : /auto|scroll/;
  const containers = large.filter((element) => element !== pageOf(element.ownerDocument) && overflows(element));
  const container = containers.find((element) => scrolls.test(getComputedStyle(element).overflowY));
  if (container) return { kind: "script", element: container, viewport: container };

  const frame = mainFrame();
  const inner = frame?.contentDocument;
  if (inner && overflows(pageOf(inner))) return { kind: "script", element: pageOf(inner), viewport: frame };
  const closed = large.find((element) => element.matches("iframe, frame, object, embed") && !(inner && element === frame));
  if (closed) return { kind: "opaque", element: closed, viewport: closed };
  if (!hasScripts()) return page;

  // The innermost of the wrappers that hold more than a window is the one that a script moves.
  const tracks = large.filter((element) => boxOf(element).top + element.scrollHeight > innerHeight + 100);
  const tallest = Math.max(...tracks.map((element) => element.scrollHeight));
  const track = tracks.findLast((element) => element.scrollHeight > tallest * 0.8);
  if (track) {
    let viewport = parentOf(track);
    while (viewport && !/hidden|clip/.test(getComputedStyle(viewport).overflowY)) viewport = parentOf(viewport);
    return { kind: "wheel", element: track, viewport: viewport && !viewport.matches("html, body") ? viewport : undefined };
  }
  const canvas = large.find((element) => element.matches("canvas") && coverage(element) > 0.8);
  return canvas ? { kind: "opaque", element: canvas, viewport: canvas } : page;
}

/** The width of window that the page is laid out for. One wide table or a menu that waits outside does not count. */
export function requiredWidth() {
  const page = pageOf();
  const isClipped = [page, document.body].some((root) => root && /hidden|clip/.test(getComputedStyle(root).overflowX));
  // What a page clips is mostly meant to be out of sight, unless its body is that wide itself.
  if (isClipped) return Math.max(innerWidth, document.body?.offsetWidth ?? 0);
  if (page.scrollWidth <= innerWidth + 8) return innerWidth;
  const inFlow = elements().filter((element) => !/fixed/.test(getComputedStyle(element).position));
  const wide = inFlow.map(boxOf).filter((box) => box.right > innerWidth + 8 || box.left < -8);
  let covered = 0;
  let bottom = -Infinity;
  for (const box of wide.filter((box) => box.right > 0 && box.left < innerWidth).sort((a, b) => a.top - b.top)) {
    covered += Math.max(0, box.bottom - Math.max(box.top, bottom));
    bottom = Math.max(bottom, box.bottom);
  }
  return covered > Math.min(page.scrollHeight / 5, innerHeight / 2) && covered > page.scrollHeight / 10 ? page.scrollWidth : innerWidth;
}

/** Readies the page, and goes to its top. */
export function begin() {
  // Browsers shrink a picture to fit the window.
  if (document.contentType.startsWith("image/") && document.images.length === 1) {
    force(document.images[0], { width: "100%", height: "auto", margin: "0", position: "static" });
  }
  adopt(elements());
  finishAnimations();
  const wasLocked = clearOverlays(elements(), () => false);
  // A dialog that was a frame may have hidden the main one.
  enterMainFrame();
  scroller = findScroller(elements(), wasLocked);
  // The wheel would go on to the page once a frame has reached its end.
  if (scroller.kind === "opaque") force(document.documentElement, { overflow: "hidden" });
  for (const element of [pageOf(), scroller.element]) element.scrollTo({ top: -1e9, behavior: "instant" });
  disturb();
}

/** Whether a fixed element is the page's content or backdrop, and no bar. @param {Element} element */
function isStage(element) {
  const isTall = boxOf(element).height > 1.2 * innerHeight && textOf(element).length > textOf(document.body).length / 2;
  return coverage(element) > 0.6 || isTall || holds(element, scroller.viewport ?? scroller.element);
}

/** Makes what would stay in the window show once, in the place that it has at the top of the page. @param {Element[]} all */
function releaseFromWindow(all) {
  const area = region();
  const isPage = !scroller.viewport || scroller.viewport.matches("iframe, frame");
  for (const element of all) {
    const { position } = getComputedStyle(element);
    if (position === "sticky") force(element, { position: "relative", top: "auto", bottom: "auto" });
    if (position !== "fixed" && position !== "absolute") continue;
    const box = boxOf(element);
    const lastTop = lastTops.get(element);
    lastTops.set(element, box.top);
    if (bars.has(element)) {
      force(element, { translate: `0 ${-offset}px`, transition: "none" });
      continue;
    }
    const overlaps = box.right > area.left && box.left < area.right && box.bottom > area.top && box.top < area.bottom;
    // A transformed ancestor makes a fixed element scroll, and a script can make an absolute one stay.
    const isFixed = position === "fixed" && !(/** @type {HTMLElement} */ (element).offsetParent);
    if (!overlaps || !(isFixed || (offset > 0 && lastTop === box.top)) || isStage(element)) continue;
    if (offset > 0) force(element, { opacity: "0", transition: "none" });
    else if (isPage && getComputedStyle(element).translate === "none" && ![...bars].some((bar) => holds(bar, element))) bars.add(element);
  }
}

/** How far the content has moved since the last window. */
function measureShift() {
  const scrolled = position() - lastPosition;
  // The layout may have changed on the way, as when a header leaves the flow or a picture above gets its size.
  const votes = new Map([[scrolled, 1.5]]);
  for (const [element, top] of landmarks.filter(([element]) => element.isConnected)) {
    const shift = top - boxOf(element).top;
    if (shift > 0 && Math.abs(shift - scrolled) < innerHeight / 4) votes.set(shift, (votes.get(shift) ?? 0) + 1);
  }
  const [[shift, count]] = [...votes].sort((a, b) => b[1] - a[1]);
  return count > landmarks.length / 2 ? shift : scrolled;
}

/**
 * Tidies the window for its picture, and says which part of it goes where. Returns null if nothing has moved.
 * @param {number | null} shift How far the content has moved, if the caller knows: 0 for the first window.
 */
export function look(shift) {
  const isFirst = offset === 0 && seam === 0;
  const area = region();
  const moved = Math.min(shift ?? measureShift(), area.height);
  misses = isFirst || moved >= 0.5 ? 0 : misses + 1;
  if (misses > 0) return null;
  offset += moved;

  const all = elements();
  adopt(all);
  finishAnimations();
  pinRevealed();
  clearOverlays(all, (element) => bars.has(element) || holds(element, scroller.viewport ?? scroller.element));
  releaseFromWindow(all);
  finishAnimations();
  const inView = all.filter((element) => coverage(element) > 0);
  const isInside = (/** @type {Element} */ element) => !scroller.viewport || holds(scroller.viewport, parentOf(element));
  const from = isFirst ? 0 : Math.max(area.top, Math.min(seam - offset, area.bottom - moved));
  recordBoxes(isFirst ? inView : inView.filter((element) => isInside(element) || boxOf(element).top >= area.bottom - 1), {
    offset,
    from: isFirst ? -Infinity : from,
    area,
    moved,
  });
  const marks = inView.filter((element) => ownText(element).length > 0 && isInside(element) && shows(element));
  landmarks = marks.slice(-200).map((element) => [element, boxOf(element).top]);
  lastPosition = position();
  const drawsUnseen = inView.some((element) => element.matches("iframe, frame, object, embed, canvas") && coverage(element) > 0.005);
  return { offset, from, left: area.left, right: area.right, top: area.top, bottom: area.bottom, drawsUnseen };
}

/** How much of the window can be trusted: scripts reveal things only once they are well inside it. @param {DOMRect} area */
function stepLength(area) {
  if (!hasScripts()) return area.height;
  let step = area.height * 0.85;
  for (const element of [...unseen, ...displaced]) {
    const { top } = boxOf(element);
    const { offsetWidth, offsetHeight } = /** @type {HTMLElement} */ (element);
    const isLarge = offsetWidth * offsetHeight > 3000;
    if (isLarge && !tried.has(element) && top > area.top + area.height / 4 && top < area.bottom) {
      tried.add(element);
      // They mostly slide up into their place.
      step = Math.min(step, Math.max(top - area.top - 100, area.height / (unseen.has(element) ? 4 : 2)));
    }
  }
  return Math.floor(step);
}

/**
 * Scrolls on, or says how the caller should. The whole picture is to be at most `most` pixels high.
 * @param {number} most
 */
export function scrollOn(most) {
  if (remaining() < 1 && scroller.element !== pageOf()) {
    scroller = { kind: "script", element: pageOf() };
    misses = 0;
    landmarks = [];
    lastPosition = position();
  }
  if (remaining() < 1) return { next: "end" };
  const room = most - innerHeight - offset;
  if (room < 1) return { next: "cut" };
  const area = region();
  disturb();
  if (scroller.kind === "script") {
    const step = stepLength(area);
    seam = offset + area.top + step;
    scroller.element.scrollBy({ top: Math.min(step, room), behavior: "instant" });
    return { next: "look" };
  }
  // A bar at the bottom of a frame cannot be hidden, so the next window is laid over it.
  seam = offset + area.bottom - area.height / 4;
  const wheel = { x: area.left + area.width / 2, y: area.top + area.height / 2, distance: Math.floor(area.height / 2) };
  // A slide show ignores the wheel for a while after each slide.
  const delay = 400 * misses;
  return { next: "wheel", ...wheel, delay, isOpaque: scroller.kind === "opaque", isFrame: !scroller.element.matches("canvas") };
}
