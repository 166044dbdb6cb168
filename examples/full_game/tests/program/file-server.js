// Serves a folder under /games/wwm/, with no header but each file's type, and prints its port.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

const server = createServer(async (request, response) => {
  const path = new URL(request.url, "http://localhost").pathname.match(/^\/games\/wwm\/(.*)/)?.[1];
  const name = path || "index.html";
  const file = path === undefined ? null : await readFile(join(process.argv[2], name)).catch(() => null);
  response.writeHead(file ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" });
  response.end(file ?? "");
});
server.listen(0, "127.0.0.1", () => console.log(String(server.address().port)));
