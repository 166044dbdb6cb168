// Gamepads in the standard layout. A browser tells only of their coming and going, so they are read on a timer.

const POLL_MS = 12;
/** By their indices in the standard layout. */
const BUTTONS = ["south", "east", "west", "north", "left-shoulder", "right-shoulder", "", "", "select", "start"];
const [UP, DOWN, LEFT, RIGHT] = [12, 13, 14, 15];
/** A stick moves a menu's focus when it passes the first, and again after it has been back within the second. */
const FLICK = [0.65, 0.35];

/** @param {import("./game.js").Game} game */
export function followGamepads(game) {
  /** What each pad held at the last look. @type {Map<number, Set<string>>} */
  const pads = new Map();
  let timer = 0;

  /** @param {Gamepad} pad @param {Set<string>} before */
  function read({ index, axes: [x = 0, y = 0, turn = 0], buttons }, before) {
    const isDown = (/** @type {number} */ button) => Number(buttons[button]?.pressed ?? false);
    const [right, forward] = [x + isDown(RIGHT) - isDown(LEFT), -y + isDown(UP) - isDown(DOWN)];
    const pushes = Object.entries({ right, left: -right, up: forward, down: -forward });
    const flicks = pushes.filter(([name, push]) => push > FLICK[Number(before.has(name))]).map(([name]) => name);
    const held = new Set([...BUTTONS.filter((name, button) => name && isDown(button)), ...flicks]);
    pads.set(index, held);
    for (const name of held) if (!before.has(name)) game.act((guest) => guest.press(index, name));
    game.tell((guest) => guest.hold(index, right, forward, turn));
  }

  /** @param {GamepadEvent} event */
  function onChange({ type, gamepad: { index } }) {
    const isPresent = type === "gamepadconnected";
    if (isPresent) pads.set(index, new Set());
    else pads.delete(index);
    game.act((guest) => guest.pad(index, isPresent));
    window.clearInterval(timer);
    if (pads.size === 0) return;
    timer = window.setInterval(() => {
      for (const pad of navigator.getGamepads()) {
        const before = pad && pads.get(pad.index);
        if (before) read(pad, before);
      }
    }, POLL_MS);
  }
  window.addEventListener("gamepadconnected", onChange);
  window.addEventListener("gamepaddisconnected", onChange);
}
