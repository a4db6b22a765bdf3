// How time and memory grow with a run's size.
import { execFileSync } from 'node:child_process';
import { ROOT } from '../support/project.ts';
import { atMost, median } from './support.ts';

const USUAL = { population: 200, traits: 30, generations: 200, points: 0 };

/** In a process of its own, after a run that warms it up. */
function cost(size) {
  const script = `
    import { between, evolve, explain, explore, gene, perCase, problem, sweep, target } from 'ga-run';
    function run({ traits, points, budget, cases, few, niches, moved, modelled, goals, ...settings }) {
      const chance = (x, shift = 0) => 1 / (1 + Math.exp(shift - x.reduce((all, v, i) => all + (v - 0.5) * (i % 2 ? i : -4), 0)));
      const genome = gene.array(gene.real(0, 1), few ? 10 : 6);
      const won = (x, trial) => trial.rng.chance(chance(x, trial.case));
      const reals = (length) => gene.array(gene.real(0, 1), length);
      const sloped = (x, { rng, case: at = 0 }) => rng.chance(0.1 + 0.5 * x[at % x.length] + 0.3 * x[(at + 5) % x.length]);
      const even = between(0.45, 0.55);
      if (modelled) return evolve(problem({ genome: reals(modelled), fitness: sloped, goal: even }), { budget: 1000 });
      if (goals) return evolve(problem({ genome: reals(18), cases: [...Array(goals).keys()], fitness: sloped, goal: perCase(even) }), { budget: 2000 * goals });
      if (moved) return explain(problem({ genome: reals(moved), fitness: sloped, goal: even }), Array(moved).fill(0.5), { budget: 40 * moved });
      if (niches) {
        const edges = (bins) => Array.from({ length: bins + 1 }, (_, i) => i / bins);
        const fitness = ([a, b, c], { rng }) => ({ a: rng.normal(a, 0.02), b, c });
        return explore(problem({ genome: reals(5), fitness }), { across: { a: edges(10), b: edges(10), c: edges(niches / 100) } });
      }
      if (few) return evolve(problem({ genome, fitness: won, goal: target(0.6, { within: 0.05 }) }), { budget: few });
      if (cases) {
        const shifts = Array.from({ length: cases }, (_, i) => ((i % 7) - 3) / 30);
        return evolve(problem({ genome, cases: shifts, fitness: won, goal: perCase(between(0.4, 0.6)) }), { budget: 5000 * cases });
      }
      if (budget) {
        const timed = problem({ genome: gene.real(0, 1), fitness: (x, { rng }) => x + rng.float(), goal: between(1, 1.5, { of: 'p90' }) });
        return evolve(timed, { algorithm: 'ga', budget, trials: 1 });
      }
      const fitness = (x) => x.reduce((total, value) => total + Math.sin(9 * value), 0);
      const game = problem({ genome: gene.array(gene.real(0, 1), traits), deterministic: true, fitness });
      const mutation = Array.from({ length: points }, (_, i) => 1 - i / 1000);
      const all = { algorithm: 'ga', ...settings };
      return points ? sweep(game, { ...all, over: { mutation } }) : evolve(game, all);
    }
    await run(${JSON.stringify(USUAL)});
    const start = performance.now();
    await run(${JSON.stringify({ ...USUAL, ...size })});
    console.log(JSON.stringify({ ms: performance.now() - start, mb: process.resourceUsage().maxRSS / 1024 }));`;
  return JSON.parse(execFileSync(process.execPath, ['--input-type=module', '-e', script], { cwd: ROOT }));
}

function tenfold(name, from, rest = {}) {
  const [small, large] = [from, 10 * from].map((value) =>
    median([1, 2, 3].map(() => cost({ ...rest, [name]: value }).ms)),
  );
  return atMost(
    `${name} ${10 * from} against ${from}, time`,
    large / small,
    15,
    `${large.toFixed(0)} ms / ${small.toFixed(0)} ms`,
  );
}

export const scaling = () => [
  tenfold('population', 200),
  tenfold('traits', 30),
  tenfold('generations', 200),
  tenfold('budget', 23_000),
  tenfold('cases', 120),
  tenfold('modelled', 30),
  tenfold('goals', 19),
  tenfold('moved', 25),
  tenfold('niches', 100),
  atMost('the model, 1,000 trials of 10 traits, s', cost({ few: 1000 }).ms / 1000, 3),
  tenfold('points', 10, { population: 30, generations: 100 }),
  atMost(
    'population 10000 with 100 traits, 100 generations, MB',
    cost({ population: 10_000, traits: 100, generations: 100 }).mb,
    500,
  ),
];
