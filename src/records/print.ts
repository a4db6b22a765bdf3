// A record's text: JSON, laid out so that a diff shows one generation, point or finalist a line.
import type { RunRecord } from './record.ts';

/** JSON has no infinite numbers, and an interval may be open. They are written as "Infinity", "-Infinity" and "NaN". */
export const toJson = (value: unknown): string =>
  JSON.stringify(value, (_, part: unknown) =>
    typeof part === 'number' && !Number.isFinite(part) ? String(part) : part,
  );

const SPREAD = new Set(['result', 'inputs', 'goals', 'history', 'traits', 'points', 'finalists', 'candidates']);

function layOut(value: object, indent: string): string {
  const isList = Array.isArray(value);
  const lines = Object.entries(value)
    .filter(([, part]) => part !== undefined)
    .map(([key, part]: [string, object]) => {
      const text = !isList && SPREAD.has(key) && typeof part === 'object' ? layOut(part, `${indent}  `) : toJson(part);
      return `${indent}  ${isList ? '' : `${JSON.stringify(key)}: `}${text}`;
    });
  const [open, close] = isList ? '[]' : '{}';
  return lines.length === 0 ? open + close : `${open}\n${lines.join(',\n')}\n${indent}${close}`;
}

/** The result comes first, since that is what a reviewer reads. */
export function printRecord(record: RunRecord): string {
  const { format, engine, kind, name, cell, code, inputs, packages, settings, params, goals, result } = record;
  return `${layOut(Object.assign({ format, engine, kind, name, cell, code, inputs, packages, settings, params, goals, result }, record), '')}\n`;
}
