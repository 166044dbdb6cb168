// A bare client of a relay on this machine; docs/relay.md has the frames.

import WebSocket from "ws";

import { until } from "./programs.js";

/** @typedef {"new" | {code: string} | {key: string} | {token: string}} Join */
/** @typedef {{id: number, code: string, key: string, token: string}} Seat */

export class Member {
  /** @type {Seat | null} */
  seat = null;
  /** Why the relay refused, or "closed" if it gave no reason. @type {string | null} */
  ending = null;
  /** How many messages of the other side have come. */
  heard = 0;

  /**
   * @param {string} url The relay's. @param {"phone" | "screen"} role @param {Join} join
   * @param {Record<string, string>} [headers]
   */
  constructor(url, role, join, headers = {}) {
    const address = new URL("/relay/socket", url.replace(/^http/, "ws"));
    // The certificate is one that the relay has just made itself.
    this.socket = new WebSocket(address, { rejectUnauthorized: false, headers });
    this.socket.on("open", () => this.send(`h${JSON.stringify({ version: 1, role, join })}`));
    this.socket.on("message", (data) => {
      const frame = String(data);
      if (frame[0] === "w") this.seat = JSON.parse(frame.slice(1));
      if (frame[0] === "e") this.ending = JSON.parse(frame.slice(1));
      if (frame[0] === "m") this.heard++;
    });
    for (const event of ["error", "close"]) this.socket.on(event, () => (this.ending ??= "closed"));
  }

  /** Waits for a seat or a refusal. */
  async answered() {
    await until("the relay's answer", () => this.seat ?? this.ending);
    return this;
  }

  /** @param {string} frame */
  send(frame) {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(frame);
  }
}
