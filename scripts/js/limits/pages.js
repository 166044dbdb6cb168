// Pictures, their boxes, saved pages and addresses.

import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";

import { blocksPng, chunk, png } from "../png.js";
import { GAME } from "../programs.js";
import { file, isRefused, MB, WORK, works } from "./case.js";

const build = (/** @type {string} */ page) => [GAME, "build", page, "--out", join(WORK, "out")];
const capture = (/** @type {string} */ page) => [GAME, "capture", page, "--json", "--out", join(WORK, "out")];
const blocks = (/** @type {number} */ width, /** @type {number} */ height) =>
  build(file("page.png", blocksPng(width, height)));
const TEXT = `<!doctype html><p>${"Roll on. ".repeat(200)}`;
/** With the browser's processes. @type {import("./case.js").Budget} */
const CAPTURE = [30, 800];

/** @param {number} width @param {number} height */
function white(width, height) {
  const row = Buffer.alloc(3 * width, 255);
  return build(file("page.png", png(width, height, () => row)));
}

/** A picture with this many boxes beside it. @param {number} count @param {string} kind */
function boxed(count, kind) {
  const box = (/** @type {unknown} */ _, /** @type {number} */ n) => {
    const url = kind === "link" ? `https://wwm.invalid/${n}` : undefined;
    return { kind, x: (n * 37) % 1200, y: (n * 53) % 6300, width: 20 + (n % 400), height: 20 + (n % 300), url };
  };
  file("page.json", JSON.stringify({ boxes: Array.from({ length: count }, box) }));
  return blocks(1280, 6400);
}

/** Serves `/N`, whose script leads to `/N-1`, and text at every other path. @param {(origin: string) => Promise<string>} use */
async function served(use) {
  const server = createServer((request, response) => {
    const left = Number(request.url?.slice(1));
    response.setHeader("Content-Type", "text/html");
    response.end(left > 0 ? `<script>location = "/${left - 1}"</script>` : TEXT);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return use(`http://127.0.0.1:${port}`).finally(() => server.close());
}

/** @type {import("./case.js").Cases} */
export const pages = {
  "picture of 13 million pixels, for comparison": () => works(blocks(2560, 5000), [4, 200]),
  "picture of 128 million pixels, tall": () => works(blocks(2560, 50_000), [40, 650]),
  "picture of 128 million pixels, tallest": () => works(blocks(1600, 80_000), [60, 650]),
  "picture of 128 million pixels, tall and too wide": () => works(blocks(3000, 42_600), [60, 650]),
  "picture of 128 million pixels, square": () => works(blocks(11_300, 11_300), [40, 650]),
  "picture of 3,600 million pixels"() {
    const header = Buffer.from([0, 0, 0xea, 0x60, 0, 0, 0xea, 0x60, 8, 2, 0, 0, 0]);
    const small = blocksPng(64, 64);
    const huge = Buffer.concat([small.subarray(0, 8), chunk("IHDR", header), small.subarray(33)]);
    return isRefused(build(file("page.png", huge)), /limit of 128 million/);
  },
  "picture 50 times as tall as wide": () => works(blocks(640, 32_000), [40, 1500], /stage-38/),
  "picture 12,000 times as tall as wide": () => isRefused(white(100, 1_200_000), /100000 a side/),
  "picture 900 times as tall as wide": () => isRefused(white(100, 90_000), /50 times as tall/),
  "picture 26 times as wide as tall": () => works(blocks(2600, 100), [3, 200]),
  "picture 30 million times as wide as tall": () => isRefused(white(60_000_000, 2), /100000 a side/),
  "picture 900 times as wide as tall": () => isRefused(white(90_000, 100), /26 times as wide/),
  "picture file of 255 MB": () =>
    works(build(file("page.png", blocksPng(1280, 800, [chunk("paDd", Buffer.alloc(255 * MB))]))), [10, 700]),
  "picture file of 8 GB": () => isRefused(build(file("page.png", blocksPng(64, 64), 8192 * MB)), /limit of 256 MB/),

  "boxes: 100,000 pictures": () => works(boxed(100_000, "img"), [10, 300]),
  "boxes: 100,000 links": () => works(boxed(100_000, "link"), [10, 300]),
  "boxes: 250,000": () => isRefused(boxed(250_000, "img"), /limit is 100000/),
  "boxes: a title of 15 MB"() {
    file("page.json", JSON.stringify({ title: "a".repeat(15 * MB) }));
    return works(blocks(1280, 800), [3, 200]);
  },
  "boxes: a million nested lists"() {
    file("page.json", `{"other": ${"[".repeat(1e6)}`);
    return isRefused(blocks(1280, 800), /not a valid file of page boxes/);
  },
  "boxes: a file of 8 GB"() {
    file("page.json", "{}", 8192 * MB);
    return isRefused(blocks(1280, 800), /limit of 16 MB/);
  },

  "capture: HTML of 127 MB": () =>
    works(capture(file("page.html", TEXT + `<!--${"-a".repeat(MB / 2)}-->`.repeat(127))), [60, 1500]),
  "capture: HTML of 8 GB": () => isRefused(capture(file("page.html", TEXT, 8192 * MB)), /limit of 128 MB/),
  "capture: MHTML of 8 GB": () =>
    isRefused(capture(file("page.mhtml", "Content-Type: multipart/related\r\n", 8192 * MB)), /limit of 128 MB/),
  "capture: a page of 6,390 pixels": () =>
    works(capture(file("page.html", `${TEXT}<body style="margin: 0"><p style="position: absolute; top: 6300px; margin: 0; height: 90px">End`)), CAPTURE, /"height":6390/),
  "capture: a page of a million pixels": () =>
    works(capture(file("page.html", `${TEXT}<p style="margin-top: 1000000px">End`)), CAPTURE, /warning.*"height":6400/s),
  "capture: five redirects": () => served((origin) => works(capture(`${origin}/5`), CAPTURE)),
  "capture: 1,000 redirects": () => served((origin) => isRefused(capture(`${origin}/1000`), /redirect/, CAPTURE)),
  "capture: an address of 7,990 bytes": () => served((origin) => works(capture(`${origin}/`.padEnd(7990, "a")), CAPTURE)),
  "capture: an address of 100,000 bytes": () =>
    served((origin) => isRefused(capture(`${origin}/`.padEnd(100_000, "a")), /not a web address/)),
};
