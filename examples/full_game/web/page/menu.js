// The game's menus as elements of the page. A small display shows them in place of the drawn ones; on a large one they
// are there for screen readers.

import { $ } from "/dom.js";
import { word } from "/words.js";

/** @typedef {{kind: string, label: string, detail: string, picture: string}} Item */
/** @typedef {{heading: string, lines: string[], rows: Item[][], focus: [number, number]}} Outline */

/** Below this, the drawn menus' text would be too small to read. */
const SMALL = matchMedia("(max-width: 760px), (max-height: 440px)");

/** @param {string} tag @param {string} className @param {string} [textContent] */
function element(tag, className, textContent = "") {
  return Object.assign(document.createElement(tag), { className, textContent });
}

export class Menu {
  #game;
  #pictures;
  #shown = "";

  /** @param {import("./game.js").Game} game @param {Map<string, string>} pictures */
  constructor(game, pictures) {
    this.#game = game;
    this.#pictures = pictures;
    SMALL.addEventListener("change", () => game.act(() => {}));
  }

  /** @param {import("./wwm.js").Guest} guest */
  follow(guest) {
    /** @type {{menu: Outline | null, notice: string | null, language: string}} */
    const { menu, notice, language } = JSON.parse(guest.outline(SMALL.matches));
    $("outline").classList.toggle("unseen", !SMALL.matches);
    $("notice").classList.toggle("unseen", !SMALL.matches);
    if ($("notice").textContent !== (notice ?? "")) $("notice").textContent = notice;
    // Making the elements anew would take the caret, and a screen reader's place.
    const withoutText = (/** @type {string} */ _, /** @type {any} */ value) => (value?.kind === "field" ? value.label : value);
    const content = JSON.stringify([menu?.heading, menu?.lines, menu?.rows, this.#pictures.size], withoutText);
    if (content !== this.#shown) {
      this.#shown = content;
      $("outline").hidden = !menu;
      $("outline").lang = language;
      if (menu) this.#show(menu);
    }
    for (const item of $("outline").querySelectorAll("[data-at]")) {
      item.classList.toggle("focus", item.getAttribute("data-at") === String(menu?.focus));
    }
  }

  /** @param {Outline} menu */
  #show({ heading, lines, rows }) {
    const outline = $("outline");
    const isSameMenu = outline.querySelector("h1")?.textContent === heading;
    const focused = isSameMenu && outline.contains(document.activeElement) ? document.activeElement?.id : "";
    const scrolled = isSameMenu ? outline.scrollTop : 0;
    const rowElements = rows.map((items, row) => {
      const line = element("div", items[0]?.kind === "card" ? "cards" : "items");
      line.append(...items.map((item, column) => this.#item(item, row, column)));
      return line;
    });
    outline.replaceChildren(element("h1", "", heading), ...lines.map((line) => element("p", "", line)), ...rowElements);
    outline.scrollTop = scrolled;
    if (focused) document.getElementById(focused)?.focus();
  }

  /** @param {Item} item @param {number} row @param {number} column */
  #item({ kind, label, detail, picture }, row, column) {
    /** @param {string} text @param {number} step */
    const button = (text, step) => {
      const made = element("button", kind, text);
      made.id = `item-${row}-${column}-${step}`;
      made.onclick = () => this.#game.act((guest) => guest.choose(row, column, step));
      return made;
    };
    let made = button(label, 0);
    if (kind === "field") {
      const field = Object.assign(document.createElement("input"), { value: detail, placeholder: label });
      field.ariaLabel = label;
      field.oninput = () => this.#game.act((guest) => guest.setText(field.value));
      field.onkeydown = ({ key, isComposing }) => {
        if (key === "Enter" && !isComposing) this.#game.act((guest) => guest.choose(row, column, 0));
      };
      made = field;
    } else if (kind === "value") {
      const [less, more] = [button("‹", -1), button("›", 1)];
      less.ariaLabel = `${label}: ${word("less")}`;
      more.ariaLabel = `${label}: ${word("more")}`;
      made = element("div", "stepper");
      made.append(element("span", "", label), less, element("output", "", detail), more);
    } else {
      if (kind === "selected") made.ariaCurrent = "true";
      const src = this.#pictures.get(picture);
      if (src) made.prepend(Object.assign(document.createElement("img"), { src, alt: "" }));
      if (detail) made.append(element("small", "", detail));
    }
    made.dataset.at = String([row, column]);
    return made;
  }
}
