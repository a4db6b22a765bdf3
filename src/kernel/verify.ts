// Recomputes a notebook's records and saved files, and compares. Nothing is read from the cache, and nothing is
// written.
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { ENGINE } from '../calls/digest.ts';
import { release } from '../host/owned.ts';
import { valuesText } from '../input/fields.ts';
import { appliedOf, type Applied } from '../records/applied.ts';
import { CIRCUMSTANCES, holdsItsChecksum } from '../records/checksum.ts';
import { firstDifference } from '../records/compare.ts';
import { aspectOf, UNSTEADY } from '../records/fingerprint.ts';
import { folderOf } from '../records/inputs.ts';
import { parseRecord, readRecords, type Stored } from '../records/read.ts';
import { keyOfName, recordsFolder, type RunRecord } from '../records/record.ts';
import { staleness, type CodeCell } from '../records/staleness.ts';
import { areTrialsOf, trialsText } from '../records/trials.ts';
import { compile } from './compile/client.ts';
import type { KernelEvent } from './events.ts';
import { runNotebook, type NotebookResult, type Request } from './run-notebook.ts';

export interface Finding {
  record: string;
  status: 'same' | 'applied' | 'not checked' | 'different' | 'stale' | 'other engine' | 'missing';
  cause?: string;
}

/** A file that the notebook saves, and that is there. */
export interface FileFinding {
  file: string;
  status: 'same' | 'not checked' | 'different';
  cause?: string;
}

export interface Verification {
  findings: Finding[];
  files: FileFinding[];
  result: NotebookResult;
}

type Made = Extract<KernelEvent, { type: 'result' | 'rechecked' }>;
type Judgement = Omit<Finding, 'record'>;

export const passes = ({ status }: Finding | FileFinding): boolean =>
  ['same', 'applied', 'not checked'].includes(status);

const EDITED = 'it was edited after the run that wrote it';

/** These may differ while a record is current. Its checksum shows an edit to them. */
const UNCOMPARED = { ...CIRCUMSTANCES, cell: undefined, key: undefined, variables: undefined, outcomes: undefined };

const isEarlier = ({ engine }: RunRecord): boolean => engine < ENGINE;

/** Which paths a run only probes or lists can depend on the machine. Those that the record has were checked already. */
function withInputsOf(stored: RunRecord, fresh: RunRecord): RunRecord {
  const unlisted = Object.entries(fresh.inputs).filter(
    ([path, now]) => !Object.hasOwn(stored.inputs, path) && now !== UNSTEADY && aspectOf(now) === 'content',
  );
  return { ...fresh, inputs: { ...stored.inputs, ...Object.fromEntries(unlisted) } };
}

function compare(
  stored: Extract<Stored, { text: string }>,
  made: Extract<Made, { type: 'result' }>,
  records: string,
): Judgement {
  const trials = stored.record.outcomes && trialsText(records, stored.id);
  const fresh = parseRecord(made.id, Buffer.from(made.record));
  const layoutOf = (text: string): string =>
    JSON.stringify({ ...JSON.parse(text), inputs: 0, checksum: 0, ...UNCOMPARED });
  const isEdited = fresh.record && layoutOf(stored.text) !== layoutOf(fresh.text);
  const compared = (record: RunRecord): RunRecord => ({ ...record, ...UNCOMPARED, cell: stored.record.cell });
  const difference = fresh.record
    ? firstDifference(compared(stored.record), compared(withInputsOf(stored.record, fresh.record)))
    : fresh.fault;
  const causes = [
    difference ??
      (isEdited ? 'it holds fields that no run wrote, or in another order' : !holdsItsChecksum(stored.text) && EDITED),
    made.objection ?? (trials && !areTrialsOf(stored.record, trials) && `trials/${stored.id}.json was edited`),
  ].filter(Boolean);
  return causes.length > 0 ? { status: 'different', cause: causes.join('. ') } : { status: 'same' };
}

