// Runs in the page's own context before its scripts, to learn two things that no other context can: what its
// timers still have to do, and what its closed shadow roots hold. The other scripts work without it, less well.
{
  /**
   * The pending timers. A timer that is set by another, or repeats, keeps the `origin` of the first.
   * @type {Map<number, { origin: number, set: number, due: number, repeats: boolean }>}
   */
  const timers = new Map();
  /** The origin of the timer that is running. @type {number | undefined} */
  let running;
  const now = performance.now.bind(performance);

  for (const name of /** @type {const} */ (["setTimeout", "setInterval"])) {
    window[name] = new Proxy(window[name], {
      apply(start, _, [handler, delay, ...rest]) {
        const wait = Number(delay) || 0;
        const repeats = name === "setInterval" || running !== undefined;
        const timer = { origin: running ?? now(), set: now(), due: now() + wait, repeats };
        const fire = () => {
          if (name === "setTimeout") timers.delete(id);
          timer.set = now();
          timer.due = timer.set + wait;
          running = timer.origin;
          try {
            if (typeof handler === "function") handler.apply(window, rest);
            else window.eval(handler);
          } finally {
            running = undefined;
          }
        };
        const id = start(fire, wait);
        timers.set(id, timer);
        return id;
      },
    });
  }
  for (const name of /** @type {const} */ (["clearTimeout", "clearInterval"])) {
    window[name] = new Proxy(window[name], {
      apply(clear, _, [id]) {
        timers.delete(id);
        clear(id);
      },
    });
  }

  /** The pending frame callbacks. @type {Set<number>} */
  const frames = new Set();
  window.requestAnimationFrame = new Proxy(window.requestAnimationFrame, {
    apply(request, _, [callback]) {
      const id = request((/** @type {number} */ time) => {
        frames.delete(id);
        callback(time);
      });
      frames.add(id);
      return id;
    },
  });
  window.cancelAnimationFrame = new Proxy(window.cancelAnimationFrame, {
    apply(cancel, _, [id]) {
      frames.delete(id);
      cancel(id);
    },
  });

  // `hasTimer` in dom.js asks by this event, and cancelling it means yes.
  addEventListener("wwm-has-timer", (event) => {
    const { since, within, repeating, animating } = JSON.parse(/** @type {CustomEvent} */ (event).detail);
    if (animating && frames.size > 0) event.preventDefault();
    const begin = now() - since;
    for (const timer of timers.values()) {
      // A loop that began earlier gets one turn to notice what happened at `begin`.
      const isRelated = timer.origin >= begin || timer.set < begin;
      if (isRelated && timer.due <= begin + within && (repeating || !timer.repeats)) event.preventDefault();
    }
  });

  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply: (attach, host, [options]) => attach.call(host, { ...options, mode: "open" }),
  });
}
