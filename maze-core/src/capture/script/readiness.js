// Tells a page from what stands in for it: a spinner, a splash screen, a waiting page or a refusal.

import { boxOf, coverage, elementAt, documents, elements, enterMainFrame, hasScripts, hasTimer, ownText, pageOf, parentOf, shows, textOf } from "./dom.js";

const WAITING =
  /\bloading\b|please wait|(one|a) moment|redirect|checking your|being prepared|wird geladen|bitte warten|einen moment|chargement|patienter|cargando|загрузка|подождите|読み込み|お待ち|加载|請稍|请稍/i;
const REFUSING =
  /(verify|verifying|confirm|prove) (that )?you( a|'|’)re (a |not a )?(human|robot|bot)|are you an? (human|robot|bot)|unusual traffic|automated (browser|access|request|traffic|tool)|access (is |has been )?denied|you('ve| have) been blocked|(bot|automation|headless \w+) detected|checking your browser/i;
const INDICATOR_NAMES = /spinner|skeleton|shimmer|splash|preloader|(^|[\s_-])(loader|loading)($|[\s_-])/i;
/** A page with fewer characters than this, and no large picture, may be only a stand-in. */
const LITTLE_TEXT = 400;
/** For how many milliseconds a short page gets the benefit of the doubt. */
const EARLY = 5000;

/** The text nodes of the file as it was saved. @type {string[]} */
let savedText = [];

/** Notes what a saved page says before its scripts run. @param {string} base64 */
export function rememberSaved(base64) {
  const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
  const html = new TextDecoder(document.characterSet).decode(bytes);
  savedText = pieces([...new DOMParser().parseFromString(html, "text/html").querySelectorAll("body, body *")]);
}

/** @param {Element[]} all */
function pieces(all) {
  const prose = all.filter((element) => !element.matches("script, style, noscript, noscript *, title"));
  return prose.flatMap(ownText).map((node) => node.data.trim());
}

/** Whether the scripts of a saved page have removed most of what was saved. */
export function isWiped() {
  if (savedText.length === 0) return false;
  const present = new Set(pieces(elements().filter((element) => element.checkVisibility())));
  const attached = new Set(pieces(elements()));
  const length = savedText.join("").length;
  const kept = savedText.filter((piece) => attached.has(piece)).join("").length;
  return length >= 40 && (kept < length / 2 || present.size === 0);
}

/** An opaque layer that hides the whole page and offers nothing to press. */
function findSplash() {
  for (let element = elementAt(innerWidth / 2, innerHeight / 2); element; element = parentOf(element)) {
    const style = getComputedStyle(element);
    const floats = style.position === "fixed" || (style.position === "absolute" && Number(style.zIndex) >= 5);
    const isOpaque = style.backgroundColor.startsWith("rgb(") || style.backgroundImage.includes("gradient");
    if (floats && isOpaque && coverage(element) > 0.95 && !element.querySelector("a[href], button, input, iframe, canvas")) {
      return textOf(element).length < LITTLE_TEXT ? element : undefined;
    }
  }
  return undefined;
}

/** Whether an element is a spinner, a skeleton or the word "Loading". @param {Element} element */
function isIndicator(element) {
  if (element.matches("[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])")) return true;
  const names = `${element.getAttribute("id")} ${element.getAttribute("class")}`;
  if (INDICATOR_NAMES.test(names) && !element.matches("html, body, img") && textOf(element).length < 60) return true;
  const words = ownText(element).map((node) => node.data.trim()).join(" ");
  return words.length < 40 && WAITING.test(words) && /^\S+$|(…|\.\.\.)$/.test(words);
}

/** Whether something in the window turns for ever. */
function isSpinning() {
  return document.getAnimations().some((animation) => {
    const effect = /** @type {KeyframeEffect | null} */ (animation.effect);
    const isEndless = effect?.getComputedTiming().iterations === Infinity;
    const turns = () => effect?.getKeyframes().some((frame) => frame.rotate || /rotate/.test(`${frame.transform}`));
    return isEndless && effect?.target && coverage(effect.target) > 0 && shows(effect.target) && turns();
  });
}

/**
 * How the page looks, and whether anything in it may change that soon.
 * @param {number} waited For how many milliseconds the page has been waited for.
 * @param {number} left For how many more it can be.
 */
export function readiness(waited, left) {
  enterMainFrame();
  const all = elements();
  const splash = findSplash();
  let text = splash ? textOf(splash) : "";
  let pictures = 0;
  for (const element of splash ? [] : all) {
    if (text.length > 4 * LITTLE_TEXT) break;
    const own = ownText(element);
    if (own.length > 0 && shows(element)) text += ` ${own.map((node) => node.data.trim()).join(" ")}`;
    if (element.matches("img, svg, canvas, video, iframe, frame, embed, object") && shows(element)) {
      const inner = /** @type {HTMLIFrameElement} */ (element).contentDocument;
      if (inner && documents.has(inner)) continue;
      const { width, height } = boxOf(element);
      pictures += (width * height) / (innerWidth * innerHeight);
    }
  }
  const isShort = splash !== undefined || [...documents].every((root) => pageOf(root).scrollHeight < 1.5 * innerHeight);
  const isSparse = text.length < LITTLE_TEXT && pictures < 0.25;
  const isNotice = isShort && text.length < 2 * LITTLE_TEXT;
  const isEmpty = isSparse && isShort && text.trim().length < 20;
  const saysWait = isNotice && WAITING.test(`${document.title} ${text}`);
  const hasIndicator = isSpinning() || all.some((element) => coverage(element) > 0 && isIndicator(element) && shows(element));
  const isStandIn = (isSparse && hasIndicator) || (isEmpty && pictures < 0.05 && hasScripts());

  const looksUnfinished = isSparse || saysWait || hasIndicator;
  // A clock ticks for ever, but a progress bar or a countdown ends.
  const loops = saysWait || isEmpty || waited < EARLY;
  const awaitsTimer = looksUnfinished
    ? hasTimer({ since: 0, within: left, repeating: loops, animating: loops })
    : isShort && hasTimer({ since: 0, within: EARLY - waited, repeating: false });
  return {
    looksUnfinished,
    // Whatever a stand-in waits for, such as a socket or a worker, may be out of sight.
    mayChange: awaitsTimer || (isStandIn && hasScripts()),
    isStandIn: isStandIn || (saysWait && isSparse && hasScripts()),
    isRefusal: isNotice && REFUSING.test(`${document.title} ${text}`),
    isWiped: isWiped(),
  };
}
