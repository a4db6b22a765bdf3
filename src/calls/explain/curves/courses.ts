// Each reading along each number: the trials at its stops, smoothed into a course.
import type { Belief } from '../../../model/response.ts';
import { fitSteppedCurve, type Jump, type Sighting } from '../../../model/stepped-curve.ts';
import { clamp, dot, exp, ln, logistic, logit, square } from '../../../numeric/math.ts';
import { offsetOf } from '../dials.ts';
import type { Effects } from '../effects/alone.ts';
import type { Sample, Samples } from '../probes.ts';
import type { Course, Link } from '../report.ts';
import { bandOf, seriesOf, touches, varianceOf, type Reading, type Series } from '../series.ts';
import type { Study } from '../study.ts';

/** A reading at the genome itself, on the scale of its link. */
export interface Anchor extends Belief {
  reading: Reading;
  series: Series;
  link: Link;
  band?: [number, number];
}

/** One number's stops, with its own value among them, and a course for each anchor. */
export interface Profile {
  dial: number;
  stops: number[];
  /** `sure` are those of its jumps that are beyond doubt. */
  courses: ((Course & { sure: number[] }) | null)[];
}

export const levelOf = (link: Link, value: number): number =>
  link === 'odds' ? logit(clamp(value, 0, 1)) : link === 'ratio' ? ln(Math.max(0, value)) : value;

export const valueOf = (link: Link, level: number): number =>
  link === 'odds' ? logistic(level) : link === 'ratio' ? exp(level) : level;

/** `trials` that all ended alike only show that the other ending is rarer than about one in so many. */
function onScale(link: Link, { level, variance }: Belief, trials: number): Belief {
  if (link === 'plain') return { level, variance };
  if (link === 'ratio') return { level: ln(level), variance: variance / square(level) };
  const share = clamp(level, 0.5 / (trials + 1), 1 - 0.5 / (trials + 1));
  return { level: logit(share), variance: variance / square(share * (1 - share)) };
}

/** Beside those with goals. */
const MOST_OTHERS = 8;

export function anchorsOf<G>({ resolved }: Study<G>, samples: Samples, readings: readonly Reading[]): Anchor[] {
  const others = readings.filter(({ aims, case: own }) => aims.length === 0 && own === undefined);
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
    const unseen = isShare ? 2 / square(count) : 0;
    const variance = resolved.deterministic ? 0 : varianceOf(influence) + remainder + unseen;
    return { reading, series, link, band: bandOf(reading), ...onScale(link, { level: value, variance }, count) };
  });
}

/**
 * How far a sample lies from the anchor. The luck of its seeds shows in the genome's own trials on those, and is taken
 * out as far as the two move together (a control variate).
 */
export function shiftOf<G>(
  { resolved }: Study<G>,
  samples: Samples,
  sample: Sample,
  anchor: Anchor,
): Belief | undefined {
  const { reading, series, link } = anchor;
  const [moved, own] = [sample.valuesOf(reading.metric), samples.beside(sample, reading.metric)].map((values) =>
    seriesOf(values, resolved.cases.length, reading),
  );
  if (!moved || sample.isUnsound) return undefined;
  if (resolved.deterministic) return { level: moved.value - series.value, variance: 0 };
  const tie = own ? clamp(dot(moved.influence, own.influence) / dot(own.influence, own.influence) || 0, 0, 1) : 0;
  const rest = moved.influence.map((pull, round) => pull - tie * (own?.influence[round] ?? 0));
  const unseen = (reading.isShare ? 2 : series.count * varianceOf(series.influence)) / square(moved.count);
  const variance = varianceOf(rest) + moved.remainder + unseen;
  const corrected = moved.value - tie * ((own?.value ?? 0) - series.value);
  const value = link === 'ratio' && corrected <= 0 ? moved.value : corrected;
  const belief = onScale(link, { level: value, variance }, tie === 1 ? series.count : moved.count);
  return Number.isFinite(belief.variance) ? { ...belief, level: belief.level - anchor.level } : undefined;
}

