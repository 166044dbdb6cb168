// What `scripts/web` generates from ../src, where each is documented.

export default function init(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
export function unpack(transfer: Uint8Array): Uint8Array<ArrayBuffer>;
export function tour(): string[];

export class Guest {
  static start(
    page: object,
    canvas: HTMLElement,
    font: Uint8Array,
    settings: string,
    locale: string,
    sampleRate: number,
    hasHost: boolean,
  ): Promise<Guest>;
  unpacked(bytes: Uint8Array, isBackdrop: boolean): void;
  fromMatch(bytes: Uint8Array): void;
  matchEnded(recording?: Uint8Array): void;
  offer(file: Uint8Array): void;
  failed(reason: string): void;
  setPresence(isVisible: boolean, isFocused: boolean): void;
  enterRoom(isOwn: boolean): void;
  opened(): void;
  received(now: number, bytes: Uint8Array): void;
  receivedDatagram(now: number, bytes: Uint8Array): void;
  closed(now: number): void;
  invite(link: string, code: string): void;
  withdraw(reason: string): void;
  phone(peer: number, text?: string): void;
  phoneLeft(peer: number): void;
  key(key: string, code: string, isDown: boolean, shift: boolean, command: boolean): void;
  text(text: string): void;
  point(x: number, y: number, isDown?: boolean): void;
  exchange(now: number): boolean;
  frame(now: number, width: number, height: number, density: number): number | undefined;
  sound(frames: number): Float32Array;
  place(): string;
  standings(): string;
  wantsFullscreen(): boolean;
  wantsAwake(): boolean;
  pad(index: number, isPresent: boolean): void;
  hold(index: number, right: number, forward: number, turn: number): void;
  press(index: number, name: string): void;
  dailyPage(day: number): string;
  restore(scores: string[]): void;
  bundle(name: string, pixels: Uint8Array): void;
  keep(title: string, stages: string[], pixels: Uint8Array): void;
  list(day: number): void;
  open(): void;
  built(message: Uint8Array, count?: number, run?: Uint8Array): void;
  ghost(run: Uint8Array): void;
  report(failure: string, isFatal: boolean): void;
  outline(isShown: boolean): string;
  choose(row: number, column: number, step: number): void;
  setText(text: string): void;
}

export class Prepared {
  constructor(stage: string);
  free(): void;
}

export class Match {
  constructor(stage: Prepared, setup: Uint8Array);
  receive(bytes: Uint8Array): void;
  pause(isPaused: boolean): void;
  advance(now: number): void;
  poll(): Uint8Array<ArrayBuffer> | undefined;
  recording(): Uint8Array | undefined;
  free(): void;
}
