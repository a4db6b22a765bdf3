// The structure of a problem that `matchups` made: its units, and which two of them each case is about.

// A registered symbol, so that every bundle of the library knows such a problem.
export const ROSTER = Symbol.for('ga-run.roster');

export interface Roster {
  /** In the order of `units`. */
  names: readonly string[];
  /** By case: the unit whose score `won` is, and its opponent. */
  pairs: readonly (readonly [number, number])[];
  /** By trait's path: whose it is, and which stat. */
  traits: ReadonlyMap<string, { unit: number; stat: string }>;
  /** Some stat may change. */
  isTuned: boolean;
}

/** A case as one of its two units sees it. */
export interface Side {
  case: number;
  /** The unit is the second of the pair, so its score is 1 less `won`. */
  flipped: boolean;
}

export const pairsAmong = (units: number): [number, number][] =>
  Array.from({ length: units }, (_, a) =>
    Array.from({ length: units - a - 1 }, (_, i): [number, number] => [a, a + 1 + i]),
  ).flat();

export function sideOf({ names }: Roster, unit: number, against: number): Side {
  const [a, b] = [Math.min(unit, against), Math.max(unit, against)];
  return { case: a * names.length - (a * (a + 1)) / 2 + b - a - 1, flipped: unit > against };
}

/** A unit's cases, in the order of its opponents. */
export const sidesOfUnit = (roster: Roster, unit: number): Side[] =>
  roster.names.flatMap((_, against) => (against === unit ? [] : sideOf(roster, unit, against)));

/** The cases whose trials a trait can change. Undefined where that is not known, so that it may be any. */
export function casesTouchedBy({ roster }: { roster?: Roster }, path: string): number[] | undefined {
  const trait = roster?.traits.get(path);
  return trait && sidesOfUnit(roster!, trait.unit).map((side) => side.case);
}

/** Refuses a search of a roster that has nothing to change, or nothing to aim for. */
export function requireTunable(where: string, { roster, aims }: { roster?: Roster; aims: readonly unknown[] }): void {
  if (roster && !roster.isTuned) {
    throw new Error(
      `${where} has no stat to change. Give matchups a tune, such as { hp: gene.int(50, 200) }, and leave some of it unlocked.`,
    );
  }
  if (aims.length === 0)
    throw new Error(`${where} has nothing to aim for. Give matchups a goal, such as { overall: between(0.45, 0.55) }.`);
}
