// Keeps the controls where the player's thumbs are.
//
// Tilting can make a phone rotate its picture in mid-game, and iOS cannot lock that. So in play the page
// keeps its own angle and turns itself back. A rotation at any other time is meant, and is followed.

import { screenAngle } from "/sensor.js";
import { $, kept } from "./dom.js";

/** The rotation that the player sees and steers by. */
export let angle = Number(kept("angle") ?? screenAngle());
let systemAngle = screenAngle();
let locked = true;

/** @param {boolean} lock */
export function lockRotation(lock) {
  locked = lock;
}

/** Takes up the system's rotation. */
export function followSystem() {
  angle = screenAngle();
  layOut();
}

/** A movement on the glass, in the page's own axes. @param {number} x @param {number} y */
export function toPage(x, y) {
  const turn = ((systemAngle - angle) * Math.PI) / 180;
  return [x * Math.cos(turn) - y * Math.sin(turn), x * Math.sin(turn) + y * Math.cos(turn)];
}

export function layOut() {
  if (systemAngle !== screenAngle() && !locked) angle = screenAngle();
  systemAngle = screenAngle();
  kept("angle", String(angle));
  const { clientWidth, clientHeight } = $("frame");
  const [width, height] = (angle - systemAngle) % 180 ? [clientHeight, clientWidth] : [clientWidth, clientHeight];
  const { style, classList } = $("app");
  style.width = `${width}px`;
  style.height = `${height}px`;
  style.transform = `translate(-50%, -50%) rotate(${angle - systemAngle}deg)`;
  // An open keyboard squeezes the page, but should not shrink the words being typed.
  if (document.activeElement instanceof HTMLInputElement) return;
  // The second term keeps both buttons and the map on a tablet's squarer screen.
  style.setProperty("--u", `${Math.min(width, height, Math.max(width, height) / 1.75, 560) / 100}px`);
  classList.toggle("wide", width > height);
}

new ResizeObserver(layOut).observe($("frame"));
window.addEventListener("orientationchange", layOut);
screen.orientation?.addEventListener("change", layOut);
