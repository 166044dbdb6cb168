// Talks to the hub at the URL given, which echoes everything.

import assert from "node:assert/strict";
import { withChromium } from "./chromium.js";

/** Runs in the page. Sends datagrams until 40 are back, if the link has them, and meanwhile 21 messages. */
async function talk(transport) {
  const { TRANSPORTS } = await import("/wwm/link.js");
  const heard = { messages: [], datagrams: 0, isClosed: false };
  const link = TRANSPORTS[transport]("/play", {
    onOpen() {
      for (let number = 0; number < 20; number++) link.send(Uint8Array.of(number, 255));
      link.send(new Uint8Array(60_000).fill(20));
    },
    onMessage: (bytes) => heard.messages.push([bytes[0], bytes.length]),
    onDatagram: (bytes) => (heard.datagrams += Number(bytes.length === 1000)),
    onClose: () => (heard.isClosed = true),
  });
  const deadline = performance.now() + 40_000;
  while (performance.now() < deadline && (heard.messages.length < 21 || (transport === 0 && heard.datagrams < 40))) {
    link.sendDatagram(new Uint8Array(1000));
    await new Promise((resolve) => setTimeout(resolve, 15));
  }
  link.close();
  return heard;
}

await withChromium(async (open) => {
  const page = await open(process.argv[2], { width: 100, height: 100 });
  const messages = Array.from({ length: 21 }, (_, number) => [number, number < 20 ? 2 : 60_000]);
  for (const transport of [0, 1]) {
    const heard = await page.evaluate(talk, transport);
    assert.deepEqual([heard.messages, heard.datagrams >= 40, heard.isClosed], [messages, transport === 0, false]);
  }
});
