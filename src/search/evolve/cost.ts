// The most trials that a run of `evolve` can spend, and how far along it is.
import { clamp } from '../../numeric/math.ts';
import { unitsOf } from '../../trials/batch.ts';
import { progressOf } from '../engine.ts';
import type { Setup } from '../setup.ts';
import type { RunState } from './state.ts';

export const REFERENCE_OPPONENTS = 10;

/** Matches with each reference opponent: about an eighth of a generation's, and as many on either side. */
export function referenceTrials<G>(setup: Setup<G>, opponents: number): number {
  const eighth = (unitsOf(setup, setup.plan.population) * setup.plan.trials!) / 8;
  return 2 * clamp(Math.round(eighth / opponents / 2), 1, 10);
}

/** The most that a run's confirmation can spend. */
function confirmingTrials<G>(setup: Setup<G>): number {
  const { plan, mode, cases, spec } = setup;
  const { population, confirm } = plan;
  if (mode !== 'problem') return confirm * unitsOf(setup, population + (spec.baseline === undefined ? 0 : 1));
  return (confirm * plan.finalists + (plan.baseline ?? 0)) * cases.length;
}

/** The most that it can spend after its search and race. */
export const closingTrials = <G>(setup: Setup<G>): number =>
  2 * (setup.plan.challenge ?? 0) * setup.cases.length + confirmingTrials(setup);

/** The most that a run can spend while its generations have the planned size. */
export function mostTrials<G>(setup: Setup<G>): number {
  const { plan, mode, cases, deterministic, algorithm } = setup;
  const { population } = plan;
  const opponents = Math.min(REFERENCE_OPPONENTS, population);
  const reference = mode === 'duel' ? opponents * referenceTrials(setup, opponents) : 0;
  const members = algorithm.finalists === 'front' && !deterministic ? 2 * population : population;
  const generation = unitsOf(setup, members) * (plan.trials ?? Infinity) * cases.length + reference;
  return Math.min(plan.search, plan.generations * generation + plan.race) + closingTrials(setup);
}

/** From 0 to 1. */
export function shareDone<G>(setup: Setup<G>, { engine, final }: RunState<G>): number {
  const [searched, { confirm }] = [progressOf(setup, engine), setup.plan];
  if (confirm === 0) return searched;
  if (final) return 1 - Math.max(0, confirmingTrials(setup) - (engine.ledger.spent - final.from)) / mostTrials(setup);
  return Math.min(1, searched) * (1 - closingTrials(setup) / mostTrials(setup));
}
