// What the player does in play: tilt or the touch stick, POWER, JUMP and MENU.

import { TiltSensor } from "/sensor.js";
import { onHold } from "./buttons.js";
import { HEARTBEAT_MS } from "./constants.js";
import { $, kept, toast, vibrate } from "./dom.js";
import * as frame from "./frame.js";
import { word } from "./words.js";

/** The stick's travel, as a share of its width. */
const REACH = 0.31;

/** @param {HTMLElement} element @param {number[]} stick */
function place(element, [x, y]) {
  element.style.setProperty("--x", String(x));
  element.style.setProperty("--y", String(y));
}

export class Steering {
  /** Counted, not flagged, so that a press survives when a newer message replaces the one that carried it. */
  presses = { jumps: 0, menus: 0, retries: 0 };
  #prefersTouch = kept("touch") === "true";
  #power = false;
  #stick = [0, 0];
  /** Where the thumb came down: the stick's centre is there, so it never starts with a jerk. */
  #origin = [0, 0];
  #listener;

  /**
   * @param {object} listener
   * @param {() => void} listener.onSample Only the tilt has changed.
   * @param {() => void} listener.onPress Something that must go out at once.
   * @param {() => void} listener.onChange The sensor's state or the way of steering has changed.
   * @param {() => void} listener.onRecenter
   */
  constructor(listener) {
    this.#listener = listener;
    this.sensor = new TiltSensor({ heartbeat: HEARTBEAT_MS, onSample: listener.onSample, onState: () => this.#show() });
    onHold($("power-zone"), {
      down: (event) => this.#hold(true, event),
      move: (event) => this.#drag(event),
      up: () => this.#hold(false),
    });
    onHold($("jump-zone"), { down: () => (this.presses.jumps++, listener.onPress()) });
    onHold($("pause"), { down: () => (this.presses.menus++, listener.onPress()) });
    onHold($("retry"), { down: () => (this.presses.retries++, listener.onPress()) });
    onHold($("centre"), { down: () => (listener.onRecenter(), toast(word("recentred"))) });
    // On release: only that counts as a tap in which iOS may ask for permission.
    onHold($("steering"), { up: () => this.chooseTouch(!this.usesTouch) });
  }

  get lacksSensor() {
    return ["none", "denied", "insecure"].includes(this.sensor.state);
  }

  get usesTouch() {
    return this.#prefersTouch || this.lacksSensor;
  }

  /** The message that tells the game everything. */
  get control() {
    const input = this.usesTouch ? { touch: this.#stick } : { ...this.sensor.sample, screen_angle: frame.angle };
    return { ...input, power: this.#power, ...this.presses };
  }

  /** @param {boolean} touch */
  chooseTouch(touch) {
    this.#prefersTouch = touch;
    kept("touch", String(touch));
    if (!touch && this.lacksSensor) this.sensor.start();
    this.#show();
  }

  /** Takes what concerns steering from a message of the game's. @param {any} message */
  follow(message) {
    if (message.stick) this.#showTilt(message.stick);
    if (message.vibrate) vibrate(message.vibrate);
    if (message.hud) $("retry").hidden = !message.hud.can_retry;
    if (message.use_tilt) this.chooseTouch(false);
    if (message.offer_touch) {
      this.chooseTouch(true);
      toast(word("calibrate-timed-out"));
    }
  }

  /** The tilt as the game understood it. @param {number[]} stick */
  #showTilt(stick) {
    const lean = Math.hypot(...stick);
    place($("bubble"), [stick[0] / (lean || 1), stick[1] / (lean || 1)]);
    $("bubble").style.setProperty("--lean", String(Math.min(1, Math.sqrt(lean))));
  }

  #show() {
    $("power").hidden = $("centre").hidden = this.usesTouch;
    $("stick").hidden = !this.usesTouch;
    $("steering-name").textContent = word(this.usesTouch ? "tilt" : "touch");
    $("steering-icon").setAttribute("href", this.usesTouch ? "#i-tilt" : "#i-touch");
    if (this.lacksSensor && !this.#prefersTouch) toast(word(`sensor-${this.sensor.state}`));
    this.#listener.onChange();
  }

  /** @param {boolean} held @param {MouseEvent} [event] */
  #hold(held, event) {
    this.#power = held;
    if (event) this.#origin = [event.clientX, event.clientY];
    place($("knob"), (this.#stick = [0, 0]));
    this.#listener.onPress();
  }

  /** @param {MouseEvent} event */
  #drag({ clientX, clientY }) {
    if (!this.usesTouch) return;
    const [x, y] = frame.toPage(clientX - this.#origin[0], clientY - this.#origin[1]);
    const scale = Math.max($("stick").offsetWidth * REACH, Math.hypot(x, y));
    this.#stick = [x / scale, -y / scale].map((axis) => Math.round(axis * 100) / 100);
    place($("knob"), this.#stick);
    this.#listener.onSample();
  }
}
