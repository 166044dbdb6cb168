// What a page without a host does for the game: it builds, stores and shares. Nothing leaves the device.

import { $ } from "/dom.js";
import { word } from "/words.js";
import { fromFragment, isChallenge, toLink } from "./challenge.js";
import { download, get } from "./files.js";
import { followFiles } from "./input.js";
import { Store } from "./store.js";
import { tour } from "./wwm.js";

/** @typedef {import("./building.js").Order} Order */
/** @typedef {{identity: string, title: string, thumbnail: Uint8Array, files: Uint8Array}} Kept */
/** @typedef {{title: string, stages: string[], thumbnail: Uint8Array}} OwnPage */
/** A match's number and its stage's identity. @typedef {[number, string]} Played */

const BUNDLED_HOST = "https://wwm.invalid/";
const MOST_PAGES = 6;
const MAX_FILE_BYTES = 256 << 20;

/** @param {Uint8Array} pixels */
function squarePicture(pixels) {
  const side = Math.sqrt(pixels.length / 4);
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  canvas.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(pixels), side), 0, 0);
  return canvas.toDataURL("image/jpeg");
}

/** The tab that the extension has left for the game. @returns {Promise<Order>} */
async function takeCaptured() {
  const cache = await caches.open("wwm-capture");
  const [file, boxes] = await Promise.all(["png", "json"].map(async (kind) => (await cache.match(`${BUNDLED_HOST}page.${kind}`))?.blob()));
  await caches.delete("wwm-capture");
  if (file && boxes) return { file, boxes };
  throw JSON.stringify(["not-capturable", "The browser does not let extensions read that tab. Play a screenshot of it instead."]);
}

export class Site {
  /** The address of each card's picture, by its name. @type {Map<string, string>} */
  pictures = new Map();
  #game;
  #store = new Store((error) => this.#report(JSON.stringify(["cannot-store", `This browser cannot keep scores: ${error}`]), false));
  /** @type {Worker | null} */
  #worker = null;
  /** Counts loads, so that a cancelled one can tell. */
  #load = 0;
  /** What `PageChoice::File` stands for. @type {() => Promise<Order>} */
  #opened = async () => ({});

