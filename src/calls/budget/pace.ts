// Finds how many trials fit in a time. A search plays some genomes far more than others, and those may be slow, so this
// times small runs of the call itself, and throws their results away.
import type { Context } from '../../host/host.ts';
import { sum } from '../../numeric/math.ts';
import { partOf, type Job } from '../../trials/job.ts';
import { joinOutcomes, type Outcomes } from '../../trials/outcomes.ts';

/** A small run. It throws where the budget is too small for the call. */
export type Pilot = (budget: number, seed: number) => (play: Context['play']) => Promise<unknown>;

/** The share of the time that goes to finding the pace. The benchmark `hours` moves with it. */
export const PILOT_SHARE = 0.1;

/** The first run's trials, how many times as many the next may have, and the fewest that are played at once. */
const PILOTS = { first: 32, growth: 8, piece: 4 };

class TimeIsUp extends Error {}

function leastBudget(pilot: Pilot): number {
  for (let budget = PILOTS.first; ; budget *= 2) {
    try {
      return (pilot(budget, 0), budget);
    } catch (error) {
      if (budget > 1e9) throw error;
    }
  }
}

/** Takes about `ms`. Gives a function from ms to the trials that a run would play in them. */
export async function timePilots(pilot: Pilot, play: Context['play'], ms: number): Promise<(ms: number) => number> {
  const end = performance.now() + ms;
  const pieces: { trials: number; ms: number }[] = [];
  const played = { trials: 0, ms: 0 };
  /** The time that each run spent between its trials. */
  const runs: { trials: number; ms: number }[] = [];
  let fault: { error: unknown } | undefined;

  /** A long job is played in pieces, so that it can be cut off. The first trial may include the start of a game. */
  async function timed(job: Job): Promise<Outcomes> {
    const parts: Outcomes[] = [];
    for (let from = 0; from < job.size || parts.length === 0;) {
      const start = performance.now();
      if (start > end && pieces.length > 1) throw new TimeIsUp();
      const fitting = Math.min(PILOTS.growth * played.trials, Math.floor(((end - start) * played.trials) / played.ms));
      const trials = Math.min(job.size - from, pieces.length === 0 ? 1 : Math.max(PILOTS.piece, fitting));
      try {
        parts.push(await play(partOf(job, from, (from += trials))));
      } catch (error) {
        throw (fault = { error }).error;
      }
      pieces.push({ trials, ms: performance.now() - start });
      played.trials += trials;
      played.ms += pieces.at(-1)!.ms;
    }
    return joinOutcomes(parts);
  }

  for (let budget = leastBudget(pilot); ;) {
    const [start, before] = [performance.now(), { ...played }];
    // What a search objects to may be only for want of trials. The real run will say.
    await pilot(
      budget,
      -1 - runs.length,
    )(timed).catch((error: unknown) => {
      if (fault || played.trials === 0) throw error;
    });
    const [trials, took] = [played.trials - before.trials, performance.now() - start];
    if (trials > 0) runs.push({ trials, ms: took - (played.ms - before.ms) });
    const next = Math.min(PILOTS.growth * budget, Math.floor(((end - performance.now()) * trials) / took));
    if (!(next >= budget / 4) || trials <= (runs.at(-2)?.trials ?? 0)) break;
    budget = Math.max(budget, next);
  }

  const steady = pieces.length > 1 ? pieces.slice(1) : pieces;
  const trialMs = sum(steady.map((one) => one.ms)) / sum(steady.map((one) => one.trials));
  // A search's own time grows more slowly than its trials, so it goes by the two largest runs.
  const [large, small = { trials: 0, ms: 0 }] = runs.toSorted((a, b) => b.trials - a.trials);
  const slope = Math.min(large.ms / large.trials, (large.ms - small.ms) / (large.trials - small.trials));
  const ownMs = slope > 0 ? slope : 0;
  return (all) => Math.floor((all - (large.ms - ownMs * large.trials)) / (trialMs + ownMs));
}
