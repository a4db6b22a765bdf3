// Runs the default search on a problem whose truth is known, and sums up many such runs.
import { evolve } from 'ga-run';
import { holds, median, percent, quantile, share } from './support.ts';

export function judged({ truths, targets }, run) {
  const { genome, goals, verdict } = run.best;
  const actual = truths(genome);
  return {
    error: Math.max(...targets.map((target, i) => Math.abs(actual[i] - target))),
    met: verdict === 'met',
    covered: goals.slice(0, actual.length).map(({ low, high }, i) => low <= actual[i] && actual[i] <= high),
  };
}

/** A budget that cannot confirm its band is warned of in every run. */
export async function quietEvolve(problem, options) {
  const { warn } = console;
  console.warn = () => {};
  return evolve(problem, options).finally(() => (console.warn = warn));
}

export const attempt = async (game, seed, budget = game.budget) =>
  judged(game, await quietEvolve(game.problem, { seed, budget }));

export function errorsOf(runs) {
  const errors = runs.map(({ error }) => error);
  return [median(errors), quantile(errors, 0.9)];
}

const coverageOf = (runs) => share(runs.flatMap(({ covered }) => covered));

/** `required` is the most for the median error and its 90th percentile, and the least share of runs that end 'met'. */
export function rowOf(problem, trials, runs, [mostMedian = 1, mostHigh = 1, leastMet = 0] = []) {
  const [[middle, high], met] = [errorsOf(runs), share(runs.map((run) => run.met))];
  const points = (error) => (100 * error).toFixed(2);
  const required = [
    mostMedian < 1 && points(mostMedian),
    mostHigh < 1 && points(mostHigh),
    leastMet && percent(leastMet),
  ];
  return {
    problem,
    trials,
    'median error, points': points(middle),
    '90th percentile': points(high),
    met: percent(met),
    covered: percent(coverageOf(runs)),
    required: required.map((one) => one || '-').join(' / '),
    holds: required.some(Boolean) ? holds(middle <= mostMedian && high <= mostHigh && met >= leastMet) : '',
  };
}

/** Whether the intervals of all runs together hold the truth as often as they say. */
export function coverageRow(runs) {
  const covered = coverageOf(runs);
  return { ...rowOf('all', '', runs), required: '93 to 97% covered', holds: holds(covered >= 0.93 && covered <= 0.97) };
}
