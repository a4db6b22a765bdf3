// Recomputes a notebook's records and compares. Nothing is read from the cache, and nothing is written.
import { dirname } from 'node:path';
import type { Cell } from '../notebook/cell.ts';
import { firstDifference } from '../records/compare.ts';
import { parseRecord, readRecords, type Stored } from '../records/read.ts';
import { recordsFolder } from '../records/record.ts';
import { standingOf, type CodeCell } from '../records/standing.ts';
import { ENGINE } from '../study/digest.ts';
import { hashCells } from './compile/client.ts';
import type { KernelEvent } from './protocol.ts';
import { runNotebook, type Outcome, type Request } from './run.ts';

export interface Finding {
  record: string;
  status: 'same' | 'different' | 'stale' | 'other engine' | 'missing';
  cause?: string;
}

type Made = Extract<KernelEvent, { type: 'result' }>;

function findingOf(
  stored: Stored | undefined,
  made: Made | undefined,
  cells: CodeCell[],
  folder: string,
): Omit<Finding, 'record'> {
  if (!stored)
    return {
      status: 'missing',
      cause: 'the notebook makes this record, but there is none. Run it, and commit the record',
    };
  if (!stored.record) return { status: 'different', cause: stored.fault };
  const { stale, otherEngine } = standingOf(stored.record, cells, folder);
  if (otherEngine)
    return {
      status: 'other engine',
      cause: `it was made by engine ${stored.record.engine}, and this is engine ${ENGINE}`,
    };
  if (stale.length > 0) return { status: 'stale', cause: stale.join('; ') };
  if (!made) return { status: 'stale', cause: 'no call of the notebook made it' };
  const fresh = parseRecord(made.id, Buffer.from(made.record));
  const isEdited = fresh.record && JSON.stringify(JSON.parse(stored.text)) !== JSON.stringify(JSON.parse(fresh.text));
  const difference = fresh.record ? firstDifference(stored.record, fresh.record) : fresh.fault;
  const causes = [
    difference ?? (isEdited && 'it holds fields that no run wrote, or in another order'),
    made.unrepeatable,
  ].filter(Boolean);
  return causes.length > 0 ? { status: 'different', cause: causes.join('. ') } : { status: 'same' };
}

export async function verifyNotebook(
  request: Omit<Request, 'cache' | 'overrides' | 'out' | 'upTo'> & { cells: Cell[] },
): Promise<{ findings: Finding[]; outcome: Outcome }> {
  const stored = new Map(readRecords(recordsFolder(request.path)).map((one) => [one.id, one]));
  const made = new Map<string, Made>();
  const [outcome, cells] = await Promise.all([
    runNotebook({
      ...request,
      cache: 'off',
      onEvent(event) {
        if (event.type === 'result') made.set(event.id, event);
        request.onEvent(event);
      },
    }),
    hashCells(request.cells),
  ]);
  const ids = outcome.status === 'stopped' ? [...made.keys()] : [...new Set([...made.keys(), ...stored.keys()])];
  const findings = ids.map((id) => ({
    record: id,
    ...findingOf(stored.get(id), made.get(id), cells, dirname(request.path)),
  }));
  return { findings, outcome };
}

export const findingText = ({ record, status, cause }: Finding): string =>
  `${record}: ${status}${cause ? `: ${cause}` : ''}`;
