// The playback queue: the twin of the Rust `Playback`. Times are in milliseconds.

import { GRACE, HURRY_AFTER, HURRY_SPEED, SKIP_AFTER } from "./wire.js";

/** @typedef {{duration?: number, blocks?: boolean, reports?: boolean}} Timing */
/** @typedef {{hurryAfter?: number, hurrySpeed?: number, skipAfter?: number, grace?: number}} PlaybackOptions */
/**
 * @template E, O
 * @typedef {{tick: number, effects: E[], objects: O[]}} Packet
 */
/**
 * An effect in its turn. If `skipped`, apply its change of state but do not show it.
 * @template E, O
 * @typedef {{effect: E, packet: Packet<E, O>, timing: Timing, skipped: boolean, start: number, end: number}} Playing
 */
/**
 * @template S, E, O
 * @typedef {{type: "snapshot", state: S} | {type: "objects", packet: Packet<E, O>}
 *   | {type: "start", playing: Playing<E, O>} | {type: "end", playing: Playing<E, O>}} Cue
 */

/** @template S, E, O */
export class Playback {
  /** @type {{at: number, cue: Cue<S, E, O>}[]} */
  #queue = [];
  /** The queue's front: `shift` would make a long queue quadratic. */
  #next = 0;
  /** @type {Playing<E, O>[]} */
  #active = [];
  #timing;
  #options;
  #lastNow = 0;
  #clock = 0;
  #blockedUntil = 0;
  #busyUntil = 0;
  #newestStart = 0;
  #skippedUntil = 0;
  #hurrying = false;

  /** @param {(effect: E) => Timing} [timing] @param {PlaybackOptions} [options] */
  constructor(timing = () => ({}), options = {}) {
    this.#timing = timing;
    this.#options = { hurryAfter: HURRY_AFTER, hurrySpeed: HURRY_SPEED, skipAfter: SKIP_AFTER, grace: GRACE, ...options };
  }

  /** Whatever is before a snapshot is applied without being shown. @param {number} now @param {S} state */
  pushSnapshot(now, state) {
    this.skip(now);
    this.#queue.push({ at: this.#clock, cue: { type: "snapshot", state } });
  }

  /** @param {number} now @param {Packet<E, O>} packet */
  pushPacket(now, packet) {
    this.#advance(now);
    let start = Math.max(this.#clock, this.#blockedUntil);
    this.#newestStart = start;
    if (packet.objects.length > 0) this.#queue.push({ at: start, cue: { type: "objects", packet } });
    for (const effect of packet.effects) {
      const timing = this.#timing(effect);
      const end = start + (timing.duration ?? 0);
      const playing = { effect, packet, timing, skipped: false, start, end };
      this.#queue.push({ at: start, cue: { type: "start", playing } });
      this.#busyUntil = Math.max(this.#busyUntil, end);
      if (timing.blocks) start = end;
    }
    this.#blockedUntil = start;
    if (this.behind > this.#options.skipAfter) this.#jumpTo(this.#newestStart);
    this.#hurrying ||= this.behind > this.#options.hurryAfter;
  }

  /**
   * The next cue that is due. Call it until it returns null.
   * @param {number} now
   * @returns {Cue<S, E, O> | null}
   */
  poll(now) {
    this.#advance(now);
    const at = this.#queue[this.#next]?.at ?? Infinity;
    if (this.#active[0]?.end <= Math.min(this.#clock, at)) return { type: "end", playing: this.#active.splice(0, 1)[0] };
    if (at > this.#clock) return null;
    const { cue } = this.#queue[this.#next++];
    if (this.#next * 2 > this.#queue.length) [this.#queue, this.#next] = [this.#queue.slice(this.#next), 0];
    if (cue.type === "start") {
      const { playing } = cue;
      playing.skipped = playing.end <= this.#clock && (at < this.#skippedUntil || this.#clock - at > this.#options.grace);
      if (playing.timing.reports || playing.end > at) {
        let place = this.#active.length;
        while (place > 0 && this.#active[place - 1].end > playing.end) place--;
        this.#active.splice(place, 0, playing);
      }
    }
    return cue;
  }

  /** The effects that are playing as of the last poll, each with its progress from 0 to 1. */
  get active() {
    return this.#active.map((playing) => ({
      playing,
      progress: this.#clock < playing.end ? (this.#clock - playing.start) / (playing.end - playing.start) : 1,
    }));
  }

  /** Ends everything queued so far. Its cues still come, in order. @param {number} now */
  skip(now) {
    this.#advance(now);
    this.#jumpTo(this.#busyUntil);
  }

  /** How long until the newest packet begins, at normal speed. */
  get behind() {
    return Math.max(0, this.#newestStart - this.#clock);
  }

  /** Whether nothing is playing or waiting. */
  get isIdle() {
    return this.#next === this.#queue.length && this.#active.length === 0;
  }

  /** @param {number} time */
  #jumpTo(time) {
    if (time > this.#clock) this.#clock = this.#skippedUntil = time;
  }

  /** @param {number} now */
  #advance(now) {
    const elapsed = Math.max(0, now - this.#lastNow);
    this.#lastNow += elapsed;
    this.#clock += elapsed;
    if (this.#hurrying) {
      this.#clock += Math.min(elapsed * Math.max(0, this.#options.hurrySpeed - 1), this.behind);
      this.#hurrying = this.behind > 0;
    }
  }
}
