// Reads a sweep's `over` as axes, and lists every combination of their values.
import { frozenCopy, sameJson } from '../../input/json.ts';
import { count, isPlainObject, quote, requireKnown } from '../../input/messages.ts';
import { SETTING_NAMES, settingsIn, type Settings } from '../../problem/settings.ts';

export interface Axis {
  /** A setting, or `params.` and a param. */
  name: string;
  values: unknown[];
}

export interface GridPoint {
  at: unknown[];
  settings: Settings;
  params: object;
}

const MOST_POINTS = 10_000;
const PARAM = 'params.';

export function axesOf(over: unknown): Axis[] {
  if (!isPlainObject(over))
    throw new Error(`sweep needs over, such as { population: [25, 50] }, but it is ${quote(over)}.`);
  if ('seed' in over) throw new Error('sweep: the seed is no axis. Set seeds to the number of runs for each point.');
  requireKnown('sweep: over', 'setting', over, [...SETTING_NAMES, 'params']);
  if (over.params !== undefined && !isPlainObject(over.params)) {
    throw new Error(`sweep: over.params must be an object of lists, but is ${quote(over.params)}.`);
  }
  const axes = Object.entries(over)
    .flatMap(([name, values]): [string, unknown][] =>
      name === 'params' ? Object.entries(values ?? {}).map(([param, list]) => [PARAM + param, list]) : [[name, values]],
    )
    .filter(([, values]) => values !== undefined)
    .map(([name, values]) => {
      if (!Array.isArray(values) || values.length === 0) {
        throw new Error(`sweep: over.${name} must be a list of at least one value, but is ${quote(values)}.`);
      }
      return { name, values: frozenCopy(values as unknown[], `over.${name}`) };
    });
  const points = axes.reduce((all, { values }) => all * values.length, 1);
  if (points > MOST_POINTS)
    throw new Error(`sweep has ${count(points)} points, and the limit is ${count(MOST_POINTS)}.`);
  for (const { name, values } of axes) {
    const twin = values.findIndex((value, i) => values.findIndex((other) => sameJson(other, value)) < i);
    if (twin >= 0) throw new Error(`sweep: over.${name} has ${quote(values[twin])} twice.`);
  }
  return axes;
}

export const paramOf = ({ name }: Axis): string | undefined =>
  name.startsWith(PARAM) ? name.slice(PARAM.length) : undefined;

/** Every combination, the last axis fastest. */
export function pointsOf(axes: readonly Axis[], base: Omit<GridPoint, 'at'>): GridPoint[] {
  return axes.reduce<GridPoint[]>(
    (points, axis) =>
      points.flatMap(({ at, settings, params }) =>
        axis.values.map((value) => {
          const param = paramOf(axis);
          return param === undefined
            ? {
                at: [...at, value],
                params,
                settings: settingsIn('sweep: over', { ...settings, [axis.name]: value }, []),
              }
            : { at: [...at, value], settings, params: { ...params, [param]: value } };
        }),
      ),
    [{ at: [], ...base }],
  );
}
