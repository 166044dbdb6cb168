// Buttons that answer on touch rather than on release, for any number of thumbs.

import { vibrate } from "./dom.js";

const REPEAT_AFTER = 400;
const REPEAT_EVERY = 130;

/** @type {(() => void)[]} */
const releases = [];

/**
 * @param {HTMLElement} element
 * @param {{down?(event: MouseEvent): void, move?(event: MouseEvent): void, up?(): void}} handlers
 */
export function onHold(element, { down, move, up }) {
  /** @type {number | null} */
  let pointer = null;
  function release() {
    if (pointer === null) return;
    pointer = null;
    element.classList.remove("held");
    up?.();
  }
  releases.push(release);
  element.addEventListener("pointerdown", (event) => {
    // A second thumb takes over, so a release that the browser lost cannot jam the button.
    pointer = event.pointerId;
    element.setPointerCapture(pointer);
    element.classList.add("held");
    vibrate(8);
    down?.(event);
  });
  element.addEventListener("pointermove", (event) => event.pointerId === pointer && move?.(event));
  for (const type of /** @type {const} */ (["pointerup", "pointercancel", "lostpointercapture"])) {
    element.addEventListener(type, (event) => event.pointerId === pointer && release());
  }
  // Screen readers and keyboards click without a pointer.
  element.addEventListener("click", (event) => event.detail === 0 && (down?.(event), up?.()));
  // Only this stops iOS from zooming on a double tap and showing its magnifier on a long one.
  element.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  element.addEventListener("contextmenu", (event) => event.preventDefault());
}

/** Like a key: once at first, and again while held. @param {HTMLElement} element @param {() => void} action */
export function onRepeat(element, action) {
  let timer = 0;
  /** @param {number} delay */
  function fire(delay) {
    action();
    window.clearTimeout(timer);
    timer = window.setTimeout(() => fire(REPEAT_EVERY), delay);
  }
  onHold(element, { down: () => fire(REPEAT_AFTER), up: () => window.clearTimeout(timer) });
}

/** For when the buttons go away under the thumbs. */
export function releaseAll() {
  for (const release of releases) release();
}

window.addEventListener("blur", releaseAll);
document.addEventListener("visibilitychange", releaseAll);
