// Picks, by the model, the champion, which would win if the search ended now, and the genomes most worth trying.
import type { Features } from '../../../model/features.ts';
import { excess } from '../../../model/response.ts';
import { square } from '../../../numeric/math.ts';
import { randomGenome } from '../../first-generation.ts';
import { climb, mutantOf } from './changes.ts';
import { missAfter, missNow } from './criteria.ts';
import { best, ranked, type Option, type Proposing } from './options.ts';
import { squaredDistance, type Point } from './points.ts';
import { nearestSolution, otherSolution, singleMoves, solutionsBetween, startAt } from './solutions.ts';

export interface Choice<G> {
  champion: Option<G>;
  /** The most worth trying first. */
  queue: Option<G>[];
}

/** The share of the trials that are left which one genome can count on. */
const OWN_SHARE = 0.15;

/** How far a fresh start steps aside, early and late: if near ones had worked, it would not be needed late. */
const FRESH_REACH = { early: 0.08, late: 0.35 };

/** Whether it lies outside a band, by more than the model's variance and a breakpoint could explain. */
export const isOffBands = <G>({ prediction: { responses } }: Proposing<G>, { posteriors }: Option<G>): boolean =>
  posteriors.some(({ latent, variance }, a) => {
    const { unit } = responses[a];
    return (Math.abs(excess(responses[a], latent)) - 1) * unit > Math.min(1, 1.5 * Math.sqrt(variance));
  });

export const mostTried = <G>(points: readonly Point<G>[], count: number): Point<G>[] =>
  points
    .filter(({ genome }) => genome !== undefined)
    .sort((a, b) => b.tally.trials - a.tally.trials)
    .slice(0, count);

/** Trusts the model between the genomes that have been tried. `reach` is how far its other ways step aside. */
export function chooseFreely<G>(
  proposing: Proposing<G>,
  known: readonly Option<G>[],
  { left, progress, reach, size }: { left: number; progress: number; reach: number; size: number },
): Choice<G> {
  const { prediction } = proposing;
  const now = missNow(prediction);
  const optimism = prediction.isSmooth ? 0.6 * square(1 - progress) : 0.5;
  const later = missAfter(prediction, { trials: OWN_SHARE * left, optimism, caution: 0.01 });
  const starts = [...new Set([best(known, now), best(known, later)])].map((from) => startAt(proposing, from));
  const options = starts.flatMap((start) =>
    start.coordinates.length === 0
      ? []
      : [
          nearestSolution(proposing, start),
          ...Array.from({ length: 8 / starts.length }, (_, i) =>
            otherSolution(proposing, start, i % 2 ? reach : undefined),
          ),
          ...singleMoves(proposing, start),
          ...solutionsBetween(proposing, start, known),
        ],
  );
  const isFine = prediction.isSmooth;
  const climbing = { steps: isFine ? 10 + 6 * size : 6, isFine };
  const champion = climb(proposing, best([...known, ...options], now), now, climbing);
  const queue = ranked([champion, ...known, ...options], later);
  return { champion, queue: [climb(proposing, queue[0], later, climbing), ...queue] };
}

/**
 * Trusts only genomes that have been tried, and tiny moves from the best of them. Where a game has breakpoints, the
 * latent value that is wanted may not exist between two neighbours, so the other options are fresh starts further away.
 */
export function chooseAmongTried<G>(
  proposing: Proposing<G>,
  latest: readonly Option<G>[],
  points: readonly Point<G>[],
  { left, progress, features }: { left: number; progress: number; features: Features<G> },
): Choice<G> {
  const { setup, prediction, rng, rate } = proposing;
  const now = missNow(prediction);
  const tried = mostTried(points, 20);
  const rated = [...tried.map(({ genome }) => rate(genome!)), ...latest];
  const start = startAt(proposing, best(rated, now));
  const polished = nearestSolution(proposing, start);
  const isTiny = polished.posteriors.every(({ latent }, a) => {
    const from = start.from.posteriors[a];
    return Math.abs(latent - from.latent) < Math.max(prediction.responses[a].unit / 2, 1.5 * Math.sqrt(from.variance));
  });
  if (isTiny) rated.push(polished);

  const reach = FRESH_REACH.early + progress * (FRESH_REACH.late - FRESH_REACH.early);
  const elsewhere = [
    mutantOf(proposing, rng.pick(rated).genome),
    rng.pick(points).genome,
    randomGenome(setup, rng, [polished.genome]),
  ];
  const fresh = [
    start,
    ...elsewhere.flatMap((genome) => (genome === undefined ? [] : startAt(proposing, rate(genome)))),
  ]
    .flatMap((from) => Array.from({ length: 4 }, () => otherSolution(proposing, from, reach)))
    .filter(({ genome }) => {
      const at = features.of(genome);
      return tried.every((point) => squaredDistance(point.at, at) > square(reach / 2));
    });
  const later = missAfter(prediction, { trials: OWN_SHARE * left, optimism: 0.5, caution: 0.003 });
  // More trials of a genome that is surely a little off would only show that again.
  const isKnownOff = ({ posteriors }: Option<G>): boolean =>
    posteriors.some(({ latent, variance }, a) => {
      const response = prediction.responses[a];
      const finest = response.noise / Math.sqrt(setup.plan.search * prediction.given[a]);
      return response.weight > 0 && Math.abs(excess(response, latent)) * response.unit > finest + Math.sqrt(variance);
    });
  const queue = ranked([...rated, ...fresh], later);
  return {
    champion: best(rated, now),
    queue: [...queue.filter((one) => !isKnownOff(one)), ...queue.filter(isKnownOff)],
  };
}
