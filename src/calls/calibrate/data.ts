// Reads the `data` of `calibrate`: rows that have a genome and what was observed, or the flat rows of a sheet.
import { givenGenome } from '../../genome/given-genome.ts';
import type { Kind } from '../../genome/kind.ts';
import type { SearchSpace } from '../../genome/space.ts';
import { count, isPlainObject, quote, suggest } from '../../input/messages.ts';
import type { Row } from '../../search/calibrate/evidence.ts';

/** Designs. With fewer, nothing is known of how far the bot is off; with more, a fit would take minutes. */
export const DESIGNS = { least: 8, most: 500 };

export interface Data<G> {
  rows: Row<G>[];
  /** Those that `observed` names. */
  metrics: string[];
  /** A flat row's other columns of numbers. Each is a metric if the simulator gives one of that name. */
  columns: string[];
}

type Fields = Record<string, unknown>;

/** Takes each trait's column out of the `cells`. Its name is the trait's path, with or without "genome." before it. */
function genomeIn(space: SearchSpace, path: string, cells: Map<string, unknown>, where: string): unknown {
  const within = (key: string | number): string => (path ? `${path}.${key}` : String(key));
  if (space.type === 'object')
    return Object.fromEntries(space.fields.map(([key, field]) => [key, genomeIn(field, within(key), cells, where)]));
  if (space.type === 'array')
    return Array.from({ length: space.length }, (_, i) => genomeIn(space.item, within(i), cells, where));
  const name = (path ? [`genome.${path}`, path] : ['genome']).find((one) => cells.has(one));
  if (name === undefined)
    throw new Error(`${where} has no genome, and no column "${path || 'genome'}". ${suggest(path, [...cells.keys()])}`);
  const value = cells.get(name);
  cells.delete(name);
  return value;
}

export function dataIn<G>(kind: Kind<G>, data: unknown): Data<G> {
  if (!Array.isArray(data)) {
    const given = data instanceof Promise ? 'a promise. Put await before it' : quote(data, 80);
    throw new Error(
      `calibrate: data must be a list of rows such as { genome, players: 200, observed: { won: 0.4 } }, but is ${given}.`,
    );
  }
  const [byGenome, metrics, columns] = [new Map<string, Row<G>>(), new Set<string>(), new Set<string>()];
  data.forEach((row: unknown, i) => {
    const where = `calibrate: data[${i}]`;
    if (!isPlainObject(row)) throw new Error(`${where} must be an object, but is ${quote(row, 80)}.`);
    const { players, genome: whole, observed: named, ...rest } = row;
    if (!Number.isFinite(players) || (players as number) < 0)
      throw new Error(`${where}.players must be how many games people played of it, but is ${quote(players, 80)}.`);
    if (named !== undefined && !isPlainObject(named))
      throw new Error(`${where}.observed must be an object such as { won: 0.4 }, but is ${quote(named, 80)}.`);
    const cells = new Map(
      Object.entries(rest).map(([name, value]) => [name.replace(/\[(\d+)\]/g, '.$1').replace(/^\./, ''), value]),
    );
    const genome = givenGenome(kind, whole ?? genomeIn(kind.space, '', cells, where), `${where}.genome`);

    const marked = [...cells].flatMap(([name, value]) =>
      name.startsWith('observed.') ? [[name.slice(9), value]] : [],
    );
    const given: Fields = named ?? Object.fromEntries(marked);
    const isLoose = named === undefined && marked.length === 0;
    const figures = isLoose ? [...cells].filter(([, value]) => typeof value === 'number') : Object.entries(given);
    const key = JSON.stringify(genome);
    for (const [metric, mean] of figures) {
      // A blank cell, or a level that nobody has played, says nothing.
      if (mean === undefined || mean === null || players === 0) continue;
      if (!Number.isFinite(mean))
        throw new Error(`${where}: "${metric}" must be the players' average, but is ${quote(mean, 80)}.`);
      (isLoose ? columns : metrics).add(metric);
      const { observed } = byGenome.get(key) ?? byGenome.set(key, { genome, observed: new Map() }).get(key)!;
      // Rows of one design count as one.
      const before = observed.get(metric) ?? { players: 0, mean: mean as number };
      const all = before.players + (players as number);
      observed.set(metric, {
        players: all,
        mean: before.mean + (((mean as number) - before.mean) * (players as number)) / all,
      });
    }
    if (byGenome.size > DESIGNS.most)
      throw new Error(
        `calibrate: data has more than the limit of ${count(DESIGNS.most)} designs. Give those that most people played.`,
      );
  });
  requireEnough(byGenome.size);
  return {
    rows: [...byGenome.values()],
    metrics: [...metrics],
    columns: [...columns].filter((name) => !metrics.has(name)),
  };
}

export function requireEnough(designs: number, metric?: string): void {
  if (designs >= DESIGNS.least) return;
  throw new Error(
    `calibrate has too few rows: it needs at least ${DESIGNS.least} different designs that people played, and ` +
      `${metric === undefined ? 'data has' : `both they and the bot give "${metric}" for`} ${count(designs)}. ` +
      'Playtest more designs, spread over the ranges that you want to tune.',
  );
}
