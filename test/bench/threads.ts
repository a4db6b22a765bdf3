// What more workers bring. A notebook times its own call, so the time includes starting the workers.
import { needed } from '../support/programs.ts';
import { notebook, project, until } from '../support/project.ts';
import { startRedis } from '../support/redis.ts';
import { atLeast, median, overSeeds, seconds } from './support.ts';

const SPIN = `function spin(steps, x) {
  for (let i = 0; i < steps; i++) x = Math.imul(x ^ (x >>> 15), 0x2c1b3c6d) + 1 | 0;
  return x / 2 ** 31;
}`;

async function stepsPerMicrosecond() {
  const spin = new Function(`return ${SPIN}`)();
  return 50 / median(await overSeeds(5, (seed) => seconds(() => spin(50e6, seed))));
}

const timed = (fitness, call) =>
  project({
    'a.ga-run': notebook({
      Game: `${SPIN}\nconst game = problem({ genome: gene.array(gene.real(0, 1), 5), fitness: ${fitness} });`,
      Call: `const start = performance.now();\nawait ${call};\nconsole.log(performance.now() - start);`,
    }),
  });

async function timeOf(subject, ...flags) {
  const { code, stdout, stderr } = await subject.run('run', 'a.ga-run', '--fresh', ...flags);
  if (code !== 0) throw new Error(stderr);
  return Number(stdout) / 1000;
}

const search = (trials, generations) =>
  `evolve(game, { algorithm: 'ga', population: 100, trials: ${trials}, generations: ${generations} })`;

export async function threads() {
  const pace = await stepsPerMicrosecond();
  const rows = [];
  for (const [name, microseconds, call, flags, required] of [
    ['2 workers against 1, 1 ms a trial', 1000, search(5, 30), ['--workers', '2'], 1.9],
    ['2 workers against 1, 50 µs a trial', 50, search(10, 200), ['--workers', '2'], 1.6],
    ['the default against 1 worker, 2 µs a trial', 2, search(10, 1000), [], 0.91],
    [
      '2 workers against 1, a sweep of 40 runs',
      100,
      `sweep(game, { algorithm: 'ga', budget: 3000, over: { population: [20, 30, 40, 50] }, seeds: 10 })`,
      ['--workers', '2'],
      1.8,
    ],
  ]) {
    const subject = timed(`(x, { seed }) => x[0] + spin(${Math.round(microseconds * pace)}, seed)`, call);
    const pairs = await overSeeds(3, async () => [
      await timeOf(subject, '--workers', '1'),
      await timeOf(subject, ...flags),
    ]);
    const [one, more] = [0, 1].map((i) => median(pairs.map((pair) => pair[i])));
    rows.push(atLeast(name, one / more, required, `${one.toFixed(1)} s / ${more.toFixed(1)} s`));
  }
  return rows;
}

export async function machines() {
  const redis = await startRedis(needed('redis-server'));
  const subject = timed(
    '(x, { rng }) => new Promise((done) => setTimeout(done, 200, x[0] + rng.float()))',
    "evolve(game, { algorithm: 'ga', population: 40, trials: 2, generations: 6, budget: 640 })",
  );
  const workers = [];
  async function timeWith(count) {
    while (workers.length < count) workers.push(subject.start(['worker', '--redis', redis.url, '--workers', '1']));
    await until(() => workers.every(({ output }) => output.stderr.includes('Ready')));
    return timeOf(subject, '--redis', redis.url);
  }
  try {
    const [one, eight] = [await timeWith(1), await timeWith(8)];
    return [
      atLeast(
        '8 worker processes against 1, trials that wait 200 ms',
        one / eight,
        7,
        `${one.toFixed(1)} s / ${eight.toFixed(1)} s`,
      ),
    ];
  } finally {
    await Promise.all(workers.map(({ child, ended }) => (child.kill('SIGINT'), ended)));
    await redis.stop();
  }
}
