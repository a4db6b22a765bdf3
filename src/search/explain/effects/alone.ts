// The effect of a move that was played alone, from its differences to the genome itself on the same seeds.
import { studentWithSkew, type Interval } from '../../../numeric/intervals.ts';
import { dot, square } from '../../../numeric/math.ts';
import { seriesOf, touches, varianceOf, type Reading, type Series } from '../series.ts';
import type { ExplainSetup } from '../setup.ts';
import type { Sample, Samples } from '../treatments.ts';

/** What a move does to a reading, by this call's own trials. */
export interface Effect {
  change: number;
  /** Infinite where the trials are too few to tell. */
  variance: number;
  /** How many independent values the variance rests on. */
  values: number;
  skew: number;
  trials: number;
}

/** By move. Undefined where nothing was measured. */
export type Effects = (reading: Reading) => (Effect | undefined)[];

/** Fewer rounds than this, all with one difference, may yet hide others. */
const FEWEST_ALIKE = 20;

/** Few pairs of wins and losses differ, so one more is counted each way (Bonett and Price 2012). */
export const unseenVariance = ({ isShare, of }: Reading, { isBinary }: Series, trials: number): number =>
  isShare || (isBinary && of === 'mean') ? 2 / square(trials + 1) : 0;

export function intervalOf({ change, variance, values, skew }: Effect, alpha: number): Interval {
  return variance === 0 ? [change, change] : studentWithSkew(change, Math.sqrt(variance * values), values, skew, alpha);
}

function effectOf<G>(
  { resolved, plan, factors }: ExplainSetup<G>,
  samples: Samples,
  sample: Sample,
  reading: Reading,
): Effect | undefined {
  if (sample.isUnsound || !touches(factors[sample.change[0][0]], reading)) return undefined;
  const cases = resolved.cases.length;
  // Rounds that were added for a safe range depend on the earlier ones, and would make the interval untrue.
  const [moved, own] = [sample.valuesOf(reading.metric), samples.beside(sample, reading.metric)].map((values) =>
    seriesOf(values.subarray(0, plan.move * cases), cases, reading),
  );
  if (!moved || !own) return undefined;
  const trials = Math.min(moved.count, own.count);
  const known = { change: moved.value - own.value, values: Math.min(trials, plan.move), trials };
  if (resolved.deterministic) return { ...known, variance: 0, skew: 0 };
  const gaps = moved.influence.map((pull, round) => pull - own.influence[round]);
  const variance = varianceOf(gaps) + moved.remainder + own.remainder + unseenVariance(reading, moved, trials);
  const squares = dot(gaps, gaps);
  const skew =
    moved.isBinary || reading.isShare ? 0 : dot(gaps.map(square), gaps) / (squares * Math.sqrt(squares)) || 0;
  return { ...known, variance: variance === 0 && trials < FEWEST_ALIKE ? Infinity : variance, skew };
}

export function effectsAlone<G>(setup: ExplainSetup<G>, samples: Samples): Effects {
  const played = samples.others.filter(({ role }) => role === 'move');
  return (reading) => played.map((sample) => effectOf(setup, samples, sample, reading));
}
