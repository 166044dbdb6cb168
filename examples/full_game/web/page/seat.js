// Remembers a player's seat in a room: across a reload, and for a minute after the tab has been closed.

import { kept } from "/dom.js";

/** @typedef {{isOwn: boolean, path: string, token: number[]}} Seat */

/** As long as a room keeps a seat. */
const KEEP_MS = 60_000;
const REFRESH_MS = 3000;
const TAB_KEY = `room ${location.pathname}`;
const PREFIX = "wwm-seat ";

/** @type {Seat | null} */
let current = null;
/** Lets go of the lock by which other tabs see that the seat is in use. */
let release = () => {};

/** The seat's name in storage, and that of its lock. @param {Seat} seat */
function nameOf(seat) {
  return PREFIX + seat.token.join();
}

/** Private browsing can make storage throw; then a seat lasts only as long as the tab. @param {() => void} work */
function withStorage(work) {
  try {
    work();
  } catch {
    // Nothing is stored.
  }
}

function refresh() {
  const seat = current;
  if (!seat) return;
  withStorage(() => localStorage.setItem(nameOf(seat), JSON.stringify({ seat, link: location.pathname, at: Date.now() })));
}

/** @param {Seat | null} seat */
export function keepSeat(seat) {
  const old = current;
  if (seat === old) return;
  if (old) withStorage(() => localStorage.removeItem(nameOf(old)));
  release();
  current = seat;
  kept(TAB_KEY, JSON.stringify(seat));
  if (!seat) return;
  const released = new Promise((resolve) => (release = () => resolve(null)));
  navigator.locks?.request(nameOf(seat), () => released).catch(() => {});
  refresh();
}

/** This tab's seat, or else one at this link that a closed tab has left. @returns {Promise<Seat | null>} */
export async function findSeat() {
  /** @type {Seat | null} */
  let found = JSON.parse(kept(TAB_KEY) ?? "null");
  // Without locks, a seat that another tab still uses could not be told from one that is free.
  const locks = await navigator.locks?.query().catch(() => null);
  withStorage(() => {
    for (const name of Object.keys(localStorage).filter((name) => name.startsWith(PREFIX))) {
      if (!locks || locks.held?.some((lock) => lock.name === name)) continue;
      const { seat, link, at } = JSON.parse(localStorage.getItem(name) ?? "{}");
      if (Date.now() - at > KEEP_MS) localStorage.removeItem(name);
      else if (link === location.pathname) found ??= seat;
    }
  });
  return found;
}

window.setInterval(refresh, REFRESH_MS);
window.addEventListener("pagehide", refresh);
