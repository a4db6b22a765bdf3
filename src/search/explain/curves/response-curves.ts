// Each reading along each number: the trials at its levels, smoothed into a response curve.
import type { Posterior } from '../../../model/likelihoods.ts';
import { fitSteppedCurve, type Jump, type Observation } from '../../../model/stepped-curve.ts';
import { clamp, dot, exp, ln, logistic, logit, square } from '../../../numeric/math.ts';
import type { Effects } from '../effects/alone.ts';
import { offsetOf } from '../factors.ts';
import { bandOf, seriesOf, touches, varianceOf, type Reading, type Series } from '../series.ts';
import type { ExplainSetup } from '../setup.ts';
import type { Sample, Samples } from '../treatments.ts';

/** On this scale the traits' effects add up: log-odds, logarithms, or the metric's own units. */
export type Link = 'odds' | 'ratio' | 'plain';

/** One reading along one number, on the reading's scale. It runs straight from level to level. */
export interface ResponseCurve {
  /** By level: the change from the genome's own latent value, and its standard error. */
  shifts: number[];
  errors: number[];
  /** The levels after which it changes at once, and not by degrees. */
  jumps: number[];
}

/** A reading at the genome itself, on the scale of its link. */
export interface Origin extends Posterior {
  reading: Reading;
  series: Series;
  link: Link;
  band?: [number, number];
}

/** One number's levels, with its own value among them, and a response curve for each origin. */
export interface Profile {
  factor: number;
  levels: number[];
  /** `sure` are those of its jumps that are beyond doubt. */
  curves: ((ResponseCurve & { sure: number[] }) | null)[];
}

export const latentOf = (link: Link, value: number): number =>
  link === 'odds' ? logit(clamp(value, 0, 1)) : link === 'ratio' ? ln(Math.max(0, value)) : value;

export const valueOf = (link: Link, latent: number): number =>
  link === 'odds' ? logistic(latent) : link === 'ratio' ? exp(latent) : latent;

/** `trials` that all ended alike only show that the other ending is rarer than about one in so many. */
function onScale(link: Link, { latent, variance }: Posterior, trials: number): Posterior {
  if (link === 'plain') return { latent, variance };
  if (link === 'ratio') return { latent: ln(latent), variance: variance / square(latent) };
  const share = clamp(latent, 0.5 / (trials + 1), 1 - 0.5 / (trials + 1));
  return { latent: logit(share), variance: variance / square(share * (1 - share)) };
}

/** Beside those with goals. */
const MOST_OTHERS = 8;

export function originsOf<G>({ resolved }: ExplainSetup<G>, samples: Samples, readings: readonly Reading[]): Origin[] {
  const others = readings.filter(
    ({ aims, case: own }) => aims.length === 0 && (own === undefined || resolved.cases[own] === null),
  );
  const { centre } = samples;
  return [...readings.filter(({ aims }) => aims.length > 0), ...others.slice(0, MOST_OTHERS)].flatMap((reading) => {
    const { metric, isShare, of } = reading;
    const series = seriesOf(centre.valuesOf(metric), resolved.cases.length, reading);
    if (!series) return [];
    const { value, influence, remainder, count } = series;
    const isPositive = (): boolean =>
      [centre, ...samples.others].every((one) => !one.valuesOf(metric).some((x) => x <= 0));
    const fits = isShare ? value > 0 && value < 1 : of !== 'sd' && isPositive();
    const link = resolved.deterministic || !fits ? 'plain' : isShare ? 'odds' : 'ratio';
    // Failed trials may all have gone one way.
    const unseen = isShare || series.isBinary ? 4 / square(count) + square(centre.failed / 2) : 0;
    const variance = resolved.deterministic ? 0 : varianceOf(influence) + remainder + unseen;
    return { reading, series, link, band: bandOf(reading), ...onScale(link, { latent: value, variance }, count) };
  });
}

/**
 * How far a sample lies from the origin. The luck of its seeds shows in the genome's own trials on those, and is taken
 * out as far as the two move together (a control variate).
 */
export function shiftOf<G>(
  { resolved }: ExplainSetup<G>,
  samples: Samples,
  sample: Sample,
  origin: Origin,
): Posterior | undefined {
  const { reading, series, link } = origin;
  const [moved, own] = [sample.valuesOf(reading.metric), samples.beside(sample, reading.metric)].map((values) =>
    seriesOf(values, resolved.cases.length, reading),
  );
  if (!moved || sample.isUnsound) return undefined;
  if (resolved.deterministic) return { latent: moved.value - series.value, variance: 0 };
  const tie = own ? clamp(dot(moved.influence, own.influence) / dot(own.influence, own.influence) || 0, 0, 1) : 0;
  const rest = moved.influence.map((pull, round) => pull - tie * (own?.influence[round] ?? 0));
  const unseen =
    (reading.isShare || series.isBinary ? 2 : series.count * varianceOf(series.influence)) / square(moved.count);
  const variance = varianceOf(rest) + moved.remainder + unseen;
  const corrected = moved.value - tie * ((own?.value ?? 0) - series.value);
  const value = link === 'ratio' && corrected <= 0 ? moved.value : corrected;
  const posterior = onScale(link, { latent: value, variance }, tie === 1 ? series.count : moved.count);
  return Number.isFinite(posterior.variance) ? { ...posterior, latent: posterior.latent - origin.latent } : undefined;
}

