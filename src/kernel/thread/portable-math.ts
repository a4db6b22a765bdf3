// Stand-ins for the Math functions whose last bit differs between Node versions and processors.
import acos from '@stdlib/math-base-special-acos';
import acosh from '@stdlib/math-base-special-acosh';
import asin from '@stdlib/math-base-special-asin';
import asinh from '@stdlib/math-base-special-asinh';
import atan from '@stdlib/math-base-special-atan';
import atan2 from '@stdlib/math-base-special-atan2';
import atanh from '@stdlib/math-base-special-atanh';
import cbrt from '@stdlib/math-base-special-cbrt';
import cos from '@stdlib/math-base-special-cos';
import cosh from '@stdlib/math-base-special-cosh';
import exp from '@stdlib/math-base-special-exp';
import expm1 from '@stdlib/math-base-special-expm1';
import hypot from '@stdlib/math-base-special-hypot';
import log from '@stdlib/math-base-special-ln';
import log10 from '@stdlib/math-base-special-log10';
import log1p from '@stdlib/math-base-special-log1p';
import log2 from '@stdlib/math-base-special-log2';
import pow from '@stdlib/math-base-special-pow';
import sin from '@stdlib/math-base-special-sin';
import sinh from '@stdlib/math-base-special-sinh';
import tan from '@stdlib/math-base-special-tan';
import tanh from '@stdlib/math-base-special-tanh';

const native = { pow: Math.pow, atan2: Math.atan2 };

/** The language fixes the results at zeros and infinities, so there the native function is exact. */
const isSpecial = (x: number): boolean => x === 0 || !Number.isFinite(x);

/** Also stands for `**`, which takes BigInts. */
function power(base: number | bigint, exponent: number | bigint): number | bigint {
  if (typeof base === 'bigint' || typeof exponent === 'bigint') return (base as bigint) ** (exponent as bigint);
  const [x, y] = [+base, +exponent];
  if (y === 2) return x * x;
  return isSpecial(x) || isSpecial(y) ? native.pow(x, y) : pow(x, y);
}

function length(...parts: number[]): number {
  let total = 0;
  for (const part of parts) total = Math.abs(part) === Infinity || total === Infinity ? Infinity : hypot(total, +part);
  return total;
}

/** Whole results stay whole, as games expect of `Math.floor(Math.log10(1000))`. */
const exactAtPowers = (logarithm: (x: number) => number, base: number) => (value: number) => {
  const result = logarithm(+value);
  const whole = Math.round(result);
  return Math.abs(result - whole) < 1e-9 && pow(base, whole) === +value ? whole + 0 : result;
};

export const portableMath = {
  acos: (x: number) => acos(+x),
  acosh: (x: number) => acosh(+x),
  asin: (x: number) => asin(+x),
  asinh: (x: number) => (isSpecial(+x) ? +x : asinh(+x)),
  atan: (x: number) => atan(+x),
  atan2: (y: number, x: number) => (isSpecial(+y / +x) ? native.atan2(y, x) : atan2(+y, +x)),
  atanh: (x: number) => (+x === 0 ? +x : atanh(+x)),
  cbrt: (x: number) => cbrt(+x),
  cos: (x: number) => cos(+x),
  cosh: (x: number) => cosh(+x),
  exp: (x: number) => exp(+x),
  expm1: (x: number) => expm1(+x),
  hypot: length,
  log: (x: number) => log(+x),
  log10: exactAtPowers(log10, 10),
  log1p: (x: number) => log1p(+x),
  log2: exactAtPowers(log2, 2),
  pow: power,
  sin: (x: number) => sin(+x),
  sinh: (x: number) => sinh(+x),
  tan: (x: number) => tan(+x),
  tanh: (x: number) => tanh(+x),
};
