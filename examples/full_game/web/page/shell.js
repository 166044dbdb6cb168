// What the game asks of the page: a room's connection, workers, a way to its phones, and a place for its settings.
// The game is still running while it calls these, so none may call it back before it returns.

import { TRANSPORTS } from "/wwm/link.js";
import { pickFile } from "./input.js";
import { keepSeat } from "./seat.js";

/** @typedef {import("./seat.js").Seat} Room */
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
  /** @type {import("./site.js").Site | null} */
  site = null;
  /** `/play/CODE`. The link may name a room after that. */
  hostPath = location.pathname.split("/").slice(0, 3).join("/");
  /** The room that the player is in, or returns to. @type {Room | null} */
  room = null;
  /** @type {import("/wwm/link.js").Link | null} */
  #link = null;
  /** The game's code, which the workers run too. @type {WebAssembly.Module | null} */
  #code = null;
  #matchWorker = new Worker(new URL("./match-worker.js", import.meta.url), { type: "module" });
  /** Where that worker speaks for the current match, so that an earlier one's messages cannot pass for its. @type {MessagePort | null} */
  #match = null;
  /** @type {Worker | null} */
  #worker = null;
  /** Where the worker answers about the room's stage. @type {MessagePort | null} */
  #unpacking = null;

  /** @param {WebAssembly.Module} code */
  startWorkers(code) {
    this.#code = code;
    this.#matchWorker.postMessage({ code });
    this.#matchWorker.onmessage = ({ data: { failure, recording } }) =>
      this.game?.act((guest) => (failure ? guest.report(failure, false) : guest.matchEnded(recording)));
  }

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

  /** @param {number} transport */
  dial(transport) {
    this.hangUp();
    this.#link = TRANSPORTS[transport](this.room?.path ?? this.hostPath, {
      onOpen: () => this.game?.tell((guest) => guest.opened()),
      onClose: () => this.game?.tell((guest) => guest.closed(performance.now())),
      onMessage: (bytes) => this.game?.tell((guest) => guest.received(performance.now(), bytes)),
      onDatagram: (bytes) => this.game?.tell((guest) => guest.receivedDatagram(performance.now(), bytes)),
    });
  }

  /** @param {Uint8Array<ArrayBuffer>} bytes */
  send(bytes) {
    this.#link?.send(bytes);
  }

  hasDatagrams() {
    return this.#link?.hasDatagrams() ?? false;
  }

  /** @param {Uint8Array<ArrayBuffer>} bytes */
  sendDatagram(bytes) {
    this.#link?.sendDatagram(bytes);
  }

  hangUp() {
    this.#link?.close();
    this.#link = null;
  }

  /** @param {Uint8Array} transfer */
  unpack(transfer, isBackdrop = false) {
    this.cancelUnpack();
    const { port1, port2 } = new MessageChannel();
    this.#unpacking = port1;
    port1.onmessage = ({ data }) =>
      this.game?.act((guest) => (data.bytes ? guest.unpacked(data.bytes, isBackdrop) : guest.failed(data.reason)));
    this.#worker ??= new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
    this.#worker.postMessage({ code: this.#code, transfer }, [port2]);
  }

  cancelUnpack() {
    this.#unpacking?.close();
    this.site?.cancel();
  }

  /** @param {string} stage @param {Uint8Array} setup */
  startMatch(stage, setup) {
    const { port1, port2 } = new MessageChannel();
    this.#match?.close();
    this.#match = port1;
    port1.onmessage = ({ data }) => this.#match === port1 && this.game?.act((guest) => guest.fromMatch(data));
    this.#matchWorker.postMessage({ start: { stage, setup } }, [port2]);
  }

  /** @param {Uint8Array} bytes */
  tellMatch(bytes) {
    this.#matchWorker.postMessage({ bytes });
  }

  /** @param {boolean} isPaused */
  pauseMatch(isPaused) {
    this.#matchWorker.postMessage({ isPaused });
  }

  /** @param {boolean} isKept */
  endMatch(isKept) {
    this.#match?.close();
    this.#match = null;
    this.#matchWorker.postMessage({ isKept });
  }

  /** @param {string} job @param {string} details @param {Uint8Array} bytes */
  work(job, details, bytes) {
    if (job === "pick") queueMicrotask(pickFile);
    else this.site?.work(job, JSON.parse(details), bytes);
  }

  /** @param {number} peer @param {string} text */
  tellPhone(peer, text) {
    queueMicrotask(() => this.phones.forEach((phones) => phones.tell(peer, text)));
  }

  /** @param {Room | null} room */
  #keep(room) {
    this.hangUp();
    this.room = room;
    keepSeat(room);
  }
}
