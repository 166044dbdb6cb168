// A bare forwarder on Bun's uWebSockets: it hands each message to the room's other member, and checks nothing.
// Usage: bun bun.mjs CERTIFICATE_JSON

/* global Bun */

const { certificate, key } = await Bun.file(process.argv[2]).json();
const firstMembers = new Map();
const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  tls: { cert: certificate, key },
  fetch(request, server) {
    const query = new URL(request.url).searchParams;
    server.upgrade(request, { data: { room: query.get("room"), wantsFiller: query.has("filler") } });
  },
  websocket: {
    idleTimeout: 600,
    sendPings: false,
    open(socket) {
      const other = firstMembers.get(socket.data.room);
      if (other) {
        socket.data.other = other;
        other.data.other = socket;
      } else {
        firstMembers.set(socket.data.room, socket);
      }
      socket.send("w");
    },
    message(socket, text) {
      socket.data.other.send(text);
      if (socket.data.wantsFiller) socket.data.filler ??= setInterval(() => socket.send("."), 50);
    },
    close: (socket) => clearInterval(socket.data.filler),
  },
});
console.log(String(server.port));
process.stdin.on("end", () => process.exit()).resume();
