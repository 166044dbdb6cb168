// Gives the game its news and its frames, and only as many of those as it wants.

import { $ } from "/dom.js";

/** @typedef {import("./wwm.js").Guest} Guest */

/** Phones and the host expect to hear this often, also when nothing is drawn. */
const PULSE_MS = 250;
/** More pixels than this cost a phone its frame rate, and show no more. */
const MAX_DENSITY = 2;

export class Game {
  /** Gone after a failure, which may have left it in any state. @type {Guest | null} */
  guest;
  #hasFrameComing = false;
  #alarm = 0;
  #wantsFullscreen;
  /** @type {Promise<WakeLockSentinel | void> | null} */
  #wakeLock = null;

  /** @param {Guest} guest */
  constructor(guest) {
    this.guest = guest;
    this.#wantsFullscreen = guest.wantsFullscreen();
    const showPresence = () => this.act((guest) => guest.setPresence(!document.hidden, document.hasFocus()));
    document.addEventListener("visibilitychange", showPresence);
    window.addEventListener("focus", showPresence);
    window.addEventListener("blur", showPresence);
    showPresence();
    new ResizeObserver(() => this.#wake()).observe($("picture"));
    window.setInterval(() => this.tell(), PULSE_MS);
  }

  stop() {
    this.guest = null;
  }

  /** Passes on news, after which the game says whether its picture has changed. @param {(guest: Guest) => void} [news] */
  tell(news) {
    if (!this.guest) return;
    news?.(this.guest);
    if (this.guest.exchange(performance.now())) this.#wake();
    this.#follow(this.guest);
  }

  /** Passes on something that the next frame reads. @param {(guest: Guest) => void} action */
  act(action) {
    if (!this.guest) return;
    action(this.guest);
    this.#wake();
  }

  #wake() {
    if (!this.#hasFrameComing) requestAnimationFrame(() => this.#draw());
    this.#hasFrameComing = true;
  }

  #draw() {
    this.#hasFrameComing = false;
    if (!this.guest) return;
    const { clientWidth, clientHeight } = $("picture");
    const wait = this.guest.frame(performance.now(), clientWidth, clientHeight, Math.min(devicePixelRatio, MAX_DENSITY));
    window.clearTimeout(this.#alarm);
    if (wait === 0) this.#wake();
    else if (wait !== undefined) this.#alarm = window.setTimeout(() => this.#wake(), wait);
    this.#follow(this.guest);
  }

  /** Makes the page as the game wants it. Browsers may refuse any of this, and the game goes on. @param {Guest} guest */
  #follow(guest) {
    const [{ dataset }, place] = [$("picture"), guest.place()];
    // For scripts, like what `full_game --json` prints.
    if (dataset.place !== place) Object.assign(dataset, { place, standings: guest.standings() });

    if (this.#wantsFullscreen !== guest.wantsFullscreen()) {
      this.#wantsFullscreen = !this.#wantsFullscreen;
      const change = this.#wantsFullscreen ? document.documentElement.requestFullscreen?.() : document.exitFullscreen?.();
      change?.catch(() => {});
    }

    if (guest.wantsAwake() && !document.hidden) {
      this.#wakeLock ??= navigator.wakeLock?.request("screen").catch(() => {});
    } else {
      this.#wakeLock?.then((lock) => lock?.release());
      this.#wakeLock = null;
    }
  }
}
