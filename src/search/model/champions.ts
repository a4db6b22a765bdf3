// The model's answer: the genomes that it rates best, and what it expects of one in the goals' own units.

import { mutateTraits } from '../../genome/mutation-sites.ts';
import { sum } from '../../numeric/math.ts';
import { admit } from '../../problem/admit.ts';
import { isBand } from '../../problem/aims.ts';
import type { Tally } from '../../trials/tally.ts';
import { positionOf } from '../methods/constrained-move.ts';
import { NICHE } from '../niches.ts';
import { bandMiss, gapTo, hasObjectives, scoreOf, signOf, type Member } from '../score.ts';
import type { Setup } from '../setup.ts';
import { bestObjective, expectedMiss, improvementOn, nearestTo, type LatentBand } from './criteria.ts';
import { singleUtilities, utilitiesBetween, type Utility } from './front.ts';
import type { Fit, Predicted } from './game-model.ts';
import type { Champion, View } from './rounds.ts';

/** The optimizer's tries for each champion, and for each pick. */
export const TRIES = { champion: 48, pick: 20 };

/** Up to `keep` that differ from each other, the best first. */
export function championsOf<G>(
  { kind, aims, settings }: Setup<G>,
  { fit: { responses }, bands, optimizer }: View<G>,
): Champion<G>[] {
  const tries = TRIES.champion;
  const champions: Champion<G>[] = [];
  while (champions.length < (settings.keep ?? 1)) {
    const better = champions.map(({ champion }) => champion.genome);
    const allows = (genome: G): boolean => better.every((other) => kind.distance(genome, other) >= 1.1 * NICHE);
    const nearest = optimizer.best(nearestTo(responses, bands), bands.length > 0 ? tries : 0, allows);
    if (!nearest) break;
    const champion = hasObjectives(aims)
      ? optimizer.best(bestObjective(responses, bands, nearest.posteriors), tries, allows)!
      : nearest;
    const isFailing = bands.some(({ at, edges }) => at >= aims.length && champion.posteriors[at].latent > edges[1]);
    if (isFailing && champions.length > 0) break;
    champions.push({
      champion,
      pick: (boldness) =>
        optimizer.best(improvementOn(responses, bands, champion.posteriors, boldness), TRIES.pick, allows)!,
    });
  }
  return champions;
}

/** In standard errors: a difference that is taken to be real. */
const CLEARLY = 2;
/** No luck has shaped what the model expects of an exact metric, so a difference in one counts so many times. */
const EXACT = 8;

/**
 * Luck makes some choice look better than its equals. So another takes its place if that one is likely to be better in
 * an objective, and is clearly worse in none.
 */
function withPlainChoices<G>(
  setup: Setup<G>,
  { fit, bands, optimizer, rng }: View<G>,
  given: Predicted<G>,
): Predicted<G> {
  const [position, allowed] = [positionOf(setup, given.genome), expectedMiss(bands, given.posteriors) + 0.1];
  let best = given;
  for (let attempt = 0; attempt < TRIES.champion; attempt++) {
    const mutant = mutateTraits(setup.kind, best.genome, rng);
    const other = positionOf(setup, mutant).join() === position.join() ? admit(setup, mutant, rng) : undefined;
    if (other === undefined || expectedMiss(bands, optimizer.rate(other).posteriors) > allowed) continue;
    const gains = fit.responses.flatMap(({ aim, scale }, at) => {
      const { latent, variance } = fit.difference(at, other, best.genome);
      return isBand(aim)
        ? []
        : ((Math.sign(signOf(aim)) * latent) / Math.sqrt(variance)) * (scale.variance === 0 ? EXACT : 1);
    });
    if (Math.max(...gains) > CLEARLY / 2 && Math.min(...gains) > -CLEARLY) best = optimizer.rate(other);
  }
  return best;
}

