// Runs in the tab that is captured. It changes nothing in the document, and scrolls back when it is done.

import { coverage, elements } from "../../../../maze-core/src/capture/script/dom.js";
import { recordBoxes, survey } from "../../../../maze-core/src/capture/script/survey.js";

const began = { left: scrollX, top: scrollY };
/** Animations hide bars without touching the page's own styles. @type {Map<Element, Animation>} */
const hidden = new Map();

export const tab = {
  /** Scrolls toward `top`, and hides what would show again in every window. @param {number} top */
  scroll(top) {
    scrollTo({ left: 0, top, behavior: "instant" });
    for (const element of scrollY > 0 ? elements() : []) {
      const { position } = getComputedStyle(element);
      const isStuck = position === "fixed" || (position === "sticky" && element.getBoundingClientRect().top < innerHeight / 4);
      if (isStuck && coverage(element) < 0.8 && !hidden.has(element)) {
        hidden.set(element, element.animate({ opacity: [0, 0] }, { duration: Infinity }));
      }
    }
  },

  /** Records the boxes from the page's row `known` down, and tells where the window is. @param {number} known */
  look(known) {
    const isShown = (/** @type {Element} */ element) => coverage(element) > 0 && ![...hidden.keys()].some((bar) => bar.contains(element));
    const area = new DOMRect(0, 0, innerWidth, innerHeight);
    recordBoxes(elements().filter(isShown), { offset: scrollY, from: known - scrollY, area, moved: 0 });
    return { top: scrollY, height: innerHeight, width: innerWidth, contentWidth: document.documentElement.clientWidth };
  },

  finish() {
    for (const animation of hidden.values()) animation.cancel();
    scrollTo({ ...began, behavior: "instant" });
    return survey();
  },
};
