// Plays what the game mixes, as short buffers end to end. An audio worklet could not share the game's memory.

const PIECE = 1024;
const FILL_MS = 20;
/** How far ahead sound is mixed: at first, and at most after slow frames have left gaps. */
const [LEAST_LEAD, MOST_LEAD] = [0.08, 0.25];

export class Speaker {
  #context = new AudioContext();
  /** Where the next piece begins. Counted in samples, so that pieces meet without a click. */
  #next = 0;
  #lead = LEAST_LEAD;

  constructor() {
    // A browser starts sound only inside a tap or a key press.
    const follow = () => void (document.hidden ? this.#context.suspend() : this.#context.resume()).catch(() => {});
    for (const type of ["pointerup", "keydown", "visibilitychange"]) document.addEventListener(type, follow);
  }

  get sampleRate() {
    return this.#context.sampleRate;
  }

  /** @param {import("./game.js").Game} game */
  play(game) {
    window.setInterval(() => game.guest && this.#context.state === "running" && this.#fill(game.guest), FILL_MS);
  }

  /** @param {import("./wwm.js").Guest} guest */
  #fill(guest) {
    const { currentTime, sampleRate, destination } = this.#context;
    const hasGap = this.#next < currentTime * sampleRate;
    this.#lead = hasGap ? Math.min(MOST_LEAD, this.#lead + 0.03) : Math.max(LEAST_LEAD, this.#lead - 0.0001);
    if (hasGap) this.#next = Math.ceil(currentTime * sampleRate) + PIECE;
    for (; this.#next < (currentTime + this.#lead) * sampleRate; this.#next += PIECE) {
      const [mixed, buffer] = [guest.sound(PIECE), this.#context.createBuffer(2, PIECE, sampleRate)];
      for (const side of [0, 1]) {
        const samples = buffer.getChannelData(side);
        for (let index = 0; index < PIECE; index++) samples[index] = mixed[2 * index + side];
      }
      const source = new AudioBufferSourceNode(this.#context, { buffer });
      source.connect(destination);
      source.start(this.#next / sampleRate);
    }
  }
}
