// Runs in the captured page, in a context of its own; `visit.rs` drops the word "export" and calls the functions.
// Saved MHTML pages run no timers, so only `nextFrame` may wait.

const MOST_ELEMENTS = 60000;
const MOST_BOXES = 20000;
const CONSENT = /cookie|consent|gdpr|onetrust|didomi|usercentrics|sp_message|クッキー|куки/i;
const SCRIPTS = `Latin Han Hiragana Katakana Hangul Arabic Hebrew Cyrillic Greek Thai Devanagari Bengali Tamil Telugu
  Gujarati Gurmukhi Kannada Malayalam Oriya Sinhala Khmer Lao Myanmar Tibetan Georgian Armenian Ethiopic Thaana
  Mongolian Cherokee`.split(/\s+/);

/** Elements that were invisible when first seen, and may fade in. @type {Set<Element>} */
const unseen = new Set();
/** @type {WeakSet<Element>} */
const known = new WeakSet();
/** The container that scrolls instead of the page, if there is one. @type {Element | undefined} */
let container;

/** @param {ParentNode} root @param {Element[]} found @returns {Element[]} */
function elements(root = document, found = []) {
  for (const element of root.querySelectorAll("*:not(svg svg *, svg g *)")) {
    if (found.length >= MOST_ELEMENTS) break;
    found.push(element);
    if (element.shadowRoot) elements(element.shadowRoot, found);
  }
  return found;
}

/** @param {Element} element @param {Record<string, string>} styles */
function force(element, styles) {
  for (const [name, value] of Object.entries(styles)) {
    /** @type {HTMLElement} */ (element).style?.setProperty(name, value, "important");
  }
}

/** @param {Element} element */
const shows = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
/** @param {Element | null} element */
const textOf = (element) => (element instanceof HTMLElement ? element.innerText : "");
const scroller = () => container ?? document.scrollingElement ?? document.documentElement;

function finishAnimations() {
  for (const animation of document.getAnimations()) {
    const end = animation.effect?.getComputedTiming().endTime;
    if (Number.isFinite(end) && animation.playbackRate !== 0) animation.finish();
  }
}

/** Whether a fixed element lies over the page rather than being part of it. @param {Element} element */
function isOverlay(element) {
  const box = element.getBoundingClientRect();
  const text = textOf(element);
  const covers = box.width > innerWidth * 0.9 && box.height > innerHeight * 0.9;
  const isDialog = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";
  const names = `${element.getAttribute("id")} ${element.getAttribute("class")}`;
  const asksConsent = CONSENT.test(names) || (text.length < 2000 && CONSENT.test(text) && element.querySelector("button"));
  const pageText = textOf(document.body).length;
  if (text.length >= pageText * 0.9 && !element.matches(isDialog)) return false;
  if (asksConsent || element.matches(isDialog)) return true;
  if (covers) {
    const isInFront = element.contains(document.elementFromPoint(innerWidth / 2, innerHeight / 2));
    const isScenery = Number(getComputedStyle(element).zIndex) > 0 === false;
    return isInFront && !isScenery && (text.length < pageText / 2 || element.querySelector(isDialog) !== null);
  }
  // Bars at the top and at the sides belong to the page. What floats lower would end up in its middle.
  return box.top > innerHeight * 0.15 && box.height < innerHeight * 0.7 && text.length < pageText / 2;
}

/** Removes banners and dialogs, and the locks that they put on scrolling. @param {Element[]} all */
function clearOverlays(all) {
  const body = document.body;
  const overlays = all.filter((element) => {
    const { position, bottom } = getComputedStyle(element);
    if (position === "sticky" && bottom !== "auto") force(element, { position: "static" });
    const floats = position === "fixed" || element.matches("dialog[open], [aria-modal=true]");
    return floats && element !== body && element.getClientRects().length > 0 && isOverlay(element);
  });
  for (const overlay of overlays) {
    if (overlay instanceof HTMLDialogElement) overlay.close();
    force(overlay, { display: "none" });
  }
  if (overlays.length > 0 && body && body.scrollHeight > innerHeight) {
    if (getComputedStyle(body).position === "fixed") force(body, { position: "static" });
    for (const root of [document.documentElement, body]) force(root, { overflow: "visible" });
  }
}

/** @param {Element[]} all */
function findContainer(all) {
  const page = document.scrollingElement ?? document.documentElement;
  if (page.scrollHeight > innerHeight + 100) return undefined;
  /** @param {Element} element */
  const area = (element) => element.clientWidth * Math.min(element.clientHeight, innerHeight);
  return all
    .filter((element) => element !== page && area(element) > innerWidth * innerHeight * 0.3)
    .filter((element) => element.scrollHeight > element.clientHeight + 50)
    .filter((element) => /auto|scroll/.test(getComputedStyle(element).overflowY) && shows(element))
    .sort((a, b) => area(b) - area(a))[0];
}

/** Makes new elements load and lay out now, and notes those that are waiting to appear. @param {Element[]} all */
function adopt(all) {
  for (const element of all.filter((element) => !known.has(element))) {
    known.add(element);
    if (element.getAttribute("loading") === "lazy") element.setAttribute("loading", "eager");
    const style = getComputedStyle(element);
    if (style.contentVisibility === "auto") force(element, { "content-visibility": "visible" });
    if (style.backgroundAttachment.includes("fixed")) force(element, { "background-attachment": "scroll" });
    if (Number(style.opacity) < 0.1 && style.position !== "fixed") unseen.add(element);
  }
}

