// Successive halving (Karnin, Koren and Somekh 2013): the best of a noisy search are tried again, and each round
// drops the worse half, so that luck does not pick the winner. `evolve` uses it where the method is not sure of its own.
import { sameJson } from '../input/json.ts';
import type { Ask } from './method.ts';
import { different, distinct } from './niches.ts';
import { bestFirst, pooled, type Member } from './score.ts';
import type { Setup } from './setup.ts';

export interface Race<G> {
  /** Best first. */
  field: Member<G>[];
  /** Those that were dropped, the latest first. */
  out: Member<G>[];
  winners: number;
  /** Trials still to spend. */
  left: number;
}

const LARGEST_FIELD = 24;
const FEWEST_TRIALS = 10;

const halved = (size: number, winners: number): number => Math.max(winners, Math.ceil(size / 2));

/** The baseline joins the field, however the search ranked it. */
export function openRace<G>(
  setup: Setup<G>,
  ranked: Member<G>[],
  winners: number,
  trials: number,
  baseline?: Member<G>,
): Race<G> {
  const affordable = Math.floor(trials / setup.cases.length / FEWEST_TRIALS / 4);
  const size = trials > 0 ? Math.max(2 * winners, Math.min(LARGEST_FIELD, affordable)) : 0;
  const field = distinct(setup.kind, [...(winners > 1 ? different(setup.kind, ranked, size) : []), ...ranked], size);
  if (baseline && field.length > 0 && !field.some(({ genome }) => sameJson(genome, baseline.genome)))
    field.push(baseline);
  return { field, out: ranked.filter((member) => !field.includes(member)), winners, left: trials };
}

export function askRace<G>({ cases }: Setup<G>, { field, winners, left }: Race<G>): Ask<G> | undefined {
  let rounds = 0;
  for (let size = field.length; size > Math.max(1, winners); size = halved(size, winners)) rounds++;
  const trials = rounds > 0 ? Math.floor(left / rounds / field.length / cases.length) : 0;
  return trials > 0 ? { genomes: field.map((member) => member.genome), trials } : undefined;
}

export function tellRace<G>(setup: Setup<G>, race: Race<G>, tried: Member<G>[]): void {
  const ranked = bestFirst(race.field.map((member, i) => pooled(setup, member, tried[i])));
  race.field = ranked.slice(0, halved(ranked.length, race.winners));
  race.out = [...ranked.slice(race.field.length), ...race.out];
  race.left -= tried.length * tried[0].tally.trials;
}
