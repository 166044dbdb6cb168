// The relay's ready-made controller: tilt, a touch stick and two buttons.

import { RelayPeer, parseJoin } from "/wwm/relay.js";

/** Gravity's sideways share at full stick: 25° of tilt. */
const FULL_TILT = 0.42;
const HEARTBEAT = 200;
/** @type {Record<string, string>} */
const REJECTIONS = {
  "wrong-code": "No game has this code.",
  "too-many-guesses": "Too many wrong codes. Wait a little, or scan the QR code.",
  "expired-link": "This link's game has ended.",
  "room-full": "This game is full.",
  replaced: "The controller moved to another tab. Reload to bring it back.",
};

const $ = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const peer = new RelayPeer({ onChange: show });
const state = { x: 0, y: 0, a: false, b: false, a_presses: 0, b_presses: 0 };
/** @type {{beta: number, gamma: number} | null} */
let angles = null;
/** Gravity in the picture's axes when tilt began, and the picture's rotation then. @type {number[] | null} */
let neutral = null;
let screenAngle = 0;
let touching = false;

function show() {
  const paired = peer.present.size > 0;
  $("pad").hidden = !paired;
  $("pair").hidden = paired;
  const waiting = peer.seat ? `Or give the screen this code: ${peer.seat.code}` : "Connecting…";
  const refused = peer.rejection && (REJECTIONS[peer.rejection] ?? `The relay refused: ${peer.rejection}`);
  $("status").textContent = refused ?? (paired ? "Connected" : waiting);
}

function send() {
  peer.sendNewest(JSON.stringify({ ...state, ...angles, screen_angle: screenAngle }));
}

/** @param {number} x @param {number} y */
function push(x, y) {
  [state.x, state.y] = [x, y].map((axis) => Math.round((axis / Math.max(1, Math.hypot(x, y))) * 100) / 100);
  $("knob").style.transform = `translate(${state.x * 66}%, ${state.y * -66}%)`;
  send();
}

/** @param {DeviceOrientationEvent} event */
function onOrientation({ beta, gamma }) {
  if (beta === null || gamma === null) return;
  angles = { beta, gamma };
  const [b, g, s] = [beta, gamma, screenAngle].map((degrees) => (degrees * Math.PI) / 180);
  const [dx, dy, z] = [Math.cos(b) * Math.sin(g), -Math.sin(b), -Math.cos(b) * Math.cos(g)];
  const [x, y] = [dx * Math.cos(s) - dy * Math.sin(s), dx * Math.sin(s) + dy * Math.cos(s)];
  neutral ??= [x, y, z];
  $("tilt").textContent = "Recentre";
  if (!touching) push((x - neutral[0]) / FULL_TILT, (z * neutral[1] - y * neutral[2]) / FULL_TILT);
}

$("tilt").onclick = () => {
  // Both must be asked for inside the tap.
  /** @type {any} */ (window.DeviceOrientationEvent)?.requestPermission?.().catch(() => {});
  navigator.wakeLock?.request("screen").catch(() => {});
  screenAngle = window.orientation ?? screen.orientation?.angle ?? 0;
  neutral = null;
  window.addEventListener("deviceorientation", onOrientation);
  if (angles) onOrientation(/** @type {DeviceOrientationEvent} */ (angles));
  setTimeout(() => angles || ($("tilt").textContent = "No tilt sensor"), 2000);
};

$("stick").onpointerdown = $("stick").onpointermove = (event) => {
  if (event.type === "pointerdown") $("stick").setPointerCapture(event.pointerId);
  else if (!touching) return;
  touching = true;
  const { left, top, width } = $("stick").getBoundingClientRect();
  push((event.clientX - left - width / 2) / (width / 3), (top + width / 2 - event.clientY) / (width / 3));
};
$("stick").onpointerup = $("stick").onpointercancel = () => {
  touching = false;
  push(0, 0);
};

for (const name of /** @type {const} */ (["a", "b"])) {
  $(name).onpointerdown = $(name).onpointerup = $(name).onpointercancel = ({ type, pointerId }) => {
    state[name] = $(name).classList.toggle("held", type === "pointerdown");
    if (state[name]) {
      $(name).setPointerCapture(pointerId);
      state[`${name}_presses`]++;
    }
    send();
  };
}

$("pair").onsubmit = (event) => {
  event.preventDefault();
  const join = parseJoin($("code").value);
  if (join) peer.join(join);
  else $("status").textContent = "A code has six digits.";
};
$("pad").oncontextmenu = (event) => event.preventDefault();

window.onhashchange = () => peer.join(parseJoin(location.hash) ?? "new");
peer.join(parseJoin(location.hash) ?? "new");
setInterval(send, HEARTBEAT);
