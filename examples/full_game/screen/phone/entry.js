// The field in which the phone's own keyboard types a name or an address.

import { MAX_TEXT, Navigation } from "./constants.js";
import { $ } from "./dom.js";

/** @typedef {{prompt: string, text: string, is_address: boolean}} Prompt */

/** @param {Prompt} view */
export function showEntry({ prompt, text, is_address }) {
  $("prompt").textContent = prompt;
  $("entry").value = text;
  $("entry").inputMode = is_address ? "url" : "text";
  $("entry").autocapitalize = is_address ? "none" : "words";
}

/** @param {(message: object) => void} send */
export function onEntry(send) {
  $("entry").maxLength = MAX_TEXT;
  $("text-form").onsubmit = $("entry").oninput = (event) => {
    event.preventDefault();
    // A lone surrogate, as half-deleted emoji leave, is not valid JSON to the game.
    const text = $("entry").value.replace(/\p{Surrogate}/gu, "");
    send({ text: { text, done: event.type === "submit" } });
  };
  $("text-back").onclick = () => send({ navigate: Navigation.BACK });
}
