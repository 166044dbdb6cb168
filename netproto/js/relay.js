// A seat in a wwm relay's room. It reconnects by itself, and after a reload too.

const VERSION = 1;
const KEY_LENGTH = 16;
/** Some iOS versions let `wss:` to a self-signed certificate hang with no error, so only time can tell. */
const SOCKET_TIMEOUT = 2000;
const PING_INTERVAL = 1000;
const MISSED_PINGS = 4;
const TEMPORARY = ["too-large", "too-fast", "too-slow", "busy", "moved"];

/** @typedef {{id: number, code: string, key: string, token: string}} Seat */
/** @typedef {"new" | {code: string} | {key: string} | {token: string}} Join */
/** @typedef {{onOpen(): void, onFrame(frame: string): void, onClose(): void, onDrain(): void}} Listener */
/** @typedef {{send(frame: string): void, isBusy(): boolean, close(): void}} Carrier */

/**
 * What a person typed or pasted: six digits, or a link.
 * @param {string} text
 * @returns {Join | null}
 */
export function parseJoin(text) {
  // Japanese keyboards type full-width digits.
  const tail = text.normalize("NFKC").replace(/^.*#|\s/g, "");
  const [code, key = ""] = tail.split("-");
  if (key.length === KEY_LENGTH) return { key };
  return /^\d{6}$/.test(code + key) ? { code: code + key } : null;
}

/** @param {string} base @param {Listener} listener @returns {Carrier} */
function openSocket(base, listener) {
  const socket = new WebSocket(new URL("/relay/socket", base).href.replace(/^http/, "ws"));
  socket.onopen = listener.onOpen;
  socket.onmessage = ({ data }) => listener.onFrame(data);
  socket.onclose = listener.onClose;
  return {
    send: (frame) => socket.send(frame),
    isBusy: () => socket.bufferedAmount > 1024,
    close() {
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    },
  };
}

/**
 * Server-sent events down and POST up. One POST at a time keeps the order.
 * @param {string} base @param {Listener} listener @returns {Carrier}
 */
function openFallback(base, listener) {
  const events = new EventSource(new URL("/relay/events", base));
  /** @type {string[]} */
  const waiting = [];
  let name = "";
  let posting = false;
  let closed = false;
  async function post() {
    posting = true;
    while (waiting.length > 0) {
      let length = 0;
      const tooMuch = waiting.findIndex((frame) => (length += frame.length) > 30_000);
      const body = JSON.stringify(waiting.splice(0, tooMuch < 0 ? waiting.length : tooMuch || 1));
      const url = new URL(`/relay/send?${name}`, base);
      const response = await fetch(url, { method: "POST", body }).catch(() => null);
      if (closed) return;
      // "Gone" comes with a last event that says why, and then the stream's own end.
      if (!response?.ok) return response?.status === 410 ? undefined : listener.onClose();
      listener.onDrain();
    }
    posting = false;
  }
  events.onerror = listener.onClose;
  events.onmessage = ({ data }) => {
    if (name) return listener.onFrame(JSON.parse(data));
    name = JSON.parse(data);
    listener.onOpen();
  };
  return {
    send(frame) {
      waiting.push(frame);
      if (!posting) post();
    },
    isBusy: () => posting,
    close() {
      closed = true;
      events.close();
    },
  };
}

/** Private browsing can make storage throw; then only resuming after a reload is lost. */
function remember(/** @type {string} */ name, /** @type {string | undefined} */ value = undefined) {
  try {
    if (value !== undefined) localStorage.setItem(name, value);
    return localStorage.getItem(name);
  } catch {
    return null;
  }
}

export class RelayPeer {
  /** The seat, while connected. @type {Seat | null} */
  seat = null;
  /** The members of the other side that are connected. The screen is 0. @type {Set<number>} */
  present = new Set();
  /**
   * Why the relay refused, such as "wrong-code", "too-many-guesses", "expired-link", "room-full" or "replaced".
   * The peer has then stopped.
   * @type {string | null}
   */
  rejection = null;
  /** Whether the POST and server-sent-events fallback is in use. */
  usesFallback = false;

  #options;
  /** @type {Join | null} */
  #join = null;
  /** @type {Carrier | null} */
  #carrier = null;
  /** @type {string | null} */
  #newest = null;
  #timer = 0;
  #failures = 0;
  #unanswered = 0;
  #socketWorks = false;
  #onSilence = () => {};

  /**
   * @param {object} options
   * @param {"phone" | "screen"} [options.role]
   * @param {string} [options.url] The relay. By default, where the page came from.
   * @param {boolean} [options.keepLink] Whether to keep the link in the page's address. Default: true.
   * @param {(text: string, from: number) => void} [options.onMessage]
   * @param {(id: number) => void} [options.onPresent] A member has a new connection: tell it what it needs.
   * @param {(id: number) => void} [options.onLeft] A member has gone, and will not come back.
   * @param {() => void} [options.onChange] `seat`, `present` or `rejection` has changed.
   */
  constructor({ role = "phone", url = location.href, keepLink = true, onMessage, onPresent, onLeft, onChange }) {
    this.#options = { role, url, keepLink, onMessage, onPresent, onLeft, onChange };
    // A phone that was locked has often lost its socket without a word: find out now.
    document.addEventListener("visibilitychange", () => {
      if (document.hidden || !this.#join) return;
      if (!this.seat) return this.#open();
      this.#unanswered = MISSED_PINGS - 1;
      this.#ping();
    });
  }

  /** Enters a room. A room that this browser has been in gives it its old seat. @param {Join} join */
  join(join) {
    const token = remember(`wwm-relay-${this.#options.role}`);
    const known = typeof join === "object" && "key" in join && token?.startsWith(join.key);
    this.#join = known && token ? { token } : join;
    this.rejection = null;
    this.#failures = 0;
    this.#open();
  }

  /** Gives up the seat. */
  leave() {
    if (this.seat) this.#carrier?.send("b");
    this.#join = null;
    this.#drop();
  }

  /**
   * Sends at once, to all of the other side or to one member. False while there is no connection.
   * @param {string} text @param {number} [to]
   */
  send(text, to) {
    if (!this.seat) return false;
    this.#sendNewest();
    this.#carrier?.send(to === undefined ? `m${text}` : `t${to} ${text}`);
    return true;
  }

  /** For samples: while the connection is busy, a newer one replaces this one. @param {string} text */
  sendNewest(text) {
    if (!this.seat) return;
    this.#newest = text;
    if (!this.#carrier?.isBusy()) this.#sendNewest();
  }

  #sendNewest() {
    const text = this.#newest;
    this.#newest = null;
    if (text !== null) this.#carrier?.send(`m${text}`);
  }

  #open() {
    this.#drop();
    let opened = false;
    const onClose = () => {
      this.#drop();
      // A carrier that never opened may be what is wrong, so try the other one.
      if (!opened && !this.#socketWorks) this.usesFallback = !this.usesFallback;
      const delay = Math.min(2000, 250 * this.#failures++) * (0.5 + Math.random());
      this.#timer = window.setTimeout(() => this.#open(), delay);
    };
    this.#timer = window.setTimeout(onClose, this.usesFallback ? 4 * SOCKET_TIMEOUT : SOCKET_TIMEOUT);
    this.#carrier = (this.usesFallback ? openFallback : openSocket)(this.#options.url, {
      onOpen: () => {
        opened = true;
        this.#socketWorks ||= !this.usesFallback;
        const hello = { version: VERSION, role: this.#options.role, join: this.#join, filler: true };
        this.#carrier?.send(`h${JSON.stringify(hello)}`);
        this.#unanswered = 0;
        this.#ping(onClose);
      },
      onFrame: (frame) => this.#read(frame[0], frame.slice(1)),
      onDrain: () => this.#sendNewest(),
      onClose,
    });
  }

  #ping(onSilence = this.#onSilence) {
    this.#onSilence = onSilence;
    if (this.#unanswered++ >= MISSED_PINGS) return onSilence();
    this.#carrier?.send(".");
    window.clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#ping(), PING_INTERVAL);
  }

  #drop() {
    window.clearTimeout(this.#timer);
    this.#carrier?.close();
    this.#carrier = this.seat = this.#newest = null;
    this.present.clear();
    this.#options.onChange?.();
  }

  /** @param {string} kind @param {string} rest */
  #read(kind, rest) {
    this.#unanswered = 0;
    switch (kind) {
      case "m":
        return this.#options.onMessage?.(rest.slice(rest.indexOf(" ") + 1), parseInt(rest, 10));
      case "w":
        this.#sit(JSON.parse(rest));
        break;
      case "c":
        if (this.seat) this.#sit({ ...this.seat, code: rest });
        break;
      case "p":
        this.present.add(Number(rest));
        this.#options.onPresent?.(Number(rest));
        break;
      case "l":
      case "g":
        this.present.delete(Number(rest));
        if (kind === "g") this.#options.onLeft?.(Number(rest));
        break;
      case "e":
        if (TEMPORARY.includes(JSON.parse(rest))) return;
        this.rejection = JSON.parse(rest);
        this.#join = null;
        return this.#drop();
      default:
        return;
    }
    this.#options.onChange?.();
  }

  /** @param {Seat} seat */
  #sit(seat) {
    this.seat = seat;
    this.#join = { token: seat.token };
    this.#failures = 0;
    remember(`wwm-relay-${this.#options.role}`, seat.token);
    if (this.#options.keepLink) history.replaceState(history.state, "", `#${seat.code}-${seat.key}`);
  }
}
