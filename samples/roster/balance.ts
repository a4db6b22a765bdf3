// From the rows of a stat sheet to the parts of a problem: what may change, who meets whom, and what is measured.
import { gene, type Gene, type Rng } from 'ga-run';
import { fight, type Unit } from './game.ts';

/** For `readTable`. `locked` names, with spaces or commas between, the stats of that unit which must stay as they are. */
export const columns = {
  name: 'string',
  cost: 'number',
  hp: 'number',
  damage: 'number',
  armour: 'number',
  rate: 'number',
  range: 'number',
  speed: 'number',
  splash: 'number',
  locked: 'string?',
} as const;

export interface Row extends Unit {
  name: string;
  locked: string | null;
}
export type Roster = Readonly<Record<string, Readonly<Unit>>>;
export type Matchup = readonly [string, string];

/** The steps in which a stat may move. Cost and splash make a unit what it is, and never move. */
const STEPS = { hp: 1, damage: 0.5, armour: 0.5, rate: 1, range: 1, speed: 0.1 };
export const TUNABLE = Object.keys(STEPS) as (keyof typeof STEPS)[];
/** How far a stat may move, as a share of its value in the sheet. */
export const LEEWAY = 0.3;

export function rosterOf(rows: readonly Row[]): Roster {
  return Object.fromEntries(
    rows.map(({ name, cost, hp, damage, armour, rate, range, speed, splash }) => [
      name,
      { cost, hp, damage, armour, rate, range, speed, splash },
    ]),
  );
}

export function genomeOf(rows: readonly Row[]): Gene<Roster> {
  const twin = rows.find(({ name }, i) => rows.findIndex((row) => row.name === name) < i);
  if (twin) throw new Error(`The sheet has two units named ${twin.name}. Rename one.`);
  return gene.object(Object.fromEntries(rows.map((row) => [row.name, unitGene(row)])));
}

function unitGene(row: Row): Gene<Readonly<Unit>> {
  const locked = row.locked?.toLowerCase().match(/[^\s,;]+/g) ?? ([] as string[]);
  const unknown = locked.find((stat) => !Object.hasOwn(columns, stat));
  if (unknown) throw new Error(`${row.name} locks "${unknown}", which is none of ${TUNABLE.join(', ')}.`);

  const around = (stat: keyof typeof STEPS): Gene<number> => {
    const step = STEPS[stat];
    const reach = step * Math.floor((row[stat] * LEEWAY) / step + 1e-9);
    if (reach === 0 || locked.includes(stat)) return gene.fixed(row[stat]);
    // Rounded, since 3.5 - 1.1 is 2.4000000000000004.
    const [min, max] = [row[stat] - reach, row[stat] + reach].map((end) => Number(end.toFixed(6)));
    return gene.real(min, max, { step });
  };
  return gene.object<Unit>({
    cost: gene.fixed(row.cost),
    hp: around('hp'),
    damage: around('damage'),
    armour: around('armour'),
    rate: around('rate'),
    range: around('range'),
    speed: around('speed'),
    splash: gene.fixed(row.splash),
  });
}

export function matchupsOf(rows: readonly Row[]): Record<string, Matchup> {
  const names = rows.map(({ name }) => name);
  return Object.fromEntries(names.flatMap((a, i) => names.slice(i + 1).map((b) => [`${a} v ${b}`, [a, b]])));
}

/** The sum of every stat's relative change: one stat moved by 10% is 0.1, and so are two moved by 5%. */
export function changeFrom(rows: readonly Row[], roster: Roster): number {
  let sum = 0;
  for (const was of rows) {
    const now = roster[was.name];
    sum += moved(was.hp, now.hp) + moved(was.damage, now.damage) + moved(was.armour, now.armour);
    sum += moved(was.rate, now.rate) + moved(was.range, now.range) + moved(was.speed, now.speed);
  }
  return sum;
}

const moved = (was: number, now: number): number => (now === was ? 0 : Math.abs(now - was) / (was || 1));

export function fitnessOf(
  rows: readonly Row[],
): (roster: Roster, trial: { case: Matchup; rng: Rng }) => { won: boolean; change: number } {
  return (roster, { case: [a, b], rng }) => ({
    won: fight(roster[a], roster[b], rng).won,
    change: changeFrom(rows, roster),
  });
}
