// Removes what lies over a page, such as banners and dialogs, without answering it.

import { boxOf, coverage, elementAt, elements, force, holds, ownText, parentOf, textOf } from "./dom.js";

const CONSENT = /cookie|consent|gdpr|onetrust|didomi|usercentrics|sp_message|クッキー|куки/i;
const ACCEPT =
  /^(yes,? )?(i )?(accept|agree|allow all|got it)\b|akzeptieren|zustimmen|einverstanden|accepter|j.accepte|aceptar|accetta|принять|соглас|同意/i;
const DIALOG = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";

/** Whether an element asks for consent, by its name or by its words and buttons. @param {Element} element @param {string} text */
function asksConsent(element, text) {
  if (CONSENT.test(`${element.getAttribute("id")} ${element.getAttribute("class")}`)) return true;
  if (text.length > 10000) return false;
  const inside = elements(element.shadowRoot ? [element, element.shadowRoot] : [element]);
  const accepts = (/** @type {Element} */ button) => textOf(button).length < 40 && ACCEPT.test(textOf(button));
  if (inside.some((button) => button.matches("button, a, [role=button]") && accepts(button))) return true;
  return text.length < 2000 && CONSENT.test(text) && inside.some((button) => button.matches("button"));
}

/** Whether a floating element lies over the page rather than being part of it. @param {Element} element @param {number} pageText */
function isOverlay(element, pageText) {
  const box = boxOf(element);
  const text = textOf(element);
  if (element.matches(DIALOG)) return true;
  const style = getComputedStyle(element);
  const isNearlyAll = text.length >= pageText * 0.9 && (pageText - text.length < 100 || !isVeil(style));
  if (isNearlyAll) return false;
  if (asksConsent(element, text)) return true;
  if (style.position === "absolute") return false;
  if (box.width > innerWidth * 0.9 && box.height > innerHeight * 0.9) {
    const isInFront = holds(element, elementAt(innerWidth / 2, innerHeight / 2));
    const isRaised = Number(style.zIndex) > 0 || isVeil(style);
    const holdsPage = text.length >= pageText / 2 && !element.querySelector(DIALOG) && !isVeil(style);
    return isInFront && isRaised && !holdsPage;
  }
  // Bars at the top and at the sides belong to the page. What floats lower would end up in its middle.
  return box.top > innerHeight * 0.15 && box.height < innerHeight * 0.7 && text.length < pageText / 2;
}

/** Whether a box dims or blurs what lies behind it. @param {CSSStyleDeclaration} style */
function isVeil(style) {
  const isTinted = /^rgba\(.*, 0\.\d+\)$|\/ 0\.\d+\)$/.test(style.backgroundColor);
  const isFaint = Number(style.opacity) < 1 && style.backgroundColor.startsWith("rgb(");
  return isTinted || isFaint || style.backdropFilter !== "none";
}

/**
 * Hosts of closed shadow roots with something afloat in them, which are hit where their own box is not.
 * Only roots that the markup declares, or that were made before hooks.js ran, are closed.
 */
function closedOverlays() {
  const points = [0.1, 0.5, 0.9].flatMap((x) => [0.5, 0.85, 0.97].map((y) => [x * innerWidth, y * innerHeight]));
  /** @param {Element} host @param {number} y */
  const floats = (host, y) => {
    if (host.shadowRoot || host.matches("html, body") || host.children.length || ownText(host).length) return false;
    const { top, bottom } = boxOf(host);
    const isDecorated = ["::before", "::after"].some((part) => getComputedStyle(host, part).content !== "none");
    return (y < top - 1 || y > bottom + 1) && !isDecorated && textOf(document.body).length > 0;
  };
  return points.flatMap(([x, y]) => document.elementsFromPoint(x, y).filter((host) => floats(host, y)));
}

/** Undoes what a page does to itself while it shows a dialog: the blur, the dimming and the lock on scrolling. @param {Element[]} all */
function restorePage(all) {
  for (const element of all) {
    const style = getComputedStyle(element);
    const isFiltered = /blur|brightness|grayscale|opacity|contrast/.test(style.filter);
    const isDimmed = Number(style.opacity) > 0.05 && Number(style.opacity) < 1;
    // Decoration is blurred and dimmed too, but holds no content.
    const isContent = () => textOf(element).length > 0 || parentOf(element) === document.body;
    const floats = style.position === "fixed" || style.position === "absolute";
    if (floats && Number(style.zIndex) > 0 && isVeil(style) && coverage(element) > 0.9 && !textOf(element)) {
      const isOverAll = style.position === "fixed" || parentOf(element) === document.body;
      if (isOverAll) force(element, { display: "none" });
    } else if (isFiltered && isContent() && !(floats && !textOf(element))) {
      force(element, { filter: "none", transition: "none" });
    }
    if (isDimmed && !floats && boxOf(element).width > innerWidth / 2 && isContent()) {
      force(element, { opacity: "1", transition: "none" });
    }
    if (coverage(element) > 0.5) removeGeneratedVeils(element);
  }
  const body = document.body;
  if (body && body.scrollHeight > innerHeight) {
    if (getComputedStyle(body).position === "fixed") force(body, { position: "static" });
    for (const root of [document.documentElement, body]) force(root, { overflow: "visible" });
  }
}

/** @param {Element} element */
function removeGeneratedVeils(element) {
  for (const part of ["before", "after"]) {
    const style = getComputedStyle(element, `::${part}`);
    const isOverAll = style.position === "fixed" || (style.position === "absolute" && element.matches("html, body, body > main"));
    if (style.content === "none" || !isOverAll || !isVeil(style) || element.ownerDocument !== document) continue;
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`[data-wwm-no-${part}]::${part} { display: none !important }`);
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
    element.setAttribute(`data-wwm-no-${part}`, "");
  }
}

/**
 * Returns whether there were any.
 * @param {Element[]} all
 * @param {(element: Element) => boolean} belongsToPage
 */
export function clearOverlays(all, belongsToPage) {
  let wasModal = false;
  let count = 0;
  // Removing one can bring another to the front.
  for (let round = 0; round < 3; round++) {
    const floating = all.filter((element) => {
      const { position, zIndex } = getComputedStyle(element);
      const floats = position === "fixed" || element.matches("dialog[open], [aria-modal=true]");
      const isOnTop = position === "absolute" && Number(zIndex) > 0 && parentOf(element)?.matches("body, body > *") && coverage(element) > 0;
      const mayBeDialog = isOnTop || (position === "absolute" && element.matches(DIALOG));
      return (floats || mayBeDialog) && !element.matches("body") && element.getClientRects().length > 0;
    });
    const candidates = floating.filter((element) => !belongsToPage(element));
    const pageText = candidates.length > 0 ? all.filter((e) => e.matches("body")).map(textOf).join("").length : 0;
    const overlays = [...candidates.filter((element) => isOverlay(element, pageText)), ...closedOverlays()];
    if (overlays.length === 0) break;
    for (const overlay of overlays) {
      // A button that floats in a corner blurs nothing.
      const { width, height } = boxOf(overlay);
      const isLarge = width > innerWidth / 5 && coverage(overlay) > 0 && overlay.checkVisibility({ visibilityProperty: true });
      wasModal ||= isLarge || width * height === 0;
      if (overlay.matches("dialog")) /** @type {HTMLDialogElement} */ (overlay).close();
      force(overlay, { display: "none" });
    }
    count += overlays.length;
  }
  if (wasModal) restorePage(all);
  return count > 0;
}
