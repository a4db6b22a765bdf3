// The benchmarks' test problems.
import { between, gene, maximize, minimize, perCase, problem, target } from 'ga-run';

const logistic = (z) => 1 / (1 + Math.exp(-z));
const oddsOf = (x, offset) =>
  offset + 8 * x[0] * x[1] - 6 * x[2] ** 2 + 3 * Math.sin(2 * Math.PI * x[3]) + 6 * (x[4] - 0.5) * (1 + x[5]);

function oneTarget(genome, read, offset, won = 0.35) {
  const chance = (x) => logistic(oddsOf(x.map(read), offset));
  return {
    budget: 20_000,
    problem: problem({ genome, fitness: (x, { rng }) => rng.chance(chance(x)), goal: target(won, { within: 0.05 }) }),
    truths: (x) => [chance(x)],
    targets: [won],
  };
}

function threeCases(offset) {
  const shifts = { weak: -2.4, even: 0, strong: 2.4 };
  const targets = [0.2, 0.45, 0.75];
  const chance = (x, shift) => logistic(oddsOf(x, offset) + shift * x[6]);
  return {
    budget: 60_000,
    problem: problem({
      genome: gene.array(gene.real(0, 1), 7),
      cases: shifts,
      fitness: (x, trial) => trial.rng.chance(chance(x, trial.case)),
      goal: perCase(
        Object.fromEntries(Object.keys(shifts).map((name, i) => [name, target(targets[i], { within: 0.05 })])),
      ),
    }),
    truths: (x) => Object.values(shifts).map((shift) => chance(x, shift)),
    targets,
  };
}

/** `required` is the median error, the 90th percentile and the share of runs that end 'met'. */
export const NOISY = {
  reals: {
    make: (offset, won) => oneTarget(gene.array(gene.real(0, 1), 6), (x) => x, offset, won),
    required: [0.005, 0.01, 0.99],
  },
  integers: {
    make: (offset) => oneTarget(gene.array(gene.int(0, 20), 6), (x) => x / 20, offset),
    required: [0.015, 0.04, 0.9],
  },
  'rounded by the game': {
    make: (offset) => oneTarget(gene.array(gene.real(0, 1), 6), (x) => Math.round(x * 20) / 20, offset),
    required: [0.018, 0.045, 0.8],
  },
  'three cases': { make: threeCases, required: [0.025, 0.04, 0.85] },
};

const chanceOnStairs = ({ damage, rate, hp }) =>
  logistic(0.77 * (Math.ceil(100 / damage) / rate - 0.8 * Math.ceil(hp / 25)));

/** Only whole blows count, so the win ratio moves in flat stairs of ten points and more. */
export const stairs = {
  problem: problem({
    genome: gene.object({ damage: gene.real(5, 40), rate: gene.real(0.5, 3, { step: 0.1 }), hp: gene.int(50, 400) }),
    fitness: (enemy, { rng }) => rng.chance(chanceOnStairs(enemy)),
    goal: target(0.6, { within: 0.03 }),
  }),
  budget: 32_000,
  truths: (enemy) => [chanceOnStairs(enemy)],
  targets: [0.6],
};

function outOfReach(traits, chance, won, nearest) {
  const genome = gene.array(gene.real(0, 1), traits);
  return {
    problem: problem({ genome, fitness: (x, { rng }) => rng.chance(chance(x)), goal: target(won, { within: 0.05 }) }),
    budget: 20_000,
    truths: (x) => [chance(x)],
    targets: [nearest],
  };
}

const hill = (x) => 0.1 + 0.5 * Math.exp(-1.5 * x.reduce((all, value, i) => all + (value - 0.2 - 0.1 * i) ** 2, 0));

/** No genome reaches the target. The error is the distance from the nearest that one can come. */
export const UNREACHABLE = {
  'in a corner': outOfReach(4, (x) => logistic(-4 + 2 * x[0] + 1.5 * x[1] - 2 * x[2] + x[3]), 0.9, logistic(0.5)),
  'on a hill': outOfReach(6, hill, 0.8, 0.6),
};

/** A bot's whole-number settings, whose baseline cannot be bettered. It plays a copy of that baseline. */
export function atOptimum(traits) {
  const baseline = Array.from({ length: traits }, (_, i) => 5 + ((7 * i) % 11));
  const lossOf = (x) => (16 / traits) * x.reduce((all, value, i) => all + (value - baseline[i]) ** 2, 0);
  const fitness = (x, { rng }) => rng.chance(1 / (1 + 10 ** (lossOf(x) / 400)));
  return { problem: problem({ genome: gene.array(gene.int(0, 20), traits), baseline, fitness }), lossOf };
}

export const OFFSETS = { easy: 2, hard: 11 };

export const shiftOf = (size, phase = 1) => Array.from({ length: size }, (_, i) => 2.5 * Math.sin(i + phase));

export function rastrigin(x, shift) {
  let total = 10 * x.length;
  for (let i = 0; i < x.length; i++) {
    const z = x[i] - shift[i];
    total += z * z - 10 * Math.cos(2 * Math.PI * z);
  }
  return total;
}

export const sphere = (x, shift) => x.reduce((total, value, i) => total + (value - shift[i]) ** 2, 0);

export const rosenbrock = (x) =>
  x.slice(1).reduce((total, next, i) => total + 100 * (next - x[i] ** 2) ** 2 + (1 - x[i]) ** 2, 0);

export const lowest = (fitness, size, min, max) =>
  problem({ genome: gene.array(gene.real(min, max), size), fitness, goal: minimize(), deterministic: true });

export const zdt1 = problem({
  genome: gene.array(gene.real(0, 1), 30),
  deterministic: true,
  fitness(x) {
    const g = 1 + (9 * x.slice(1).reduce((a, b) => a + b)) / 29;
    return { first: x[0], second: g * (1 - Math.sqrt(x[0] / g)) };
  },
  goal: { first: minimize(), second: minimize() },
});

export function tour(cities) {
  const lengths = cities.map(([x, y]) => cities.map(([u, v]) => Math.round(Math.hypot(x - u, y - v))));
  return problem({
    genome: gene.permutation([...cities.keys()]),
    deterministic: true,
    fitness: (order) => order.reduce((total, city, i) => total + lengths[city][order[(i + 1) % order.length]], 0),
    goal: minimize(),
  });
}

export function knapsack(items, capacity) {
  const total = (taken, field) => items.reduce((all, item, i) => all + (taken[i] ? item[field] : 0), 0);
  return problem({
    genome: gene.array(gene.bool(), items.length),
    deterministic: true,
    fitness: (taken) => ({ value: total(taken, 0), weight: total(taken, 1) }),
    goal: { weight: between(0, capacity), value: maximize() },
  });
}
