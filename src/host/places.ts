// Where the numbers of a `gameData` stand in their files. With this alone, and no parser, they are changed and put back.
import { spellLike, unmistakable, type Mark } from '../input/numerals.ts';

export interface FoundPlace {
  name: string;
  /** From the folder, with `/`. */
  file: string;
  /** From 1, by line feeds, and then in bytes. So they hold in a checkout with other line ends. */
  line: number;
  column: number;
  /** The number, as the file spells it. */
  text: string;
  value: number;
  /** In a sheet where 1.125 could be misread: the decimal mark. `","` is a comma that needs quotes around its number. */
  mark?: Mark | '","';
}

/** One `gameData`. */
export interface FoundData {
  /** From the notebook, with `/`. */
  folder: string;
  places: FoundPlace[];
}

/** A value that stays keeps its spelling. */
export function spelled({ text, value, mark }: FoundPlace, wanted = value): string {
  if (wanted === value) return text;
  if (!mark) return spellLike(wanted, text);
  const numeral = unmistakable(spellLike(wanted, text, mark === '.' ? '.' : ','));
  return mark === '","' && numeral.includes(',') ? `"${numeral}"` : numeral;
}

/**
 * Goes through a file's places in order. For each, `swap` is given what follows there, and says which text stands there
 * and which takes its place. That may differ from the place's own, as after a change, and later columns move with it.
 */
export function swapped<P extends FoundPlace>(
  bytes: Buffer,
  places: readonly P[],
  swap: (place: P, rest: Buffer) => [found: string, wanted: string],
): Buffer {
  const parts: Buffer[] = [];
  let [line, lineStart, shift, kept] = [1, 0, 0, 0];
  for (const place of places.toSorted((a, b) => a.line - b.line || a.column - b.column)) {
    for (; line < place.line && lineStart < bytes.length; line++, shift = 0)
      lineStart = bytes.indexOf(10, lineStart) + 1 || bytes.length;
    const start = lineStart + place.column - 1 + shift;
    const [found, wanted] = swap(place, bytes.subarray(start));
    parts.push(bytes.subarray(kept, start), Buffer.from(wanted));
    kept = start + Buffer.byteLength(found);
    shift += Buffer.byteLength(found) - Buffer.byteLength(place.text);
  }
  return Buffer.concat([...parts, bytes.subarray(kept)]);
}

/** The file as it was read, with other values. A place for which there is none keeps its own. */
export const withValues = <P extends FoundPlace>(
  bytes: Buffer,
  places: readonly P[],
  valueOf: (place: P) => number | undefined,
): Buffer => swapped(bytes, places, (place) => [place.text, spelled(place, valueOf(place))]);
