// The relay's ready-made controller: tilt, a touch stick and two buttons.

import { RelayPeer, parseJoin } from "/wwm/relay.js";

/** Gravity's sideways share at full stick: 25° of tilt. */
const FULL_TILT = 0.42;
const RADIANS = Math.PI / 180;
const HEARTBEAT = 200;
/** Milliseconds without angles after which the accelerometer alone is tried, and then given up on. */
const PATIENCE = 1000;
/** @type {Record<string, string>} */
const REJECTIONS = {
  "wrong-code": "No game has this code.",
  "too-many-guesses": "Too many wrong codes. Wait a little, or scan the QR code.",
  "expired-link": "This link's game has ended.",
  "room-full": "This game is full.",
  replaced: "The controller moved to another tab. Reload to bring it back.",
};

/** @typedef {{beta?: number, gamma?: number, motion?: number[], none?: true}} Reading */

const $ = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const pause = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));
const peer = new RelayPeer({ onChange: show });
const state = { x: 0, y: 0, a: false, b: false, a_presses: 0, b_presses: 0 };
/** The newest reading, in the form of wwm-tilt-input's `Message`. @type {Reading} */
let reading = {};
let recenters = 0;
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
  const tilt = { ...reading, screen_angle: screenAngle, user_agent: navigator.userAgent, recenters };
  peer.sendNewest(JSON.stringify({ ...state, ...tilt }));
}

/** @param {number} x @param {number} y */
function push(x, y) {
  const length = Math.max(1, Math.hypot(x, y));
  state.x = Math.round((x / length) * 100) / 100;
  state.y = Math.round((y / length) * 100) / 100;
  $("knob").style.transform = `translate(${state.x * 66}%, ${state.y * -66}%)`;
  send();
}

/** Gravity in the device's axes, if the reading holds any. */
function gravity() {
  const { beta, gamma, motion } = reading;
  if (motion) return motion.map((part) => -part / Math.hypot(...motion));
  if (beta === undefined || gamma === undefined) return null;
  const b = beta * RADIANS;
  const g = gamma * RADIANS;
  return [Math.cos(b) * Math.sin(g), -Math.sin(b), -Math.cos(b) * Math.cos(g)];
}

/** @param {Reading} newest */
function read(newest) {
  reading = newest;
  const down = gravity();
  if (!down) return;
  const cos = Math.cos(screenAngle * RADIANS);
  const sin = Math.sin(screenAngle * RADIANS);
  const x = down[0] * cos - down[1] * sin;
  const y = down[0] * sin + down[1] * cos;
  const z = down[2];
  neutral ??= [x, y, z];
  $("tilt").textContent = "Recentre";
  if (!touching) push((x - neutral[0]) / FULL_TILT, (z * neutral[1] - y * neutral[2]) / FULL_TILT);
}

/** @param {DeviceOrientationEvent} event */
function onOrientation({ beta, gamma }) {
  if (beta !== null && gamma !== null) read({ beta, gamma });
}

/** The fallback for a phone without a gyroscope. @param {DeviceMotionEvent} event */
function onMotion({ accelerationIncludingGravity: a }) {
  if (reading.beta !== undefined || a?.x == null || a.y === null || a.z === null) return;
  if (Math.hypot(a.x, a.y, a.z) > 0) read({ motion: [a.x, a.y, a.z] });
}

/** @type {WakeLockSentinel | undefined} */
let wakeLock;

function stayAwake() {
  if (wakeLock && !wakeLock.released) return;
  navigator.wakeLock?.request("screen").then(
    (lock) => (wakeLock = lock),
    () => {},
  );
}

// The lock ends whenever the page is hidden, and Safari grants it again only inside a tap.
document.addEventListener("pointerup", stayAwake, true);

$("tilt").onclick = async () => {
  // Both must be asked for inside the tap.
  const asked = /** @type {any} */ (window.DeviceOrientationEvent)?.requestPermission?.().catch(() => {});
  stayAwake();
  screenAngle = window.orientation ?? screen.orientation?.angle ?? 0;
  neutral = null;
  if (gravity()) {
    recenters++;
    return read(reading);
  }
  window.addEventListener("deviceorientation", onOrientation);
  await asked;
  await pause(PATIENCE);
  if (!gravity()) window.addEventListener("devicemotion", onMotion);
  await pause(PATIENCE);
  if (gravity()) return;
  reading = { none: true };
  $("tilt").textContent = "No tilt sensor";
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
