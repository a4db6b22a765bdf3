// What one side brings to a battle, and the rules that it must keep (Nesheim 2021, 4.2.1). The numbers are ours.
import { gene, type Infer, type Rng } from 'ga-run/runtime';
import { unitTypes } from './units.ts';

/** The first and last rows are sea. Each side counts columns from its own edge, and owns the nearer half. */
export const ROWS = 7;
export const COLUMNS = 10;
export const MAX_AMOUNT = 60;
export const budgets = { normal: 100, supreme: 40 };

export const unitGene = gene.object({
  type: gene.choice(Object.keys(unitTypes)),
  amount: gene.int(1, MAX_AMOUNT),
  row: gene.int(0, ROWS - 1),
  column: gene.int(0, COLUMNS - 1),
  strategy: gene.choice(['default', 'ambush', 'guard']),
});
export type Unit = Infer<typeof unitGene>;
export type Setup = readonly Unit[];

export const tileOf = ({ row, column }: Unit): number => row * COLUMNS + column;
export const setupGene = gene.list(unitGene, { min: 3, max: 5, uniqueBy: ['type', tileOf] });

export const isSea = (row: number): boolean => row === 0 || row === ROWS - 1;
export const classOf = (unit: Unit): keyof typeof budgets => (unitTypes[unit.type].supreme ? 'supreme' : 'normal');
export const spent = (setup: Setup, budget: keyof typeof budgets): number =>
  setup.reduce((sum, unit) => sum + (classOf(unit) === budget ? unit.amount : 0), 0);

const isNavy = (unit: Unit): boolean => unitTypes[unit.type].base === 'navy';
const suitsRow = (unit: Unit): boolean => isNavy(unit) === isSea(unit.row);
const suitsColumn = (unit: Unit): boolean => unit.strategy === 'ambush' || unit.column < COLUMNS / 2;
export const suitsStrategy = (unit: Unit): boolean => unit.strategy !== 'ambush' || unitTypes[unit.type].speed > 0;

/** The rules that `setupGene` does not keep by itself. */
export const rules = {
  'normal units are within their budget': (setup: Setup) => spent(setup, 'normal') <= budgets.normal,
  'supreme units are within their budget': (setup: Setup) => spent(setup, 'supreme') <= budgets.supreme,
  'the navy is at sea, and nothing else is': (setup: Setup) => setup.every(suitsRow),
  'only a unit that can move lies in ambush': (setup: Setup) => setup.every(suitsStrategy),
  'only an ambush starts in the far half': (setup: Setup) => setup.every(suitsColumn),
};

/** Whether the unit may stand where it is, beside the others. */
export const mayStand = (unit: Unit, others: Setup): boolean =>
  suitsRow(unit) && suitsColumn(unit) && others.every((other) => tileOf(other) !== tileOf(unit));

/** The unit on a random tile where it may stand. */
export function relocate(unit: Unit, others: Setup, rng: Rng): Unit {
  for (;;) {
    const moved = { ...unit, row: rng.int(0, ROWS - 1), column: rng.int(0, COLUMNS - 1) };
    if (mayStand(moved, others)) return moved;
  }
}

/** Shrinks the units of a class that is over its budget, in proportion. */
export function mendBudgets(setup: Setup): Setup {
  return setup.map((unit) => {
    const budget = classOf(unit);
    const total = spent(setup, budget);
    if (total <= budgets[budget]) return unit;
    // Each unit keeps its first member, so only the rest of the budget is shared out.
    const count = setup.filter((other) => classOf(other) === budget).length;
    return { ...unit, amount: 1 + Math.floor(((unit.amount - 1) * (budgets[budget] - count)) / (total - count)) };
  });
}

/** Makes a value of `setupGene` keep every rule, changing only what breaks one. */
export function mend(setup: Setup, rng: Rng): Setup {
  const units = setup.map((unit): Unit => (suitsStrategy(unit) ? unit : { ...unit, strategy: 'default' }));
  units.forEach((unit, i) => {
    if (!suitsRow(unit) || !suitsColumn(unit)) units[i] = relocate(unit, units, rng);
  });
  return mendBudgets(units);
}

export const randomSetup = (rng: Rng): Setup => mend(setupGene.sample(rng), rng);
