// One connection to a `Hub`, for any client: a WebSocket with datagrams beside it, or plain HTTP where that hangs.

/**
 * @typedef {object} Listener
 * @property {() => void} onOpen
 * @property {(bytes: Uint8Array) => void} onMessage
 * @property {() => void} onClose The connection has ended, or could not be opened.
 * @property {(bytes: Uint8Array) => void} [onDatagram] Without it, no datagrams are asked for.
 */

/**
 * @typedef {object} Link
 * @property {(bytes: Uint8Array<ArrayBuffer>) => void} send
 * @property {(bytes: Uint8Array<ArrayBuffer>) => void} sendDatagram It is dropped unless `hasDatagrams`.
 * @property {() => boolean} hasDatagrams
 * @property {() => void} close Closes after what was sent. The listener hears nothing more.
 */

/** The ways to connect, best first. Some iOS versions let `wss:` to a self-signed certificate hang with no error. */
export const TRANSPORTS = [openSocket, openEvents];

/** The wait before asking again for datagrams, in milliseconds. It doubles each time. */
const DATAGRAM_RETRY = 8000;
/** A POST takes messages until it has this many characters. */
const POST_LENGTH = 30_000;

/**
 * A WebSocket, and WebTransport datagrams if the browser has them and the server offers them.
 * @param {string | URL} url @param {Listener} listener @returns {Link}
 */
export function openSocket(url, listener) {
  const address = new URL(url, location.href);
  address.hash = "";
  const socket = new WebSocket(address.href.replace(/^http/, "ws"));
  /** @type {WebTransport | null} */
  let session = null;
  /** @type {WritableStreamDefaultWriter<Uint8Array> | null} */
  let writer = null;
  let hasAsked = !listener.onDatagram || !("WebTransport" in globalThis);
  let retry = DATAGRAM_RETRY;
  let timer = 0;

  /** @param {Uint8Array<ArrayBuffer>} bytes */
  function send(bytes) {
    if (socket.readyState === WebSocket.OPEN) socket.send(bytes);
  }

  function askForDatagrams() {
    hasAsked = true;
    send(new Uint8Array());
  }

  /** @param {string} offer The certificate's fingerprint, and a ticket. */
  async function carryDatagrams(offer) {
    const [fingerprint, ticket] = offer.split(" ");
    const value = Uint8Array.from(fingerprint.match(/../g) ?? [], (pair) => parseInt(pair, 16));
    const port = address.port || (/^(https|wss):/.test(address.protocol) ? 443 : 80);
    const options = { serverCertificateHashes: [{ algorithm: "sha-256", value }] };
    session = new WebTransport(`https://${address.hostname}:${port}/${ticket}`, options);
    session.closed.catch(() => {});
    await session.ready;
    /** Newer browsers have `createWritable` in place of `writable`. @type {any} */
    const datagrams = session.datagrams;
    writer = (datagrams.createWritable?.() ?? datagrams.writable).getWriter();
    retry = DATAGRAM_RETRY;
    const reader = session.datagrams.readable.getReader();
    for (let next = await reader.read(); !next.done && session; next = await reader.read()) {
      listener.onDatagram?.(next.value);
    }
  }

  function loseDatagrams() {
    writer = null;
    if (socket.readyState !== WebSocket.OPEN) return;
    timer = window.setTimeout(askForDatagrams, retry);
    retry *= 2;
  }

  function close() {
    window.clearTimeout(timer);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    session?.close();
    session = writer = null;
  }

  socket.binaryType = "arraybuffer";
  socket.onopen = listener.onOpen;
  socket.onclose = () => {
    close();
    listener.onClose();
  };
  socket.onmessage = ({ data }) => {
    if (typeof data === "string") return void carryDatagrams(data).then(loseDatagrams, loseDatagrams);
    // Not before the server's first word: a connection must begin with the client's hello.
    if (!hasAsked) askForDatagrams();
    listener.onMessage(new Uint8Array(data));
  };
  return {
    send,
    sendDatagram: (bytes) => void writer?.write(bytes).catch(() => {}),
    hasDatagrams: () => writer !== null,
    close,
  };
}

/**
 * Server-sent events down and POST up, to a hub behind a relay. One POST at a time keeps the order.
 * @param {string | URL} url @param {Listener} listener @returns {Link}
 */
export function openEvents(url, listener) {
  const address = new URL(new URL(url, location.href).href.replace(/^ws/, "http"));
  const events = new EventSource(address);
  /** @type {string[]} */
  const waiting = [];
  let name = "";
  let isPosting = false;
  let isClosed = false;

  function fail() {
    events.close();
    waiting.length = 0;
    if (!isClosed) listener.onClose();
    isClosed = true;
  }

  async function post() {
    isPosting = true;
    while (waiting.length > 0) {
      let length = 0;
      const tooMuch = waiting.findIndex((text) => (length += text.length) > POST_LENGTH);
      const body = JSON.stringify(waiting.splice(0, tooMuch < 0 ? waiting.length : tooMuch || 1));
      const response = await fetch(new URL(`/relay/send?${name}`, address), { method: "POST", body }).catch(() => null);
      // "Gone" comes with a last event that says why, and then the stream's own end.
      if (!response?.ok && response?.status !== 410) fail();
    }
    isPosting = false;
    if (isClosed) events.close();
  }

  events.onerror = fail;
  events.onmessage = ({ data }) => {
    if (isClosed) return;
    if (name) return listener.onMessage(Uint8Array.from(atob(JSON.parse(data)), (letter) => letter.charCodeAt(0)));
    name = JSON.parse(data);
    listener.onOpen();
  };
  return {
    send(bytes) {
      if (!name || isClosed) return;
      waiting.push(btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")));
      if (!isPosting) post();
    },
    sendDatagram() {},
    hasDatagrams: () => false,
    close() {
      isClosed = true;
      if (!isPosting) events.close();
    },
  };
}
