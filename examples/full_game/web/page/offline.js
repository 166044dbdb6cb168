// The site's service worker. It keeps one whole version, and takes up a new one once all of that has arrived.

/** `scripts/web` fills this in. */
const SITE = { version: "", files: [""] };

const worker = /** @type {any} */ (self);
/** Several sites may share an origin. */
const PREFIX = `wwm ${worker.registration.scope} `;
const CACHE = PREFIX + SITE.version;

worker.addEventListener("install", (/** @type {any} */ event) => {
  const page = new Request("./", { cache: "reload" });
  // It does not skip waiting: a tab that is open keeps the version that it began with.
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll([page, ...SITE.files])));
});

worker.addEventListener("activate", (/** @type {any} */ event) => {
  const isOld = (/** @type {string} */ name) => name.startsWith(PREFIX) && name !== CACHE;
  const cleared = caches.keys().then((names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name))));
  event.waitUntil(cleared.then(() => worker.clients.claim()));
});

worker.addEventListener("fetch", (/** @type {any} */ event) => {
  const { request } = event;
  const stored = (/** @type {RequestInfo} */ key) => caches.match(key, { cacheName: CACHE });
  // The page comes from the network when it can, so a reload shows a new version at once.
  const answer =
    request.mode === "navigate"
      ? fetch(request, { cache: "no-cache" }).catch(() => stored("./"))
      : stored(request).then((response) => response ?? fetch(request));
  event.respondWith(answer);
});
