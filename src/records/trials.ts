// `NAME.runs/trials`: what a call's trials gave, from which its whole result follows with no game played.
// docs/formats.md describes a file.
import { join } from 'node:path';
import { stringify, unflatten } from 'devalue';
import { bytesIfAny } from '../host/files.ts';
import type { Context, RunResult } from '../host/host.ts';
import { shortHash } from './fingerprint.ts';
import { decodeRecord } from './read.ts';
import { FORMAT, type RunRecord } from './record.ts';

type Outcomes = Awaited<ReturnType<Context['play']>>;

/** Each by a fingerprint of what was asked. A sweep of a game that repeats has its runs, and any other call its jobs. */
export interface Trials {
  jobs: [job: number, Outcomes][];
  runs: [task: number, RunResult][];
}

interface JobLine {
  job: number;
  rows: number;
  metrics: { name: string; numeric: boolean; isLeftOut?: true; values: (number | null)[] }[];
  parts?: Outcomes['parts'];
  failed?: { rows: number[]; message: string };
  samples?: unknown[];
}

/** `folder` holds the records. */
export const trialsPath = (folder: string, id: string): string => join(folder, 'trials', `${id}.json`);

const numberText = (value: number): string => (Object.is(value, -0) ? '-0' : JSON.stringify(value));

/** Of the messages, only the first is the same however the work was shared out. */
function jobText([job, { rows, columns, parts, failures, samples }]: Trials['jobs'][0]): string {
  const metrics = columns.map(
    ({ name, numeric, isLeftOut, values }) =>
      `{"name":${JSON.stringify(name)},"numeric":${numeric},${isLeftOut ? '"isLeftOut":true,' : ''}"values":[${Array.from(values, numberText).join()}]}`,
  );
  const failed = failures.length > 0 && { rows: failures.map(({ row }) => row), message: failures[0].message };
  return [
    `{"job":${job},"rows":${rows},"metrics":[${metrics.join()}]`,
    parts ? `,"parts":${JSON.stringify(parts)}` : '',
    failed ? `,"failed":${JSON.stringify(failed)}` : '',
    samples ? `,"samples":${stringify(samples)}}` : '}',
  ].join('');
}

export function printTrials({ jobs, runs }: Trials): string {
  const runTexts = runs
    .toSorted(([a], [b]) => a - b)
    .map(([task, run]) => `{"task":${task},"run":${stringify({ ...run, restarts: 0 })}}`);
  const list = (lines: string[]): string => (lines.length > 0 ? `[\n    ${lines.join(',\n    ')}\n  ]` : '[]');
  return `{\n  "format": ${FORMAT},\n  "jobs": ${list(jobs.map(jobText))},\n  "runs": ${list(runTexts)}\n}\n`;
}

export function parseTrials(text: string): Trials {
  const { jobs, runs } = JSON.parse(text) as { jobs: JobLine[]; runs: { task: number; run: unknown[] }[] };
  const outcomesOf = ({ rows, metrics, parts, failed, samples }: JobLine): Outcomes => ({
    rows,
    columns: metrics.map((column) => ({ ...column, values: Float64Array.from(column.values, (one) => one ?? NaN) })),
    ...(parts && { parts }),
    failures: failed?.rows.map((row) => ({ row, message: failed.message })) ?? [],
    ...(samples && { samples: unflatten(samples) as unknown[] }),
  });
  return {
    jobs: jobs.map((line) => [line.job, outcomesOf(line)]),
    runs: runs.map(({ task, run }) => [task, unflatten(run) as RunResult]),
  };
}

export function trialsText(folder: string, id: string): string | undefined {
  const bytes = bytesIfAny(trialsPath(folder, id));
  return bytes && decodeRecord(bytes);
}

/** Like a record's checksum it is blind to the layout, which a formatter may change. */
export const hashOfTrials = (text: string): string => shortHash(JSON.parse(text));

/** Whether they are those that were written with the record. */
export function areTrialsOf({ outcomes }: RunRecord, text: string | undefined): boolean {
  try {
    return text !== undefined && hashOfTrials(text) === outcomes;
  } catch {
    return false;
  }
}
