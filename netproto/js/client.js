// A stream's client: the twin of the Rust `Client`, without motion. Times are in milliseconds.

import { TRANSPORTS } from "./link.js";
import { Playback } from "./playback.js";
import { decode, encode } from "./protobuf.js";
import * as wire from "./wire.js";

/** @import { Link } from "./link.js" */
/** @import { Schema } from "./protobuf.js" */
/** @import { PlaybackOptions, Timing } from "./playback.js" */

/**
 * The game's version and schemas, as in the Rust `Protocol`.
 * @template S, C, E, O
 * @typedef {object} Protocol
 * @property {number} version
 * @property {Schema<S>} state
 * @property {Schema<C>} command
 * @property {Schema<E>} effect
 * @property {Schema<O>} [object]
 * @property {Schema<any>} [input]
 * @property {(effect: E) => Timing} [timing]
 */

const EMPTY = { fields: [] };
/** How long a transport may take to open while another is untried, and otherwise. */
const FALLBACK_TIMEOUT = 2000;
const OPEN_TIMEOUT = 10_000;

/** @template T @param {Schema<T>} schema @param {Partial<T>} message */
function bounded(schema, message) {
  const bytes = encode(schema, message);
  if (bytes.length > wire.MAX_COMMAND) throw new RangeError(`a command has at most ${wire.MAX_COMMAND} bytes`);
  return bytes;
}

/** @template S, C, E, O */
export class Client {
  /** @type {"disconnected" | "connecting" | "connected" | "refused" | "left"} */
  status = "disconnected";
  /** Why the server turned this client away. @type {wire.Refused | null} */
  refusal = null;
  /** The server's number for this client. @type {number | null} */
  id = null;
  /** Commands that may or may not have taken effect, because the server forgot the session first. */
  commandsInDoubt = 0;
  /** @type {Playback<S, E, O>} */
  playback;

  #protocol;
  #identity;
  #epoch = 0;
  #received = 0n;
  /** Requests not yet acknowledged, how many of them were sent, and the number before the first. */
  #requests = { pending: /** @type {wire.Request[]} */ ([]), sent: 0, acknowledged: 0n };
  /** @type {Uint8Array | undefined} */
  #input;
  #leaving = false;
  #link = { helloSent: false, waitingSince: Infinity, pingDue: 0, acknowledged: 0n };

  /**
   * @param {Protocol<S, C, E, O>} protocol
   * @param {Uint8Array} token Sixteen random bytes. Whoever knows them is this client.
   * @param {{greeting?: Uint8Array, playback?: PlaybackOptions}} [options]
   */
  constructor(protocol, token, { greeting = new Uint8Array(), playback } = {}) {
    this.#protocol = protocol;
    this.#identity = { wireVersion: wire.WIRE_VERSION, gameVersion: protocol.version, token, greeting };
    this.playback = new Playback(protocol.timing, playback);
  }

  /** The transport has a new connection. */
  connect() {
    this.#link = { helloSent: false, waitingSince: Infinity, pingDue: 0, acknowledged: 0n };
    this.status = "connecting";
  }

  /** The transport has lost its connection. */
  disconnect() {
    if (this.isOpen) this.status = "disconnected";
  }

  /** Ends the session for good, after the commands already given. */
  leave() {
    this.#leaving = true;
  }

  get isOpen() {
    return this.status === "connecting" || this.status === "connected";
  }

