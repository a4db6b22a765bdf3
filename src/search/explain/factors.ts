// The traits of a genome that `explain` can move, each as a factor: a number in a range, or a choice.
import type { Curve } from '../../genome/curve-at.ts';
import type { Kind } from '../../genome/kind.ts';
import { hasMovingParts, type Range } from '../../genome/space.ts';
import { pathTo, sameJson } from '../../input/json.ts';
import { quote, suggest } from '../../input/messages.ts';
import { apportion, clamp, exp, ln, sum } from '../../numeric/math.ts';

export type Keys = (string | number)[];

export interface Factor {
  trait: string;
  keys: Keys;
  value: unknown;
  /** A number has a range, and a choice has options. */
  range?: Range;
  options?: readonly unknown[];
  /** One key of an allocation. The others make up for its moves, in proportion. */
  isShared?: boolean;
  /** The only cases that it can change, where those are known. */
  cases?: number[];
  /** The table, curve or list around it, which does not take every value. */
  holder?: { kind: Kind<unknown>; keys: Keys };
}

/** Factors by their index, each with a new value. */
export type Change = [factor: number, to: unknown][];

/** Undefined where the change may touch every case. */
export function casesOf(factors: readonly Factor[], change: Change): number[] | undefined {
  if (change.length === 0 || change.some(([factor]) => !factors[factor].cases)) return undefined;
  return [...new Set(change.flatMap(([factor]) => factors[factor].cases!))].sort((a, b) => a - b);
}

type Fields = Record<string | number, unknown>;

export const partAt = (value: unknown, keys: Keys): unknown => keys.reduce((part, key) => (part as Fields)[key], value);

/** Each container is copied once, however many of its parts change. */
function withParts(value: unknown, parts: readonly [Keys, unknown][]): unknown {
  if (parts[0][0].length === 0) return parts[0][1];
  const copy = (Array.isArray(value) ? [...value] : { ...(value as Fields) }) as Fields;
  for (const key of new Set(parts.map(([[first]]) => first))) {
    const own = parts.flatMap(([[first, ...rest], part]): [Keys, unknown][] => (first === key ? [[rest, part]] : []));
    copy[key] = withParts(copy[key], own);
  }
  return Object.freeze(copy);
}

function shared(points: Record<string, number>, key: string, to: number): object {
  const others = Object.entries(points).filter(([name]) => name !== key);
  const rest = apportion(
    sum(Object.values(points)) - to,
    others.map(([, own]) => own),
  );
  return Object.freeze({ ...points, ...Object.fromEntries(others.map(([name], i) => [name, rest[i]])), [key]: to });
}

export function changed<G>(genome: G, factors: readonly Factor[], change: Change): G {
  const parts = change.map(([index, to]): [Keys, unknown] => {
    const { keys, isShared } = factors[index];
    if (!isShared) return [keys, to];
    const around = keys.slice(0, -1);
    return [around, shared(partAt(genome, around) as Record<string, number>, keys.at(-1) as string, to as number)];
  });
  return parts.length > 0 ? (withParts(genome, parts) as G) : genome;
}

/** A genome's own value may lie outside its gene's range, as a baseline's can. */
export const endsOf = ({ range, value }: Factor): [number, number] => [
  Math.min(range!.min, value as number),
  Math.max(range!.max, value as number),
];

/** How far `to` lies from the factor's own value, as a share of its range. */
export function offsetOf({ range, value }: Factor, to: number): number {
  const { min, max, isLog } = range!;
  return isLog ? ln(to / (value as number)) / ln(max / min) : (to - (value as number)) / (max - min);
}

/** Sums leave stray last digits, such as 0.30000000000000004. */
const tidy = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(14))) + 0;

/** The nearest value on the factor's steps, or with `round` the one below or above. */
export function snapped(factor: Factor, to: number, round = Math.round): number {
  const { min, step } = factor.range!;
  return clamp(tidy(step ? min + round(tidy((to - min) / step)) * step : to), ...endsOf(factor));
}

export function valueAt(factor: Factor, offset: number): number {
  // Halves round outwards, so that a move down is as long as one up.
  const round = offset < 0 ? (steps: number): number => -Math.round(-steps) : Math.round;
  const [{ min, max, isLog }, value] = [factor.range!, factor.value as number];
  return snapped(factor, isLog ? value * exp(offset * ln(max / min)) : value + offset * (max - min), round);
}

