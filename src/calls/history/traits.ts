// How each trait is spread over the population, at a bounded number of generations.
import type { Kind, Observation } from '../../genome/kind.ts';
import { observe } from '../../genome/observe.ts';
import { shortened } from '../../input/shorten.ts';
import { ascending, quantile } from '../../numeric/math.ts';
import type { Trait } from '../evolve/report.ts';
import { MOST_TRAITS, rounded } from '../report.ts';
import { influenceOf, squaresOf, type Squares } from './influence.ts';

type Summary = number[] | { counts: [string, number][] } | { from: number; to: number; bands: number[][] };

export interface Frame {
  generation: number;
  traits: [string, Summary, Squares][];
}

/** The members of a generation, each with its value for some goals. */
export type Judged<G> = readonly { genome: G; results: readonly number[] }[];

export interface TraitLog {
  /** Every generation that is a multiple of this has a frame. */
  stride: number;
  frames: Frame[];
}

const MOST_MEMBERS = 100;
const MOST_LABELS = 12;
const LONGEST_LABEL = 60;
/** Summaries in a whole log, a curve counting as ten. */
const ROOM = 700;

const quantiles = (values: readonly number[], shares: readonly number[]): number[] => {
  const sorted = ascending(values);
  return shares.map((share) => quantile(sorted, share));
};

function summarize(seen: readonly Observation[]): Summary {
  if (seen.every((one) => typeof one === 'number')) return quantiles(seen, [0, 0.25, 0.5, 0.75, 1]);
  if (seen.every((one) => typeof one === 'object')) {
    const { from, to, heights } = seen[0];
    const band = (share: number): number[] =>
      heights.map((_, x) => quantile(ascending(seen.map((curve) => curve.heights[x])), share));
    return { from, to, bands: [0.25, 0.5, 0.75].map(band) };
  }
  const counts = new Map<string, number>();
  for (const label of seen.map(String)) counts.set(label, (counts.get(label) ?? 0) + 1 / seen.length);
  return { counts: [...counts] };
}

export function frameOf<G>(kind: Kind<G>, members: Judged<G>, generation: number): Frame {
  const seen = new Map<string, { all: Observation[]; results: (readonly number[])[] }>();
  const taken = Math.min(members.length, MOST_MEMBERS);
  for (let i = 0; i < taken; i++) {
    const { genome, results } = members[Math.floor((i * members.length) / taken)];
    observe(kind, genome, '', (path, one) => {
      if (!seen.has(path) && seen.size < MOST_TRAITS) seen.set(path, { all: [], results: [] });
      seen.get(path)?.all.push(one);
      seen.get(path)?.results.push(results);
    });
  }
  const traits = [...seen].map(([path, { all, results }]): Frame['traits'][0] => [
    path || 'genome',
    summarize(all),
    squaresOf(all, results),
  ]);
  return { generation, traits };
}

/** Adds a frame when one is due. A full log drops every other frame and doubles its stride. */
export function logTraits(log: TraitLog, frameNow: () => Frame, generation: number): void {
  if (generation % log.stride !== 0) return;
  const frame = frameNow();
  log.frames.push(frame);
  const weight = frame.traits.reduce((all, [, summary]) => all + ('bands' in summary ? 10 : 1), 0);
  if (log.frames.length <= Math.min(40, Math.max(weight > ROOM / 2 ? 2 : 4, ROOM / weight))) return;
  log.stride *= 2;
  log.frames = log.frames.filter((kept) => kept.generation % log.stride === 0);
}

/** Rounds to `digits`, or to more where it takes more to show a hundredth of the values' range. */
function rounderFor(values: readonly number[], digits: number): (value: number) => number {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const magnitude = (value: number): number => Number(value.toExponential().split('e')[1]);
  const needed = least < most ? magnitude(Math.max(-least, most)) - magnitude(most - least) + 2 : 12;
  return (value) => rounded(value, Math.min(15, Math.max(digits, needed || 0)));
}

export function traitHistoriesOf(frames: readonly Frame[]): Trait[] {
  const byName = new Map<string, [number, Summary, Squares][]>();
  for (const { generation, traits } of frames) {
    for (const [name, ...rest] of traits) byName.set(name, [...(byName.get(name) ?? []), [generation, ...rest]]);
  }
  return [...byName].slice(0, MOST_TRAITS).map(([name, all]): Trait => {
    const sortOf = (summary: Summary): string => (Array.isArray(summary) ? '' : Object.keys(summary)[0]);
    const latest = all.at(-1)![1];
    const alike = all.filter(([, summary]) => sortOf(summary) === sortOf(latest));
    const influence = influenceOf(all.map(([, , squares]) => squares));
    const head = { name, influence, generations: alike.map(([generation]) => generation) };
    const summaries = alike.map(([, summary]) => summary);
    if (Array.isArray(latest)) {
      const spreads = summaries as number[][];
      const round = rounderFor(spreads.flat(), 4);
      return { ...head, kind: 'number', spreads: spreads.map((spread) => spread.map(round)) };
    }
    if ('bands' in latest) {
      const curves = (summaries as (typeof latest)[]).map(({ bands }) => bands);
      const round = rounderFor(curves.flat(2), 3);
      return {
        ...head,
        kind: 'curve',
        from: latest.from,
        to: latest.to,
        bands: curves.map((bands) => bands.map((heights) => heights.map(round))),
      };
    }
    return {
      ...head,
      kind: 'choice',
      ...sharesOf((summaries as (typeof latest)[]).map(({ counts }) => new Map(counts))),
    };
  });
}

/** The commonest labels; the rest are one share. */
function sharesOf(frames: readonly Map<string, number>[]): { labels: string[]; shares: number[][] } {
  const totals = new Map<string, number>();
  for (const [label, share] of frames.flatMap((frame) => [...frame]))
    totals.set(label, (totals.get(label) ?? 0) + share);
  const common = [...totals].sort((a, b) => b[1] - a[1]).map(([label]) => label);
  const labels = common.slice(0, common.length > MOST_LABELS ? MOST_LABELS - 1 : MOST_LABELS).sort();
  const hasRest = labels.length < common.length;
  return {
    labels: [...shortened(labels, LONGEST_LABEL), ...(hasRest ? [`(${common.length - labels.length} others)`] : [])],
    shares: frames.map((frame) => {
      const named = labels.map((label) => frame.get(label) ?? 0);
      const all = hasRest
        ? [
            ...named,
            Math.max(
              0,
              named.reduce((rest, share) => rest - share, 1),
            ),
          ]
        : named;
      return all.map((share) => Math.round(share * 1000) / 1000);
    }),
  };
}
