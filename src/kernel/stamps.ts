// A stamp says how a path stands on this machine. Unlike a fingerprint it is quick to take, and it differs after a file
// was edited and put back. Only the cache goes by stamps; a record holds none.
import { realpathSync, type BigIntStats } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { INSTALLED, namesIn, statsOf } from '../host/folders.ts';
import { keyOfVariable } from '../host/programs.ts';
import { selected, selectionAt } from '../host/selection.ts';
import { fingerprintOf, foldFolder, MISSING, shortHash, type Aspect } from '../records/fingerprint.ts';
import { changedInputs, type Inputs } from '../records/inputs.ts';

/**
 * 'link' is where a path leads. 'installed' is the packages and builds in a simulator's folder, which its content leaves
 * out. 'variable' is one of the environment's, as the run was started with it.
 */
export type LocalAspect = Aspect | 'link' | 'installed' | 'variable';

/** Stands for the list of all variables. */
export const ALL_NAMES = '=';

export const pathOfVariable = (name: string): string => `$${encodeURIComponent(name)}`;

export const variableOfPath = (path: string): string => decodeURIComponent(basename(path).slice(1));

const environment = new Map(Object.entries(process.env).map(([name, value]) => [keyOfVariable(name), value]));

function variableAt(path: string): string {
  const name = variableOfPath(path);
  const value = name === ALL_NAMES ? [...environment.keys()].sort() : environment.get(keyOfVariable(name));
  return value === undefined ? MISSING : shortHash(value);
}

export interface Stamped {
  /** From the notebook, with `/`. */
  path: string;
  aspect: LocalAspect;
  stamp: string;
  /** Of its content, so that a file which was only installed again still counts as the same. */
  fingerprint?: string;
  /** It was copied or moved and never looked into, so the run may also save it. */
  isOnlyCopied?: boolean;
}

/** All that a result depends on besides code: what its record lists, and what only this machine can tell. */
export interface Footprint extends Inputs {
  stamps: Stamped[];
}

const ofFile = (_: string, { size, mtimeNs, ctimeNs, ino }: BigIntStats): string =>
  [size, mtimeNs, ctimeNs, ino].join();

/** What Godot plays in place of a project's own assets and C#. */
const GODOT_BUILDS = ['.import', '.godot/imported', '.godot/mono/temp/bin'];

function installedIn(folder: string, depth = 0): unknown {
  const selection = selectionAt(folder);
  const top = selection?.folder ?? folder;
  if (!statsOf(top)?.isDirectory() || depth > 8) return [];
  const fold = (path: string): string => foldFolder(join(top, path), ofFile, undefined);
  const builds = statsOf(join(top, 'project.godot')) ? GODOT_BUILDS.map(fold) : [];
  if (selection)
    return [...builds, ...[...selected(selection)].filter((path) => INSTALLED.test(basename(path))).map(fold)];
  return [
    ...builds,
    ...namesIn(top).flatMap((name) => (INSTALLED.test(name) ? fold(name) : installedIn(join(top, name), depth + 1))),
  ];
}

export function stampOf(path: string, aspect: LocalAspect): string {
  try {
    if (aspect === 'variable') return variableAt(path);
    if (aspect === 'link') return realpathSync(path);
    if (aspect === 'installed') return shortHash(installedIn(path));
    return aspect === 'content' ? foldFolder(path, ofFile, INSTALLED) : fingerprintOf(path, aspect);
  } catch {
    return MISSING;
  }
}

export const isStill = ({ path, stamp, fingerprint }: Stamped, now: string, folder: string): boolean =>
  now === stamp || (fingerprint !== undefined && fingerprint === fingerprintOf(resolve(folder, path)));

export const stillHolds = (footprint: Footprint, folder: string): boolean =>
  changedInputs(footprint, folder).length === 0 &&
  footprint.stamps.every((was) => isStill(was, stampOf(resolve(folder, was.path), was.aspect), folder));

/** `stamp` is from just before it was first read. */
export interface Read extends Stamped {
  /** It says more about the machine than about the project, so only the cache goes by it. */
  isLocal: boolean;
  /** How the notebook named it to the library, if it did. */
  declared?: 'data' | 'simulator' | 'argument';
  /** It was seen with two different stamps. */
  isUnsteady?: boolean;
}

/** What one thread has to tell another. Paths are from the notebook. */
export interface DiskUse {
  reads: Read[];
  written: string[];
  untracked?: string;
  isNameRead?: boolean;
}