/** Keeps what has faded in, which some pages hide again once it is out of view. */
function pinRevealed() {
  finishAnimations();
  for (const element of unseen) {
    const { opacity, transform, position } = getComputedStyle(element);
    // The slides of a carousel take turns, and must not be piled up.
    if (Number(opacity) > 0.1 && position !== "absolute") {
      force(element, { opacity: "1", visibility: "visible", transform, transition: "none" });
      unseen.delete(element);
    }
  }
}

/** Readies the page, and returns whether it has scripts that may react to scrolling. */
export function prepare() {
  const all = elements();
  adopt(all);
  clearOverlays(all);
  container = findContainer(all);
  scroller().scrollTo({ top: 0, behavior: "instant" });
  return document.querySelector("script, [onload]") !== null;
}

export function isEmpty() {
  return textOf(document.body).trim().length < 20 && !document.querySelector("img, svg, canvas, video");
}

/** Lets the page react to where it has been scrolled. */
export function nextFrame() {
  return new Promise((resolve) => {
    requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(resolve, 10)));
    setTimeout(resolve, 300);
  });
}

/** Scrolls down by most of a window, and returns whether that was possible. @param {number} most */
export function scrollOn(most) {
  const all = elements();
  adopt(all);
  pinRevealed();
  container ??= findContainer(all);
  const top = scroller().scrollTop;
  if (top + innerHeight < most) scroller().scrollTo({ top: top + innerHeight * 0.85, behavior: "instant" });
  const moved = scroller().scrollTop > top;
  if (!moved) scroller().scrollTo({ top: 0, behavior: "instant" });
  return moved;
}

function extent() {
  const page = document.scrollingElement ?? document.documentElement;
  return { height: page.scrollHeight, hidden: container ? container.scrollHeight - container.clientHeight : 0 };
}

/** Clears what has come up since the start, and measures the page. */
export function tidy() {
  const all = elements();
  finishAnimations();
  clearOverlays(all);
  container = findContainer(all);
  for (const element of all) {
    // An animation that follows the scrollbar leaves everything below the window at its first frame.
    if (/view|scroll/.test(getComputedStyle(element).getPropertyValue("animation-timeline"))) {
      force(element, { animation: "none", opacity: "1" });
    }
  }
  scroller().scrollTo({ top: 0, behavior: "instant" });
  return extent();
}

/** Lets a container that a taller window did not help grow to the size of its content. */
export function unroll() {
  if (container && extent().hidden > 0 && container.clientHeight < innerHeight * 0.7) {
    for (let /** @type {Element | null} */ box = container; box; box = box.parentElement) {
      force(box, { height: "auto", "max-height": "none", overflow: "visible" });
    }
  }
  return extent();
}

/** Where the window lies in the page: a wide right-to-left page begins at its right end. */
export function windowLeft() {
  const page = document.scrollingElement ?? document.documentElement;
  const isReversed = getComputedStyle(document.body ?? page).direction === "rtl";
  return isReversed ? Math.max(0, page.scrollWidth - innerWidth) : 0;
}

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
function kindOf(element, style) {
  if (element.matches("img, svg, canvas, video")) return "img";
  const isPhoto = style.backgroundImage.includes("url(") && /cover|contain/.test(style.backgroundSize);
  if (isPhoto && !element.matches("html, body")) return "img";
  return element.matches("div, section, article, aside, nav, header, footer, main, table, form") ? "div" : undefined;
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

/** The scripts that the page has a fair amount of, and no font for. @param {Map<string, string>} textByFamily */
function missingScripts(textByFamily) {
  return SCRIPTS.filter((script) => {
    const letter = new RegExp(`(?=\\p{L})\\p{Script=${script}}`, "gu");
    return [...textByFamily].slice(0, 20).some(([family, text]) => {
      const letters = text.match(letter) ?? [];
      return letters.length >= 20 && letters.slice(0, 3).every((sample) => isMissing(sample, family));
    });
  });
}

/** The title, the address and the boxes of the page's first `height` pixels. @param {number} height */
export function survey(height) {
  /** @type {object[]} */
  const boxes = [];
  /** @param {string} kind @param {DOMRect} box @param {object} [more] */
  const add = (kind, box, more) => {
    const [x, y, width, tall] = [box.x, box.y + scrollY, box.width, box.height].map(Math.round);
    const isInside = x < innerWidth && x + width > 0 && y < height && y + tall > 0;
    if (isInside && width > 1 && tall > 1 && boxes.length < MOST_BOXES) boxes.push({ kind, x, y, width, height: tall, ...more });
  };
  /** @type {Map<string, string>} */
  const textByFamily = new Map();
  const range = document.createRange();
  for (const element of elements().filter((element) => !element.parentElement?.closest("svg") && shows(element))) {
    const style = getComputedStyle(element);
    const kind = kindOf(element, style);
    if (kind) add(kind, element.getBoundingClientRect());
    const link = element instanceof HTMLAnchorElement ? webAddress(element.href) : "";
    if (link) {
      const more = { url: link, text: oneLine(textOf(element) || element.getAttribute("aria-label") || "", 60) };
      for (const box of element.getClientRects()) add("link", box, more);
    }
    for (const node of element.childNodes) {
      if (node instanceof Text && node.data.trim()) {
        range.selectNodeContents(node);
        add("text", range.getBoundingClientRect());
        const before = textByFamily.get(style.fontFamily) ?? "";
        if (before.length < 20000) textByFamily.set(style.fontFamily, before + node.data.slice(0, 2000));
      }
    }
  }
  const url = webAddress(location.href) || webAddress(document.baseURI);
  return { title: oneLine(document.title, 300), url, boxes, missingScripts: missingScripts(textByFamily) };
}
