// Small helpers for the page's elements.

/** @param {string} id */
export function $(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}

let toastTimer = 0;

/** A note that goes away by itself, once there has been time to read it. @param {string} text */
export function toast(text) {
  $("toast").textContent = text;
  $("toast").classList.add("shown");
  window.clearTimeout(toastTimer);
  toastTimer = window.setTimeout(() => $("toast").classList.remove("shown"), 1200 + 60 * text.length);
}

/** iPhones cannot vibrate, and others refuse before the first tap. @param {number} milliseconds */
export function vibrate(milliseconds) {
  if (navigator.userActivation?.hasBeenActive !== false) navigator.vibrate?.(milliseconds);
}

/**
 * Reads, or first writes, what should outlast a reload. Private browsing can make storage throw.
 * @param {string} name @param {string} [value]
 */
export function kept(name, value) {
  try {
    if (value !== undefined) sessionStorage.setItem(name, value);
    return sessionStorage.getItem(name);
  } catch {
    return null;
  }
}
