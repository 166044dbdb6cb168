// Gathers tilt samples in a browser, for the wwm-tilt-input crate.

/**
 * What the phone knows. `beta` and `gamma` are `Sample::orientation`, `motion` is `Sample::motion`, and
 * `none` is `Sample::NO_SENSOR`. With none of them it is `Sample::HEARTBEAT`.
 * @typedef {{beta?: number, gamma?: number, motion?: number[], none?: true, screen_angle: number}} Sample
 */

/**
 * What `Message` reads. Any one message may be the only one that arrives, so each repeats the last two fields.
 * @typedef {Sample & {user_agent: string, recenters: number}} Message
 */

/**
 * `insecure`: the page did not come over HTTPS. `denied`: on iOS this lasts until Safari is restarted.
 * @typedef {"idle" | "waiting" | "live" | "none" | "denied" | "insecure"} SensorState
 */

/** How far the picture is turned counter-clockwise: 0, 90, 180 or 270. */
export function screenAngle() {
  // iPads and Safari 16.4 get `screen.orientation.angle` wrong, so the older property goes first.
  const angle = typeof window.orientation === "number" ? window.orientation : (screen.orientation?.angle ?? 0);
  return (angle + 360) % 360;
}

/** Asks both sensors at once: the tap's right to ask does not outlast an `await`. */
async function isPermitted() {
  /** @type {any[]} */
  const sensors = [window.DeviceOrientationEvent, window.DeviceMotionEvent];
  const answers = await Promise.allSettled(sensors.map(async (sensor) => sensor?.requestPermission?.()));
  return answers.some((answer) => answer.status === "fulfilled" && answer.value !== "denied");
}

export class TiltSensor {
  /** @type {SensorState} */
  state = "idle";
  /** @type {Omit<Sample, "screen_angle">} */
  #reading = {};
  #options;
  #heartbeat = 0;
  #patience = 0;
  #recenters = 0;

  /**
   * @param {object} options
   * @param {(message: Message) => void} options.onSample Gets each new sample, and the last again as a heartbeat.
   * @param {(state: SensorState) => void} [options.onState]
   * @param {number} [options.heartbeat] Milliseconds of silence before the last sample is repeated.
   * @param {number} [options.patience] Milliseconds without a sample that mean "no sensor".
   */
  constructor({ onSample, onState = () => {}, heartbeat = 200, patience = 1500 }) {
    this.#options = { onSample, onState, heartbeat, patience };
  }

  /** Starts listening. Call it inside a tap, before any `await`: iOS asks the player only then. */
  async start() {
    this.stop();
    if (!window.isSecureContext) return this.#fail("insecure");
    const permitted = isPermitted();
    this.#enter("waiting");
    this.#emit();
    // Listen in any case: a permission given before a reload can hold although asking without a tap fails.
    window.addEventListener("deviceorientation", this.#onOrientation);
    window.addEventListener("devicemotion", this.#onMotion);
    // "Granted" does not mean that there is a sensor: only a real sample does.
    const failure = (await permitted) ? "none" : "denied";
    if (this.state !== "waiting") return;
    window.clearTimeout(this.#patience);
    this.#patience = window.setTimeout(() => this.#fail(failure), failure === "none" ? this.#options.patience : 300);
  }

  /** Stops listening, and the heartbeat. */
  stop() {
    window.removeEventListener("deviceorientation", this.#onOrientation);
    window.removeEventListener("devicemotion", this.#onMotion);
    window.clearTimeout(this.#heartbeat);
    window.clearTimeout(this.#patience);
    this.#reading = {};
    this.state = "idle";
  }

  /** Asks the receiver to take the present pose as neutral. */
  recenter() {
    this.#recenters++;
    if (this.state !== "idle") this.#emit();
  }

  /** @returns {Sample} The newest sample. */
  get sample() {
    return { ...this.#reading, screen_angle: screenAngle() };
  }

  /** @param {DeviceOrientationEvent} event */
  #onOrientation = ({ beta, gamma }) => {
    if (beta === null || gamma === null) return;
    // The accelerometer alone is only the fallback: it mistakes every shake for tilt.
    window.removeEventListener("devicemotion", this.#onMotion);
    this.#read({ beta: round(beta), gamma: round(gamma) });
  };

  /** @param {DeviceMotionEvent} event */
  #onMotion = ({ accelerationIncludingGravity: a }) => {
    if (a?.x == null || a.y === null || a.z === null || Math.hypot(a.x, a.y, a.z) === 0) return;
    this.#read({ motion: [a.x, a.y, a.z].map(round) });
  };

  /** @param {Omit<Sample, "screen_angle">} reading */
  #read(reading) {
    window.clearTimeout(this.#patience);
    this.#reading = reading;
    this.#enter("live");
    this.#emit();
  }

  /** @param {SensorState} state */
  #fail(state) {
    this.#reading = { none: true };
    this.#enter(state);
    this.#emit();
  }

  /** @param {SensorState} state */
  #enter(state) {
    if (state === this.state) return;
    this.state = state;
    this.#options.onState(state);
  }

  #emit() {
    window.clearTimeout(this.#heartbeat);
    this.#heartbeat = window.setTimeout(() => this.#emit(), this.#options.heartbeat);
    this.#options.onSample({ ...this.sample, user_agent: navigator.userAgent, recenters: this.#recenters });
  }
}

/** Hundredths are finer than any hand, and keep messages short. @param {number} value */
function round(value) {
  return Math.round(value * 100) / 100;
}
