// Numbers as a game's files spell them.

export type Mark = '.' | ',';

const DECIMAL = /^[-+]?(\d+(_\d+)*\.?(\d+(_\d+)*)?|\.\d+)(e[-+]?\d+)?$/i;
const PREFIXED = /^0(x[\da-f]+(_[\da-f]+)*|o[0-7]+|b[01]+)$/i;
const RADIXES: Record<string, number> = { x: 16, o: 8, b: 2 };

/** No number is longer, and the patterns above need not meet a text of megabytes. */
const LONGEST = 400;

/** Takes 12, +12, .5, 5., 1e3, 1_000 and 0x1F. Undefined for any other text. */
export function readNumeral(text: string): number | undefined {
  const isNumeral = text.length <= LONGEST && (DECIMAL.test(text) || PREFIXED.test(text));
  const value = isNumeral ? Number(text.replaceAll('_', '')) + 0 : NaN;
  return Number.isFinite(value) ? value : undefined;
}

/** Not every reader takes 1e-7, and YAML 1.1 takes it for text. */
function withoutExponent(value: number): string {
  const [, sign, first, rest = '', exponent] = /^(-?)(\d)(?:\.(\d+))?e([-+]\d+)$/.exec(String(value)) ?? [];
  if (exponent === undefined) return String(value);
  const [digits, power] = [first + rest, Number(exponent)];
  return sign + (power < 0 ? `0.${'0'.repeat(-power - 1)}${digits}` : digits.padEnd(power + 1, '0'));
}

/** In the manner of the numeral that it replaces, which the game's reader may go by: a float, a plus, a percentage, hex. */
export function spellLike(value: number, like: string, mark: Mark = '.'): string {
  if (PREFIXED.test(like) && Number.isSafeInteger(value) && value >= 0) {
    const digits = value.toString(RADIXES[like[1].toLowerCase()]);
    return like.slice(0, 2) + (/[a-f]/.test(like.slice(2)) ? digits : digits.toUpperCase());
  }
  const percent = /\s*%$/.exec(like)?.[0] ?? '';
  const digits = withoutExponent(percent ? Number((100 * value).toPrecision(15)) : value);
  const isFloat = !PREFIXED.test(like) && (like.includes(mark) || /e/i.test(like));
  const plus = like.startsWith('+') && value >= 0 ? '+' : '';
  return plus + (isFloat && !digits.includes('.') ? `${digits}.0` : digits).replace('.', mark) + percent;
}

/** In a sheet, 1,125 could be read as a thousand and more; 1,1250 cannot. */
export const unmistakable = (numeral: string): string => numeral.replace(/^-?[1-9]\d{0,2}[.,]\d{3}(?=%?$)/, '$&0');

/** YAML 1.1 reads 010 as 8, and YAML 1.2 as 10. */
export const mayBeOctal = (numeral: string): boolean => /^[-+]?0+[1-7][0-7]+$/.test(numeral);
