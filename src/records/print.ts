// A record's text: JSON, laid out so that a diff shows one generation, finalist or run of a sweep a line.
import { checksumOf, FIRST_FORMAT_WITH_CHECKSUM } from './checksum.ts';
import type { RunRecord } from './record.ts';

/** JSON has no infinite numbers, and an interval may be open. They are written as "Infinity", "-Infinity" and "NaN". */
export const toJson = (value: unknown): string =>
  JSON.stringify(value, (_, part: unknown) =>
    typeof part === 'number' && !Number.isFinite(part) ? String(part) : part,
  );

const SPREAD = new Set([
  'result',
  'inputs',
  'goals',
  'history',
  'traits',
  'points',
  'finalists',
  'candidates',
  'edits',
  'moves',
  'sliders',
  'levels',
  'ranges',
]);

const WIDEST = 120;

/** JSON that is opened out until its lines are short. Short lists of numbers share their lines. */
export function wrapped(value: unknown, indent = ''): string {
  const line = toJson(value);
  if (indent.length + line.length <= WIDEST || typeof value !== 'object' || value === null) return line;
  const [inner, isList] = [`${indent}  `, Array.isArray(value)];
  const lines: string[] = [];
  const isPacked = Array.isArray(value) && value.flat().every((part) => typeof part !== 'object');
  for (const [key, part] of Object.entries(value).filter(([, part]) => part !== undefined)) {
    // An item of a list keeps to one line as long as it has no lists or objects in it.
    const isFlat = isList && Object.values(Object(part)).every((field) => typeof field !== 'object' || field === null);
    const text = `${isList ? '' : `${JSON.stringify(key)}: `}${isFlat ? toJson(part) : wrapped(part, inner)}`;
    if (isPacked && lines.length > 0 && lines.at(-1)!.length + text.length < WIDEST)
      lines[lines.length - 1] += `, ${text}`;
    else lines.push(inner + text);
  }
  const [open, close] = isList ? '[]' : '{}';
  return `${open}\n${lines.join(',\n')}\n${indent}${close}`;
}

/** `wraps` names a field that is opened out to any depth. */
function layOut(value: object, indent: string, wraps?: string): string {
  const isList = Array.isArray(value);
  const lines = Object.entries(value)
    .filter(([, part]) => part !== undefined)
    .map(([key, part]: [string, object]) => {
      const text =
        key === wraps || (key === 'data' && indent === '')
          ? wrapped(part, `${indent}  `)
          : !isList && SPREAD.has(key) && typeof part === 'object'
            ? layOut(part, `${indent}  `)
            : toJson(part);
      return `${indent}  ${isList ? '' : `${JSON.stringify(key)}: `}${text}`;
    });
  const [open, close] = isList ? '[]' : '{}';
  return lines.length === 0 ? open + close : `${open}\n${lines.join(',\n')}\n${indent}${close}`;
}

/** The result comes first, since that is what a reviewer reads. */
export function printRecord(record: RunRecord): string {
  const { format, engine, kind, name, cell, code, key, inputs, packages, settings, params, goals, result } = record;
  const first = { format, engine, kind, name, cell, code, key, inputs, packages, settings, params, goals, result };
  const checksum = format < FIRST_FORMAT_WITH_CHECKSUM ? undefined : checksumOf(JSON.parse(toJson(record)) as object);
  return `${layOut({ ...first, ...record, checksum }, '', kind === 'sweep' ? 'points' : undefined)}\n`;
}
