// Keys, pasted text, pointers and files.

import { $ } from "/dom.js";

/** @param {import("./game.js").Game} game */
export function followInput(game) {
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const isPages = event.target instanceof Element && event.target.closest("input, #outline, #share");
    if (isPages || !game.guest) return;
    const [isDown, isCommand] = [event.type === "keydown", (event.ctrlKey && !event.altKey) || event.metaKey];
    // The browser keeps its shortcuts and function keys. Windows reports AltGr as Control and Alt.
    const isBrowsers = isCommand || /^F\d/.test(event.key) || (event.altKey && event.key.startsWith("Arrow"));
    if (!isBrowsers) event.preventDefault();
    game.act((guest) => {
      guest.key(event.key, event.code, isDown, event.shiftKey, isCommand);
      if (isDown && !isCommand && [...event.key].length === 1) guest.text(event.key);
    });
  }
  window.addEventListener("keydown", onKey);
  window.addEventListener("keyup", onKey);
  window.addEventListener("paste", ({ target, clipboardData }) => {
    if (!(target instanceof HTMLInputElement)) game.act((guest) => guest.text(clipboardData?.getData("text") ?? ""));
  });

  const picture = $("picture");
  /** Offsets are in the picture's own axes, however the page has turned it. @param {boolean} [isDown] */
  const point = (isDown) => (/** @type {PointerEvent} */ event) => {
    if (!event.isPrimary || event.button > 0) return;
    if (isDown) picture.setPointerCapture(event.pointerId);
    game.act((guest) => guest.point(event.offsetX, event.offsetY, isDown));
  };
  picture.addEventListener("pointerdown", point(true));
  picture.addEventListener("pointerup", point(false));
  picture.addEventListener("pointermove", point());
}

export function pickFile() {
  Object.assign($("file"), { value: "" }).click();
}

/** @param {(file: File) => void} onFile Gets each file that is dropped, pasted or picked. */
export function followFiles(onFile) {
  const take = (/** @type {FileList | null | undefined} */ files) => files?.[0] && onFile(files[0]);
  window.addEventListener("dragover", (event) => event.preventDefault());
  window.addEventListener("drop", (event) => (event.preventDefault(), take(event.dataTransfer?.files)));
  window.addEventListener("paste", (event) => take(event.clipboardData?.files));
  $("file").onchange = () => take($("file").files);
}