/** A value that was tried, and what it showed of each origin. */
interface Level {
  to: number;
  isUnsound: boolean;
  shiftOf(origin: Origin): Posterior | undefined;
}

function levelsAlone<G>(setup: ExplainSetup<G>, samples: Samples, factor: number): Level[] {
  return samples.others
    .filter(({ role, change }) => role !== 'mix' && change[0][0] === factor)
    .map((sample) => ({
      to: sample.change[0][1] as number,
      isUnsound: sample.isUnsound,
      shiftOf: (origin) => shiftOf(setup, samples, sample, origin),
    }));
}

function levelsTogether<G>({ moves }: ExplainSetup<G>, effects: Effects, factor: number): Level[] {
  const levelOf = (m: number): Level => ({
    to: moves[m][1] as number,
    isUnsound: false,
    shiftOf({ reading, series, link, latent }) {
      const effect = effects(reading)[m];
      if (!effect) return undefined;
      const posterior = onScale(
        link,
        { latent: series.value + effect.change, variance: effect.variance },
        effect.trials,
      );
      return Number.isFinite(posterior.latent + posterior.variance)
        ? { ...posterior, latent: posterior.latent - latent }
        : undefined;
    },
  });
  return moves.flatMap(([own], m) => (own === factor ? levelOf(m) : []));
}

/** `effects` stand in for the levels where no number moved alone. A response curve has NaN where nothing is known. */
export function profilesOf<G>(
  setup: ExplainSetup<G>,
  samples: Samples,
  origins: readonly Origin[],
  effects?: Effects,
): Profile[] {
  return setup.numbers.map((factor) => {
    const value = setup.factors[factor].value as number;
    const all = effects ? levelsTogether(setup, effects, factor) : levelsAlone(setup, samples, factor);
    // Nothing is known past a value at which the game keeps failing.
    const tried = all.filter(
      ({ to }) => !all.some((level) => level.isUnsound && (to - value) / (level.to - value) >= 1),
    );
    const levels = [value, ...tried.map(({ to }) => to)].sort((a, b) => a - b);
    const places = levels.map((to) => offsetOf(setup.factors[factor], to));
    const levelsBefore = (jumps: Jump[]): number[] =>
      [...new Set(jumps.map(({ inner, outer }) => places.indexOf(Math.min(inner, outer))))].sort((a, b) => a - b);
    const curves = origins.map((origin): Profile['curves'][0] => {
      if (!touches(setup.factors[factor], origin.reading)) return null;
      const seen = tried.flatMap((level): Observation[] => {
        const shift = level.shiftOf(origin);
        return shift ? [{ x: places[levels.indexOf(level.to)], ...shift }] : [];
      });
      const fit = fitSteppedCurve(seen, places);
      const posteriors = places.map((x, i): Posterior => {
        const own = x === 0 ? { latent: 0, variance: 0 } : seen.find((one) => one.x === x);
        if (own && (x === 0 || setup.resolved.deterministic)) return own;
        // A level's trials may be too few for a percentile, and then its neighbours speak for it.
        const isKnown = own || (!setup.resolved.deterministic && seen.some((one) => one.x / x > 1));
        return isKnown ? fit.posteriors[i] : { latent: NaN, variance: NaN };
      });
      return {
        shifts: posteriors.map(({ latent }) => latent),
        errors: posteriors.map(({ variance }) => Math.sqrt(variance)),
        jumps: levelsBefore(fit.jumps),
        sure: levelsBefore(fit.jumps.filter(({ isSure }) => isSure)),
      };
    });
    return { factor, levels, curves };
  });
}

/** A response curve at any value between its first and last levels. */
export function shiftAt(levels: readonly number[], { shifts, errors }: ResponseCurve, to: number): Posterior {
  const after = levels.findIndex((level) => level >= to);
  if (levels[after] === to) return { latent: shifts[after], variance: square(errors[after]) };
  const share = (to - levels[after - 1]) / (levels[after] - levels[after - 1]);
  const between = (values: number[]): number => values[after - 1] + share * (values[after] - values[after - 1]);
  return { latent: between(shifts), variance: square(between(errors)) };
}
