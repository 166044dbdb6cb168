// The phone that shows the game is its controller too. It speaks as a paired one does, with no relay in between.

import { releaseAll } from "/buttons.js";
import { VERSION, View } from "/constants.js";
import { $ } from "/dom.js";
import { onEntry, showEntry } from "/entry.js";
import * as frame from "/frame.js";
import { Steering } from "/steering.js";
import { translatePage } from "/words.js";
import { IS_SITE } from "./loader.js";

/** The relay numbers phones from 1. */
const PEER = 0;

export class Handheld {
  /** @type {import("./game.js").Game | null} */
  #game = null;
  #steering = new Steering({
    onSample: () => this.#sendControl(),
    onPress: () => this.#sendControl(),
    onChange: () => this.#sendControl(),
    onRecenter: () => {
      frame.followSystem();
      this.#sendControl();
      this.#send("recenter");
    },
  });

  /** Borrows the buttons and the text field from the controller's page. */
  static async create() {
    const page = new DOMParser().parseFromString(await (await fetch(new URL(IS_SITE ? "../index.html" : "/", import.meta.url))).text(), "text/html");
    $("turn").before(...page.querySelectorAll("body > svg, #play, #text"));
    translatePage();
    return new Handheld();
  }

  /** Call it inside a tap. */
  askForTilt() {
    this.#steering.sensor.start();
    document.documentElement.requestFullscreen?.().catch(() => {});
  }

  /** @param {import("./game.js").Game} game */
  connect(game) {
    this.#game = game;
    $("turn").hidden = IS_SITE;
    onEntry((message) => this.#send(message));
    this.#send({ hello: { version: VERSION, agent: navigator.userAgent, ...this.#steering.presses } });
  }

  /** @param {number} peer @param {string} text */
  tell(peer, text) {
    if (peer !== PEER || !this.#game?.guest) return;
    const message = JSON.parse(text);
    this.#steering.follow(message);
    if (message.view) this.#show(message.view);
  }

  /** Menus are in the picture, to be tapped. @param {import("/entry.js").Prompt & {kind: View}} view */
  #show(view) {
    releaseAll();
    $("play").hidden = view.kind !== View.PLAY;
    $("text").hidden = view.kind !== View.TEXT;
    showEntry(view);
    if (view.kind === View.TEXT) $("entry").focus();
    else $("entry").blur();
    frame.lockRotation(view.kind === View.PLAY);
    frame.followSystem();
  }

  #sendControl() {
    this.#send({ control: this.#steering.control });
  }

  /** @param {object | string} message */
  #send(message) {
    this.#game?.tell((guest) => guest.phone(PEER, JSON.stringify(message)));
  }
}
