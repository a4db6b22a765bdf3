// From the units of `matchups`, with its `tune` and `lock`, to a gene and a baseline.
import { kindOf } from '../../genome/define.ts';
import { givenGenome } from '../../genome/given-genome.ts';
import { eachTrait, type Gene } from '../../genome/kind.ts';
import { fixed } from '../../genome/kinds/choice.ts';
import { object } from '../../genome/kinds/object.ts';
import { requireDistinctPaths } from '../../genome/space.ts';
import { frozenCopy } from '../../input/json.ts';
import { isPlainObject, messageOf, quote, suggest } from '../../input/messages.ts';
import type { Roster } from './roster.ts';

export type Unit = Readonly<Record<string, unknown>> & { readonly name: string };
export type Stats = Readonly<Record<string, Readonly<Record<string, unknown>>>>;

function checkTune(units: readonly Unit[], tune: unknown): asserts tune is Record<string, unknown> {
  if (!isPlainObject(tune))
    throw new Error(`matchups: tune must be an object such as { hp: gene.int(50, 200) }, but is ${quote(tune, 80)}.`);
  const stats = [...new Set(units.flatMap(Object.keys))].filter((stat) => stat !== 'name');
  const unknown = Object.keys(tune).find((stat) => !stats.includes(stat));
  if (unknown !== undefined)
    throw new Error(`matchups: tune names "${unknown}", which is no stat of any unit. ${suggest(unknown, stats)}`);
}

function locksOf(units: readonly Unit[], lock: unknown): Set<string> {
  if (!Array.isArray(lock))
    throw new Error(`matchups: lock must be a list such as ['Knight', 'Archer.hp'], but is ${quote(lock, 80)}.`);
  const known = units.flatMap((unit) => [unit.name, ...Object.keys(unit).map((stat) => `${unit.name}.${stat}`)]);
  for (const name of lock) {
    if (!known.includes(name))
      throw new Error(`matchups: lock names ${quote(name)}, which is no unit or stat. ${suggest(String(name), known)}`);
    if (known.indexOf(name) !== known.lastIndexOf(name))
      throw new Error(`matchups: lock names ${quote(name)}, which is both a unit and another's stat. Rename the unit.`);
  }
  return new Set(lock);
}

function geneFor(unit: Unit, stat: string, given: unknown): Gene<unknown> {
  try {
    const gene = (typeof given === 'function' ? given(unit[stat], unit) : given) as Gene<unknown>;
    kindOf(gene, 'it');
    return gene;
  } catch (cause) {
    throw new Error(`matchups: tune.${stat} for ${quote(unit.name)}: ${messageOf(cause)}`, { cause });
  }
}

export function tunedStats(
  units: readonly Unit[],
  tune: unknown = {},
  lock: unknown = [],
): { genome: Gene<Stats>; baseline: Stats } & Pick<Roster, 'traits' | 'isTuned'> {
  checkTune(units, tune);
  const locks = locksOf(units, lock);
  const byUnit = <T>(make: (unit: Unit, stat: string) => T): [string, Record<string, T>][] =>
    units.map((unit) => {
      const stats = Object.keys(tune).filter((stat) => tune[stat] !== undefined && unit[stat] !== undefined);
      return [unit.name, Object.fromEntries(stats.map((stat) => [stat, make(unit, stat)]))];
    });
  const baseline = frozenCopy(Object.fromEntries(byUnit((unit, stat) => unit[stat])), 'matchups: units');
  const genes = byUnit((unit, stat) =>
    unit[stat] === null || unit[stat] === '' || locks.has(unit.name) || locks.has(`${unit.name}.${stat}`)
      ? fixed(unit[stat])
      : geneFor(unit, stat, tune[stat]),
  );
  const genome = object(Object.fromEntries(genes.map(([name, own]) => [name, object(own)])));
  const kind = kindOf(genome, 'matchups');
  requireDistinctPaths('matchups', kind.space);

  const traits = new Map<string, { unit: number; stat: string }>();
  genes.forEach(([name, own], unit) => {
    for (const [stat, gene] of Object.entries(own)) {
      const note = (path: string): void => void traits.set(path, { unit, stat: path.slice(name.length + 1) });
      const [part, path] = [kindOf(gene, 'matchups'), `${name}.${stat}`];
      note(path);
      if (part.map) eachTrait(part, givenGenome(part, baseline[name][stat], path), (_, __, at) => note(at), path);
    }
  });
  return { genome, baseline, traits, isTuned: kind.size !== 0 };
}
