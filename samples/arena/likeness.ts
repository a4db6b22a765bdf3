// The fast fitness of Nesheim 2021 (4.2.4). The thesis gives no weights; ours are equal.
import { COLUMNS, MAX_AMOUNT, ROWS, type Setup, type Unit } from './setup.ts';

/** From 0 (no type in common) to 1 (the same units, in any order). */
export function likeness(setup: Setup, hidden: Setup): number {
  let total = 0;
  for (const unit of setup) {
    const twin = hidden.find(({ type }) => type === unit.type);
    if (twin) total += likenessOfTwins(unit, twin);
  }
  return total / Math.max(setup.length, hidden.length);
}

/** A quarter for the type that they share, and up to a quarter for each other trait. */
function likenessOfTwins(a: Unit, b: Unit): number {
  const amount = 1 - Math.abs(a.amount - b.amount) / MAX_AMOUNT;
  const position = 1 - (Math.abs(a.row - b.row) + Math.abs(a.column - b.column)) / (ROWS + COLUMNS);
  const strategy = a.strategy === b.strategy ? 1 : 0;
  return (1 + amount + position + strategy) / 4;
}
