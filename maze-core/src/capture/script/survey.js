// Records what the page shows, and where.

import { boxOf, inWindow, ownText, shows, textOf } from "./dom.js";

const MOST_BOXES = 20000;
const SCRIPTS = `Latin Han Hiragana Katakana Hangul Arabic Hebrew Cyrillic Greek Thai Devanagari Bengali Tamil Telugu
  Gujarati Gurmukhi Kannada Malayalam Oriya Sinhala Khmer Lao Myanmar Tibetan Georgian Armenian Ethiopic Thaana
  Mongolian Cherokee`.split(/\s+/);

/** The kinds of box, and the elements that have them. One element can have several. */
const KINDS = Object.entries({
  img: "img, svg, canvas, video",
  div: "div, section, article, aside, nav, header, footer, main, table, form",
  button: "button, [role=button], input:is([type=button], [type=submit], [type=reset], [type=image])",
  field: "textarea, select, [role=textbox], input:not([type=button], [type=submit], [type=reset], [type=image])",
  heading: "h1, h2, h3, h4, h5, h6, [role=heading]",
  code: "pre, blockquote, code:not(pre *)",
  table: "table:not([role=presentation]), [role=table], [role=grid]",
  rule: "hr, [role=separator]",
  frame: "iframe, frame, embed, object",
  video: "video",
});
const ANY_KIND = KINDS.map(([, selector]) => selector).join();

/** In the whole picture. @type {{ kind: string, x: number, y: number, width: number, height: number }[]} */
let boxes = [];
/** @type {Map<string, string>} */
const textByFamily = new Map();

/** An address without its user and password; empty unless it is on the web. @param {string} address */
function webAddress(address) {
  if (!/^https?:/i.test(address) || address.length > 2000 || !URL.canParse(address)) return "";
  return Object.assign(new URL(address), { username: "", password: "" }).href;
}

/** The first line of `text`, without half a character at its end. @param {string} text @param {number} most */
function oneLine(text, most) {
  return text.trim().split("\n")[0].slice(0, most).replace(/\p{Surrogate}/gu, "");
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
function kindsOf(element, style) {
  const matching = element.matches(ANY_KIND) ? KINDS.filter(([, selector]) => element.matches(selector)) : [];
  const kinds = matching.map(([kind]) => kind);
  const isPhoto = style.backgroundImage.includes("url(") && /cover|contain/.test(style.backgroundSize);
  if (!isPhoto || element.matches("html, body")) return kinds;
  return ["img", ...kinds.filter((kind) => kind !== "img" && kind !== "div")];
}

/** Whether `letter` comes out as the box that stands for a missing glyph. @param {string} letter @param {string} family */
function isMissing(letter, family) {
  const [glyph, missing] = [letter, "\u{10FFFD}"].map((text) => {
    const canvas = new OffscreenCanvas(32, 32).getContext("2d", { willReadFrequently: true });
    if (!canvas) return text;
    canvas.font = `20px ${family}`;
    canvas.fillText(text, 4, 24);
    return canvas.getImageData(0, 0, 32, 32).data.join();
  });
  return glyph === missing;
}

/** The scripts that the page has a fair amount of, and no font for. */
function missingScripts() {
  return SCRIPTS.filter((script) => {
    const letter = new RegExp(`(?=\\p{L})\\p{Script=${script}}`, "gu");
    return [...textByFamily].slice(0, 20).some(([family, text]) => {
      const letters = text.match(letter) ?? [];
      return letters.length >= 20 && letters.slice(0, 3).every((sample) => isMissing(sample, family));
    });
  });
}

/**
 * Records the boxes that begin in a window, from its row `from` down, in place of those that the last window had there.
 * @param {Element[]} inView
 * @param {{ offset: number, from: number, area: DOMRect, moved: number }} view `area` is the part that has `moved`.
 */
export function recordBoxes(inView, { offset, from, area, moved }) {
  boxes = boxes.filter(({ x, y, width }) => {
    const isBeside = x + width <= area.left || x >= area.right;
    return y < Math.round(isBeside ? offset - moved + area.bottom : offset + from);
  });
  /** @param {string} kind @param {DOMRect} box @param {object} [more] */
  const add = (kind, box, more) => {
    const [x, y, width, height] = [box.x, box.y + offset, box.width, box.height].map(Math.round);
    const isNew = y >= Math.round(offset + from) && box.top < innerHeight;
    const isLarge = width > 1 && (height > 1 || (height === 1 && kind === "rule"));
    if (isNew && isLarge && boxes.length < MOST_BOXES) boxes.push({ kind, x, y, width, height, ...more });
  };
  for (const element of inView.filter((element) => !element.parentElement?.closest("svg") && shows(element))) {
    const style = getComputedStyle(element);
    const label = () => oneLine(textOf(element) || element.getAttribute("aria-label") || "", 60);
    for (const kind of kindsOf(element, style)) {
      add(kind, boxOf(element), kind === "button" || kind === "heading" ? { text: label() } : undefined);
    }
    const url = element.matches("a[href]") ? webAddress(`${/** @type {HTMLAnchorElement} */ (element).href}`) : "";
    if (url) {
      const more = { url, text: label() };
      for (const box of element.getClientRects()) add("link", inWindow(box, element), more);
    }
    const range = element.ownerDocument.createRange();
    for (const node of ownText(element)) {
      range.selectNodeContents(node);
      add("text", inWindow(range.getBoundingClientRect(), element));
      const before = textByFamily.get(style.fontFamily) ?? "";
      if (before.length < 20000) textByFamily.set(style.fontFamily, before + node.data.slice(0, 2000));
    }
  }
}

/** The title, the address, and all that was recorded. */
export function survey() {
  const url = webAddress(location.href) || webAddress(document.baseURI);
  return { title: oneLine(document.title, 300), url, boxes, missingScripts: missingScripts() };
}
