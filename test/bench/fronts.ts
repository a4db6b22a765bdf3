// How good the fronts of 'nsga2' are under noise, judged by each returned genome's true values.
import { between, createRng, evolve, gene, maximize, minimize, problem } from 'ga-run';
import { holds, overSeeds, percent, share } from './support.ts';

const genome = gene.array(gene.real(0, 1), 5);
const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;
const steps = (count) => Array.from({ length: count }, (_, i) => i / (count - 1));

/** Zero on the true front, where every trait from `first` on is at 0.3. */
const waste = (x, first) => x.slice(first).reduce((total, value) => total + (value - 0.3) ** 2, 0);

/** In a fight, two genomes soon draw different numbers from the same seed. */
const ownLuck = (x, { seed }) => createRng(seed + Math.floor(1e9 * mean(x)));

const blurred = (truth) => (x, trial) => {
  const rng = ownLuck(x, trial);
  return Object.fromEntries(Object.entries(truth(x)).map(([name, value]) => [name, rng.normal(value, 0.3)]));
};

const priced = (x) => ({ won: 1 / (1 + Math.exp(3 - 6 * x[0] + 4 * waste(x, 1))), cost: x[0] });
const curved = (x) => ({ time: x[0] + waste(x, 1), damage: (1 - x[0]) ** 2 + waste(x, 1) });
const threeWays = (x) => ({
  time: x[0] * x[1] + waste(x, 2),
  damage: x[0] * (1 - x[1]) + waste(x, 2),
  cost: 1 - x[0] + waste(x, 2),
});

const line = steps(101).map((at) => [at, 0.3, 0.3, 0.3, 0.3]);
const bothLow = { time: minimize(), damage: minimize() };

/** `signs` has 1 for a metric to maximize and -1 for one to minimize; `front` has genomes along the true front. */
export const FRONTS = {
  'a win ratio against an exact cost': {
    problem: problem({
      genome,
      fitness: (x, trial) => ({ won: ownLuck(x, trial).chance(priced(x).won), cost: x[0] }),
      goal: { won: maximize(), cost: minimize() },
    }),
    truth: priced,
    signs: { won: 1, cost: -1 },
    front: line,
  },
  'two noisy numbers': {
    problem: problem({ genome, fitness: blurred(curved), goal: bothLow }),
    truth: curved,
    signs: { time: -1, damage: -1 },
    front: line,
  },
  'two noisy numbers, one with a band': {
    problem: problem({ genome, fitness: blurred(curved), goal: { ...bothLow, time: [between(0.1, 0.9), minimize()] } }),
    truth: curved,
    signs: { time: -1, damage: -1 },
    front: line.slice(10, 91),
  },
  'three noisy numbers': {
    problem: problem({ genome, fitness: blurred(threeWays), goal: { ...bothLow, cost: minimize() } }),
    truth: threeWays,
    signs: { time: -1, damage: -1, cost: -1 },
    front: steps(31).flatMap((a, i) => steps(i + 2).map((b) => [a, b, 0.3, 0.3, 0.3])),
  },
};

const beats = (a, b) => a.every((value, i) => value >= b[i]) && a.some((value, i) => value > b[i]);
const beaten = (points) => points.filter((point) => points.some((other) => beats(other, point))).length;
const distance = (from, to) =>
  mean(from.map((point) => Math.min(...to.map((other) => Math.hypot(...point.map((value, i) => value - other[i]))))));

/** One run's front against the truth. */
export async function judgeFront({ problem: subject, truth, signs, front }, settings) {
  const { finalists } = await evolve(subject, { algorithm: 'nsga2', ...settings });
  const names = Object.keys(signs);
  const truly = (x) => names.map((name) => signs[name] * truth(x)[name]);
  const [found, best] = [finalists.map((one) => truly(one.genome)), front.map(truly)];
  const estimates = finalists
    .flatMap((one) => names.map((name) => ({ ...one.metrics[name], sign: signs[name], is: truth(one.genome)[name] })))
    .filter(({ low, high }) => low < high);
  return {
    points: finalists.length,
    seemBeaten: beaten(finalists.map(({ metrics }) => names.map((name) => signs[name] * metrics[name].mean))),
    beaten: beaten(found),
    toFront: distance(found, best),
    fromFront: distance(best, found),
    covered: estimates.map(({ low, high, is }) => low <= is && is <= high),
    flattery: estimates.map((estimate) => estimate.sign * (estimate.mean - estimate.is)),
  };
}

export async function fronts({ seeds = 200, first = 1, budget = 20_000 }) {
  const rows = [];
  for (const [name, game] of Object.entries(FRONTS)) {
    const runs = await overSeeds(seeds, (seed) => judgeFront(game, { seed, budget }), first);
    const average = (field) => mean(runs.flatMap((run) => run[field]));
    const covered = share(runs.flatMap((run) => run.covered));
    rows.push({
      problem: name,
      points: average('points').toFixed(1),
      'dominated as printed': average('seemBeaten').toFixed(1),
      'dominated in truth': average('beaten').toFixed(1),
      'to the true front': average('toFront').toFixed(3),
      'from the true front': average('fromFront').toFixed(3),
      'too good by': average('flattery').toFixed(4),
      'interval holds the truth': percent(covered),
      holds: holds(average('seemBeaten') === 0 && covered >= 0.93 && covered <= 0.97),
    });
  }
  return rows;
}