  /** @param {import("./game.js").Game} game */
  constructor(game) {
    this.#game = game;
    followFiles((file) => this.#openFile(file));
    window.addEventListener("hashchange", () => this.#followLink());
    $("share-done").onclick = () => ($("share").hidden = true);
  }

  async start() {
    const scores = await this.#store.all("scores");
    this.#game.act((guest) => guest.restore(scores));
    this.#followLink();
    await Promise.all(tour().map((name) => this.#showCard(name)));
    const backdrop = this.#build({ bundled: "shop" }, ({ message }) => {
      if (message) this.#game.act((guest) => guest.unpacked(message, true));
    });
    // The game can be played without either.
    await backdrop.catch(() => {});
    navigator.serviceWorker?.register("offline.js").catch(() => {});
  }

  cancel() {
    this.#load++;
  }

  /** @param {string} job @param {any} details @param {Uint8Array} bytes */
  async work(job, details, bytes) {
    if (job === "picture") return this.#savePicture(details);
    // The game is still running, and must not be called back yet.
    await Promise.resolve();
    try {
      if (job === "load") await this.#loadPage(details);
      if (job === "watch") await this.#watch(details);
      if (job === "list") await this.#list();
      if (job === "share") await this.#share(details, bytes);
      if (job === "store" && bytes.length > 0) await this.#store.put("runs", details.id, bytes);
      if (job === "store") await this.#store.put("scores", details.id, details.score);
      const ghost = job === "ghost" && details !== null && (await this.#store.get("runs", details));
      if (ghost) this.#game.act((guest) => guest.ghost(ghost));
    } catch (error) {
      this.#report(String(error), job === "load" || job === "watch");
    }
  }

  /** @param {string} failure @param {boolean} isFatal */
  #report(failure, isFatal) {
    this.#game.act((guest) => guest.report(failure, isFatal));
  }

  /** @param {string} name */
  async #showCard(name) {
    const response = await get(`../pages/${name}/card.jpg`);
    const picture = await createImageBitmap(await response.blob());
    const pen = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
    pen?.drawImage(picture, 0, 0);
    const pixels = new Uint8Array(pen?.getImageData(0, 0, picture.width, picture.height).data ?? []);
    this.pictures.set(name, response.url);
    this.#game.act((guest) => guest.bundle(name, pixels));
  }

  /** @param {File} file */
  #openFile(file) {
    this.#opened = async () => {
      if (file.size > MAX_FILE_BYTES) throw JSON.stringify(["too-large", "the file is larger than the limit of 256 MB"]);
      return { file, name: file.name.replace(/\.\w+$/, "") };
    };
    this.#game.act((guest) => guest.open());
  }

  #followLink() {
    const fragment = location.hash;
    if (!isChallenge(fragment) && fragment !== "#captured") return;
    history.replaceState(null, "", location.pathname + location.search);
    this.#opened = async () => {
      if (!isChallenge(fragment)) return takeCaptured();
      const { url, index, difficulty, commands } = await fromFragment(fragment);
      const [name, day] = String(url).slice(BUNDLED_HOST.length).split("/");
      const pages = tour();
      const bundled = name === "daily" ? this.#game.guest?.dailyPage(Number(day)) : pages.find((page) => page === name);
      if (!bundled) throw JSON.stringify(["newer", "the challenge is on a page that this version lacks"]);
      return { bundled, difficulty, day: day === undefined ? undefined : Number(day), only: index, commands };
    };
    this.#game.act((guest) => guest.open());
  }

  /** @param {Order} order @param {(answer: any) => void} onAnswer @returns {Promise<void>} */
  #build(order, onAnswer) {
    const { port1, port2 } = new MessageChannel();
    this.#worker ??= new Worker(new URL("./building.js", import.meta.url), { type: "module" });
    this.#worker.postMessage(order, [port2]);
    return new Promise((resolve, reject) => {
      port1.onmessage = ({ data }) => (data.failure ? reject(data.failure) : data.isDone ? resolve() : onAnswer(data));
    });
  }

  /** @param {string[]} identities @returns {Promise<Uint8Array[]>} */
  async #storedStages(identities) {
    const stored = await Promise.all(identities.map((identity) => this.#store.get("stages", identity)));
    if (stored.length === 0 || stored.includes(undefined)) throw JSON.stringify(["not-found", "the stage is no longer stored"]);
    return stored;
  }

  /** @returns {Promise<OwnPage[]>} The latest first. */
  async #ownPages() {
    return (await this.#store.get("pages", "latest")) ?? [];
  }

  /** @param {OwnPage} page */
  async #keep(page) {
    const others = (await this.#ownPages()).filter((other) => other.stages[0] !== page.stages[0]);
    await this.#store.put("pages", "latest", [page, ...others].slice(0, MOST_PAGES));
  }

  /** @param {{bundled?: string, day?: number, difficulty: string, file?: true, kept?: string, played?: Played[]}} page */
  async #orderFor({ file, kept, played, ...rest }) {
    if (file) return { ...rest, ...(await this.#opened()) };
    if (played) return { stored: await this.#storedStages(played.map(([, stage]) => stage)) };
    if (rest.bundled) return rest;
    const page = (await this.#ownPages()).find((own) => own.stages[0] === kept);
    if (!page) throw JSON.stringify(["not-capturable", "A browser cannot capture another site. Play a screenshot of it."]);
    await this.#keep(page);
    return { stored: await this.#storedStages(page.stages) };
  }

  /** @param {any} page */
  async #loadPage(page) {
    const load = ++this.#load;
    /** @type {Kept[]} */
    const made = [];
    let isChallenge = false;
    try {
      /** @type {Order} */
      const order = await this.#orderFor(page);
      await this.#build(order, async ({ message, count, run, kept }) => {
        isChallenge ||= Boolean(run);
        if (message && load === this.#load) this.#game.act((guest) => guest.built(message, count, run));
        if (!kept) return;
        made.push(kept);
        if (!(await this.#store.has("stages", kept.identity))) await this.#store.put("stages", kept.identity, kept.files);
      });
      if (!order.file || isChallenge) return;
      await this.#keep({ title: made[0].title, thumbnail: made[0].thumbnail, stages: made.map((stage) => stage.identity) });
    } catch (error) {
      if (load === this.#load) throw error;
    }
  }

  /** @param {Played[]} matches */
  async #watch(matches) {
    const load = ++this.#load;
    for (const [id, stage] of matches) {
      const run = await this.#store.get("runs", id);
      await this.#build({ stored: await this.#storedStages([stage]) }, ({ message }) => {
        if (load === this.#load) this.#game.act((guest) => guest.built(message, undefined, run));
      });
    }
  }

  async #list() {
    const pages = await this.#ownPages();
    for (const { stages, thumbnail } of pages) {
      if (!this.pictures.has(stages[0])) this.pictures.set(stages[0], squarePicture(thumbnail));
    }
    this.#game.act((guest) => {
      for (const { title, stages, thumbnail } of pages) guest.keep(title, stages, thumbnail);
      guest.list(Math.floor(Date.now() / 86_400_000));
    });
  }

  /** @param {import("./challenge.js").Challenge & {stage: string, title: string}} match @param {Uint8Array} run */
  async #share(match, run) {
    const saveFile = async () =>
      this.#build({ stored: await this.#storedStages([match.stage]), share: run }, ({ file }) =>
        download(new Blob([file]), match.title, "wwmrec"),
      );
    if (!match.url.startsWith(BUNDLED_HOST)) return saveFile();
    $("link").value = await toLink(match);
    $("share-file").onclick = () => saveFile().catch((error) => this.#report(String(error), false));
    $("share-link").textContent = word("share-link");
    $("share-link").onclick = async () => {
      $("link").select();
      await navigator.clipboard?.writeText($("link").value).then(
        () => ($("share-link").textContent = word("share-copied")),
        () => {},
      );
    };
    $("share").hidden = false;
    $("share-link").focus();
  }

  /** The canvas keeps its picture only until this frame is handed to the display. @param {string} title */
  #savePicture(title) {
    const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
    queueMicrotask(() => canvas.toBlob((file) => file && download(file, title, "png")));
  }
}