  /** Queues a command, which takes effect exactly once. @param {Partial<C>} command */
  send(command) {
    if (this.#requests.pending.length >= wire.MAX_PENDING) throw new RangeError("too many commands are waiting");
    this.#requests.pending.push({ payload: bounded(this.#protocol.command, command), finished: false, tick: 0 });
  }

  /** Replaces the input that goes out next. @param {object} input */
  setInput(input) {
    this.#input = bounded(this.#protocol.input ?? EMPTY, input);
  }

  /** Takes one message. If it throws, the client is disconnected. @param {number} now @param {Uint8Array} bytes */
  receive(now, bytes) {
    if (!this.isOpen) return;
    this.#link.waitingSince = Infinity;
    try {
      if (bytes.length > wire.MAX_SERVER_MESSAGE) throw new RangeError("the message is too large");
      this.#read(now, decode(wire.ServerMessage, bytes));
    } catch (error) {
      this.disconnect();
      throw error;
    }
  }

  /** The next cue that is due. Call it until it returns null. @param {number} now */
  poll(now) {
    const cue = this.playback.poll(now);
    const { pending } = this.#requests;
    if (cue?.type === "end" && cue.playing.timing.reports && pending.length < 2 * wire.MAX_PENDING) {
      const payload = encode(this.#protocol.effect, cue.playing.effect);
      if (payload.length <= wire.MAX_COMMAND) pending.push({ payload, finished: true, tick: cue.playing.packet.tick });
    }
    return cue;
  }

  /** The next message to send. Call it until it returns null. @param {number} now */
  pollTransmit(now) {
    const link = this.#link;
    if (now - link.waitingSince > wire.TIMEOUT) this.disconnect();
    if (this.status === "connecting" && !link.helloSent) {
      link.helloSent = true;
      link.waitingSince = now;
      return encode(wire.ClientMessage, { hello: { ...this.#identity, epoch: this.#epoch, received: this.#received } });
    }
    if (this.status !== "connected") return null;

    const requests = this.#requests;
    /** @type {Partial<wire.ClientMessage>} */
    const message = { input: this.#input };
    this.#input = undefined;
    let size = 0;
    const unsent = requests.pending.slice(requests.sent);
    message.requests = unsent.filter(({ payload }) => (size += payload.length + 16) <= 2 * wire.MAX_COMMAND);
    if (message.requests.length > 0) message.firstRequest = requests.acknowledged + BigInt(requests.sent + 1);
    requests.sent += message.requests.length;
    if (link.acknowledged !== this.#received) message.received = link.acknowledged = this.#received;
    if (now >= link.pingDue) {
      link.pingDue = now + wire.PING_INTERVAL;
      link.waitingSince = Math.min(link.waitingSince, now);
      message.ping = BigInt(Math.floor(now) + 1);
    }
    if (this.#leaving && requests.sent === requests.pending.length) {
      message.goodbye = true;
      this.status = "left";
    }
    const bytes = encode(wire.ClientMessage, message);
    return bytes.length > 0 ? bytes : null;
  }

  /** @param {number} now @param {wire.ServerMessage} message */
  #read(now, { refused, welcome, lastRequest, sequence, snapshot, packet, client }) {
    if (refused) {
      this.status = "refused";
      this.refusal = refused;
      return;
    }
    if (Boolean(welcome) !== (this.status === "connecting")) throw new Error("a connection begins with one welcome");
    if (welcome) this.#welcome(welcome, lastRequest);
    else if (!this.#acknowledge(lastRequest)) throw new Error("an acknowledgement of a command that was never sent");
    this.id = client ?? this.id;

    if (snapshot) {
      if (sequence <= this.#received) throw new Error("a snapshot out of order");
      this.playback.pushSnapshot(now, decode(this.#protocol.state, snapshot));
      this.#received = sequence;
    } else if (packet) {
      if (this.#received === 0n || sequence !== this.#received + 1n) throw new Error("a packet out of order");
      const { tick, effects, objects } = decode(wire.Packet, packet);
      if (Math.max(effects.length, objects.length) > wire.MAX_PACKET_ITEMS) throw new RangeError("too large a packet");
      this.playback.pushPacket(now, {
        tick,
        effects: effects.map((bytes) => decode(this.#protocol.effect, bytes)),
        objects: objects.map((bytes) => decode(this.#protocol.object ?? EMPTY, bytes)),
      });
      this.#received = sequence;
    }
  }

  /** @param {wire.Welcome} welcome @param {bigint} lastRequest */
  #welcome({ client, epoch }, lastRequest) {
    const requests = this.#requests;
    if (epoch !== this.#epoch || lastRequest < requests.acknowledged || !this.#acknowledge(lastRequest)) {
      // Nobody knows whether these took effect, and twice would be worse than never.
      this.commandsInDoubt += requests.pending.splice(0, requests.sent).filter(({ finished }) => !finished).length;
      requests.acknowledged = lastRequest;
    }
    requests.sent = 0;
    if (epoch !== this.#epoch) {
      this.#epoch = epoch;
      this.#received = 0n;
    }
    this.#link.acknowledged = this.#received;
    this.id = client;
    this.status = "connected";
  }

  /** @param {bigint} last */
  #acknowledge(last) {
    const requests = this.#requests;
    const count = Number(last - requests.acknowledged);
    if (count > requests.sent) return false;
    if (count > 0) {
      requests.pending.splice(0, count);
      requests.sent -= count;
      requests.acknowledged = last;
    }
    return true;
  }
}

/** A token that lasts as long as the tab, so that a reload is the same player. @param {string} name */
export function tabToken(name) {
  const token = sessionStorage.getItem(name) ?? crypto.getRandomValues(new Uint8Array(16)).join();
  sessionStorage.setItem(name, token);
  return Uint8Array.from(token.split(","), Number);
}

/**
 * Keeps `client` connected until it leaves or is refused, on the clock of `performance.now()`. Where a WebSocket does
 * not open, it tries plain HTTP.
 * @param {Client<any, any, any, any>} client
 * @param {string | URL} url
 * @param {() => void} [onActivity] Called after each message and a few times a second, in a hidden tab too:
 *   poll there as well as in each frame.
 * @returns {() => void} Sends what is waiting at once. Call it after a command.
 */
export function dial(client, url, onActivity = () => {}) {
  /** @type {Link | null} */
  let link = null;
  let transport = 0;
  let hasWorked = false;
  let failures = 0;
  /** When to open a connection, or to give up the one that is opening. Infinite while one is open. */
  let deadline = 0;

  function hangUp() {
    link?.close();
    link = null;
    client.disconnect();
    if (!hasWorked) transport = (transport + 1) % TRANSPORTS.length;
    const isUntried = !hasWorked && transport > 0;
    deadline = performance.now() + (isUntried ? 0 : 250 * 2 ** Math.min(failures++, 4));
  }

  function open() {
    deadline = performance.now() + (!hasWorked && transport === 0 && failures === 0 ? FALLBACK_TIMEOUT : OPEN_TIMEOUT);
    link = TRANSPORTS[transport](url, {
      onClose: hangUp,
      onOpen() {
        deadline = Infinity;
        client.connect();
        flush();
      },
      onMessage(bytes) {
        client.receive(performance.now(), bytes);
        hasWorked = true;
        if (client.status === "connected") failures = 0;
        onActivity();
        flush();
      },
    });
  }

  function flush() {
    if (link && deadline === Infinity) {
      for (let bytes; (bytes = client.pollTransmit(performance.now())); ) link.send(bytes);
      if (!client.isOpen) hangUp();
    }
    if (client.status === "refused" || client.status === "left") clearInterval(timer);
    else if (performance.now() >= deadline) (link ? hangUp : open)();
  }

  const timer = setInterval(() => (onActivity(), flush()), 200);
  open();
  return flush;
}
