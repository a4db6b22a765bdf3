// Refuses to build on the trials of another game.
import { listed } from '../input/messages.ts';
import type { Ledger } from './ledger.ts';
import type { Tried } from './past-trials.ts';

/** The metrics that any of the earlier trials gave, and those that all gave. */
export interface EarlierMetrics {
  any: string[];
  all: string[];
}

const quoted = (names: readonly string[]): string => listed(names.map((name) => `"${name}"`));

export function refuseOthers(noun: string, added: readonly string[], gone: readonly string[]): void {
  const differences = [
    ...(added.length > 0 ? [`only this problem has ${quoted(added)}`] : []),
    ...(gone.length > 0 ? [`only the earlier one has ${quoted(gone)}`] : []),
  ];
  if (differences.length > 0)
    throw new Error(`after: the earlier result has other ${noun}: ${differences.join(', and ')}. Run without after.`);
}

export const notIn = (names: readonly string[], others: readonly string[]): string[] => {
  const known = new Set(others);
  return names.filter((name) => !known.has(name));
};

/** Which metrics a fitness gives is known only once it has run, so this waits for the first trials. */
export function requireSameMetrics<G>(
  { metrics }: { metrics: EarlierMetrics },
  ledger: Ledger,
  first: readonly Tried<G>[],
): void {
  if (first.every(({ tally }) => tally.failed === tally.trials)) return;
  const given = ledger.metrics.flatMap(({ name, named, part }) => (named && !part ? name : []));
  refuseOthers('metrics', notIn(given, metrics.any), notIn(metrics.all, given));
}
