// Scripted phones, which speak the JSON of the game's phone page.

import { setTimeout as sleep } from "node:timers/promises";

import { VERSION } from "../../../examples/full_game/screen/phone/constants.js";
import { Member } from "../member.js";

/** The ways in which a phone goes: it says goodbye, its socket dies, or it falls silent with the socket open. */
export const DEPARTURES = /** @type {const} */ (["goodbye", "cut", "silence"]);

export class Phone {
  /** How often phones have connected, in all. */
  static connections = 0;
  /** Degrees from the pose in which it was calibrated, and its buttons. */
  held = { forward: 0, sideways: 0, power: false, jumps: 0 };
  #link;
  /** @type {Member | null} */
  #member = null;
  /** @type {NodeJS.Timeout | undefined} */
  #timer;

  /** @param {string} link */
  constructor(link) {
    this.#link = link;
  }

  /** Takes its old seat if it had one, and sends `rate` samples a second. @param {number} rate */
  async connect(rate) {
    const token = this.#member?.seat?.token;
    const key = this.#link.slice(this.#link.lastIndexOf("-") + 1);
    const member = await new Member(this.#link, "phone", token ? { token } : { key }).answered();
    if (!member.seat) throw new Error(`the relay refused a phone: ${member.ending}`);
    const say = (/** @type {object} */ message) => member.send(`m${JSON.stringify(message)}`);
    say({ hello: { version: VERSION, jumps: this.held.jumps } });
    this.#member = member;
    this.#timer = setInterval(() => {
      const { forward, sideways, power, jumps } = this.held;
      say({ control: { beta: 40 - forward, gamma: sideways, power, jumps } });
    }, 1000 / rate);
    Phone.connections++;
  }

  /** @param {(typeof DEPARTURES)[number]} how */
  depart(how) {
    clearInterval(this.#timer);
    if (how === "goodbye") this.#member?.send("b");
    if (how === "cut") this.#member?.socket.terminate();
  }
}

/** Brings one new phone after another. Each goes in its own way, and every other one comes back once. */
export async function visit(/** @type {string} */ link, /** @type {() => boolean} */ goesOn) {
  for (let count = 0; goesOn(); count++) {
    const phone = new Phone(link);
    for (let stay = 0; stay <= count % 2; stay++) {
      await phone.connect(5);
      await sleep(2000);
      phone.depart(DEPARTURES[(count + stay) % DEPARTURES.length]);
      await sleep(500);
    }
  }
}
