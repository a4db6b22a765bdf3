// Forked with a contender and a task, it answers each seed with that run's trials per CPU second.
import { CONTENDERS } from './contenders.mjs';

const SHIFT = Float64Array.from({ length: 30 }, (_, i) => 2.5 * Math.sin(i + 1));

function ones(bits) {
  let count = 0;
  for (let i = 0; i < bits.length; i++) count += bits[i];
  return count;
}

function rastrigin(x) {
  let height = 0;
  for (let i = 0; i < x.length; i++) {
    const z = x[i] - SHIFT[i];
    height += z * z + 10 * (1 - Math.cos(2 * Math.PI * z));
  }
  return -height;
}

const TASKS = {
  'OneMax-100': { length: 100, generations: 200, fitness: ones },
  'Rastrigin-30': { length: 30, reach: 5.12, generations: 500, fitness: rastrigin },
};

const [contender, task] = [CONTENDERS[process.argv[2]], TASKS[process.argv[3]]];
let trials = 0;
const score = (genome) => (trials++, task.fitness(genome));
const run = contender(task, score);

process.on('message', async (seed) => {
  trials = 0;
  const before = process.cpuUsage();
  await run(seed);
  const { user, system } = process.cpuUsage(before);
  process.send((1e6 * trials) / (user + system));
});
