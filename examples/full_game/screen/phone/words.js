// The page's words, in the browser's language.

import WORDS from "/locales.js";

const language = navigator.languages.map((tag) => tag.split("-")[0]).find((code) => code in WORDS) ?? "en";

/** @param {string} key @param {string} [otherwise] The key to use if there is no such word. */
export function word(key, otherwise = key) {
  return WORDS[language][key] ?? WORDS[language][otherwise] ?? key;
}

export function translatePage() {
  document.documentElement.lang = language;
  for (const element of document.querySelectorAll("[data-word]")) {
    element.textContent = word(element.getAttribute("data-word") ?? "");
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    element.setAttribute("aria-label", word(element.getAttribute("data-label") ?? ""));
  }
}
