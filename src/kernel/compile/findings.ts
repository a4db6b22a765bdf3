// What a compilation learns from the disk: the inputs that records list, and all else that it looked at.
import { relative, resolve, sep } from 'node:path';
import { Tsconfigs, type Tsconfig } from '../../notebook/tsconfig.ts';
import { fingerprintOf } from '../../records/fingerprint.ts';
import type { Program } from '../program.ts';
import { stampOf, type LocalAspect, type Stamped } from '../stamps.ts';

/** It takes full paths, and keeps them as paths from the notebook. */
export class Findings {
  readonly inputs: Program['inputs'] = {};
  readonly externals: Program['externals'] = [];
  /** By file: the tsconfig.json and package.json files that led to it, or changed what it compiles to. */
  readonly settings = new Map<string, Set<string>>();
  readonly tsconfigs = new Tsconfigs((path) => this.look(path, 'content'));
  private readonly stamps = new Map<string, Stamped>();

  constructor(
    readonly folder: string,
    private readonly copies?: ReadonlyMap<string, string>,
  ) {}

  get looks(): Stamped[] {
    return [...this.stamps.values()];
  }

  fromNotebook(full: string): string {
    return relative(this.folder, full).replaceAll(sep, '/');
  }

  fullPath(path: string): string {
    return resolve(this.folder, path);
  }

  /** Gives its stamp. Once that is another, the notebook is compiled again. */
  look(full: string, aspect: LocalAspect): string {
    const [path, key] = [this.fromNotebook(full), `${aspect} ${full}`];
    if (!this.stamps.has(key)) {
      const stamp = stampOf(full, aspect);
      this.stamps.set(key, { path, aspect, stamp, ...(aspect === 'content' && { fingerprint: fingerprintOf(full) }) });
    }
    return this.stamps.get(key)!.stamp;
  }

  /** The one that governs the file. */
  tsconfigOf(file: string): Tsconfig | undefined {
    const tsconfig = this.tsconfigs.nearest(file);
    if (tsconfig?.fault === undefined) return tsconfig;
    throw new Error(
      `Cannot read ${this.fromNotebook(tsconfig.path)}, which says how your code is compiled: ${tsconfig.fault} ` +
        'Mend it, or install or generate what it extends. Or put a tsconfig.json that holds {} nearer to the code.',
    );
  }

  addInput(full: string): void {
    this.inputs[this.fromNotebook(full)] ??= fingerprintOf(this.placeToRead(full));
  }

  placeToRead(full: string): string {
    return this.copies?.get(this.fromNotebook(full)) ?? full;
  }

  addSettings(file: string, settings: readonly string[]): void {
    for (const full of settings) {
      this.addInput(full);
      this.settings.set(file, (this.settings.get(file) ?? new Set<string>()).add(this.fromNotebook(full)));
    }
  }
}
