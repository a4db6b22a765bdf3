// Thousands of trials per CPU second on one thread, beside the JavaScript peers, which are installed apart.
import { execSync, fork } from 'node:child_process';
import { on } from 'node:events';
import { join } from 'node:path';
import { holds, median, overSeeds } from './support.ts';

const cwd = join(import.meta.dirname, 'peers');
const NAMES = ['ga-run', 'genetic-search', 'otus', 'bare loop'];
const ROUNDS = 7;
const RUNS = 25;
const WARM_UP = 10;

/** Each contender has a process, and so a JIT, to itself. */
function enter(name, task) {
  const child = fork('race.mjs', [name, task], { cwd, execArgv: [] });
  const answers = on(child, 'message', { close: ['exit'] });
  async function run(seed) {
    child.send(seed);
    const { done, value } = await answers.next();
    if (done) throw new Error(`${name} failed on ${task}.`);
    return value[0];
  }
  return { run, leave: () => child.kill() };
}

/** For each seed, every contender's rate. They take turns run by run, so that all meet the same load on the machine. */
async function round(task) {
  const contenders = NAMES.map((name) => enter(name, task));
  try {
    const heats = await overSeeds(RUNS, async (seed) => {
      const rates = [];
      for (const { run } of contenders) rates.push(await run(seed));
      return rates;
    });
    return heats.slice(WARM_UP);
  } finally {
    for (const { leave } of contenders) leave();
  }
}

export async function throughput() {
  execSync('npm install --no-package-lock --no-audit --no-fund --silent', { cwd, stdio: 'inherit' });
  const rows = [];
  for (const task of ['OneMax-100', 'Rastrigin-30']) {
    const heats = (await overSeeds(ROUNDS, () => round(task))).flat();
    const against = (i) => median(heats.map((rates) => rates[0] / rates[i]));
    const lead = Math.min(against(1), against(2));
    rows.push({
      problem: task,
      ...Object.fromEntries(NAMES.map((name, i) => [name, Math.round(median(heats.map((rates) => rates[i])) / 1000)])),
      'against the faster peer': lead.toFixed(2),
      'against the bare loop': against(3).toFixed(2),
      holds: holds(lead >= 3),
    });
  }
  return rows;
}
