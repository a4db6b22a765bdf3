// The crossover and the two mutations of Nesheim 2021 (4.2.6, 4.2.7). Each turns legal setups into legal setups.
import type { Rng } from 'ga-run/runtime';
import { mayStand, mend, mendBudgets, relocate, suitsStrategy, unitGene, type Setup, type Unit } from './setup.ts';

const without = (setup: Setup, index: number): Setup => setup.filter((_, i) => i !== index);
const mayJoin = (unit: Unit, others: Setup): boolean =>
  suitsStrategy(unit) && mayStand(unit, others) && others.every((other) => other.type !== unit.type);

/** "Gene switching": the parents trade some units, where the trade is valid for both. Budgets are mended after. */
export function switchGenes(a: Setup, b: Setup, rng: Rng): [Setup, Setup] {
  const first = rng.shuffle(a);
  const second = rng.shuffle(b);
  const traded = new Set<number>();
  const wanted = rng.int(1, Math.min(a.length, b.length));
  for (let i = 0; i < first.length && traded.size < wanted; i++) {
    const j = second.findIndex(
      (unit, j) => !traded.has(j) && mayJoin(unit, without(first, i)) && mayJoin(first[i], without(second, j)),
    );
    if (j < 0) continue;
    [first[i], second[j]] = [second[j], first[i]];
    traded.add(j);
  }
  return [mendBudgets(first), mendBudgets(second)];
}

/** Single-dimensional: the position, amount or strategy of one unit changes, and never its type. */
export function mutateOne(setup: Setup, rng: Rng): Setup {
  const index = rng.int(0, setup.length - 1);
  const unit = setup[index];
  const trait = rng.pick(['position', 'amount', 'strategy'] as const);
  if (trait === 'position') return setup.with(index, relocate(unit, setup, rng));
  const changed = { ...unit, [trait]: unitGene.sample(rng)[trait] };
  const isValid = changed[trait] !== unit[trait] && mayJoin(changed, without(setup, index));
  return isValid ? mendBudgets(setup.with(index, changed)) : mutateOne(setup, rng);
}

/** Multi-dimensional: any of a unit's four traits may change at once. The thesis gives no odds; ours are even. */
export function mutateMany(setup: Setup, rng: Rng): Setup {
  const index = rng.int(0, setup.length - 1);
  const unit = setup[index];
  const others = without(setup, index);
  const fresh = unitGene.sample(rng);
  const either = (): Unit => (rng.chance(0.5) ? fresh : unit);
  const { row, column } = either();
  const changed = { type: either().type, amount: either().amount, row, column, strategy: either().strategy };
  const clashes = others.some((other) => other.type === changed.type || (other.row === row && other.column === column));
  return clashes ? mutateMany(setup, rng) : mend(setup.with(index, changed), rng);
}
