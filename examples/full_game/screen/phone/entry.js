// The field in which the phone's own keyboard types a name or an address.

import { MAX_NAME, MAX_TEXT, Navigation } from "./constants.js";
import { $ } from "./dom.js";

/** @typedef {{prompt: string, text: string, is_address: boolean}} Prompt */

/** @param {Prompt} view */
export function showEntry({ prompt, text, is_address }) {
  $("prompt").textContent = prompt;
  $("entry").value = text;
  $("entry").inputMode = is_address ? "url" : "text";
  $("entry").autocapitalize = is_address ? "none" : "words";
  $("entry").maxLength = is_address ? MAX_TEXT : MAX_NAME;
  $("letters").hidden = is_address;
  countLetters();
}

function countLetters() {
  $("letters").textContent = `${$("entry").value.length} / ${MAX_NAME}`;
}

/** @param {(message: object) => void} send */
export function onEntry(send) {
  $("text-form").onsubmit = $("entry").oninput = (event) => {
    event.preventDefault();
    // A lone surrogate, as half-deleted emoji leave, is not valid JSON to the game.
    const text = $("entry").value.replace(/\p{Surrogate}/gu, "");
    countLetters();
    send({ text: { text, done: event.type === "submit" } });
  };
  $("text-back").onclick = () => send({ navigate: Navigation.BACK });
}
