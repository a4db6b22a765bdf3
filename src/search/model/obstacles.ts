// Asks the model what keeps a winner out of its bands. Each answer is a claim about the whole game, so not having found
// a way is never enough: the model must all but rule one out. It costs no trials.

import { boundsReachedBy, type Bound } from '../../genome/bounds.ts';
import { readCoordinates, withCoordinates } from '../../genome/coordinates.ts';
import { ln, square, sum } from '../../numeric/math.ts';
import { createRng } from '../../numeric/rng.ts';
import { isBand, widthOf, type Aim } from '../../problem/aims.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { Tried } from '../../trials/past-trials.ts';
import { joinMoments, meanOf, momentsOf } from '../../trials/tally.ts';
import { randomGenome } from '../first-generation.ts';
import { gapTo } from '../score.ts';
import { latentBandsOf, logChanceIn, type Criterion, type LatentBand } from './criteria.ts';
import type { Fit, Point } from './game-model.ts';
import { freeMoves, optimizerOf } from './optimizer.ts';

/** `aims` are indexes. */
export type Obstacle = { aims: number[] } & (
  | { cause: 'flat' }
  /** With no `bounds`, the band is out of reach, but no trait is shown to be held back by its range. */
  | { cause: 'ranges'; bounds: Bound[] }
  | { cause: 'conflict' }
);

/** A genome with less than this chance of meeting some bands is taken to miss them. */
const HOPELESS = ln(0.002);
/** In standard errors: a difference that is beyond doubt. */
const SURE = 2.5;
/** For each question: the random genomes that it starts from, and the optimizer's tries. */
const RATED = { random: 300, tries: 150 };
/** Missed bands that are looked into. */
const MOST_MISSES = 6;
/** Fewer say too little of what the traits do. */
const FEWEST_GENOMES = 20;

/**
 * Whether the genomes' means differ by no more than luck, and surely by less than the band's width and half the `gap`
 * (Pearson's test).
 */
function isFlat<G>(aim: Aim, points: readonly Tried<G>[], gap: number): boolean {
  const seen = points.flatMap(({ tally }) => momentsOf(tally, aim) ?? []);
  if (aim.of !== 'mean' || seen.length < FEWEST_GENOMES) return false;
  const all = seen.reduce((a, b) => joinMoments(a, b)!);
  const [variance, luck] = [all.m2 / all.n, SURE * Math.sqrt(2 * seen.length)];
  const excess = sum(seen.map((one) => one.n * square(meanOf(one) - meanOf(all)))) / variance - seen.length;
  return (
    !(excess > luck) &&
    ((Math.max(0, excess || 0) + luck) * variance) / all.n < square(Math.min(Math.abs(gap) / 2, widthOf(aim)))
  );
}

/** The bounds of the genome's traits, back from which response `at` surely goes the other way than `side`. */
export function pressedBounds<G>(
  { kind }: ResolvedProblem<G>,
  fit: Fit<G>,
  genome: G,
  at: number,
  side: number,
): Bound[] {
  const from = readCoordinates(kind, genome).map((coordinate) => coordinate.at);
  return boundsReachedBy(kind, genome).filter((bound) =>
    [0.5, bound.side === 'lower' ? 1 : 0].some((to) => {
      const { latent, variance } = fit.difference(
        at,
        genome,
        withCoordinates(kind, genome, from.with(bound.coordinate, to)),
      );
      return side * latent > SURE * Math.sqrt(variance);
    }),
  );
}

/** `points` are those that the model was fitted to. */
export function obstaclesOf<G>(
  resolved: ResolvedProblem<G>,
  fit: Fit<G>,
  genome: G,
  points: readonly Point<G>[],
): Obstacle[] {
  const played = [genome, ...points.flatMap((point) => (point.mayBeTried ? [point.genome] : []))];
  const rng = createRng('obstacles');
  const optimizer = optimizerOf(fit, freeMoves(resolved), rng);
  const known = played.map(optimizer.rate);
  const [winner] = known;
  const bands = latentBandsOf(fit.responses).filter(({ at }) => at < resolved.aims.length && isBand(resolved.aims[at]));
  const sdOf = ({ at }: LatentBand, { posteriors }: typeof winner): number => Math.sqrt(posteriors[at].variance);
  const gapOf = (band: LatentBand): number =>
    gapTo(winner.posteriors[band.at].latent, ...band.edges) / sdOf(band, winner);
  const missed = bands
    .filter((band) => gapOf(band) > SURE)
    .sort((a, b) => gapOf(b) - gapOf(a) || 0)
    .slice(0, MOST_MISSES);
  if (missed.length === 0) return [];
  for (let i = 0; i < RATED.random; i++) optimizer.rate(randomGenome(resolved, rng, played));

  function isHopeless(some: readonly LatentBand[]): boolean {
    const criterion: Criterion = {
      costOf: ({ posteriors }) => -sum(some.map(({ at, edges }) => logChanceIn(posteriors[at], edges))),
      wanted: fit.responses.map((_, at) => some.find((band) => band.at === at)?.edges),
    };
    const { posteriors } = optimizer.best(criterion, RATED.tries)!;
    // Many bands that are each as likely met as not are unlikely to be met all at once, and that shows nothing.
    return sum(some.map(({ at, edges }) => Math.min(0, logChanceIn(posteriors[at], edges) + ln(2)))) < HOPELESS;
  }

  const sideOf = ({ at, edges }: LatentBand): number => (winner.posteriors[at].latent < edges[0] ? 1 : -1);
  const edgeOf = (band: LatentBand): number => band.edges[sideOf(band) > 0 ? 0 : 1];

  const alone = missed.flatMap((band): Obstacle[] => {
    const { aim, scale } = fit.responses[band.at];
    const gap = scale.valueOf(edgeOf(band)) - scale.valueOf(winner.posteriors[band.at].latent);
    const latents = optimizer.rated.map(({ posteriors }) => posteriors[band.at].latent);
    const span = scale.valueOf(Math.max(...latents)) - scale.valueOf(Math.min(...latents));
    if (span < Math.abs(gap) / 2 && isFlat(aim, points, gap)) return [{ cause: 'flat', aims: [band.at] }];
    if (!isHopeless([band])) return [];
    return [{ cause: 'ranges', aims: [band.at], bounds: pressedBounds(resolved, fit, genome, band.at, sideOf(band)) }];
  });
  if (alone.length > 0 || bands.length < 2 || !isHopeless(bands)) return alone;
  // The fewest of the bands that still rule each other out: the missed ones alone, or with those nearest to an edge.
  const roomOf = ({ at, edges }: LatentBand): number => logChanceIn(winner.posteriors[at], edges);
  const tightest = bands.toSorted((a, b) => roomOf(a) - roomOf(b));
  for (let size = 2; size < Math.min(bands.length, MOST_MISSES); size++)
    if (isHopeless(tightest.slice(0, size)))
      return [{ cause: 'conflict', aims: tightest.slice(0, size).map(({ at }) => at) }];
  return [{ cause: 'conflict', aims: tightest.map(({ at }) => at) }];
}
