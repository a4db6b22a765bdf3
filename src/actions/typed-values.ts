// Reads a list of values as a designer types it. What could mean two things is questioned.

/** What a field holds: whole numbers, a share or a count of members, or else values like `usual`. */
export type FieldSort = 'whole' | 'elitism' | { usual?: unknown };

const NUMERAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const THOUSANDS = /^-?[1-9]\d{0,2}(,\d{3})+$/;

/** The parts of a run of digits and commas, with no space in it. */
function partsOf(text: string, sort: FieldSort): string[] {
  const parts = text.split(',');
  if (parts.length === 1) return parts;
  const isPadded = parts.some((part) => /^0\d/.test(part));
  if (THOUSANDS.test(text) && (sort === 'whole' ? isPadded : text.endsWith(',000'))) return [parts.join('')];
  const list = parts.join(', ');
  if (THOUSANDS.test(text)) throw new Error(`is ${text} one number or several? Write ${parts.join('')} or ${list}.`);
  const isPlain = sort === 'whole' || parts.every((part) => /[.%]/.test(part) || part === '0');
  if (isPlain && !isPadded) return parts;
  if (parts.length > 2 || (isPadded && sort === 'whole'))
    throw new Error(`${text} is unclear. Put a space after each comma between values, and a point before decimals.`);
  throw new Error(`is ${text} one number or two? Write ${parts.join('.')} or ${list}.`);
}

function numberOf(text: string, sort: FieldSort): number {
  const numeral = text.replace(/%$/, '');
  if (!NUMERAL.test(numeral)) throw new Error(`${text} is no number.`);
  if (/^[1-9]\d{0,2}\.\d{3}$/.test(text) && (sort === 'whole' || text.endsWith('.000')))
    throw new Error(`is ${text} in thousands? Write ${text.replace('.', '')} or ${Number(text)}.`);
  if (numeral === text) return Number(text);
  const share = Number((Number(numeral) / 100).toPrecision(15));
  if (sort === 'whole' || (sort === 'elitism' && share >= 1)) throw new Error(`write ${text} as a count.`);
  if (typeof sort === 'object' && Math.abs(Number(sort.usual)) > 1)
    throw new Error(`it is ${sort.usual} now, so is ${text} meant as ${numeral} or as ${share}? Write the number.`);
  return share;
}

/** Such as "20 min" or "2 Hours". */
const TIME = /^(\d*\.?\d+) ?(s|sec|seconds?|min|mins|minutes?|h|hrs?|hours?)$/i;

function wordOf(text: string, sort: FieldSort, takesTimes: boolean): unknown[] {
  const times = text.split(/(?<=[a-z]),/i).map((part) => TIME.exec(part));
  if (takesTimes && times.every((time) => time !== null))
    return times.map(([, amount, unit]) => amount + (/^m/i.test(unit) ? 'min' : unit[0].toLowerCase()));
  const wantsNumber = typeof sort === 'string' || typeof sort.usual === 'number';
  const isText = typeof sort === 'object' && typeof sort.usual === 'string';
  if (!isText && /^[\d.,%e+-]+$/i.test(text) && /\d/.test(text))
    return partsOf(text, sort).map((part) => numberOf(part, sort));
  if (wantsNumber) throw new Error(`${text} is no number. Put a comma between values, and no space or letter in one.`);
  return text.split(',').map((word) => (!isText && /^(true|false|null)$/.test(word) ? JSON.parse(word) : word));
}

/** In "30, 50, 70%" the sign is for all three. Beside percentages, a bare number can otherwise only be a share. */
function withPercents(words: readonly string[], sort: FieldSort): readonly string[] {
  const bare = words.filter((word) => NUMERAL.test(word) && Number(word) !== 0);
  const signed = words.filter((word) => word.endsWith('%'));
  if (signed.length === 0 || bare.every((word) => Math.abs(Number(word)) < 1)) return words;
  const isForAll =
    signed.length === 1 && words.at(-1) === signed[0] && bare.every((word) => Math.abs(Number(word)) > 1);
  if (isForAll && sort !== 'elitism') return words.map((word) => (NUMERAL.test(word) ? `${word}%` : word));
  // An elitism may be a count, and a whole number never has the sign.
  if (sort === 'whole' || (sort === 'elitism' && !isForAll)) return words;
  const [first] = bare.filter((word) => Math.abs(Number(word)) >= 1);
  throw new Error(`is ${first} meant as ${first}%? Give every value a % sign, or none.`);
}

/** Numbers and words with commas between, or JSON where it has quotes or brackets. Errors start with `name`. */
export function typedValues(name: string, text: string, sort: FieldSort): unknown[] {
  try {
    if (/^\s*[["'{]|,\s*[["'{]/.test(text))
      return JSON.parse(`[${text.includes('"') ? text : text.replaceAll("'", '"')}]`) as unknown[];
    const words = text
      .replaceAll('−', '-')
      .replace(/\s+%/g, '%')
      .split(/\s*;\s*|\s+,\s*|,\s+|^,|,$/);
    return withPercents(words.map((word) => word.trim()).filter(Boolean), sort).flatMap((word) =>
      wordOf(word, sort, name === 'budget' && sort === 'whole'),
    );
  } catch (error) {
    const why =
      error instanceof SyntaxError ? 'with quotes or brackets, write each value as JSON.' : (error as Error).message;
    throw new Error(`${name}: ${why}`, { cause: error });
  }
}

/** The reverse. */
export function valuesText(values: readonly unknown[]): string {
  const isWord = (value: unknown): boolean =>
    typeof value === 'string' && /^(?!(true|false|null)$)[a-z][\w-]*$/i.test(value) && !/^e[\de-]*$/i.test(value);
  return values.map((value) => (values.every(isWord) ? value : JSON.stringify(value))).join(', ');
}
