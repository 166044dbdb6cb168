// What `scripts/web` generates from ../builder/src, where each is documented.

export default function init(options: { module_or_path: Response }): Promise<unknown>;
export function challenge(files: Uint8Array, run: Uint8Array): Uint8Array<ArrayBuffer>;

export class Stages {
  constructor(file: Uint8Array, boxes: Uint8Array | undefined, name: string, difficulty: string, day?: number);
  count(): number;
  load(index: number): Stage;
  run(index: number): Uint8Array | undefined;
  free(): void;
}

export class Stage {
  constructor(files: Uint8Array);
  files(): Uint8Array<ArrayBuffer>;
  message(): Uint8Array<ArrayBuffer>;
  identity(): string;
  title(): string;
  thumbnail(): Uint8Array;
  simulate(commands: Uint8Array): Uint8Array;
  free(): void;
}
