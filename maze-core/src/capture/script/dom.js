// The scripts of this folder run in the captured page, in a context of their own, and use only what a browser
// extension has too. `script.rs` joins them into one.

const MOST_ELEMENTS = 60000;

/** The page's document, and that of the frame that is scrolled in its place. @type {Set<Document>} */
export const documents = new Set([document]);

/** Every element in `roots`, also those in shadow roots. @param {Iterable<ParentNode>} roots */
export function elements(roots = documents) {
  /** @type {Element[]} */
  const found = [];
  /** @param {ParentNode} root */
  const collect = (root) => {
    for (const element of root.querySelectorAll("*:not(svg svg *, svg g *)")) {
      if (found.length >= MOST_ELEMENTS) break;
      found.push(element);
      if (element.shadowRoot) collect(element.shadowRoot);
    }
  };
  for (const root of roots) collect(root);
  return found;
}

/** The frame that holds the content of a page which has little else. */
export function mainFrame() {
  if (pageOf().scrollHeight > innerHeight + 100) return undefined;
  const frames = elements([document]).filter((element) => element.matches("iframe, frame, object, embed"));
  const large = frames.filter((frame) => coverage(frame) > 0.3 && shows(frame));
  return /** @type {HTMLIFrameElement | undefined} */ (large.sort((a, b) => coverage(b) - coverage(a))[0]);
}

/** Makes the main frame's document part of the page, if it can be reached. */
export function enterMainFrame() {
  documents.clear();
  documents.add(document);
  const inner = mainFrame()?.contentDocument;
  if (inner) documents.add(inner);
}

/** @param {Element} element @param {Record<string, string>} styles */
export function force(element, styles) {
  for (const [name, value] of Object.entries(styles)) {
    /** @type {HTMLElement} */ (element).style?.setProperty(name, value, "important");
  }
}

/** @param {Element} element */
export function shows(element) {
  return element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

/** The parent, across the edges of shadow roots and frames. @param {Element} element @returns {Element | null} */
export function parentOf(element) {
  const host = /** @type {ShadowRoot | null} */ (element.parentNode)?.host;
  const frame = element.ownerDocument === document ? null : element.ownerDocument.defaultView?.frameElement;
  return element.assignedSlot ?? element.parentElement ?? host ?? frame ?? null;
}

/** Whether `inner` is `outer` or lies in it. @param {Element} outer @param {Element | null} inner */
export function holds(outer, inner) {
  while (inner && inner !== outer) inner = parentOf(inner);
  return inner === outer;
}

/** The rendered text, with that of shadow roots. @param {Element | null} element @returns {string} */
export function textOf(element) {
  if (!element) return "";
  const hosts = [element, ...element.querySelectorAll("*")].filter((host) => host.shadowRoot);
  const parts = hosts.flatMap((host) => [...(host.shadowRoot?.children ?? [])]);
  const hidden = parts.filter((part) => !part.matches("style, script")).map(textOf);
  return [/** @type {HTMLElement} */ (element).innerText ?? "", ...hidden].join(" ").trim();
}

/** The text nodes directly in an element that are not blank. @param {Element} element */
export function ownText(element) {
  const nodes = [...element.childNodes, ...(element.shadowRoot?.childNodes ?? [])];
  return /** @type {Text[]} */ (nodes.filter((node) => node.nodeType === Node.TEXT_NODE && node.nodeValue?.trim()));
}

/** Moves a rectangle from the window of an element's frame to the page's. @param {DOMRect} box @param {Element} element */
export function inWindow(box, element) {
  const frame = element.ownerDocument === document ? null : element.ownerDocument.defaultView?.frameElement;
  if (!frame) return box;
  const { x, y } = frame.getBoundingClientRect();
  return new DOMRect(box.x + x + frame.clientLeft, box.y + y + frame.clientTop, box.width, box.height);
}

/** @param {Element} element */
export function boxOf(element) {
  return inWindow(element.getBoundingClientRect(), element);
}

/** The part of a rectangle that is in the window. @param {DOMRect} box */
export function visiblePart(box) {
  const left = Math.max(box.left, 0);
  const top = Math.max(box.top, 0);
  const width = Math.max(0, Math.min(box.right, innerWidth) - left);
  return new DOMRect(left, top, width, Math.max(0, Math.min(box.bottom, innerHeight) - top));
}

/** How much of the window an element's rectangle covers, from 0 to 1. @param {Element} element */
export function coverage(element) {
  const { width, height } = visiblePart(boxOf(element));
  return (width * height) / (innerWidth * innerHeight);
}

/** The innermost element that a click would hit. @param {number} x @param {number} y */
export function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  while (element?.shadowRoot) {
    const inner = element.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === element || inner.getRootNode() !== element.shadowRoot) break;
    element = inner;
  }
  return element;
}

/** The element that stands for a document's own scrollbar. @param {Document} root */
export function pageOf(root = document) {
  return root.scrollingElement ?? root.documentElement;
}

/** A sandboxed page, as one saved as MHTML is, runs no timers or frame callbacks, not even those of these scripts. */
export function runsCallbacks() {
  return !matchMedia("(scripting: none)").matches;
}

/** Whether the page may change by itself, or react to scrolling. */
export function hasScripts() {
  const code = "script:not([type*=json]), [onload], [onscroll]";
  return runsCallbacks() && [...documents].some((root) => root.querySelector(code));
}

/**
 * Whether the page has a timer that may answer something that happened `since` milliseconds ago, and that is due
 * `within` milliseconds of it. Loops count only with `repeating`, and frame callbacks with `animating`. See hooks.js.
 * @param {{ since: number, within: number, repeating: boolean, animating?: boolean }} query
 */
export function hasTimer(query) {
  const ask = () => new CustomEvent("wwm-has-timer", { cancelable: true, detail: JSON.stringify(query) });
  return [...documents].some((root) => root.defaultView?.dispatchEvent(ask()) === false);
}
