// The fight's browser client. `apply` changes the state; `draw` only shows it and what is playing.

import { Client, dial, tabToken } from "/wwm/client.js";
import { Buff, Command, Effect, Fight, Kind, Side, Skill } from "./skirmish.js";

/** @type {Record<number, import("/wwm/playback.js").Timing>} */
const TIMINGS = {
  [Kind.SKILL]: { duration: 600, blocks: true },
  [Kind.DAMAGE]: { duration: 450, blocks: true },
  [Kind.HEAL]: { duration: 700, blocks: true },
  [Kind.BUFF]: { duration: 500 },
  [Kind.FALL]: { duration: 900, blocks: true },
  [Kind.TURN]: { duration: 400, blocks: true, reports: true },
};
const timing = (/** @type {Effect} */ effect) => TIMINGS[effect.kind];
const client = new Client({ version: 1, state: Fight, command: Command, effect: Effect, timing }, tabToken("skirmish"));
const flush = dial(client, "/fight", play);
/** @type {Fight | null} */
let fight = null;

function play() {
  for (let cue; (cue = client.poll(performance.now())); ) {
    if (cue.type === "snapshot") fight = cue.state;
    if (cue.type === "start" && fight) apply(fight, cue.playing.effect);
  }
}

/** @param {Fight} fight @param {Effect} effect */
function apply(fight, { kind, target, value, subtype }) {
  if (kind === Kind.DAMAGE || kind === Kind.HEAL) fight.fighters[target].health += value;
  if (kind === Kind.BUFF) fight.fighters[target].buffs[subtype] = value;
  if (kind === Kind.TURN) [fight.turn, fight.round] = [/** @type {Side} */ (target), value];
  if (kind === Kind.FALL) fight.over = true;
}

/** @param {object} names @param {number} value */
function nameOf(names, value) {
  const [name = ""] = Object.entries(names).find((entry) => entry[1] === value) ?? [];
  return name[0] + name.slice(1).toLowerCase();
}

/** @param {ParentNode} parent @param {string} selector */
const find = (parent, selector) => /** @type {HTMLMeterElement} */ (parent.querySelector(selector));

/** @param {string} label @param {Partial<Command>} command */
function addButton(label, command) {
  const button = find(document, "nav").appendChild(document.createElement("button"));
  button.textContent = label;
  button.onclick = () => (client.send(command), flush());
  return button;
}
const skills = Object.values(Skill).map((skill) => addButton(nameOf(Skill, skill), { skill }));
const again = addButton("Again", { again: true });

/** @param {Fight} fight */
function draw({ fighters, turn, round, over }) {
  const sections = document.querySelectorAll("section");
  let headline = `Round ${round}: ${turn === Side.HERO ? "your turn" : "the foe's turn"}`;
  if (over) headline = fighters[Side.HERO].health > 0 ? "Victory!" : "Defeat";
  fighters.forEach(({ name, health, maxHealth, buffs }, side) => {
    const section = sections[side];
    find(section, ".name").textContent = `${name} ${health}/${maxHealth}`;
    Object.assign(find(section, "meter"), { max: maxHealth, value: health });
    const charged = buffs.flatMap((charges, buff) => (charges > 0 ? `${nameOf(Buff, buff)} ×${charges}` : []));
    find(section, ".buffs").textContent = charged.join(", ");
    find(section, ".number").textContent = "";
    find(section, "svg").style.cssText = over && health === 0 ? "rotate: 90deg" : "";
  });
  for (const { playing, progress } of client.playback.active) {
    const { kind, target, place, value, subtype } = playing.effect;
    const [body, number] = ["svg", ".number"].map((part) => find(sections[target], part));
    const swing = Math.sin(progress * Math.PI);
    if (kind === Kind.SKILL) {
      headline = `${fighters[target].name}: ${nameOf(Skill, subtype)}!`;
      body.style.translate = `${(place - target) * 200 * swing}px ${-30 * swing}px`;
    }
    if (kind === Kind.DAMAGE || kind === Kind.HEAL) {
      number.textContent = kind === Kind.HEAL ? `+${value}` : `−${-value}`;
      number.style.cssText = `color: ${kind === Kind.HEAL ? "#7fe08a" : "#ff7b6e"}; translate: 0 ${-45 * progress}px`;
    }
    if (kind === Kind.BUFF) body.style.filter = `drop-shadow(0 0 ${18 * swing}px #ffd76a)`;
    if (kind === Kind.FALL) body.style.rotate = `${90 * progress}deg`;
  }
  const ready = client.playback.isIdle && client.status === "connected";
  for (const button of skills) button.disabled = !ready || over || turn !== Side.HERO;
  again.hidden = !(ready && over);
  find(document, "h1").textContent = client.status === "connected" ? headline : "Connecting…";
}

requestAnimationFrame(function frame() {
  play();
  if (fight) draw(fight);
  requestAnimationFrame(frame);
});
