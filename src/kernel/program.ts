// A compiled notebook, as the compiler makes it and the kernel's threads load it.
import type { ImportKind } from 'esbuild-wasm';
import type { Joined } from '../notebook/module.ts';
import type { CodeCell } from '../records/staleness.ts';
import type { Key, Site } from './keys/keys.ts';
import type { Stamped } from './stamps.ts';

/** The global through which a notebook's bundle reaches its kernel. */
export const BRIDGE = '__gaRun';

/** The name of the bundle in stack traces, and of the notebook in its source map. */
export const BUNDLE = 'ga-run-bundle';

export const ENTRY = 'ga-run-notebook.ts';

export interface ProgramCell extends CodeCell {
  key?: Key;
  sites: (Omit<Site, 'offset'> & { line: number; column: number })[];
  /** What the cells down to this one import, and what later ones import that may change something as it loads. */
  files: string[];
  packages: string[];
  /** A hash of which of those each import leads to, and of the order in which they load. */
  links: string;
}

/** A compiled notebook. */
export interface Program extends Pick<Joined, 'starts'> {
  bundle: string;
  sourceMap: string;
  cells: ProgramCell[];
  /** Hashes of the local files as they were bundled. */
  inputs: Record<string, string>;
  /** All else that the compiler went by, such as a path at which it found no file. */
  looks: Stamped[];
  /** The bundle imports each of these by a placeholder, since where a package lies is no part of the program. */
  externals: External[];
}

export interface External {
  placeholder: string;
  /** As the importer has it, and as Node is to be asked for it. */
  written: string;
  specifier: string;
  importer: string;
  kind: ImportKind;
}
