// The phone as the game's controller: which view shows, and what passes between it and the game.

import { RelayPeer, parseJoin } from "/wwm/relay.js";
import { showHud, showMap, showPlayer } from "./board.js";
import { onHold, onRepeat, releaseAll } from "./buttons.js";
import { HEARTBEAT_MS, Navigation, VERSION, View } from "./constants.js";
import { $, kept } from "./dom.js";
import { onEntry, showEntry } from "./entry.js";
import * as frame from "./frame.js";
import { Steering } from "./steering.js";
import { translatePage, word } from "./words.js";

/** @type {Record<number, string>} */
const VIEWS = { [View.MENU]: "menu", [View.CALIBRATE]: "calibrate", [View.PLAY]: "play", [View.TEXT]: "text" };
/** A break shorter than this does not take the buttons from under the thumbs. */
const BLIP_MS = 1200;

/** What the game asked for, once it has. @type {string | null} */
let wanted = null;
let shown = "";
let started = false;
let typingCode = false;
let outdated = false;
/** @type {string | null} */
let lastRejection = null;
let lastSample = 0;
let lastPaired = -Infinity;

const peer = new RelayPeer({ onChange: render, onPresent: greet, onMessage: (text) => receive(JSON.parse(text)) });
const steering = new Steering({
  onSample() {
    // Outside play the game needs only a heartbeat, and can stay idle.
    const needed = shown === "play" || shown === "calibrate" || performance.now() - lastSample > 0.9 * HEARTBEAT_MS;
    if (!started || !needed) return;
    lastSample = performance.now();
    peer.sendNewest(JSON.stringify({ control: steering.control }));
  },
  onPress: () => send({ control: steering.control }),
  onChange() {
    // After a reload the sensor may work with no new tap.
    if (!started && (steering.sensor.state === "live" || steering.sensor.state === "none")) start();
    send({ control: steering.control });
  },
  onRecenter() {
    frame.followSystem();
    send({ control: steering.control });
    send("recenter");
  },
});

/** @param {object | string} message */
function send(message) {
  if (started) peer.send(JSON.stringify(message));
}

/** By this the game knows a phone that pairs anew, and gives it its seat back. Empty if nothing can be stored. */
function deviceName() {
  try {
    const name = localStorage.getItem("wwm-device") ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
    localStorage.setItem("wwm-device", name);
    return name;
  } catch {
    return "";
  }
}

function greet() {
  send({ hello: { version: VERSION, agent: navigator.userAgent, device: deviceName(), ...steering.presses } });
  send({ control: steering.control });
}

function start() {
  started = true;
  kept("started", "true");
  greet();
  render();
}

/** @param {any} message */
function receive(message) {
  if (message.map) showMap(message.map);
  if (message.hud) showHud(message.hud);
  steering.follow(message);
  if (message.player) showPlayer(message.player);
  if ("progress" in message) {
    $("gauge").style.setProperty("--progress", message.progress);
    $("gauge").setAttribute("aria-valuenow", String(Math.round(message.progress * 100)));
  }
  if (message.outdated) outdated = true;
  if (message.view) {
    wanted = VIEWS[message.view.kind];
    showEntry(message.view);
  }
  if (message.view || message.outdated) render();
}

/**
 * @param {string} name The words are NAME-title, NAME-note and NAME-action.
 * @param {() => void} action
 */
function wait(name, action) {
  for (const part of ["title", "note", "action"]) $(`waiting-${part}`).textContent = word(`${name}-${part}`);
  $("waiting-action").onclick = action;
  return "waiting";
}

function askForCode() {
  typingCode = true;
  peer.leave();
}

function chooseView() {
  const paired = peer.present.size > 0;
  if (peer.rejection === "replaced") return wait("replaced", followLink);
  if (peer.rejection || (typingCode && !paired)) return "code";
  if (outdated) return wait("outdated", () => location.reload());
  if (paired && !started) return "start";
  if (paired && wanted) return wanted;
  if (wanted && performance.now() - lastPaired < BLIP_MS) return wanted;
  return wait(peer.seat && !paired ? "absent" : "connecting", askForCode);
}

function render() {
  if (peer.present.size > 0) [lastPaired, typingCode] = [performance.now(), false];
  if (peer.rejection && peer.rejection !== lastRejection) {
    $("code-note").textContent = word(`rejected-${peer.rejection}`, "rejected-other");
    $("digits").value = "";
  }
  lastRejection = peer.rejection;
  const view = chooseView();
  if (view === shown) return;
  shown = view;
  releaseAll();
  for (const section of document.querySelectorAll("section")) section.hidden = section.id !== view;
  if (view === "text") $("entry").focus();
  else if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  // Until the game has spoken, this may be a reload in mid-play.
  frame.lockRotation(view === "play" || view === "waiting");
  if (["play", "menu", "waiting"].includes(view)) frame.layOut();
  else frame.followSystem();
}

function followLink() {
  const join = parseJoin(location.hash);
  typingCode = !join;
  if (join) peer.join(join);
  render();
}

/** @type {WakeLockSentinel | undefined} */
let wakeLock;

function stayAwake() {
  if (document.hidden || (wakeLock && !wakeLock.released)) return;
  navigator.wakeLock?.request("screen").then(
    (lock) => (wakeLock = lock),
    () => {},
  );
}

$("begin").onclick = () => {
  // Each of these must be asked for inside the tap, so nothing is awaited.
  steering.sensor.start();
  stayAwake();
  if (navigator.maxTouchPoints > 0) document.documentElement.requestFullscreen?.().catch(() => {});
  start();
};
$("skip-tilt").onclick = () => steering.chooseTouch(true);

$("code-form").onsubmit = $("digits").oninput = (event) => {
  event.preventDefault();
  // A pasted link is taken whole. Japanese keyboards type full-width digits, which count once they are committed.
  const digits = $("digits").value.normalize("NFKC").replace(/\D/g, "").slice(0, 6);
  const join = parseJoin($("digits").value) ?? parseJoin(digits);
  if (!(event instanceof InputEvent && event.isComposing)) $("digits").value = digits;
  if (join) lastRejection = null;
  $("code-note").textContent = join || event.type === "input" ? "" : word("code-six-digits");
  if (join) peer.join(join);
};

onEntry(send);

for (const [name, navigate] of Object.entries(Navigation)) {
  const [button, press] = [$(name.toLowerCase()), () => send({ navigate })];
  if (navigate === Navigation.CONFIRM || navigate === Navigation.BACK) onHold(button, { down: press });
  else onRepeat(button, press);
}

document.addEventListener("visibilitychange", () => started && stayAwake());
// The lock ends whenever the page is hidden, and Safari grants it again only inside a tap.
document.addEventListener("pointerup", () => started && stayAwake(), true);
document.addEventListener("gesturestart", (event) => event.preventDefault());
window.addEventListener("hashchange", followLink);
setInterval(render, BLIP_MS / 4);

translatePage();
document.title = word("title");
followLink();
if (kept("started")) {
  steering.sensor.start();
  stayAwake();
}