/** One for each of the plan's places along the Pareto front. Neighbours may be the same genome. */
export function frontOf<G>(setup: Setup<G>, view: View<G>): Champion<G>[] {
  const {
    fit: { responses },
    bands,
    optimizer,
  } = view;
  const tries = TRIES.champion;
  const { posteriors } = optimizer.best(nearestTo(responses, bands), bands.length > 0 ? tries : 0)!;
  const bestFor = (utility: Utility, more: number, errors?: number): Predicted<G> =>
    optimizer.best(bestObjective(responses, bands, posteriors, { utility, errors }), more)!;
  const singles = singleUtilities(responses);
  const ends = singles.map((utility) => bestFor(utility, tries, 0));
  const { costOf } = bestObjective(responses, bands, posteriors);
  const allowed = optimizer.rated.filter((one) => costOf(one) < Infinity);
  const [corners, others] = [ends, allowed].map((some) => some.map((one) => one.posteriors));
  // An end keeps its place beside its plainer twin, so that trials decide between them.
  const twins = ends.map((end) => withPlainChoices(setup, view, end)).filter((twin) => !ends.includes(twin));
  const places = Math.max(0, setup.plan.finalists - ends.length - twins.length);
  const placeOf = (utility: Utility, champion: Predicted<G>): Champion<G> => ({
    champion,
    pick: ({ errors }) => bestFor(utility, TRIES.pick, Math.min(errors, 2)),
  });
  return [
    ...singles.map((utility, i) => placeOf(utility, ends[i])),
    ...utilitiesBetween(singles, corners, others, places).map((utility) =>
      placeOf(utility, withPlainChoices(setup, view, bestFor(utility, TRIES.pick))),
    ),
    ...twins.map((twin) => ({ champion: twin, pick: () => twin })),
  ].slice(0, setup.plan.finalists);
}

/**
 * Whether the champion should take the baseline's place: it may well meet bands that the baseline does not, or is
 * clearly better.
 */
export function beats<G>({ fit, bands }: View<G>, champion: Predicted<G>, baseline: Predicted<G>): boolean {
  const isClear = (at: number, side: number, errors = CLEARLY): boolean => {
    const { latent, variance } = fit.difference(at, champion.genome, baseline.genome);
    return side * latent > errors * Math.sqrt(variance);
  };
  const gapOf = ({ posteriors }: Predicted<G>, { at, edges }: LatentBand): number =>
    gapTo(posteriors[at].latent, ...edges);
  const objectives = [...fit.responses.entries()].filter(([, { aim }]) => !isBand(aim));
  const isNear = bands.every(
    (band) => gapOf(champion, band) <= CLEARLY * Math.sqrt(champion.posteriors[band.at].variance),
  );
  return (
    (isNear && (objectives.length === 0 || bands.some((band) => gapOf(baseline, band) > 0))) ||
    bands.some(
      (band) =>
        gapOf(champion, band) < gapOf(baseline, band) && [-1, 1].some((side) => isClear(band.at, side, CLEARLY + 1)),
    ) ||
    objectives.some(([at, { aim }]) => isClear(at, Math.sign(signOf(aim))))
  );
}

/** The values that lie so many standard errors below and above the estimate. */
function rangeOf<G>({ responses }: Fit<G>, { posteriors }: Predicted<G>, at: number, errors: number): number[] {
  const { latent, variance } = posteriors[at];
  return [-errors, errors].map((off) => responses[at].scale.valueOf(latent + off * Math.sqrt(variance)));
}

/** Its score counts the model's variance as a miss, and so rises as the search learns. */
export function memberOf<G>(
  { aims }: Setup<G>,
  { fit, bands }: View<G>,
  predicted: Predicted<G>,
  tally: Tally,
): Member<G> {
  const expected = aims.map((_, at) => rangeOf(fit, predicted, at, 0)[0]);
  const misses = bands.map(({ at, inner }) => {
    if (at >= aims.length) return 0;
    const [low, high] = inner.map((end) => (Number.isFinite(end) ? fit.responses[at].scale.valueOf(end) : end));
    return bandMiss(
      aims[at],
      expected[at],
      sum(rangeOf(fit, predicted, at, 1).map((one) => gapTo(one, low, high))) / 2,
    );
  });
  const objective = sum(aims.map((aim, at) => (isBand(aim) ? 0 : signOf(aim) * expected[at])));
  const likely = aims.map((_, at) => rangeOf(fit, predicted, at, 2));
  return { genome: predicted.genome, tally, expected, likely, score: scoreOf(aims, sum(misses), objective) };
}

/** Whether every band holds, by three standard errors since a search looks so often. */
export const isSurelyMet = <G>(bands: readonly LatentBand[], { posteriors }: Predicted<G>): boolean =>
  bands.length > 0 &&
  bands.every(({ at, edges }) => {
    const { latent, variance } = posteriors[at];
    return [-3, 3].every((errors) => gapTo(latent + errors * Math.sqrt(variance), ...edges) === 0);
  });
