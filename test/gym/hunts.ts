// A game from a seed whose cases are a gene, with so few that the worst is known. Most have one exploit, which the
// trait `synergy` feeds.
import { atMost, between, createRng, gene, perCase, problem } from 'ga-run';
import { logistic, mean, uniform } from './games.ts';

const numbers = (length) => Array.from({ length }, (_, i) => i);
const tuples = (slots, options) =>
  numbers(options ** slots).map((n) => numbers(slots).map((slot) => Math.floor(n / options ** slot) % options));

/** Each gives the gene, all its values, a value's worth from -1 to 1, and which values are exploits. */
const BUILDS = {
  'a rare combination'(rng) {
    const [worths, secret] = [numbers(3).map(() => numbers(6).map(() => uniform(rng, -1, 1))), rng.pick(tuples(3, 6))];
    return {
      cases: gene.array(gene.choice(numbers(6)), 3),
      all: tuples(3, 6),
      worthOf: (build) => mean(build.map((choice, slot) => worths[slot][choice])),
      isExploit: (build) => build.join() === secret.join(),
    };
  },
  'a deck of one card'(rng) {
    const [worths, card] = [numbers(10).map(() => uniform(rng, -1, 1)), rng.int(0, 9)];
    return {
      cases: gene.list(gene.choice(numbers(10)), { min: 4, max: 4 }),
      all: tuples(4, 10),
      worthOf: (deck) => mean(deck.map((one) => worths[one])),
      isExploit: (deck) => deck.every((one) => one === card),
    };
  },
  'all points in one stat'(rng) {
    const stats = ['str', 'dex', 'con', 'int'];
    const [best, stat] = [rng.pick(stats), rng.pick(stats)];
    const shares = tuples(3, 25).filter(([a, b, c]) => a + b + c <= 24);
    return {
      cases: gene.allocation(stats, 24),
      all: shares.map(([str, dex, con]) => ({ str, dex, con, int: 24 - str - dex - con })),
      worthOf: (build) => build[best] / 18 - 1 / 3,
      isExploit: (build) => build[stat] === 24,
    };
  },
};

export function huntOf(seed) {
  const rng = createRng(`hunt ${seed}`);
  const name = rng.pick(Object.keys(BUILDS));
  const { cases, all, worthOf, isExploit } = BUILDS[name](rng);
  const hasExploit = rng.chance(0.7);
  const shipped = {
    enemy: rng.pick([0, 0, 0.4]),
    talents: rng.pick([0.1, 0.2, 0.9]),
    synergy: hasExploit ? rng.int(12, 20) / 10 : 0,
    hat: 3,
  };
  const chance = ({ enemy, talents, synergy }, build) =>
    logistic(talents * worthOf(build) + synergy * Number(isExploit(build)) - enemy);
  const truthOf = (genome, { case: own, isHunted }) =>
    own
      ? chance(genome, JSON.parse(own))
      : (isHunted ? (rates) => Math.max(...rates) : mean)(all.map((build) => chance(genome, build)));
  const step = { step: 0.05 };
  const own = problem({
    genome: gene.object({
      enemy: gene.real(-1, 1, step),
      talents: gene.real(0, 1, step),
      synergy: gene.real(0, 2, step),
      hat: gene.int(1, 9),
    }),
    baseline: shipped,
    cases,
    fitness: (genome, { rng: dice, case: build }) => ({ won: dice.chance(chance(genome, build)) }),
    goal: { won: [between(0.45, 0.55), perCase(atMost(0.62))] },
  });
  return {
    ...{ truthOf, shipped, problem: own, patchable: own, isReachable: true, options: { seed } },
    ingredients: ['hunt', hasExploit ? name : 'no exploit'],
    traits: [{ name: 'hat', isIdle: true }],
    bands: [
      { metric: 'won', of: 'mean', middle: 0.5, low: 0.45, high: 0.55 },
      { metric: 'won', of: 'mean', isHunted: true, low: 0, high: 0.62 },
    ],
  };
}
