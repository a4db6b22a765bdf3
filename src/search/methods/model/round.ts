// Fills a round: scouts that look for the bands, probes that teach the slopes, and the genomes most worth trying.
import { sameJson } from '../../../input/json.ts';
import { clamp, square } from '../../../numeric/math.ts';
import { randomGenome } from '../../first-generation.ts';
import type { Ask } from '../../method.ts';
import type { Setup } from '../../setup.ts';
import { climb, probes } from './changes.ts';
import type { Choice } from './choice.ts';
import { surprise } from './criteria.ts';
import { best, type Option, type Proposing } from './options.ts';

/** Enough to keep that many workers busy. It must not depend on how many there are. */
export const FEWEST_TRIALS = 8;

/** A round adds this share to the trials so far, within these shares of the whole search. */
const GROWTH = { ofSpent: 1 / 7, least: 1 / 250, most: 1 / 24 };

const MOST_ON_PLATEAU = 48;

export interface RoundSize {
  count: number;
  /** Per genome and case. */
  trials: number;
}

export function sizeOfRound<G>(
  { aims, cases, plan }: Setup<G>,
  features: number,
  spent: number,
  left: number,
): RoundSize {
  const fewest = Math.ceil(FEWEST_TRIALS / cases.length);
  // A spread shows only in several trials of one genome.
  const each = aims.some(({ of }) => of === 'sd') ? 3 : 1;
  const wanted = clamp(GROWTH.ofSpent * spent, GROWTH.least * plan.search, GROWTH.most * plan.search) / cases.length;
  const usual = Math.ceil(Math.max(wanted, fewest, (spent > 0 ? 2 : 4) * each));
  const rest = Math.floor(left / cases.length);
  const plays = rest - usual >= Math.max(usual / 2, fewest) ? usual : spent > 0 ? Math.max(rest, fewest) : rest;
  const trials = Math.max(Math.min(each, plays), Math.floor(plays / Math.max(FEWEST_TRIALS, features)));
  return { count: Math.max(Math.floor(plays / trials), spent > 0 ? Math.ceil(fewest / trials) : 1), trials };
}

export interface Mix {
  /** Shares of the round, and of what the scouts leave. */
  scouts: number;
  probes: number;
  radius: number;
  spread: number;
}

function scouts<G>(proposing: Proposing<G>, queue: readonly Option<G>[], count: number): G[] {
  const { setup, prediction, rng, rate } = proposing;
  const hunt = surprise(prediction);
  return Array.from({ length: count }, () => {
    const from = rng.chance(0.5)
      ? rate(randomGenome(setup, rng, [queue[0].genome]))
      : best([rng.pick(queue), rng.pick(queue)], hunt);
    return climb(proposing, from, hunt, { steps: 14, isFine: false }).genome;
  });
}

/** On a plateau. Scouts go to the ends of the ranges, and random genomes cover the rest. */
export function flatRound<G>(proposing: Proposing<G>, { queue }: Choice<G>, size: RoundSize): Ask<G> {
  const plays = size.count * size.trials;
  const trials = Math.ceil(plays / MOST_ON_PLATEAU);
  const count = Math.floor(plays / trials);
  const genomes = scouts(proposing, queue, Math.min(6, count));
  while (genomes.length < count) genomes.push(randomGenome(proposing.setup, proposing.rng, genomes));
  return { genomes, trials };
}

export function roundOf<G>(
  proposing: Proposing<G>,
  { queue }: Choice<G>,
  mix: Mix,
  { count, trials }: RoundSize,
): Ask<G> {
  const { setup, prediction } = proposing;
  const genomes = scouts(proposing, queue, Math.floor(mix.scouts * count));
  const probing = genomes.length + mix.probes * (count - genomes.length);
  while (genomes.length + 1 <= probing) genomes.push(...probes(proposing, queue[0], mix));

  // A genome gets at most the trials that triple what is known of it, so several doubtful ones share a round.
  for (const [i, { genome, posteriors }] of queue.entries()) {
    if (genomes.length >= count) break;
    if (queue.slice(0, i).some((other) => sameJson(other.genome, genome))) continue;
    const known = posteriors.map(
      ({ variance }, a) => square(prediction.responses[a].noise) / (variance + 1e-12) / prediction.given[a],
    );
    const places = Math.max(1, Math.ceil((2 * Math.max(...known)) / (trials * setup.cases.length)));
    for (let place = 0; place < places && genomes.length < count; place++) genomes.push(genome);
  }
  while (genomes.length < count) genomes.push(queue[0].genome);
  return { genomes: genomes.slice(0, count), trials };
}
