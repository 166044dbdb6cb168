// From the link to a running game: the cards that come first, and the one that says what went wrong.

import { $, kept } from "/dom.js";
import * as frame from "/frame.js";
import { translatePage, word } from "/words.js";
import { bytesOf } from "./files.js";
import { Game } from "./game.js";
import { followGamepads } from "./gamepads.js";
import { followFiles, followInput } from "./input.js";
import { IS_SITE, loadBackdrop, loadGuest } from "./loader.js";
import { Menu } from "./menu.js";
import { isAnothersGame, pairPhones } from "./pairing.js";
import { findSeat } from "./seat.js";
import { Shell } from "./shell.js";
import { Site } from "./site.js";
import { Speaker } from "./speaker.js";

/** Bytes. It is more than a host takes, so that the game refuses a longer file without all of it being read. */
const MOST_OFFERED = 16 << 20;

/** @type {Game | null} */
let game = null;

/** @param {string} [id] The card to show, if any. */
function showCard(id) {
  for (const card of document.querySelectorAll("section")) card.hidden = card.id !== id;
}

/** @param {string} card @param {string} button @param {() => void} [inTap] What only a tap may do. */
function ask(card, button, inTap) {
  showCard(card);
  return new Promise((resolve) => ($(button).onclick = () => resolve(inTap?.())));
}

/** @param {unknown} error */
function fail(error) {
  game?.stop();
  $("reason").textContent ||= error instanceof Error ? error.message : String(error);
  showCard("failure");
}

/** @param {Game} running @param {File} file */
async function offer(running, file) {
  const bytes = await bytesOf(file.slice(0, MOST_OFFERED));
  running.act((guest) => guest.offer(bytes));
}

async function start() {
  const isHeld = matchMedia("(pointer: coarse)").matches;
  if (isHeld && !IS_SITE && isAnothersGame()) {
    $("be-controller").onclick = () => location.assign(`/${location.hash}`);
    await ask("offer", "decline");
  }
  if (!document.createElement("canvas").getContext("webgl2")) throw new Error(word("no-webgl"));

  showCard("loading");
  const shell = new Shell();
  shell.room = IS_SITE ? null : await findSeat();
  const speaker = new Speaker();
  const [guest, backdrop, handheld] = await Promise.all([
    loadGuest(shell, speaker.sampleRate, (share) => $("progress").setAttribute("value", String(share))),
    IS_SITE ? null : loadBackdrop(shell.hostPath),
    isHeld ? import("./handheld.js").then(({ Handheld }) => Handheld.create()) : null,
  ]);
  if (handheld) await ask("start", "begin", () => handheld.askForTilt());
  showCard();

  const running = (game = shell.game = new Game(guest, fail));
  if (backdrop) shell.unpack(backdrop, true);
  const relay = IS_SITE ? new URLSearchParams(location.search).get("relay") : location.origin;
  shell.phones = [...(relay ? [pairPhones(running, relay)] : []), ...(handheld ? [handheld] : [])];
  followInput(running);
  followGamepads(running);
  speaker.play(running);
  if (shell.room) running.tell((guest) => guest.enterRoom(shell.room?.isOwn ?? false));
  handheld?.connect(running);
  if (IS_SITE) shell.site = new Site(running);
  else followFiles((file) => offer(running, file));
  running.menu = new Menu(running, shell.site?.pictures ?? new Map());
  await shell.site?.start();
}

$("reload").onclick = () => location.reload();
// Phones take the graphics away from a tab that is left for long. A reload keeps the seat and the pairing.
$("picture").addEventListener("webglcontextlost", () => {
  const isRepeated = Date.now() - Number(kept("lost-at")) < 60_000;
  kept("lost-at", String(Date.now()));
  game?.stop();
  if (isRepeated) fail(word("no-webgl"));
  else location.reload();
});

frame.lockRotation(false);
frame.followSystem();
translatePage();
document.title = word("game-title");
start().catch(fail);
