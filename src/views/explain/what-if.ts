// What the sliders say: each metric's estimate for any values of the numbers, from the model in an explanation's
// record. On its own scale, a metric is its level at the genome, plus a course for each number, plus a term for each
// pair.
import type { Level, Slider } from '../../calls/explain/report.ts';
import type { Verdict } from '../../estimates/candidate.ts';
import type { Estimate } from '../../estimates/estimate.ts';
import { listed } from '../../input/messages.ts';

/** One metric as the sliders show it. A view travels as JSON, so an open end of a band is null. */
export interface Gauge extends Level {
  name: string;
  isShare: boolean;
  band?: { low: number | null; high: number | null; text: string };
}

export interface WhatIfPanel {
  type: 'whatIf';
  genome: unknown;
  /** For the `measure` cell. */
  options: object;
  /** By gauge, how far one trial in each case scatters. Absent for a game without luck. */
  noises?: number[];
  gauges: Gauge[];
  /** The strongest first; `index` is a slider's place in the pairs. */
  sliders: (Slider & { index: number; safe?: [number, number] })[];
  /** How many cases a `measure` plays. */
  cases: number;
  together: number;
  hasRules: boolean;
  /** Each number was tried along its whole range. */
  hasCurves: boolean;
}

export type Guess = Omit<Estimate, 'trials'>;

const Z = 1.959964;
/**
 * The model is mostly nearly right and now and then off by a whole jump, so its errors reach further than a bell
 * curve's.
 */
const LONG_TAIL = 1.2;
/** A level has too few trials to tell a share below this from none. */
const RARE = 0.03;

export const edgesOf = ({ band }: Gauge): [number, number] => [band?.low ?? -Infinity, band?.high ?? Infinity];

/** `shift` and `variance` are what the moves add. JSON has turned any infinite error into null. */
export function guessOf({ link, level, error, isShare }: Gauge, shift: number, variance: number): Guess {
  const valueOf = (at: number): number => {
    const value = link === 'odds' ? 1 / (1 + Math.exp(-at)) : link === 'ratio' ? Math.exp(at) : at;
    return isShare ? Math.min(1, Math.max(0, value)) : value;
  };
  const [centre, reach] = [level + shift, Z * Math.sqrt(variance + (error ?? Infinity) ** 2)];
  const [low, high] = [valueOf(centre - reach), valueOf(centre + reach)];
  const isFar = link === 'odds' && shift !== 0;
  return { mean: valueOf(centre), low: isFar && low < RARE ? 0 : low, high: isFar && high > 1 - RARE ? 1 : high };
}

/** Past its last stops, a course says nothing. */
function shiftOf({ stops, courses }: Slider, gauge: number, value: number): [shift: number, variance: number] {
  if (!courses[gauge]) return [0, 0];
  const { shifts, errors, jumps } = courses[gauge];
  if (value < stops[0] || value > stops.at(-1)!) return [NaN, NaN];
  const after = stops.findIndex((stop) => stop >= value);
  if (stops[after] === value) return [shifts[after] ?? NaN, (LONG_TAIL * errors[after]) ** 2];
  const share = (value - stops[after - 1]) / (stops[after] - stops[after - 1]);
  const [from, to] = [shifts[after - 1] ?? NaN, shifts[after] ?? NaN];
  const error = errors[after - 1] + share * (errors[after] - errors[after - 1]);
  // The value may lie on either side of a jump, and a curve that has one may have others that were not seen.
  const side = jumps.length > 0 ? (Math.max(share, 1 - share) * (to - from)) / Z : 0;
  return [from + share * (to - from), (LONG_TAIL * error) ** 2 + side ** 2];
}

type Moved = WhatIfPanel['sliders'][0] & { to: number };

const movedOf = ({ sliders }: WhatIfPanel, values: readonly number[]): Moved[] =>
  sliders.flatMap((slider, i) => (values[i] === slider.value ? [] : { ...slider, to: values[i] }));

