// The relay's limits. Each case has a relay of its own on loopback, which takes its clients' addresses from a header.

import { setTimeout as sleep } from "node:timers/promises";

import { Member } from "../member.js";
import { RELAY, until } from "../programs.js";
import { capped, expectText, MB } from "./case.js";

/** @typedef {(role: "phone" | "screen", join: import("../member.js").Join, address?: number) => Promise<Member>} Enter */

/** @param {unknown} found @param {unknown} wanted @param {string} what */
function expect(found, wanted, what) {
  if (found !== wanted) throw new Error(`${what}: ${found}, and not ${wanted}`);
}

/**
 * @param {(enter: Enter, members: Member[]) => Promise<void>} play
 * @param {import("./case.js").Budget} budget
 * @param {string[]} options
 * @returns {() => Promise<string>}
 */
const onRelay = (play, budget = [10, 100], options = []) => async () => {
  const relay = capped([RELAY, "--listen", "127.0.0.1:0", "--plain", "--behind-proxy", ...options], budget);
  /** @type {Member[]} */
  const members = [];
  try {
    const url = await until("the relay's address", () => relay.lines[0]);
    /** @type {Enter} */
    const enter = (role, join, address = 0) => {
      const member = new Member(url, role, join, { "X-Forwarded-For": `2001:db8:${address.toString(16)}::1` });
      members.push(member);
      return member.answered();
    };
    await play(enter, members);
    expect((await fetch(new URL("/healthz", url), { headers: { "X-Forwarded-For": "192.0.2.1" } })).status, 200, "health");
  } finally {
    members.forEach((member) => member.socket.terminate());
    relay.stop();
  }
  return relay.cost(0);
};

/** A screen and a phone in one room, with the one of this role first. @param {Enter} enter @param {string} role */
async function pair(enter, role) {
  const screen = await enter("screen", "new");
  const phone = await enter("phone", { key: screen.seat?.key ?? "" });
  return role === "phone" ? [phone, screen] : [screen, phone];
}

/** @param {Member} member @param {string} reason */
const isDropped = async (member, reason) => expect(await until(reason, () => member.ending, 60), reason, "the reason");
/** @type {(count: number, enter: (index: number) => Promise<Member>) => Promise<Member[]>} */
const crowd = (count, enter) => Promise.all(Array.from({ length: count }, (_, index) => enter(index)));
const seated = (/** @type {Member[]} */ members) => members.filter((member) => member.seat).length;

/** @param {string} role @param {number} bytes */
const messageSize = (role, bytes) =>
  onRelay(async (enter) => {
    const [sender, receiver] = await pair(enter, role);
    sender.send(`m${"a".repeat(bytes)}`);
    await until("the message", () => receiver.heard === 1);
    sender.send(`m${"a".repeat(10 * bytes)}`);
    await isDropped(sender, "too-large");
    const [flooder] = await pair(enter, role);
    flooder.send(`m${"a".repeat(200 * MB)}`);
    await until("the end of a connection", () => flooder.ending);
  });

/** @param {string} role @param {number} rate */
const messageRate = (role, rate) =>
  onRelay(async (enter) => {
    const [sender, receiver] = await pair(enter, role);
    const send = (/** @type {number} */ count) => Array.from({ length: count }, () => sender.send("mtilt"));
    for (let tenth = 0; tenth < 80; tenth++) {
      send(0.095 * rate);
      receiver.send(".");
      await sleep(100);
    }
    await until("every message", () => receiver.heard === 80 * Math.floor(0.095 * rate));
    send(50 * rate);
    // Closing on a flood that is still arriving resets the connection, which can overtake the reason.
    expectText(await until("the end of a connection", () => sender.ending), /too-fast|closed/);
  }, [20, 100]);

/** @type {import("./case.js").Cases} */
export const relay = {
  "relay: 8 KiB from a phone, and far more": messageSize("phone", 8 << 10),
  "relay: 256 KiB from a screen, and far more": messageSize("screen", 256 << 10),
  "relay: 190 messages a second from a phone, and far more": messageRate("phone", 200),
  "relay: 3,040 messages a second from a screen, and far more": messageRate("screen", 3200),
  "relay: 16 of 100 phones in a room": onRelay(async (enter) => {
    const key = (await enter("screen", "new")).seat?.key ?? "";
    const phones = await crowd(100, () => enter("phone", { key }));
    expect(seated(phones), 16, "seats");
    expect(phones.filter((phone) => phone.ending === "room-full").length, 84, "refusals");
  }),
  "relay: 256 of 900 rooms from one address": onRelay(async (enter) => {
    expect(seated(await crowd(900, () => enter("screen", "new"))), 256, "seats");
    expect(seated([await enter("screen", "new", 1)]), 1, "seats for another address");
  }),
  // The default of 20,000 needs more open files than systems usually allow; scripts/load-relay holds 10,000.
  "relay: 300 of 900 connections in all": onRelay(async (enter, members) => {
    expect(seated(await crowd(900, (address) => enter("screen", "new", address))), 300, "seats");
    members.forEach((member) => member.send("b"));
    await until("all to have left", () => members.every((member) => member.ending));
    await sleep(1000);
  }, [10, 100], ["--max-connections", "300"]),
  "relay: 40 of 200 wrong codes": onRelay(async (enter) => {
    const guessers = await crowd(200, () => enter("phone", { code: "000000" }));
    expect(guessers.filter((phone) => phone.ending === "wrong-code").length, 40, "guesses");
    expect(guessers.filter((phone) => phone.ending === "too-many-guesses").length, 160, "refusals");
  }),
  "relay: 200 MB for a phone that does not read": onRelay(async (enter) => {
    const [screen, phone] = await pair(enter, "screen");
    phone.socket.pause();
    for (let count = 0; count < 800; count++) screen.send(`m${"a".repeat(256 << 10)}`);
    await until("the screen's messages to leave", () => screen.socket.bufferedAmount === 0);
    phone.socket.resume();
    await until("the end of the phone's connection", () => phone.ending);
    expect(screen.ending, null, "the screen's ending");
    expect(seated([await enter("phone", { token: phone.seat?.token ?? "" })]), 1, "resumed seats");
  }, [30, 100]),
  "relay: 12 s of silence, and more": onRelay(async (enter) => {
    const screen = await enter("screen", "new");
    await sleep(12_000);
    expect(screen.ending, null, "the ending");
    await isDropped(screen, "closed");
  }),
  "relay: 50,000 of 60,000 rooms": onRelay(async (enter, members) => {
    let rooms = 0;
    for (let address = 0; address < 300; address++) {
      rooms += seated(await crowd(200, () => enter("screen", "new", address)));
      members.splice(0).forEach((member) => member.socket.terminate());
    }
    expect(rooms, 50_000, "rooms");
    await isDropped(await enter("screen", "new", 300), "busy");
  }, [120, 200]),
};
