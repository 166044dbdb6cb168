// Holds the JavaScript client to the vectors that the Rust one passes, and its decoder to bad input.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Client } from "../js/client.js";
import { decode } from "../js/protobuf.js";
import { parseJoin } from "../js/relay.js";
import { ClientMessage, Effect, ServerMessage } from "../js/wire.js";

const History = { fields: [[1, "values", "sint32", "repeated"]] };
const timing = ({ place, subtype }) => ({ duration: place, blocks: (subtype & 1) > 0, reports: (subtype & 2) > 0 });
const protocol = { version: 3, state: History, command: Effect, effect: Effect, object: History, input: Effect, timing };

function describe({ type, state, packet, playing }) {
  if (type === "snapshot") return [type, state.values];
  if (type === "objects") return [type, packet.objects[0].values];
  return type === "end" ? [type, playing.effect.value] : [type, playing.effect.value, playing.packet.tick, playing.skipped];
}

function drain(next) {
  const items = [];
  for (let item; (item = next()); ) items.push(item);
  return items;
}

test("the client passes the shared vectors", () => {
  const client = new Client(protocol, new Uint8Array(16).fill(9));
  const lines = readFileSync(new URL("vectors.jsonl", import.meta.url), "utf8").trim().split("\n");
  assert.ok(lines.length > 100);
  for (const line of lines) {
    const { now, connect, send, input, receive, expect } = JSON.parse(line);
    if (connect) client.connect();
    if (send !== undefined) client.send({ value: send });
    if (input !== undefined) client.setInput({ value: input });
    for (const [hex, isValid] of receive) {
      (isValid ? assert.doesNotThrow : assert.throws)(() => client.receive(now, Buffer.from(hex, "hex")));
    }
    const cues = drain(() => client.poll(now)).map(describe);
    const sent = drain(() => client.pollTransmit(now)).map((bytes) => Buffer.from(bytes).toString("hex"));
    assert.deepEqual([cues, sent, client.status, client.playback.behind, client.commandsInDoubt], expect);
  }
});

test("noise decodes or throws, and never hangs", () => {
  let seed = 1;
  const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  let decoded = 0;
  for (let round = 0; round < 20_000; round++) {
    const bytes = Uint8Array.from({ length: random(12) }, () => [random(256), random(4), 8 * random(9)][random(3)]);
    try {
      decode(round % 2 ? ServerMessage : ClientMessage, bytes);
      decoded++;
    } catch (error) {
      assert.match(error.message, /ends|invalid|wrong type|not valid/);
    }
  }
  assert.ok(decoded > 1000);
});

test("nesting and the number of items are limited", () => {
  const Tree = { fields: [[1, "branches", () => Tree, "repeated"]] };
  let deep = [];
  for (let depth = 0; depth < 120; depth++) {
    deep = [10, ...(deep.length < 128 ? [deep.length] : [(deep.length & 127) | 128, deep.length >> 7]), ...deep];
  }
  assert.throws(() => decode(Tree, Uint8Array.from(deep)), /too deeply/);
  assert.throws(() => decode(Tree, new Uint8Array(3 << 20).map((_, index) => (index % 2 ? 0 : 10))), /too many/);
});

test("codes are read as people type them", () => {
  for (const text of ["012345", " 012 345 ", "012-345", "０１２３４５", "https://host/#012345"]) {
    assert.deepEqual(parseJoin(text), { code: "012345" });
  }
  assert.deepEqual(parseJoin("https://host/#012345-0123456789abcdef"), { key: "0123456789abcdef" });
  assert.equal(parseJoin("12345"), null);
});
