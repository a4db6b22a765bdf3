// What the default search reaches without noise, as the median of 11 seeds.
import { readFileSync } from 'node:fs';
import { createRng, evolve } from 'ga-run';
import { knapsack, lowest, rastrigin, rosenbrock, shiftOf, sphere, tour, zdt1 } from './problems.ts';
import { holds, median, overSeeds } from './support.ts';

const SEEDS = 11;

/** Turns a point about `centre` by a fixed random rotation, so that no trait stands alone. */
export function rotation(centre, seed = 'rotation') {
  const rng = createRng(seed);
  const turns = Array.from({ length: 100 }, () => [
    ...rng.shuffle([...centre.keys()]).slice(0, 2),
    2 * Math.PI * rng.float(),
  ]);
  return (x) => {
    const z = x.map((value, i) => value - centre[i]);
    for (const [i, j, angle] of turns) {
      [z[i], z[j]] = [z[i] * Math.cos(angle) - z[j] * Math.sin(angle), z[i] * Math.sin(angle) + z[j] * Math.cos(angle)];
    }
    return z.map((value, i) => value + centre[i]);
  };
}

const [shift, other] = [shiftOf(10), shiftOf(10, 40)];
const [turn, turnAboutOne] = [rotation(shift), rotation(shift.map(() => 1))];
const ellipsoid = (x) => x.reduce((total, value, i) => total + 10 ** ((6 * i) / 9) * (value - shift[i]) ** 2, 0);

const FUNCTIONS = [
  ['Rastrigin-10', lowest((x) => rastrigin(x, shift), 10, -5.12, 5.12), 20_000, 1e-6],
  ['Rosenbrock-10', lowest(rosenbrock, 10, -5, 10), 20_000, 1e-8],
  ['Sphere-10', lowest((x) => sphere(x, shift), 10, -5.12, 5.12), 5000, 1e-8],
  ['Rastrigin-10, another shift', lowest((x) => rastrigin(x, other), 10, -5.12, 5.12), 20_000],
  ['Rosenbrock-10, shifted', lowest((x) => rosenbrock(x.map((value, i) => value - other[i])), 10, -5, 10), 20_000],
  ['Rosenbrock-10, rotated', lowest((x) => rosenbrock(turnAboutOne(x)), 10, -5, 10), 20_000],
  ['Ellipsoid-10, rotated', lowest((x) => ellipsoid(turn(x)), 10, -5.12, 5.12), 20_000],
  ['Rastrigin-10, rotated', lowest((x) => rastrigin(turn(x), shift), 10, -5.12, 5.12), 20_000, 3],
];

const numbersIn = (path) =>
  readFileSync(path, 'utf8')
    .split('\n')
    .filter((line) => /^\s*\d/.test(line))
    .map((line) => line.trim().split(/\s+/).map(Number));

/** The mean distance from 1,000 points of the true front to the nearest that was found. */
function igd(finalists) {
  const front = Array.from({ length: 1000 }, (_, i) => [i / 999, 1 - Math.sqrt(i / 999)]);
  const nearest = ([x, y]) =>
    Math.min(...finalists.map(({ metrics }) => Math.hypot(metrics.first.mean - x, metrics.second.mean - y)));
  return front.reduce((total, point) => total + nearest(point), 0) / front.length;
}

export async function exact({ berlin52, knapsack: knapsackPath, first = 1 }) {
  const rows = [];
  async function add(name, problem, settings, read, required, isEnough = (value) => value <= required) {
    const value = median(
      await overSeeds(SEEDS, async (seed) => read(await evolve(problem, { ...settings, seed })), first),
    );
    rows.push({
      problem: name,
      trials: settings.budget,
      median: Number(value.toPrecision(4)),
      required: required ?? '',
      holds: required ? holds(isEnough(value)) : '',
    });
  }
  const fitness = (run) => run.best.metrics.fitness.mean;
  for (const [name, problem, budget, required] of FUNCTIONS) await add(name, problem, { budget }, fitness, required);
  await add(
    "ZDT1's IGD, by 'nsga2'",
    zdt1,
    { algorithm: 'nsga2', population: 100, budget: 25_000 },
    (run) => igd(run.finalists),
    0.0047,
  );
  if (berlin52) {
    const cities = numbersIn(berlin52).map((line) => line.slice(1));
    await add('berlin52 (best 7542)', tour(cities), { budget: 200_000 }, fitness, Math.floor(7542 * 1.03));
  }
  if (knapsackPath) {
    const [[size, capacity], ...items] = numbersIn(knapsackPath);
    const value = ({ best }) => (best.verdict === 'met' ? best.metrics.value.mean : 0);
    const required = Math.ceil(9147 * 0.99);
    await add(
      'knapsack (best 9147)',
      knapsack(items.slice(0, size), capacity),
      { budget: 50_000 },
      value,
      required,
      (v) => v >= required,
    );
  }
  return rows;
}
