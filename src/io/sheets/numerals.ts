// Numbers as sheets spell them, with either decimal mark.
import type { Mark } from '../../input/numerals.ts';
import type { Value } from './sheet.ts';

const GROUPS = " '’\u00A0\u202F";

const grammar = (mark: Mark): RegExp => {
  const grouped = `[1-9]\\d{0,2}(?:[${mark === '.' ? ',' : '.'}${GROUPS}]\\d{3})+`;
  return new RegExp(`^([-+−]?)(?=[${mark}]?\\d)(${grouped}|\\d*)(?:[${mark}](\\d*))?(?:e([-+]?\\d+))?\\s*(%?)$`, 'i');
};

const GRAMMARS = { '.': grammar('.'), ',': grammar(',') };

/** Undefined if the text is no number with this mark. 35% is 0.35, as a spreadsheet holds it. */
export function readNumber(text: string, mark: Mark): number | undefined {
  const [, sign, whole, fraction = '', exponent = '0', percent] = GRAMMARS[mark].exec(text.trim()) ?? [];
  if (sign === undefined) return undefined;
  const value = Number(`${whole.replace(/\D/g, '')}.${fraction}e${Number(exponent) - (percent ? 2 : 0)}`);
  return Number.isFinite(value) ? (sign === '-' || sign === '−' ? 0 - value : value) : undefined;
}

/** A whole number whose last digits a JavaScript number may lose. As an id, it needs them all. */
export const isLongId = (text: string): boolean => /^-?\d{16,}$/.test(text);

/** The mark that the cells show, where some can only be read with one and none only with the other. */
export function markOf(cells: Iterable<Value | undefined>): Mark | 'both' | undefined {
  const seen = new Set<Mark>();
  for (const cell of cells) {
    if (typeof cell !== 'string' || !/[.,]/.test(cell)) continue;
    const fitting = (['.', ','] as const).filter((mark) => readNumber(cell, mark) !== undefined);
    if (fitting.length === 1) seen.add(fitting[0]);
  }
  return seen.size > 1 ? 'both' : [...seen][0];
}

/** The mark of the columns that hold numbers. One of lists or versions, with 1,2 or 1.2 beside 1.2.3, has no say. */
export function markOfColumns(
  body: readonly (readonly Value[])[],
  skipped: readonly number[] = [],
): Mark | 'both' | undefined {
  const others = new Set(skipped);
  const isOther = (cell: Value): boolean =>
    typeof cell === 'string' && /\d/.test(cell) && (readNumber(cell, '.') ?? readNumber(cell, ',')) === undefined;
  for (const cells of body) cells.forEach((cell, i) => !others.has(i) && isOther(cell) && others.add(i));
  return markOf(body.flatMap((cells) => cells.filter((_, i) => !others.has(i))));
}

/** `like` is the cell that it replaces. */
export function spellNumber(value: number, mark: Mark, like: string): string {
  const text = like.trim().endsWith('%') ? `${Number((100 * value).toPrecision(15))}%` : String(value);
  return text.replace('.', mark);
}
