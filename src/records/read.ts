import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { causeOf } from '../study/files.ts';
import { FORMAT, type RunRecord } from './record.ts';
import { checkRecord } from './schema.ts';

const MOST_BYTES = 100_000_000;

export type Stored = { id: string } & (
  { record: RunRecord; text: string; fault?: undefined } | { record?: undefined; fault: string }
);

const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

export function parseRecord(id: string, bytes: Uint8Array): Stored {
  const text = new TextDecoder().decode(bytes).replaceAll('\r\n', '\n');
  const faulty = (why: string): Stored => ({ id, fault: `The record ${id}.json ${why}` });
  const conflict = /^(<{7}|={7}|>{7})/m.exec(text);
  if (conflict)
    return faulty(
      `has a git conflict marker on line ${lineAt(text, conflict.index)}. Resolve it, or run the notebook to write the record anew.`,
    );
  let json: { format?: unknown } | null;
  try {
    json = JSON.parse(text) as typeof json;
  } catch (error) {
    const position = /position (\d+)/.exec(causeOf(error))?.[1];
    return faulty(`is not valid JSON${position ? ` on line ${lineAt(text, Number(position))}` : ''}.`);
  }
  if (typeof json?.format === 'number' && json.format > FORMAT)
    return faulty(`has format ${json.format}, which needs a newer ga-run.`);
  const record = json?.format === FORMAT ? checkRecord(json) : 'format';
  return typeof record === 'string' ? faulty(`is damaged at ${record}.`) : { id, record, text };
}

/** Every record in a folder, in the order of their calls. */
export function readRecords(folder: string): Stored[] {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  const stored = names.sort().map((name): Stored => {
    const id = basename(name, '.json');
    try {
      const stats = statSync(join(folder, name));
      if (!stats.isFile()) throw new Error('it is no ordinary file');
      if (stats.size > MOST_BYTES) throw new Error('it is larger than the limit of 100 MB');
      return parseRecord(id, readFileSync(join(folder, name)));
    } catch (error) {
      return { id, fault: `The record ${name} cannot be read: ${causeOf(error)}.` };
    }
  });
  return stored.sort((a, b) => (a.record?.cell.call ?? -1) - (b.record?.cell.call ?? -1));
}
