// What has changed in a notebook's records since a git revision.
import { spawnSync } from 'node:child_process';
import { basename, dirname } from 'node:path';
import { goalTitle } from '../calls/report.ts';
import { changesOf, type Change } from '../records/compare.ts';
import { folderOf, repositoryOf } from '../records/inputs.ts';
import { decodeRecord, isRecordText, parseRecord, readRecords, type Stored } from '../records/read.ts';
import { recordsFolder, type RunRecord } from '../records/record.ts';
import { brief } from '../views/candidates.ts';
import { bandText } from '../views/goals.ts';
import { viewRowOf } from '../views/table.ts';
import { harmless, tableLines } from '../views/text.ts';

export interface Difference {
  record: string;
  status: 'same' | 'changed' | 'added' | 'removed' | 'unreadable';
  cause?: string;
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

export function diffNotebook(notebook: string, revision: string): Difference[] {
  const [before, after] = [recordsAt(notebook, revision), readRecords(recordsFolder(notebook))].map(
    (all) => new Map(all.map((one) => [one.id, one])),
  );
  return [...new Set([...after.keys(), ...before.keys()])].map((id) => ({
    record: id,
    ...differenceOf(before.get(id), after.get(id)),
  }));
}

export function diffText(differences: readonly Difference[], revision: string): string {
  const changed = differences.filter(({ status }) => status !== 'same');
  if (changed.length === 0) return `No record has changed since ${revision}.`;
  const parts = changed.map(({ record, status, cause, changes }) => {
    const rows = changes.map(({ path, before, after }) => {
      const short = [before, after].map((value) => (value === undefined ? '(none)' : brief(value)));
      return [path, ...(short[0] === short[1] ? [before, after].map((value) => JSON.stringify(value)) : short)];
    });
    const table = rows.length > 0 ? tableLines({ title: '', columns: ['', revision, 'Now'], rows }, MOST_ROWS) : [];
    return [`${record}: ${cause ?? status}`, ...table.map((line) => `  ${line}`)].join('\n');
  });
  return harmless(parts.join('\n\n'));
}