/** By gauge. `values` are by slider. */
export function guessesAt(panel: WhatIfPanel, values: readonly number[]): Guess[] {
  const moved = movedOf(panel, values);
  return panel.gauges.map((gauge, g) => {
    let [shift, variance] = [0, 0];
    const reaches = new Map<number, number>();
    let [squares, fourths] = [0, 0];
    for (const slider of moved.filter(({ courses }) => courses[g])) {
      const { to, value, box: [low, high] = [value, value] } = slider;
      const [own, doubt] = shiftOf(slider, g, to);
      [shift, variance] = [shift + own, variance + doubt];
      const reach = (Math.min(high, Math.max(low, to)) - value) / Math.max(value - low, high - value) || 0;
      reaches.set(slider.index, reach);
      [squares, fourths] = [squares + reach ** 2, fourths + reach ** 4];
    }
    let unknown = (squares ** 2 - fourths) / 2;
    for (const [first, second, term, error] of gauge.pairs) {
      const product = (reaches.get(first) ?? 0) * (reaches.get(second) ?? 0);
      [shift, variance, unknown] = [shift + term * product, variance + (error * product) ** 2, unknown - product ** 2];
    }
    const misfit = reaches.size > 1 ? LONG_TAIL * (gauge.misfit ?? Infinity) : 0;
    const more = Math.max(0, unknown) * gauge.doubt ** 2 + misfit ** 2;
    return guessOf(gauge, shift, variance + more);
  });
}

const named = (moved: readonly Moved[]): string => listed(moved.map(({ trait }) => trait));

/** Why no trial bears out the estimates for these values, if none does. */
export function untriedAt(panel: WhatIfPanel, values: readonly number[]): string | undefined {
  const moved = movedOf(panel, values);
  const beyond = moved.filter(({ stops, to }) => to < stops[0] || to > stops.at(-1)!);
  if (beyond.length > 0) return `no trial moved ${named(beyond)} this far`;
  // Numbers that touch no metric in common cannot act together.
  const groups = panel.gauges
    .map((_, g) => moved.filter(({ courses }) => courses[g]))
    .filter(({ length }) => length > 1);
  if (groups.some(({ length }) => length > panel.together))
    return `the model knows no more than ${panel.together === 1 ? 'one number' : `${panel.together} numbers`} at a time`;
  const outside = [...new Set(groups.flat())].filter(({ box, to }) => !box || to < box[0] || to > box[1]);
  return outside.length > 0 ? `no trial moved ${named(outside)} this far together with other numbers` : undefined;
}

export function verdictOf(gauge: Gauge, { low, high }: Guess): Verdict {
  const [least, most] = edgesOf(gauge);
  if (!gauge.band) return 'none';
  return low >= least && high <= most ? 'met' : high < least || low > most ? 'missed' : 'unsure';
}

/** Keys come from a record, so only the genome's own fields are followed. */
function withPart(value: unknown, [key, ...rest]: Slider['keys'], part: unknown): unknown {
  if (key === undefined) return part;
  if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return value;
  const inner = withPart(value[key as keyof object], rest, part);
  return Array.isArray(value) ? value.map((item, i) => (i === key ? inner : item)) : { ...value, [key]: inner };
}

export const genomeAt = (panel: WhatIfPanel, values: readonly number[]): unknown =>
  movedOf(panel, values).reduce(
    (genome, { keys, parts, stops, to }) => withPart(genome, keys, parts ? parts[stops.indexOf(to)] : to),
    panel.genome,
  );

/** What `measure` plays in each case by default, and the most that its cell asks for in all. */
const [USUAL_TRIALS, MOST_TRIALS] = [1000, 100_000];

/**
 * The options of a `measure` cell that should settle each goal, if the estimates are right: 1.96 standard errors for
 * the interval, and room for its luck nine times in ten. An estimate that is right on an edge cannot be settled, so it
 * is taken to lie a little off it.
 */
export function measureOptions(panel: WhatIfPanel, values: readonly number[]): object {
  const { gauges, noises, options, cases } = panel;
  if (!noises) return options;
  const needs = guessesAt(panel, values).map(({ mean, low, high }, g) => {
    const [least, most] = edgesOf(gauges[g]);
    const width = Number.isFinite(most - least) ? most - least : 8 * (high - low);
    const room = Math.max(Math.min(Math.abs(mean - least), Math.abs(most - mean)), width / 10);
    // Where no trial bears the estimate out, the truth may lie anywhere.
    const sure = untriedAt(panel, values) || Number.isNaN(room) ? width / 10 : Math.min(room, width / 4);
    return gauges[g].band ? ((3.24 * noises[g]) / sure) ** 2 : 0;
  });
  const needed = Math.max(0, ...needs.filter((need) => !Number.isNaN(need)));
  const trials = Math.min(Math.max(needed || USUAL_TRIALS, 30), MOST_TRIALS / cases);
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(trials)) - 1);
  return { trials: unit * Math.ceil(trials / unit), ...options };
}
