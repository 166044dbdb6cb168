// Pairs phones with this page through a relay, and keeps the pairing code in the page's address.

import { kept } from "/dom.js";
import { RelayPeer, parseJoin } from "/wwm/relay.js";

/** This tab's token for the pairing in its address, if that is its own. */
function ownToken() {
  const join = parseJoin(location.hash);
  const token = kept("pairing");
  return join && typeof join === "object" && "key" in join && token?.startsWith(join.key) ? token : null;
}

/** Whether the address came from a tab that runs the game. */
export function isAnothersGame() {
  return parseJoin(location.hash) !== null && !ownToken();
}

/** @param {import("./game.js").Game} game @param {string} url The relay's. @returns {import("./shell.js").Phones} */
export function pairPhones(game, url) {
  let token = ownToken();
  /** @type {number[]} */
  let present = [];
  const relay = new RelayPeer({
    role: "screen",
    url,
    onMessage: (text, from) => game.tell((guest) => guest.phone(from, text)),
    onLeft: (phone) => game.tell((guest) => guest.phoneLeft(phone)),
    onChange() {
      const { seat, rejection } = relay;
      const lost = present.filter((phone) => !relay.present.has(phone));
      present = [...relay.present];
      if (seat) kept("pairing", (token = seat.token));
      if (rejection && token) {
        // The pairing has expired, or a copy of this tab has taken it.
        token = null;
        return relay.join("new");
      }
      game.act((guest) => {
        for (const phone of lost) guest.phone(phone);
        if (seat) guest.invite(`${new URL(url).origin}/#${seat.code}-${seat.key}`, seat.code);
        if (rejection) guest.withdraw(rejection);
      });
    },
  });
  relay.join(token ? { token } : "new");
  return { tell: (peer, text) => relay.present.has(peer) && relay.send(text, peer) };
}
