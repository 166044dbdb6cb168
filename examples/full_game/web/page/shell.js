// What the game asks of the page: a room's socket, a worker, a way to its phones, and a place for its settings.
// The game is still running while it calls these, so none may call it back before it returns.

import { kept } from "/dom.js";

/** @typedef {{isOwn: boolean, path: string, token: number[]}} Room */
/** @typedef {{tell(peer: number, text: string): void}} Phones */

const SETTINGS = "wwm-settings";

function randomBytes() {
  return [...crypto.getRandomValues(new Uint8Array(16))];
}

export class Shell {
  /** @type {import("./game.js").Game | null} */
  game = null;
  /** @type {Phones[]} */
  phones = [];
  /** `/play/CODE`. The link may name a room after that. */
  hostPath = location.pathname.split("/").slice(0, 3).join("/");
  /** Kept with the tab, so that a reload returns to the same seat. @type {Room | null} */
  room = JSON.parse(kept(`room ${location.pathname}`) ?? "null");
  /** @type {WebSocket | null} */
  #socket = null;
  /** The game's code, which the worker runs too. @type {WebAssembly.Module | null} */
  code = null;
  #worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  /** Where the worker answers about the room's stage. @type {MessagePort | null} */
  #unpacking = null;

  /** Private browsing can make storage throw; then settings last as long as the page. */
  get settings() {
    try {
      return localStorage.getItem(SETTINGS) ?? "";
    } catch {
      return "";
    }
  }

  /** @param {string} json */
  saveSettings(json) {
    try {
      localStorage.setItem(SETTINGS, json);
    } catch {
      // As above.
    }
  }

  /** Returns the seat's token. @param {boolean} isOwn */
  enterRoom(isOwn) {
    const name = randomBytes().map((byte) => (byte % 32).toString(32));
    const path = isOwn ? `${this.hostPath}/solo-${name.join("")}` : location.pathname;
    const room = this.room?.isOwn === isOwn ? this.room : { isOwn, path, token: randomBytes() };
    this.#keep(room);
    return new Uint8Array(room.token);
  }

  leaveRoom() {
    this.#keep(null);
  }

  dial() {
    this.hangUp();
    const socket = (this.#socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}${this.room?.path}`));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.game?.tell((guest) => guest.opened());
    socket.onclose = () => this.game?.tell((guest) => guest.closed(performance.now()));
    socket.onmessage = ({ data }) => this.game?.tell((guest) => guest.received(performance.now(), new Uint8Array(data)));
  }

  /** @param {Uint8Array<ArrayBuffer>} bytes */
  send(bytes) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(bytes);
  }

  hangUp() {
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = null;
  }

  /** @param {Uint8Array} transfer */
  unpack(transfer, isBackdrop = false) {
    this.cancelUnpack();
    const { port1, port2 } = new MessageChannel();
    this.#unpacking = port1;
    port1.onmessage = ({ data }) =>
      this.game?.act((guest) => (data.bytes ? guest.unpacked(data.bytes, isBackdrop) : guest.failed(data.reason)));
    this.#worker.postMessage({ code: this.code, transfer }, [port2]);
  }

  cancelUnpack() {
    this.#unpacking?.close();
  }

  /** @param {number} peer @param {string} text */
  tellPhone(peer, text) {
    queueMicrotask(() => this.phones.forEach((phones) => phones.tell(peer, text)));
  }

  /** @param {Room | null} room */
  #keep(room) {
    this.hangUp();
    this.room = room;
    kept(`room ${location.pathname}`, JSON.stringify(room));
  }
}
