// `NAME.runs/shown`: what each cell gave to `show`, for a reader who has not run it. docs/formats.md describes a file.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { byName } from '../calls/schema.ts';
import { causeOf } from '../host/files.ts';
import { statsOf } from '../host/folders.ts';
import { wrapped } from './print.ts';
import { cluesIn, decodeRecord, type CellClue } from './read.ts';
import { FORMAT, recordsFolder } from './record.ts';

/** Of one cell's values, as they are written. */
export const MOST_SHOWN_BYTES = 1_000_000;

const schema = z.object({
  format: z.int().check(z.lte(FORMAT)),
  cell: z.object({ index: z.int(), title: z.string(), own: z.string() }),
  code: z.string(),
  inputs: byName(z.string()),
  packages: byName(z.string()),
  /** Of the calls down to the end of the cell. */
  digests: z.array(z.string()),
  /** `after` counts the calls that had finished. A value that was too large has its size as `leftOut`. */
  shown: z.array(z.object({ after: z.int(), value: z.optional(z.unknown()), leftOut: z.optional(z.int()) })),
});

export type Shown = z.infer<typeof schema>;

export type StoredShown = { name: string; clues: CellClue[] } & (
  { shown: Shown; fault?: undefined } | { shown?: undefined; fault: string }
);

export const shownFolder = (notebook: string): string => join(recordsFolder(notebook), 'shown');

/** Also true of one that is cut short or in conflict. */
export const isShownText = (text: string): boolean => /"format":\s*\d/.test(text) && /"digests":\s*\[/.test(text);

/** Values that do not fit in the limit are left out. */
export function printShown({ shown, ...origin }: Shown): string {
  let room = MOST_SHOWN_BYTES;
  const items = shown.map(({ after, value }) => {
    const size = Buffer.byteLength(JSON.stringify(value));
    const text = size > room ? '' : `    {"after": ${after}, "value": ${wrapped(value, '    ')}}`;
    if (size > room || Buffer.byteLength(text) > room) return `    ${JSON.stringify({ after, leftOut: size })}`;
    room -= Buffer.byteLength(text);
    return text;
  });
  const head = Object.entries(origin).map(
    ([key, part]) => `  "${key}": ${key === 'cell' ? JSON.stringify(part) : wrapped(part, '  ')},\n`,
  );
  return `{\n${head.join('')}  "shown": [\n${items.join(',\n')}\n  ]\n}\n`;
}

function parseShown(name: string, text: string): StoredShown {
  try {
    const shown = schema.parse(JSON.parse(text));
    return { name, shown, clues: [shown] };
  } catch {
    const why = /^<{7}/m.test(text) ? 'has a git conflict marker' : 'is damaged, or needs a newer ga-run';
    return { name, clues: cluesIn(text), fault: `shown/${name} ${why}. Run the notebook to write it anew.` };
  }
}

/** Other files in the folder are passed over. */
export function readShown(notebook: string): StoredShown[] {
  const folder = shownFolder(notebook);
  const names = statsOf(folder)?.isDirectory() ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  return names.sort().flatMap((name): StoredShown[] => {
    try {
      const stats = statSync(join(folder, name));
      if (!stats.isFile() || stats.size > 10 * MOST_SHOWN_BYTES) return [];
      const text = decodeRecord(readFileSync(join(folder, name)));
      return isShownText(text) ? [parseShown(name, text)] : [];
    } catch (error) {
      return [{ name, clues: [], fault: `shown/${name} cannot be read: ${causeOf(error)}.` }];
    }
  });
}
