// What a call's result depends on, besides its code and options: on the lead, from the reads of every thread.
import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import {
  aspectOf,
  ASPECTS,
  fingerprintOf,
  fingerprintOfCopies,
  MISSING,
  UNSTEADY,
  type Aspect,
} from '../../records/fingerprint.ts';
import type { Inputs } from '../../records/inputs.ts';
import { manifestsOf, versionOf } from '../../records/packages.ts';
import type { ProgramCell } from '../program.ts';
import {
  isStill,
  stampOf,
  variableOfPath,
  type Footprint,
  type LocalAspect,
  type Read,
  type Stamped,
} from '../stamps.ts';
import { addRead, allReads, isWritten, knownRead, noteRead, untrackedUse, unwatched } from '../thread/reads.ts';
import { folder, options, program, remark } from '../thread/state.ts';

const fingerprints = new Map<string, string>();
const fingerprintAsRead = fingerprintOfCopies(folder, options.copies);
const versions = new Map<string, string>();

/** It holds for the time of the stamp only if the stamp is found unchanged afterwards, as `footprintOf` sees to. */
export function fingerprintAt({ path, aspect, stamp }: Pick<Read, 'path' | 'aspect' | 'stamp'>): string {
  if (aspect !== 'content') return stamp;
  const key = `${stamp} ${path}`;
  if (!fingerprints.has(key)) fingerprints.set(key, fingerprintAsRead(resolve(folder, path)));
  return fingerprints.get(key)!;
}

function versionNow(name: string): string {
  if (!versions.has(name)) {
    versions.set(name, versionOf(name, folder));
    // Node reads manifests in native code. Through a link, their stamps also tell where it leads.
    for (const { path } of manifestsOf(name, folder)) noteRead(path, 'content');
  }
  return versions.get(name)!;
}

/** What the run writes itself is no part of the project, unless the notebook has named it as an input. */
export const isRecorded = (read: Read): boolean =>
  !read.isLocal && ((read.declared ?? 'argument') !== 'argument' || !isWritten(read));

/** What a record lists. Of several things learnt of one path, the most stands for all. */
export function inputsOf(cell: ProgramCell | undefined): Inputs {
  return unwatched(() => {
    const packages = Object.fromEntries((cell?.packages ?? []).map((name) => [name, versionNow(name)]));
    const rank = ({ aspect, isUnsteady }: Read): number => (isUnsteady ? Infinity : ASPECTS.indexOf(aspect as Aspect));
    const inputs = new Map([
      ...(cell?.files ?? []).map((path) => [path, program.inputs[path]] as const),
      ...allReads()
        .filter((read) => isRecorded(read) && (read.isUnsteady || !cell?.files.includes(read.path)))
        .sort((a, b) => Math.sign(rank(a) - rank(b)) || 0)
        .map((read) => [read.path, read.isUnsteady ? UNSTEADY : fingerprintAt(read)] as const),
    ]);
    return { inputs: Object.fromEntries([...inputs].sort(([a], [b]) => (a < b ? -1 : 1))), packages };
  });
}

/** Marks the inputs that are no longer as they were first seen. */
function markUnsteady(): void {
  for (const read of allReads().filter(isRecorded)) {
    const [full, before] = [resolve(folder, read.path), fingerprintAt(read)];
    // Every thread runs the notebook, so what that writes is written several times over.
    if (isWritten(read)) read.isUnsteady = fingerprintOf(full, read.aspect as Aspect) !== before;
    else read.isUnsteady ||= stampOf(full, read.aspect) !== read.stamp;
    if (read.isUnsteady && isWritten(read) && !options.earlier)
      remark(
        `The notebook itself changes ${read.path}, which it also names as an input. Its results are marked stale and not cached.`,
      );
  }
}

const hadFile = existsSync(options.path);

/** Stops a run whose results would mix two versions of an input, or would be recorded under a name that is gone. */
export function requireSteady(): void {
  unwatched(markUnsteady);
  if (hadFile && options.cache !== 'off' && !unwatched(() => existsSync(options.path)))
    throw new Error(
      `${basename(options.path)} was renamed or removed during the run. Run it again under its new name.`,
    );
  const changed = allReads().find((read) => read.isUnsteady && isRecorded(read) && !isWritten(read));
  if (!changed || options.earlier) return;
  throw new Error(
    `${changed.path} changed during the run, so its results would mix two versions. Run again. ` +
      "If a simulator writes there, leave that out in its files, as with '!*.log' or '!game/saves'.",
  );
}

/** The environment variables that are set and have been read, as hashes. */
export const variablesRead = (): string[] =>
  allReads()
    .filter(({ aspect, stamp }) => aspect === 'variable' && stamp !== MISSING)
    .map(({ path, stamp }) => `${path} ${stamp}`)
    .sort();

/** The names of all that have been read, set or not. */
export const variableNames = (): string[] =>
  allReads()
    .flatMap(({ aspect, path }) => (aspect === 'variable' ? variableOfPath(path) : []))
    .sort();

const stamped = new WeakMap<Read, Stamped>();

function stampedOf(read: Read): Stamped {
  if (!stamped.has(read)) {
    const { path, aspect, stamp, isOnlyCopied } = read;
    const fingerprint = aspect === 'content' && !isWritten(read) ? fingerprintAt(read) : undefined;
    const isAsRead = fingerprint !== undefined && stampOf(resolve(folder, path), aspect) === stamp;
    stamped.set(read, { path, aspect, stamp, isOnlyCopied, ...(isAsRead && { fingerprint }) });
  }
  return stamped.get(read)!;
}

/** Undefined, with a warning, where results may not be cached. */
export function footprintOf(cell: ProgramCell | undefined): Footprint | undefined {
  unwatched(markUnsteady);
  const untracked = untrackedUse();
  if (untracked && options.cache !== 'off')
    remark(
      `This notebook ${untracked}, so ga-run cannot tell what its results depend on. ` +
        'Nothing is cached, and a record may be out of date without saying so.',
    );
  const inputs = inputsOf(cell);
  if (
    untracked ||
    allReads().some((read) => read.isUnsteady && !isWritten(read)) ||
    Object.values(inputs.inputs).includes(UNSTEADY)
  )
    return undefined;
  const local = allReads().filter((read) => !isRecorded(read));
  return { ...inputs, stamps: unwatched(() => local.map(stampedOf)) };
}

/** Whether a cached entry still holds. If so, what its trials read counts as read now. */
export function adopt({ inputs, stamps }: Footprint, cell: ProgramCell): boolean {
  const readNow = (path: string, aspect: LocalAspect, how: Pick<Read, 'isLocal' | 'isOnlyCopied'>): Read => {
    const full = resolve(folder, path);
    return knownRead(full, aspect) ?? { path, aspect, ...how, stamp: stampOf(full, aspect) };
  };
  return unwatched(() => {
    const recorded = Object.keys(inputs).flatMap((path) =>
      cell.files.includes(path) ? [] : readNow(path, aspectOf(inputs[path]), { isLocal: false }),
    );
    const local = stamps.map(({ path, aspect, isOnlyCopied }) =>
      readNow(path, aspect, { isLocal: true, isOnlyCopied }),
    );
    const holds =
      untrackedUse() === undefined &&
      recorded.every((read) => fingerprintAt(read) === inputs[read.path]) &&
      local.every(({ stamp }, i) => isStill(stamps[i], stamp, folder));
    if (!holds) return false;
    for (const read of local) read.isLocal = true;
    [...recorded, ...local].forEach(addRead);
    return true;
  });
}
