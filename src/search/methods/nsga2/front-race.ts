// The race for a Pareto front. Under noise, the last generation is tried again in rounds, and each round drops those
// that another beats in every objective. The trials that would have confirmed them go to the rounds that follow.
//
// Source: racing, by Maron and Moore (1994); ε-dominance, by Laumanns and others (2002).
import { sum } from '../../../numeric/math.ts';
import type { Ask } from '../../method.ts';
import { distinct } from '../../niches.ts';
import { FAILED, pooled, type Member } from '../../score.ts';
import type { Setup } from '../../setup.ts';
import { dominates, pointsOf, shifted, type Point } from './pareto.ts';

export interface FrontRace<G> {
  field: Member<G>[];
  /** Trials still to spend, with those that will confirm the field. */
  left: number;
  rounds: number;
}

/**
 * For each round, the standard errors by which a member's values are raised, and its rivals' lowered, before they are
 * compared. The first spares those that may have been unlucky. The third keeps one of any that are too close to tell
 * apart, since the confirmation would choose among them by luck.
 */
const ALLOWANCES = [0.5, 0, -0.5, 0];

/** `trials` are those held back for the race. The plan also holds a confirmation for every member. */
export function openFrontRace<G>(setup: Setup<G>, members: readonly Member<G>[], trials: number): FrontRace<G> {
  const { kind, plan, cases } = setup;
  const left = trials + plan.population * plan.confirm * cases.length;
  return { field: distinct(kind, members, plan.population), left, rounds: 0 };
}

export function askFrontRace<G>({ plan, cases }: Setup<G>, { field, left, rounds }: FrontRace<G>): Ask<G> | undefined {
  if (field.length < 2 || rounds === ALLOWANCES.length) return undefined;
  const spare = Math.floor(left / field.length / cases.length) - plan.confirm;
  const trials = Math.ceil(spare / (ALLOWANCES.length - rounds));
  return trials > 0 ? { genomes: field.map((member) => member.genome), trials } : undefined;
}

/** In this order, no point comes before one that dominates it. */
const strongestFirst = <G>(a: Point<G>, b: Point<G>): number =>
  a.miss === b.miss ? sum(b.values) - sum(a.values) : a.miss - b.miss;

export function tellFrontRace<G>(setup: Setup<G>, race: FrontRace<G>, tried: readonly Member<G>[]): void {
  const allowance = ALLOWANCES[race.rounds];
  const field = race.field.map((member, i) => pooled(setup, member, tried[i]));
  const kept: Point<G>[] = [];
  for (const point of pointsOf(setup, field).sort(strongestFirst)) {
    const judged = shifted(point, allowance);
    if (!kept.some((rival) => dominates(rival, judged))) kept.push(shifted(point, -allowance));
  }
  // Where all have failed too often, the confirmation reports that.
  if (kept[0].member.score > FAILED) race.field = kept.map((point) => point.member);
  race.left -= tried.length * tried[0].tally.trials;
  race.rounds++;
}