const MOVE = 1 / 20;

/** The values that a factor's effects are about. */
export function movesOf(factor: Factor): unknown[] {
  if (!factor.range) return factor.options!.filter((option) => !sameJson(option, factor.value));
  const value = factor.value as number;
  const [down, up] = [-1, 1].map((side) => snapped(factor, value + side * factor.range!.step));
  return [Math.min(down, valueAt(factor, -MOVE)), Math.max(up, valueAt(factor, MOVE))].filter((to) => to !== value);
}

/** `unmoved` are the traits that have no neighbouring values: orders, variants, and genes with their own `mutate`. */
function factorsOf<G>(root: Kind<G>, genome: G): { factors: Factor[]; unmoved: string[] } {
  const [factors, unmoved]: [Factor[], string[]] = [[], []];
  function visit(kind: Kind<unknown>, value: unknown, path: string, keys: Keys, around?: Factor['holder']): void {
    const [{ space }, trait] = [kind, path || 'genome'];
    if (kind.size === 0) return;
    const holder = around ?? (hasMovingParts(space) || space.type === 'curve' ? { kind, keys } : undefined);
    if (space.isSealed || space.type === 'opaque') unmoved.push(trait);
    else if (space.type === 'choice') factors.push({ trait, keys, value, options: space.options, holder });
    else if (space.type === 'number') {
      // A given genome may lie at zero or below, where there are no ratios.
      const range = { ...space.range, isLog: space.range.isLog && (value as number) > 0 };
      factors.push({ trait, keys, value, range, holder });
    } else if (space.type === 'curve') {
      (value as Curve).forEach(({ y }, i) =>
        factors.push({ trait: `${path}[${i}].y`, keys: [...keys, i, 'y'], value: y, range: space.heights, holder }),
      );
    } else if (space.type === 'allocation') {
      const points = value as Record<string, number>;
      // A given genome may have another total than its gene.
      const range = { min: 0, max: sum(Object.values(points)), step: 1, isLog: false };
      for (const [key, own] of Object.entries(points))
        factors.push({ trait: pathTo(path, key), keys: [...keys, key], value: own, range, isShared: true, holder });
    } else {
      let item = 0;
      kind.map!(value, (own, part, key) => {
        const [at, isVariant] = [key ?? item, space.type === 'variants'];
        // A variant's name comes first. Its fields stand beside that in the genome, and under it in a path.
        if (item++ === 0 && isVariant) unmoved.push(pathTo(path, at));
        else visit(own as Kind<unknown>, part, pathTo(path, at), isVariant ? keys : [...keys, at], holder);
        return part;
      });
    }
  }
  visit(root as Kind<unknown>, genome, '', []);
  return { factors, unmoved };
}

/** 'Knight' begins 'Knight.hp' and not 'Knights.hp'. The charts' 'items[]' stands for every item. */
const isUnder = (trait: string, path: string): boolean =>
  [trait, trait.replace(/\[\d+\]/g, '[]')].some(
    (name) => name.startsWith(path) && (/^($|[.[])/.test(name.slice(path.length)) || /[.[]$/.test(path)),
  );

/** Those that the option `traits` names. */
export function chosenFactors<G>(kind: Kind<G>, genome: G, paths: unknown): ReturnType<typeof factorsOf> {
  const { factors, unmoved } = factorsOf(kind, genome);
  if (paths === undefined) return { factors, unmoved };
  if (!Array.isArray(paths) || paths.length === 0 || paths.some((path) => typeof path !== 'string'))
    throw new Error(`explain: traits must be a list of paths, such as ['hp'], but is ${quote(paths, 80)}.`);
  const names = [...factors.map(({ trait }) => trait), ...unmoved];
  const unknown = paths.find((path) => !names.some((name) => isUnder(name, path)));
  if (unknown !== undefined)
    throw new Error(
      `explain: traits names ${quote(unknown)}, which is no trait that can vary. ${suggest(unknown, names)}`,
    );
  const isChosen = (trait: string): boolean => paths.some((path) => isUnder(trait, path));
  return { factors: factors.filter(({ trait }) => isChosen(trait)), unmoved: unmoved.filter(isChosen) };
}
