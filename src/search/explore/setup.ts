// All that is fixed about an `explore` before its first trial: its niches, the goals that are left, and its budget.
import { count, isPlainObject, quote, requireWhole } from '../../input/messages.ts';
import { clamp } from '../../numeric/math.ts';
import { casesIn, isBand, notePath, type Aim } from '../../problem/aims.ts';
import { needsHunt, withCases } from '../../problem/case-gene.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import { requireTunable } from '../../problem/roster/roster.ts';
import type { CountedSettings } from '../../problem/settings.ts';
import type { Earlier } from '../../trials/earlier-trials.ts';
import { trialsToFit } from '../confirmation.ts';

/** One metric of `across`. */
export interface Axis {
  metric: string;
  edges: number[];
  /** A band for each bin. */
  bins: Aim[];
}

/** Its `aims` are the problem's other goals, and then a band over all the bins of each axis. */
export interface ExploreSetup<G> extends ResolvedProblem<G> {
  settings: CountedSettings;
  axes: Axis[];
  /** The problem with only its other goals. Its members are judged by these. */
  judged: ResolvedProblem<G>;
  bands: Aim[];
  objectives: Aim[];
  niches: number;
  each: number;
  budget: number;
  /** What the results in `after` bring. */
  earlier?: Earlier<G>;
}

const MOST_AXES = 3;
const MOST_NICHES = 1000;
const MOST_MEMBERS = 2000;
const USUAL_BUDGET = { least: 20_000, most: 2_000_000 };
/** The default budget gives each place so many times the trials at which a share's interval just fits its band. */
const USUAL_FITS = 24;
/** And at least so many, since a number's noise is not known beforehand. */
const USUAL_FOR_NUMBERS = 2000;

/** And where a goal needs a hunt, so many more. */
const USUAL_FOR_HUNTS = 100_000;

function edgesIn(metric: string, edges: unknown): number[] {
  const isRising = (list: unknown[]): boolean =>
    list.every(
      (edge, i) => typeof edge === 'number' && !Number.isNaN(edge) && (i === 0 || edge > (list[i - 1] as number)),
    );
  if (Array.isArray(edges) && edges.length >= 2 && isRising(edges)) return edges.map((edge: number) => edge + 0);
  throw new Error(
    `explore: across.${metric} must be two or more rising numbers, the edges of its bins, such as [0, 0.3, 0.6, 1], but is ${quote(edges, 80)}.`,
  );
}

function acrossIn(across: unknown): [metric: string, edges: number[]][] {
  const given = isPlainObject(across) ? Object.entries(across).filter(([, edges]) => edges !== undefined) : [];
  if (given.length < 1 || given.length > MOST_AXES)
    throw new Error(
      `explore: across must name one to ${MOST_AXES} metrics and the edges of their bins, such as { won: [0, 0.3, 0.6, 1] }, but is ${quote(across, 80)}.`,
    );
  return given.map(([metric, edges]) => [metric, edgesIn(metric, edges)]);
}

