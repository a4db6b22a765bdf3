// A compiled notebook, as the compiler makes it and the kernel's threads load it.
import type { Joined } from '../notebook/module.ts';
import type { CodeCell } from '../records/staleness.ts';

/** The global through which a notebook's bundle reaches its kernel. */
export const BRIDGE = '__gaRun';

/** The name of the bundle in stack traces, and of the notebook in its source map. */
export const BUNDLE = 'ga-run-bundle';

export const ENTRY = 'ga-run-notebook.ts';

export interface ProgramCell extends CodeCell {
  /** Like `code`, but blind to the values that its sweeps go over. */
  looseCode: string;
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
  /** Paths at which an import would have found its file first, had there been one. */
  absent: string[];
  /** The bundle imports each of these by a placeholder, since where a package lies is no part of the program. */
  externals: { placeholder: string; specifier: string; importer: string }[];
}
