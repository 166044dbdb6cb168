// Gives the game its events and its frames, and only as many of those as it wants.

import { $ } from "/dom.js";

/** @typedef {import("./wwm.js").Guest} Guest */

/** Phones and the host expect to hear this often, also when nothing is drawn. */
const PULSE_MS = 250;
/** More pixels than this cost a phone its frame rate, and show no more. */
const MAX_DENSITY = 2;

export class Game {
  /** Gone after a failure, which may have left it in any state. @type {Guest | null} */
  guest;
  /** @type {import("./menu.js").Menu | null} */
  menu = null;
  #hasFrameComing = false;
  #alarm = 0;
  #wantsFullscreen;
  /** @type {Promise<WakeLockSentinel | void> | null} */
  #wakeLock = null;
  #onFailure;

  /** @param {Guest} guest @param {(error: unknown) => void} onFailure */
  constructor(guest, onFailure) {
    this.guest = guest;
    this.#onFailure = onFailure;
    this.#wantsFullscreen = guest.wantsFullscreen();
    const showPresence = () => this.act((guest) => guest.setPresence(!document.hidden, document.hasFocus()));
    document.addEventListener("visibilitychange", showPresence);
    window.addEventListener("focus", showPresence);
    window.addEventListener("blur", showPresence);
    showPresence();
    new ResizeObserver(() => this.#wake()).observe($("picture"));
    // Safari gives a wake lock again only inside a tap.
    window.addEventListener("pointerup", () => this.#wakeLock && this.#stayAwake(true), { capture: true });
    window.setInterval(() => this.tell(), PULSE_MS);
  }

  stop() {
    this.guest = null;
  }

  /** Only a failure in here ends the game; other scripts on the page may fail as they like. @param {(guest: Guest) => void} work */
  #run(work) {
    try {
      if (this.guest) work(this.guest);
    } catch (error) {
      this.#onFailure(error);
    }
  }

  /** Passes on an event, after which the game says whether its picture has changed. @param {(guest: Guest) => void} [event] */
  tell(event) {
    this.#run((guest) => {
      event?.(guest);
      if (guest.exchange(performance.now())) this.#wake();
      this.#follow(guest);
    });
  }

  /** Passes on something that the next frame reads. @param {(guest: Guest) => void} action */
  act(action) {
    this.#run(action);
    this.#wake();
  }

  #wake() {
    if (!this.#hasFrameComing) requestAnimationFrame(() => this.#run((guest) => this.#draw(guest)));
    this.#hasFrameComing = true;
  }

  /** @param {Guest} guest */
  #draw(guest) {
    this.#hasFrameComing = false;
    const { clientWidth, clientHeight } = $("picture");
    const wait = guest.frame(performance.now(), clientWidth, clientHeight, Math.min(devicePixelRatio, MAX_DENSITY));
    window.clearTimeout(this.#alarm);
    if (wait === 0) this.#wake();
    else if (wait !== undefined) this.#alarm = window.setTimeout(() => this.#wake(), wait);
    this.#follow(guest);
    this.menu?.follow(guest);
  }

  /** Makes the page as the game wants it. Browsers may refuse any of this, and the game goes on. @param {Guest} guest */
  #follow(guest) {
    const { dataset } = $("picture");
    const place = guest.place();
    // The next frame may be far off, and until then the old menu's buttons would choose from the new one.
    if (dataset.place !== place) this.menu?.follow(guest);
    // For scripts, like what `full_game --json` prints.
    if (dataset.place !== place) Object.assign(dataset, { place, standings: guest.standings() });
    if (document.documentElement.dataset.screen !== place) document.documentElement.dataset.screen = place;

    if (this.#wantsFullscreen !== guest.wantsFullscreen()) {
      this.#wantsFullscreen = !this.#wantsFullscreen;
      const change = this.#wantsFullscreen ? document.documentElement.requestFullscreen?.() : document.exitFullscreen?.();
      change?.catch(() => {});
    }

    const wantsAwake = guest.wantsAwake() && !document.hidden;
    if (wantsAwake !== Boolean(this.#wakeLock)) this.#stayAwake(wantsAwake);
  }

  /** @param {boolean} isWanted */
  #stayAwake(isWanted) {
    this.#wakeLock?.then((lock) => lock?.release());
    this.#wakeLock = isWanted ? navigator.wakeLock?.request("screen").catch(() => {}) : null;
  }
}