/** A value that was tried, and what it showed of each anchor. */
interface Stop {
  to: number;
  isUnsound: boolean;
  shiftOf(anchor: Anchor): Belief | undefined;
}

function stopsAlone<G>(study: Study<G>, samples: Samples, dial: number): Stop[] {
  return samples.others
    .filter(({ role, change }) => role !== 'mix' && change[0][0] === dial)
    .map((sample) => ({
      to: sample.change[0][1] as number,
      isUnsound: sample.isUnsound,
      shiftOf: (anchor) => shiftOf(study, samples, sample, anchor),
    }));
}

function stopsTogether<G>({ moves }: Study<G>, effects: Effects, dial: number): Stop[] {
  const stopOf = (m: number): Stop => ({
    to: moves[m][1] as number,
    isUnsound: false,
    shiftOf({ reading, series, link, level }) {
      const effect = effects(reading)[m];
      if (!effect) return undefined;
      const belief = onScale(link, { level: series.value + effect.change, variance: effect.variance }, effect.trials);
      return Number.isFinite(belief.level + belief.variance) ? { ...belief, level: belief.level - level } : undefined;
    },
  });
  return moves.flatMap(([own], m) => (own === dial ? stopOf(m) : []));
}

/** `effects` stand in for the stops where no number moved alone. A course has NaN where nothing is known. */
export function profilesOf<G>(
  study: Study<G>,
  samples: Samples,
  anchors: readonly Anchor[],
  effects?: Effects,
): Profile[] {
  return study.numbers.map((dial) => {
    const value = study.dials[dial].value as number;
    const all = effects ? stopsTogether(study, effects, dial) : stopsAlone(study, samples, dial);
    // Nothing is known past a value at which the game keeps failing.
    const tried = all.filter(({ to }) => !all.some((stop) => stop.isUnsound && (to - value) / (stop.to - value) >= 1));
    const stops = [value, ...tried.map(({ to }) => to)].sort((a, b) => a - b);
    const places = stops.map((to) => offsetOf(study.dials[dial], to));
    const stopsBefore = (jumps: Jump[]): number[] =>
      [...new Set(jumps.map(({ inner, outer }) => places.indexOf(Math.min(inner, outer))))].sort((a, b) => a - b);
    const courses = anchors.map((anchor): Profile['courses'][0] => {
      if (!touches(study.dials[dial], anchor.reading)) return null;
      const seen = tried.flatMap((stop): Sighting[] => {
        const shift = stop.shiftOf(anchor);
        return shift ? [{ x: places[stops.indexOf(stop.to)], ...shift }] : [];
      });
      const fit = fitSteppedCurve(seen, places);
      const beliefs = places.map((x, i): Belief => {
        const own = x === 0 ? { level: 0, variance: 0 } : seen.find((one) => one.x === x);
        if (own && (x === 0 || study.resolved.deterministic)) return own;
        // A stop's trials may be too few for a percentile, and then its neighbours speak for it.
        const isKnown = own || (!study.resolved.deterministic && seen.some((one) => one.x / x > 1));
        return isKnown ? fit.beliefs[i] : { level: NaN, variance: NaN };
      });
      return {
        shifts: beliefs.map(({ level }) => level),
        errors: beliefs.map(({ variance }) => Math.sqrt(variance)),
        jumps: stopsBefore(fit.jumps),
        sure: stopsBefore(fit.jumps.filter(({ isSure }) => isSure)),
      };
    });
    return { dial, stops, courses };
  });
}

/** A course at any value between its first and last stops. */
export function shiftAt(stops: readonly number[], { shifts, errors }: Course, to: number): Belief {
  const after = stops.findIndex((stop) => stop >= to);
  if (stops[after] === to) return { level: shifts[after], variance: square(errors[after]) };
  const share = (to - stops[after - 1]) / (stops[after] - stops[after - 1]);
  const between = (values: number[]): number => values[after - 1] + share * (values[after] - values[after - 1]);
  return { level: between(shifts), variance: square(between(errors)) };
}
