// The least that Socket.IO needs to be a relay: rooms, over WebSocket only, with no limits or checks.
// Usage: node socket-io.mjs CERTIFICATE_JSON

import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { Server } from "socket.io";

const { certificate, key } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const https = createServer({ cert: certificate, key });
const io = new Server(https, { transports: ["websocket"], pingInterval: 600_000, serveClient: false });
io.on("connection", (socket) => {
  const { room } = socket.handshake.auth;
  socket.join(room);
  socket.on("m", (text) => socket.to(room).emit("m", text));
});
https.listen(0, "127.0.0.1", () => console.log(https.address().port));
process.stdin.on("end", () => process.exit()).resume();
