// Settling. All trials go to one genome at a time, which gives way to a neighbour when a Gaussian process expects that
// one to miss the bands by less. That finds the best stair where a game rounds its inputs.
//
// It is the last stage of the noisy search, once steering is near the bands.
//
// Source: Bayesian optimization (Jones, Schonlau and Welch 1998), with the expected squared miss as its criterion.
import { readCoordinates } from '../../../genome/coordinates.ts';
import { sameJson } from '../../../input/json.ts';
import { fitSurface } from '../../../model/gaussian-process.ts';
import type { Model } from '../../../model/local-model.ts';
import { recommend } from '../../../model/recommended-move.ts';
import { excess, type Posterior } from '../../../model/response.ts';
import { exp, square, sum } from '../../../numeric/math.ts';
import type { Rng } from '../../../numeric/rng.ts';
import { FAILED, pooled, type Member } from '../../score.ts';
import type { Setup } from '../../setup.ts';
import { movedToward, positionOf } from '../constrained-move.ts';
import { readingsOf, responsesOf } from './responses.ts';

export interface Settling<G> {
  /** The genome to try next. */
  genome: G;
  visited: Member<G>[];
  model: Model;
  /** The visited genome that is expected to miss least, and its worst band's distance from its aim, in units. */
  best?: { member: Member<G>; worst: number; isMet: boolean };
}

interface View<G> {
  genome: G;
  posteriors: Posterior[];
}

const MOST_VISITED = 30;
/** In a band's units. */
const NEAR_ENOUGH = 0.2;
/** The maturity after which a new genome could no longer prove itself. */
const LAST_NEW_GENOME = 0.8;

/** Pools the trials of the current genome, and gives it. */
export function noteVisit<G>(setup: Setup<G>, settling: Settling<G>, tried: readonly Member<G>[]): Member<G> {
  const isCurrent = (member: Member<G>): boolean => sameJson(member.genome, settling.genome);
  const current = [...settling.visited.filter(isCurrent), ...tried].reduce((a, b) => pooled(setup, a, b));
  settling.visited = [...settling.visited.filter((member) => !isCurrent(member)).slice(1 - MOST_VISITED), current];
  return current;
}

/** The expected squared miss. Early on, variance counts for little, since later trials can still remove it. */
function regret({ responses }: Model, posteriors: readonly Posterior[], caution: number): number {
  return sum(
    responses.map((response, a) => {
      const { latent, variance } = posteriors[a];
      const margin = Math.sqrt(caution * variance);
      return (
        (response.weight * (square(excess(response, latent - margin)) + square(excess(response, latent + margin)))) / 2
      );
    }),
  );
}

/** Whether some band is missed by so much, and so surely, that more trials of this genome would only show it again. */
const isOff = ({ responses }: Model, posteriors: readonly Posterior[]): boolean =>
  responses.some((response, a) => {
    const { latent, variance } = posteriors[a];
    return (
      response.weight > 0 && Math.abs(excess(response, latent)) - Math.sqrt(variance) / response.unit > NEAR_ENOUGH
    );
  });

/**
 * Another way to the bands, which matters where the coordinates have steps, seen or hidden. Later attempts go further.
 */
function neighbourOf<G>(
  setup: Setup<G>,
  model: Model,
  base: View<G>,
  attempt: number,
  strides: readonly number[],
  rng: Rng,
): G {
  const coordinates = readCoordinates(setup.kind, base.genome);
  const kicks = new Map<number, number>();
  for (let kick = attempt >> 2; kick > 0 && kicks.size < coordinates.length - 1; kick--) {
    const i = rng.int(0, coordinates.length - 1);
    kicks.set(i, rng.pick([-2, -1, 1, 2]) * Math.max(coordinates[i].spacing, strides[i]));
  }
  const stiffness = coordinates.map(() => (attempt < 2 ? 0.3 : 0.3 * exp(rng.normal(0, 1.5))));
  const latents = base.posteriors.map((posterior) => posterior.latent);
  const to = recommend(model, coordinates, latents, { trust: 1.5, greed: 0.01, stiffness, kicks });
  return movedToward(setup, base.genome, to, rng);
}

/**
 * Ends a round: picks the best so far and the genome to try next. `maturity` goes from 0 to 1 over the time for
 * settling.
 */
export function settle<G>(setup: Setup<G>, settling: Settling<G>, maturity: number, rng: Rng): void {
  const sound = settling.visited.filter((member) => member.score > FAILED);
  if (sound.length === 0) return void (settling.best = undefined);
  const { model } = settling;
  model.responses = responsesOf(setup, sound.reduce((a, b) => (b.tally.trials >= a.tally.trials ? b : a)).tally).map(
    (response, a) => (response.isShare === model.responses[a].isShare ? response : model.responses[a]),
  );
  const surface = fitSurface(
    model,
    sound.map(({ genome, tally }) => ({ at: positionOf(setup, genome), readings: readingsOf(setup.aims, tally) })),
  );
  const view = (genome: G): View<G> => ({
    genome,
    posteriors: surface.predict(positionOf(setup, genome)),
  });
  const leastRegret = <T extends View<G>>(options: readonly T[], caution: number): T =>
    options.reduce((a, b) => (regret(model, b.posteriors, caution) <= regret(model, a.posteriors, caution) ? b : a));

  const known = sound.map((member) => ({ ...view(member.genome), member }));
  const best = leastRegret(known, 1);
  const worstBy = (errors: number): number =>
    Math.max(
      ...model.responses.flatMap((response, a) => {
        const { latent, variance } = best.posteriors[a];
        return [-errors, errors].map((z) => Math.abs(excess(response, latent + z * Math.sqrt(variance))));
      }),
    );
  settling.best = { member: best.member, worst: worstBy(0), isMet: worstBy(2.5) < 0.6 };

  // A game's breakpoints, such as the blows that it takes to kill, make flat stairs. One may lie beside the aim, and
  // then any genome with a chance is worth more than the best.
  const isStalled = maturity < LAST_NEW_GENOME && isOff(model, best.posteriors);
  const strides = model.radii.map((radius) => Math.max(surface.stair, isStalled ? 0.7 * radius : 0));
  const neighbours = Array.from({ length: strides.length > 20 ? 4 : 16 }, (_, attempt) =>
    view(neighbourOf(setup, model, attempt % 2 ? best : known.at(-1)!, attempt, strides, rng)),
  ).filter(({ genome }) => !settling.visited.some((member) => sameJson(member.genome, genome)));

  const caution = 0.12 + 0.88 * square(square(maturity));
  const promising = isStalled ? [...known, ...neighbours].filter(({ posteriors }) => !isOff(model, posteriors)) : [];
  if (promising.length > 0) return void (settling.genome = leastRegret(promising, caution).genome);
  const stay = leastRegret(known, caution);
  const move = leastRegret([stay, ...neighbours], caution);
  const gain = regret(model, stay.posteriors, caution) - regret(model, move.posteriors, caution);
  settling.genome = gain > Math.max(1e-4, 0.1 * regret(model, stay.posteriors, caution)) ? move.genome : stay.genome;
}
