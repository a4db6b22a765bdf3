// The `trend` of `gene.array`: a table of numbers that never falls, or never rises. It is the plain array, sorted after
// every change, so each value stays one that its gene allows.
import { InvalidValue, pathTo } from '../../input/json.ts';
import { quote } from '../../input/messages.ts';
import type { Kind } from '../kind.ts';
import type { SearchSpace } from '../space.ts';

export type Trend = 'rising' | 'falling';

type Table = readonly number[];

export function requireTrend(where: string, trend: unknown): void {
  if (trend !== undefined && trend !== 'rising' && trend !== 'falling')
    throw new Error(`${where}: trend must be 'rising' or 'falling', but is ${quote(trend)}.`);
}

export function requireNumberItem(item: SearchSpace): void {
  const isNumber =
    item.type === 'choice' ? item.options.every((option) => typeof option === 'number') : item.type === 'number';
  if (!isNumber) throw new Error('gene.array: with a trend, the item must be a number, such as gene.int(1, 100).');
}

export function withTrend(plain: Kind<Table>, trend: Trend): Kind<Table> {
  const order = (a: number, b: number): number => (trend === 'rising' ? a - b : b - a);
  const sorted = (table: Table): Table => Object.freeze([...table].sort(order));
  return {
    space: { ...plain.space, isSorted: true } as SearchSpace,
    shape: `${trend} ${plain.shape}`,
    size: plain.size,
    sample: (rng) => sorted(plain.sample(rng)),
    cross(a, b, rng) {
      const [first, second] = plain.cross(a, b, rng);
      return [sorted(first), sorted(second)];
    },
    vary: (value, sites, rng) => sorted(plain.vary(value, sites, rng)),
    adopt(value, path) {
      const table = plain.adopt(value, path);
      const at = table.findIndex((number, i) => i > 0 && order(table[i - 1], number) > 0);
      if (at < 0) return table;
      throw new InvalidValue(pathTo(path, at), `is ${table[at]} after ${table[at - 1]}, but the trend is ${trend}`);
    },
    distance: plain.distance,
    map: (value, replace) => sorted(plain.map!(value, replace)),
  };
}
