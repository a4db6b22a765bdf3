// The 32 unit types: each of four bases has a counter to every base, in a normal and a supreme class.

export const bases = ['infantry', 'armoured', 'air', 'navy'] as const;
export type Base = (typeof bases)[number];

export interface UnitType {
  base: Base;
  supreme: boolean;
  /** Tiles a second. */
  speed: number;
  /** In tiles; a diagonal counts as one. */
  range: number;
  /** Damage a second, as a percentage of a normal unit's full blow, against each of `bases`. */
  strength: readonly number[];
  /** How many normal units one of these equals, in health and in damage. */
  worth: number;
}

type Row = [name: string, base: Base, speed: number, range: number, strength: number[]];

// The infantry's ranges, and its strengths against the first three bases, are from Nesheim 2021, figure 3.2, where
// the coastal gun is the LG1. The thesis gives no other stats, so the rest are ours.
const roster: Row[] = [
  ['soldier', 'infantry', 1, 1, [88, 36, 16, 30]],
  ['bazooka', 'infantry', 1, 2, [27, 95, 0, 30]],
  ['stinger', 'infantry', 1, 2, [14, 40, 93, 10]],
  ['coastal gun', 'infantry', 0, 10, [2, 52, 6, 70]],
  ['flame tank', 'armoured', 1.5, 1, [95, 30, 15, 25]],
  ['battle tank', 'armoured', 1.5, 2, [30, 85, 10, 25]],
  ['flak truck', 'armoured', 1.5, 3, [20, 15, 85, 10]],
  ['howitzer', 'armoured', 0.5, 5, [20, 20, 5, 75]],
  ['gunship', 'air', 2, 2, [85, 25, 20, 15]],
  ['tank hunter', 'air', 2, 2, [20, 85, 20, 20]],
  ['interceptor', 'air', 3, 1, [25, 20, 95, 20]],
  ['torpedo plane', 'air', 2, 1, [25, 25, 15, 95]],
  ['gunboat', 'navy', 0, 5, [80, 25, 20, 20]],
  ['cruiser', 'navy', 0, 6, [20, 75, 15, 25]],
  ['frigate', 'navy', 0, 6, [20, 20, 80, 15]],
  ['submarine', 'navy', 0, 10, [20, 15, 5, 75]],
];

export const unitTypes: Readonly<Record<string, UnitType>> = Object.fromEntries(
  roster.flatMap(([name, base, speed, range, strength]) => [
    [name, { base, speed, range, strength, supreme: false, worth: 1 }],
    [`supreme ${name}`, { base, speed, range, strength, supreme: true, worth: 2 }],
  ]),
);
