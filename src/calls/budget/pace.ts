// Finds how many trials fit in a time. A search plays some genomes far more than others, and those may be slow, so this
// times small runs of the call itself, and throws their results away.
import type { Context } from '../../host/host.ts';
import { square, sum } from '../../numeric/math.ts';
import { MOST_BUDGET } from '../../problem/settings.ts';
import { partOf, type Job } from '../../trials/job.ts';
import { joinOutcomes, type Outcomes } from '../../trials/outcomes.ts';

/** A small run, whose seed is the call's plus `offset`. It throws where the budget is too small for the call. */
export type Pilot = (budget: number, offset: number) => (play: Context['play']) => Promise<unknown>;

/** Timing takes this share of the budget, or less once it has both so many trials and ms. The benchmark `hours` moves with it. */
const TIMING = { share: 0.1, trials: 1000, ms: 10_000 };

/** The first run's trials, how many times as many the next may have, and the fewest that are played at once. */
const PILOTS = { first: 32, growth: 8, piece: 4 };

class TimeIsUp extends Error {}

interface Spent {
  trials: number;
  ms: number;
}

/** Part of a job. `idle` are those of its ms in which threads waited for the last of them. */
type Piece = Spent & { idle: number };

const totalOf = (all: readonly Spent[]): Spent => ({
  trials: sum(all.map(({ trials }) => trials)),
  ms: sum(all.map(({ ms }) => ms)),
});

function leastBudget(pilot: Pilot): number {
  for (let budget = PILOTS.first; ; budget *= 2) {
    try {
      return (pilot(budget, 0), budget);
    } catch (error) {
      if (budget > MOST_BUDGET) throw error;
    }
  }
}

/** `runs` have the time that each spent between its trials. Gives a function from ms to the trials that fit in them. */
function extrapolate(pieces: readonly Piece[], runs: readonly Spent[]): (ms: number) => number {
  // The very first trial may start a game.
  const typical = pieces.length > 1 ? pieces.slice(1) : pieces;
  const [{ trials, ms }, idle] = [totalOf(typical), sum(typical.map((one) => one.idle))];
  // A search's own time grows more slowly than its trials, so that goes by the two largest runs.
  const [large, small = { trials: 0, ms: 0 }] = runs.toSorted((a, b) => b.trials - a.trials);
  const ownMs = Math.max(
    0,
    Math.min(large.ms / large.trials, (large.ms - small.ms) / (large.trials - small.trials)) || 0,
  );
  // A longer run has both more and larger jobs, so the waiting at their ends grows as the root of its trials.
  const [a, b] = [(ms - idle) / trials + ownMs, idle / Math.sqrt(trials)];
  return (all) => {
    const left = Math.max(0, all - (large.ms - ownMs * large.trials));
    return Math.floor(square((Math.sqrt(square(b) + 4 * a * left) - b) / (2 * a)));
  };
}

/** For a budget of `budgetMs`. Gives a function from ms to the trials that a run would play in them. */
export async function timePilots(
  pilot: Pilot,
  { play, idleMs = () => 0 }: Pick<Context, 'play'> & { idleMs?: () => number },
  budgetMs: number,
): Promise<(ms: number) => number> {
  const began = performance.now();
  const [pieces, runs] = [[] as Piece[], [] as Spent[]];
  const played = { trials: 0, ms: 0 };
  let hasFailed = false;

  function msLeft(): number {
    const enough = Math.max(TIMING.ms, (TIMING.trials * played.ms) / played.trials || 0);
    return began + Math.min(TIMING.share * budgetMs, enough) - performance.now();
  }

  /** A long job is played in pieces, so that it can be cut off. */
  async function timed(job: Job): Promise<Outcomes> {
    const parts: Outcomes[] = [];
    for (let from = 0; from < job.size || parts.length === 0;) {
      if (msLeft() < 0 && pieces.length > 1) throw new TimeIsUp();
      const fitting = Math.min(PILOTS.growth * played.trials, Math.floor((msLeft() * played.trials) / played.ms));
      const trials = Math.min(job.size - from, pieces.length === 0 ? 1 : Math.max(PILOTS.piece, fitting));
      const [start, idle] = [performance.now(), idleMs()];
      hasFailed = true;
      parts.push(await play(partOf(job, from, (from += trials))));
      hasFailed = false;
      pieces.push({ trials, ms: performance.now() - start, idle: idleMs() - idle });
      Object.assign(played, totalOf([played, pieces.at(-1)!]));
    }
    return joinOutcomes(parts);
  }

  for (let budget = leastBudget(pilot); ;) {
    const [start, before] = [performance.now(), { ...played }];
    // What a search objects to may be only for want of trials. The real run will say.
    await pilot(
      budget,
      0.5 + runs.length,
    )(timed).catch((error: unknown) => {
      if (hasFailed || played.trials === 0) throw error;
    });
    const [trials, took] = [played.trials - before.trials, performance.now() - start];
    if (trials > 0) runs.push({ trials, ms: took - (played.ms - before.ms) });
    const next = Math.min(PILOTS.growth * budget, Math.floor((msLeft() * trials) / took));
    // A call that ends early, as a clear `check` does, would play no more in a larger run.
    if (!(next >= budget / 2) || trials <= (runs.at(-2)?.trials ?? 0)) return extrapolate(pieces, runs);
    budget = Math.max(budget, next);
  }
}
