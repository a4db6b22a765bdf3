// Games with more builds than can be listed, and whose true win rates are known.
import { atMost, between, createRng, gene, perCase, problem } from 'ga-run';

const logistic = (level) => 1 / (1 + Math.exp(-level));
const numbers = (length) => Array.from({ length }, (_, i) => i);

/** Every way to fill the slots. */
const everyBuild = (slots, choices = 10) =>
  numbers(choices ** slots).map((n) => numbers(slots).map((slot) => Math.floor(n / choices ** slot) % choices));

const buildGene = (slots) => gene.array(gene.choice(numbers(10)), slots);

/**
 * Ten choices in each slot. One build in 1,000 has three particular choices and wins 75%. The others lie around 50%,
 * where each choice adds `slope` at most, and none of the three is any sign of the exploit by itself.
 */
export function needleGame(seed, { slots = 4, slope = 0, planted = true } = {}) {
  const rng = createRng(`needle ${seed}`);
  const effects = numbers(slots).map(() => numbers(10).map(() => slope * (2 * rng.float() - 1)));
  const combination = rng
    .shuffle(numbers(slots))
    .slice(0, 3)
    .map((slot) => [slot, rng.int(0, 9)]);
  const isExploit = (build) => planted && combination.every(([slot, choice]) => build[slot] === choice);
  const chance = (build) =>
    isExploit(build) ? 0.75 : build.reduce((all, choice, slot) => all + effects[slot][choice], 0.5);
  const game = problem({
    genome: gene.fixed(0),
    cases: buildGene(slots),
    fitness: (_, { rng: own, case: build }) => ({ won: own.chance(chance(build)) }),
    goal: { won: perCase(atMost(0.6)) },
  });
  return { game, isExploit, chance };
}

/**
 * The designer tunes the enemy, how much each slot's choice matters, and three synergies: two of two choices, and one of
 * three, with which one build in 1,000 wins about 75% as shipped. Nerfing everything is no way out, since a random build
 * must win 45 to 55%.
 */
export function talentGame(seed) {
  const rng = createRng(`talents ${seed}`);
  const worth = numbers(4).map(() => numbers(10).map(() => 2 * rng.float() - 1));
  const combinations = [2, 2, 3].map((size) =>
    rng
      .shuffle(numbers(4))
      .slice(0, size)
      .map((slot) => [slot, rng.int(0, 9)]),
  );
  const chance = ({ enemy, slots, synergies }, build) =>
    logistic(
      build.reduce((all, choice, slot) => all + slots[slot] * worth[slot][choice], -enemy) +
        combinations.reduce(
          (all, own, i) => all + synergies[i] * own.every(([slot, choice]) => build[slot] === choice),
          0,
        ),
    );
  const shipped = { enemy: 0, slots: [0.15, 0.05, 0.05, 0.1], synergies: [0.4, 0.1, 1.1] };
  const spec = {
    genome: gene.object({
      enemy: gene.real(-1, 1, { step: 0.01 }),
      slots: gene.array(gene.real(0.02, 0.4, { step: 0.01 }), 4),
      synergies: gene.array(gene.real(0, 1.5, { step: 0.05 }), 3),
    }),
    cases: buildGene(4),
    fitness: (genome, { rng: own, case: build }) => ({ won: own.chance(chance(genome, build)) }),
    goal: { won: [between(0.45, 0.55), perCase(atMost(0.6))] },
  };
  const builds = everyBuild(4);
  function truthOf(genome) {
    const rates = builds.map((build) => chance(genome, build));
    return { best: Math.max(...rates), mean: rates.reduce((a, b) => a + b) / rates.length };
  }
  return { game: problem({ ...spec, baseline: shipped }), cold: problem(spec), shipped, chance, truthOf };
}