/** `unreached` says why the run ended before the notebook did, where that is no fault. */
function judge(
  stored: Stored | undefined,
  made: Made | undefined,
  { cells, path, applied, unreached }: { cells: CodeCell[]; path: string; applied: Applied; unreached?: string },
): Judgement {
  if (!stored)
    return {
      status: 'missing',
      cause: 'the notebook makes this record, but there is none. Run it, and commit the record',
    };
  if (!stored.record) return { status: stored.needsNewer ? 'other engine' : 'different', cause: stored.fault };
  const { engine } = stored.record;
  if (engine > ENGINE)
    return {
      status: 'other engine',
      cause: `it was made by engine ${engine}, and this is engine ${ENGINE}, so it needs a newer ga-run`,
    };
  const stale = staleness(stored.record, cells, folderOf(path), applied.fingerprint);
  if (stale.length > 0) return { status: 'stale', cause: stale.join('; ') };
  if (made?.type === 'result') {
    const [judgement, values] = [compare(stored, made, recordsFolder(path)), applied.results.get(stored.record)];
    if (!values || judgement.status !== 'same') return judgement;
    return {
      status: 'applied',
      cause: `the game's files now have ${valuesText(values)}. Without those changes, it came out the same`,
    };
  }
  if (made?.status !== 'different' && !holdsItsChecksum(stored.text)) return { status: 'different', cause: EDITED };
  if (made) return { status: made.status, cause: made.cause };
  return unreached
    ? { status: 'not checked', cause: unreached }
    : { status: 'stale', cause: 'no call of the notebook made it' };
}

/** Writes the game's files as they were before a result was applied, for as long as the work takes. */
async function withFilesBefore<T>({ files }: Applied, work: (copies?: Map<string, string>) => Promise<T>): Promise<T> {
  if (files.size === 0) return work();
  const folder = mkdtempSync(join(tmpdir(), 'ga-run-'));
  try {
    const copies = new Map([...files.keys()].map((path, i) => [path, join(folder, i + extname(path))]));
    for (const [path, { before }] of files) writeFileSync(copies.get(path)!, before);
    return await work(copies);
  } finally {
    release([{ folder }]);
  }
}

export async function verifyNotebook(
  request: Omit<Request, 'cache' | 'overrides' | 'out' | 'upTo' | 'copies'>,
): Promise<Verification> {
  const stored = readRecords(recordsFolder(request.path));
  const earlier = stored.flatMap(({ id, record }) =>
    record && isEarlier(record) ? [[keyOfName(id), record] as const] : [],
  );
  const applied = appliedOf(
    stored.flatMap(({ record }) => record ?? []),
    folderOf(request.path),
  );
  const made: Made[] = [];
  const saved = new Map<string, boolean | undefined>();
  const { cells, ended } = await withFilesBefore(applied, async (copies) => {
    const compiled = await compile(request.cells, { path: request.path, cache: 'off', copies });
    const ended = await runNotebook({
      ...request,
      compiled,
      copies,
      cache: 'off',
      earlier: new Map(earlier),
      onEvent(event) {
        if (event.type === 'result' || event.type === 'rechecked') made.push(event);
        if (event.type === 'saved') saved.set(event.path, event.isSame);
        request.onEvent(event);
      },
    });
    return { cells: compiled.cells, ended };
  });
  const unreached = ended.status === 'failed' && ended.fault.lacking ? ended.fault.message : undefined;
  const situation = { cells, path: request.path, applied, unreached };

  // Git on Windows and macOS does not notice that a file's name has changed its letter case.
  const storedFor = ({ id }: Made): Stored | undefined =>
    stored.find((one) => one.id === id) ?? stored.find((one) => keyOfName(one.id) === keyOfName(id));
  const matched = made.map(storedFor);
  const others = ended.status === 'stopped' ? [] : stored.filter((one) => !matched.includes(one));
  const otherwise: Omit<FileFinding, 'file'> =
    earlier.length > 0
      ? {
          status: 'not checked',
          cause: 'the notebook saves something else there, but an earlier engine may have made it',
        }
      : { status: 'different', cause: 'the notebook saves something else there. Run it, and commit the file' };
  return {
    findings: [
      ...made.map((one, i) => ({ record: one.id, ...judge(matched[i], one, situation) })),
      ...others.map((one) => ({ record: one.id, ...judge(one, undefined, situation) })),
    ],
    files: [...saved].flatMap(([file, isSame]): FileFinding[] =>
      isSame === undefined ? [] : [isSame ? { file, status: 'same' } : { file, ...otherwise }],
    ),
    result: unreached ? { status: 'done' } : ended,
  };
}

export const findingText = (finding: Finding | FileFinding): string =>
  `${'file' in finding ? finding.file : finding.record}: ${finding.status}${finding.cause ? `: ${finding.cause}` : ''}`;