/** Refuses what cannot be explored. */
export function exploreSetupOf<G>(
  resolved: ResolvedProblem<G>,
  settings: CountedSettings,
  { across, each = 1 }: { across?: unknown; each?: number },
): ExploreSetup<G> {
  const { mode, spec, cases, deterministic } = resolved;
  if (mode !== 'problem')
    throw new Error(
      `explore takes a problem, not a ${mode}, whose results hold only against the others that were in it.`,
    );
  requireTunable('explore', resolved);
  const given = acrossIn(across);
  requireWhole('explore: each', each, 1, MOST_MEMBERS);
  const niches = given.reduce((all, [, edges]) => all * (edges.length - 1), 1);
  if (niches > MOST_NICHES || niches * each > MOST_MEMBERS)
    throw new Error(
      `explore: ${count(niches)} niches of ${count(each)} are too many. The limits are ${count(MOST_NICHES)} niches and ${count(MOST_MEMBERS)} designs in all.`,
    );

  // A roster's goals are about single units, and its bins about the mean of all pairs.
  const isReplaced = ({ metric, unit, isHunted }: Aim): boolean =>
    unit === undefined && !isHunted && given.some(([name]) => name === metric);
  const others = spec.goal === undefined ? [] : resolved.aims.filter((aim) => !isReplaced(aim));
  const metrics = [...new Set([...others.map(({ metric }) => metric), ...given.map(([metric]) => metric)])];
  const own = others.map((aim) => ({ ...aim, column: metrics.indexOf(aim.metric) }));
  const bandOf = (metric: string, low: number, high: number): Aim => {
    return { metric, column: metrics.indexOf(metric), kind: 'between', of: 'mean', weight: 1, low, high };
  };
  const axes = given.map(([metric, edges]) => ({
    metric,
    edges,
    bins: edges.slice(1).map((high, i) => bandOf(metric, edges[i], high)),
  }));

  const bands = own.filter(isBand);
  const fitOf = (aim: Aim): number => (trialsToFit(aim) * cases.length) / casesIn(aim, cases.length);
  const tight = bands.find((aim) => fitOf(aim) > (settings.confirm ?? settings.budget ?? Infinity));
  if (tight && !deterministic)
    throw new Error(
      `explore: no design could be confirmed. The band ${tight.low} to ${tight.high} for "${tight.metric}" takes at least ` +
        `${count(fitOf(tight))} fresh trials for each. Raise ${settings.confirm ? 'confirm' : 'the budget'}, or widen the band.`,
    );
  const fit = Math.max(...[...bands, ...axes.flatMap(({ bins }) => bins)].map(fitOf));
  const forEach = deterministic
    ? 200 * cases.length
    : Math.max(USUAL_FITS * fit, USUAL_FOR_NUMBERS, 4 * (settings.confirm ?? 0));
  const objectives = own.filter((aim) => !isBand(aim));
  const wanted =
    niches * each * (forEach * (objectives.length > 0 ? 3 : 1) + (needsHunt({ aims: own }) ? USUAL_FOR_HUNTS : 0));
  const { budget = Math.ceil(clamp(wanted, USUAL_BUDGET.least, USUAL_BUDGET.most)) } = settings;
  const least = deterministic ? cases.length : Math.max(50 * cases.length, 2 * (settings.confirm ?? 0));
  if (budget < least)
    throw new Error(`explore: a budget of ${count(budget)} trials is too small. Give it at least ${count(least)}.`);

  const aims = [...own, ...axes.map(({ metric, edges }) => bandOf(metric, edges[0], edges.at(-1)!))];
  const parts = new Map(resolved.parts);
  for (const { metric } of axes) notePath(parts, metric);
  return {
    ...resolved,
    parts,
    aims,
    settings,
    axes,
    judged: { ...resolved, aims: own },
    bands,
    objectives,
    niches,
    each,
    budget,
  };
}

/** The same with some cases that hunts have found, for the goals that need a hunt. The bins are about a random case. */
export function withFoundCases<G>(setup: ExploreSetup<G>, inputs: readonly unknown[], budget: number): ExploreSetup<G> {
  const [listed, judged] = [setup, setup.judged].map((one) => withCases(one, inputs, 1));
  const axes = setup.axes.map((axis) => ({ ...axis, bins: axis.bins.map((bin) => ({ ...bin, case: 0 })) }));
  const [bands, objectives] = [judged.aims.filter(isBand), judged.aims.filter((aim) => !isBand(aim))];
  return { ...setup, ...listed, judged, axes, bands, objectives, budget, earlier: undefined };
}

/** A bin holds its lower edge, and the last one its upper edge too. -1 outside them all. */
export const binOf = ({ edges }: Axis, value: number): number =>
  value === edges.at(-1) ? edges.length - 2 : value < edges.at(-1)! ? edges.findLastIndex((edge) => edge <= value) : -1;

/** The last axis counts fastest. */
export const nicheOf = (axes: readonly Axis[], bins: readonly number[]): number =>
  axes.reduce((niche, axis, i) => niche * axis.bins.length + bins[i], 0);

export function binsOf<Bin = Aim>(axes: readonly { bins: readonly Bin[] }[], niche: number): Bin[] {
  const reversed = axes.toReversed().map(({ bins }) => {
    const bin = bins[niche % bins.length];
    niche = Math.floor(niche / bins.length);
    return bin;
  });
  return reversed.reverse();
}

export function edgesOf(
  axes: readonly Pick<Axis, 'metric' | 'edges'>[],
  niche: number,
): Record<string, [number, number]> {
  const ranges = axes.map(({ edges }) => ({
    bins: edges.slice(1).map((high, i): [number, number] => [edges[i], high]),
  }));
  return Object.fromEntries(binsOf(ranges, niche).map((range, i) => [axes[i].metric, range]));
}
