// A curve through noisy readings along one axis, which passes through (0, 0) and may bend, be rough, or jump. It is the
// mean of several Gaussian processes, each weighted by how well it explains the readings.
//
// Sources: Rasmussen and Williams (2006); jumps are added one at a time as in Tipping and Faul (2003).
import { dot, exp, ln, mean, square, sum } from '../numeric/math.ts';
import { inner } from './cholesky.ts';
import type { Posterior } from './likelihoods.ts';
import { whitened, type Whitened } from './whitening.ts';

/** `x` runs over about one unit, and is never 0. */
export interface Observation extends Posterior {
  x: number;
}

/** The curve changes at once, somewhere between two neighbouring readings. */
export interface Jump {
  /** The end nearer to 0. */
  inner: number;
  outer: number;
  variance: number;
  /** Luck would hardly give the like. */
  isSure: boolean;
}

export interface SteppedCurve {
  posteriors: Posterior[];
  jumps: Jump[];
}

/** Variances, as multiples of the readings' mean square. */
const SIZES = { slope: 25, bends: [0.001, 0.03, 1], roughness: [1e-5, 0.003, 0.03, 0.3] };
const BEND_LENGTH = 0.25;
const MOST_JUMPS = 10;
/** The log-likelihood that a jump must add. To miss one costs a curve more than to allow for one that is not there. */
const JUMP_COST = 2;
const SURE_GAIN = 8;

const bell = (gap: number): number => exp(-square(gap / BEND_LENGTH) / 2);

/** The covariance of two places under a slope, bends and roughness, each of size 1. */
const partsOf = (x: number, y: number): number[] => [
  x * y,
  bell(x - y) - bell(x) - bell(y) + 1,
  x * y > 0 ? Math.min(Math.abs(x), Math.abs(y)) : 0,
];

const sized = (parts: readonly number[], sizes: readonly number[]): number =>
  parts[0] * sizes[0] + parts[1] * sizes[1] + parts[2] * sizes[2];

const isPast = ({ outer }: Pick<Jump, 'outer'>, x: number): number => (x / outer >= 1 ? 1 : 0);

const jumpsPart = (jumps: readonly Jump[], x: number, y: number): number =>
  jumps.reduce((all, jump) => all + jump.variance * isPast(jump, x) * isPast(jump, y), 0);

interface Fit extends Whitened {
  sizes: number[];
  jumps: Jump[];
}

/** `seen` runs outwards on each side of 0, so that a step is 1 from some reading to the end of its side. */
function fitWithJumps(seen: readonly Observation[], parts: readonly number[][][], sizes: number[]): Fit {
  const lower = parts.map((row) => new Float64Array(row.map((part) => sized(part, sizes))));
  const { rows, whiten, white, evidence } = whitened(lower, seen);
  const isInnermost = (i: number): boolean => i === 0 || seen[i - 1].x * seen[i].x < 0;
  const steps = seen.map(() => new Float64Array(seen.length));
  rows.forEach((row, r) => {
    for (let i = r, total = 0; i >= 0; i--) {
      steps[i][r] = total += row[i];
      if (isInnermost(i)) total = 0;
    }
  });
  const jumps: Jump[] = [];
  // Allowing for a jump shrinks whitened values along its step, which spares a new factor.
  const shrinks: ((values: Float64Array) => void)[] = [];
  let gained = 0;
  while (jumps.length < MOST_JUMPS) {
    const signals = steps.map((step) => square(inner(step, white)) / inner(step, step) || 0);
    const signal = Math.max(...signals);
    const gain = signal > 1 ? (signal - 1 - ln(signal)) / 2 : 0;
    if (!(gain > JUMP_COST)) break;
    const i = signals.indexOf(signal);
    const step = steps[i].slice();
    const precision = inner(step, step);
    const shrink = (values: Float64Array): void => {
      const along = ((1 - 1 / Math.sqrt(signal)) * inner(step, values)) / precision;
      for (let k = 0; k < values.length; k++) values[k] -= along * step[k];
    };
    [white, ...steps].forEach(shrink);
    shrinks.push(shrink);
    gained += gain - JUMP_COST;
    const from = isInnermost(i) ? 0 : seen[i - 1].x;
    jumps.push({ inner: from, outer: seen[i].x, variance: (signal - 1) / precision, isSure: gain > SURE_GAIN });
  }
  function whitenAll(values: readonly number[]): Float64Array {
    const result = whiten(values);
    for (const shrink of shrinks) shrink(result);
    return result;
  }
  return { rows, whiten: whitenAll, white, evidence: evidence + gained, sizes, jumps };
}

/** What the readings, each at a place of its own, say of the `wanted` places. */
export function fitSteppedCurve(given: readonly Observation[], wanted: readonly number[]): SteppedCurve {
  const seen = given.toSorted((a, b) => Math.sign(a.x) - Math.sign(b.x) || Math.abs(a.x) - Math.abs(b.x));
  const scale = mean(seen.map(({ latent }) => square(latent))) + Math.min(...seen.map(({ variance }) => variance));
  if (!(scale > 0)) return { posteriors: wanted.map(() => ({ latent: 0, variance: 0 })), jumps: [] };
  const parts = seen.map(({ x }, i) => seen.slice(0, i + 1).map((other) => partsOf(x, other.x)));
  const fits = SIZES.bends.flatMap((bends) =>
    SIZES.roughness.map((roughness) =>
      fitWithJumps(seen, parts, [SIZES.slope * scale, bends * scale, roughness * scale]),
    ),
  );
  const best = fits.reduce((a, b) => (b.evidence > a.evidence ? b : a));
  const likely = fits.filter((fit) => fit === best || fit.evidence > best.evidence - 5);
  const weights = likely.map(({ evidence }) => exp(evidence - best.evidence));
  const average = (values: number[]): number => dot(weights, values) / sum(weights);
  const posteriors = wanted.map((x) => {
    const [own, links] = [partsOf(x, x), seen.map((other) => partsOf(x, other.x))];
    const each = likely.map(({ sizes, jumps, whiten, white }) => {
      const link = whiten(links.map((part, i) => sized(part, sizes) + jumpsPart(jumps, x, seen[i].x)));
      return { latent: inner(link, white), variance: sized(own, sizes) + jumpsPart(jumps, x, x) - inner(link, link) };
    });
    const latent = average(each.map((one) => one.latent));
    return { latent, variance: average(each.map((one) => Math.max(0, one.variance) + square(one.latent - latent))) };
  });
  return { posteriors, jumps: best.jumps };
}
