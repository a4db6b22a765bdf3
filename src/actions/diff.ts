// What has changed in a notebook's records since a git revision.
import { spawnSync } from 'node:child_process';
import { basename, dirname } from 'node:path';
import { goalTitle } from '../calls/report.ts';
import { sameJson } from '../input/json.ts';
import { codeCellsOf } from '../kernel/compile/client.ts';
import { recordViews } from '../kernel/stored-outputs.ts';
import { changesOf, type Change } from '../records/compare.ts';
import { folderOf, repositoryOf } from '../records/inputs.ts';
import { decodeRecord, isRecordText, parseRecord, readRecords, type Stored } from '../records/read.ts';
import { recordsFolder, type RunRecord } from '../records/record.ts';
import { brief } from '../views/candidates.ts';
import { bandText } from '../views/goals.ts';
import { viewRowOf } from '../views/table.ts';
import { viewText } from '../views/text.ts';
import { sentence, type Table, type View } from '../views/view.ts';
import type { Opened } from './open.ts';

export interface Difference {
  record: string;
  status: 'same' | 'changed' | 'renamed' | 'added' | 'removed' | 'unreadable';
  cause?: string;
  /** For one that was renamed: its name at the revision. */
  was?: string;
  /** Why the record does not speak for the notebook as it is now. */
  stale?: string;
  changes: Change[];
}

const MOST_ROWS = 200;

const COMMIT = 'Commit the notebook and its .runs folder first.';

function git(folder: string, ...args: string[]): Buffer {
  const { stdout, stderr, status, error } = spawnSync('git', ['--literal-pathspecs', ...args], {
    cwd: folder,
    maxBuffer: 100_000_000,
  });
  if (status !== 0) throw new Error(`git failed: ${error?.message ?? String(stderr).trim()}`);
  return stdout;
}

function recordsAt(notebook: string, revision: string): Stored[] {
  const folder = dirname(notebook);
  if (!repositoryOf(folderOf(notebook)))
    throw new Error(`There is nothing to compare with: ${basename(notebook)} is in no git repository. ${COMMIT}`);
  if (git(folder, 'rev-list', '--all', '--max-count=1').length === 0)
    throw new Error(`There is nothing to compare with: this repository has no commit yet. ${COMMIT}`);
  const listing = git(folder, 'ls-tree', '-z', '--end-of-options', revision, `${basename(recordsFolder(notebook))}/`);
  return [...String(listing).matchAll(/ blob (\w+)\t[^\0]*\/([^/\0]*)\.json\0/g)].flatMap(([, hash, id]) => {
    const bytes = git(folder, 'cat-file', 'blob', hash);
    return isRecordText(decodeRecord(bytes)) ? [parseRecord(id, bytes)] : [];
  });
}

/** What a reviewer wants to know of a record, with its figures as they are printed. */
function factsOf(record: RunRecord): object {
  const { kind, engine, code, inputs, packages, settings, params, result } = record;
  const goals = Object.fromEntries(
    record.goals.map((goal) => [goalTitle(goal), goal.band ? bandText(record, goal) : goal.kind]),
  );
  const facts = {
    kind,
    engine,
    code,
    inputs,
    packages,
    settings,
    params,
    goals,
    trials: result!.trials,
    digest: result!.digest,
  };
  return { ...facts, ...viewRowOf(record).facts(record) };
}

function differenceOf(before: Stored | undefined, after: Stored | undefined): Omit<Difference, 'record'> {
  const cause = after?.fault ?? before?.fault;
  if (cause) return { status: 'unreadable', cause, changes: [] };
  if (!before?.record || !after?.record) return { status: before ? 'removed' : 'added', changes: [] };
  if (before.text === after.text) return { status: 'same', changes: [] };
  const changes = changesOf(factsOf(before.record), factsOf(after.record));
  return { status: 'changed', changes: changes.length > 0 ? changes : changesOf(before.record, after.record) };
}

/** Signs that a record which is gone and one which is new are of one call, the surest first. */
const LIKENESSES: ((record: RunRecord) => unknown)[] = [
  ({ kind, code, result }) => [kind, code, result!.digest],
  ({ kind, result }) => [kind, result!.digest],
  ({ kind, code }) => [kind, code],
  ({ kind, cell, goals }) => [kind, cell.index, cell.call, goals],
];

/** By its id now, the record that a renamed call had. */
function renamesOf(gone: readonly Stored[], added: readonly Stored[]): Map<string, Stored> {
  const [renames, left] = [new Map<string, Stored>(), new Set(gone)];
  for (const signOf of LIKENESSES)
    for (const { id, record } of added.filter((one) => !renames.has(one.id))) {
      const old = [...left].find((one) => record && one.record && sameJson(signOf(one.record), signOf(record)));
      if (old && left.delete(old)) renames.set(id, old);
    }
  return renames;
}

export async function diffNotebook({ path, cells }: Opened, revision: string): Promise<Difference[]> {
  const [before, after] = [recordsAt(path, revision), readRecords(recordsFolder(path))].map(
    (all) => new Map(all.map((one) => [one.id, one])),
  );
  const only = (here: typeof before, there: typeof before): Stored[] =>
    [...here.values()].filter(({ id }) => !there.has(id));
  const renames = renamesOf(only(before, after), only(after, before));
  for (const { id } of renames.values()) before.delete(id);
  const views = after.size > 0 ? recordViews(path, await codeCellsOf(path, cells, true), {}).records : [];
  return [...new Set([...after.keys(), ...before.keys()])].map((id) => {
    const [old, now] = [renames.get(id), after.get(id)];
    const stale = now?.record && views.find((view) => view.id === id)?.notice;
    const difference = old
      ? { status: 'renamed' as const, was: old.id, changes: changesOf(factsOf(old.record!), factsOf(now!.record!)) }
      : differenceOf(before.get(id), now);
    return { record: id, ...difference, ...(stale && { stale }) };
  });
}

function changeRow({ path, before, after }: Change): string[] {
  const short = [before, after].map((value) => (value === undefined ? '(none)' : brief(value)));
  return [path, ...(short[0] === short[1] ? [before, after].map((value) => JSON.stringify(value)) : short)];
}

/** One for each record that has changed or is stale. */
export function diffViews(differences: readonly Difference[], revision: string): View[] {
  const views = differences
    .filter(({ status, stale }) => status !== 'same' || stale)
    .map(({ record, status, cause, was, stale, changes }): View => {
      const said =
        cause ?? (status === 'renamed' ? `renamed from ${was}` : status === 'same' ? 'unchanged, but stale' : status);
      const table: Table = {
        type: 'table',
        title: '',
        columns: ['What', revision, 'Now'],
        rows: changes.map(changeRow),
      };
      return {
        head: { name: record, status: said, tone: stale || cause ? 'warning' : 'none' },
        blocks: [...(stale ? [sentence(stale, 'warning')] : []), ...(changes.length > 0 ? [table] : [])],
      };
    });
  const isSame = differences.every(({ status }) => status === 'same');
  return isSame ? [{ blocks: [sentence(`No record has changed since ${revision}.`)] }, ...views] : views;
}

export const diffText = (differences: readonly Difference[], revision: string): string =>
  diffViews(differences, revision)
    .map((view) => viewText(view, MOST_ROWS).trimEnd())
    .join('\n\n');
