import assert from 'node:assert/strict';
import { PACE, startPaced, WAIT } from '../support/gates.ts';
import { needs } from '../support/programs.ts';
import { notebook, project } from '../support/project.ts';
import { isAll, itIf, itInAll, OTHER_NODES } from '../support/tiers.ts';

const WORKERS = isAll ? ['1', '2', '8'] : ['1', '3'];
const digests = ({ results }) => results.map(({ result }) => result.digest);

describe('threads', () => {
  it(`give one record on ${WORKERS.join(', ')} workers, with a class, a file and a package, and uneven trials`, async () => {
    const home = project({
      'rules.ts': 'export const luck = () => Math.random();',
      'node_modules/dice/package.json': '{ "name": "dice", "version": "1.2.3", "type": "module", "main": "i.js" }',
      'node_modules/dice/i.js': 'export const double = (x) => 2 * x;',
      'a.ga-run': notebook({
        Game: `
import { double } from 'dice';
import { luck } from './rules.ts';
${PACE}
class Boss { constructor(readonly x: number) {} wins() { return luck() < double(this.x); } }
const game = problem({ genome: gene.real(0, 0.5), goal: target(0.4, { within: 0.1 }), fitness(x, { seed }) {
  pace();
  if (seed % ${isAll ? 5 : 50} === 0) wait(seed % 13);
  if (seed % 10 === 0) console.log('thread', threadId);
  return new Boss(x).wins();
} });`,
        Search: 'const run = await evolve(game, { budget: 2000 });\nconsole.log("once");',
        Again: 'await measure(game, [run.best.genome], { trials: 300 });',
        Sweep: 'await sweep(game, { budget: 100, seeds: 2, over: { algorithm: ["ga", "random"] } });',
      }),
    });
    const made = [];
    for (const workers of WORKERS) {
      const args = ['run', 'a.ga-run', '--json', '--fresh', '--workers', workers];
      const { code, stderr } = await startPaced(home, args, { isShared: workers !== '1' }).ended;
      assert.equal(code, 0, stderr);
      made.push(home.records());
      assert.equal(stderr.match(/^once$/gm).length, 1);
      assert.doesNotMatch(stderr, /cannot be reproduced/);
      if (workers !== '1') assert.ok(new Set(stderr.match(/thread \d+/g)).size > 1);
    }
    assert.deepEqual(
      made,
      made.map(() => made[0]),
    );
    assert.deepEqual(JSON.parse(made[0]['search.json']).packages, { dice: '1.2.3' });
  });

  it('freeze every part of a genome, on whichever thread plays it', async () => {
    const home = project({
      'a.ga-run': notebook({
        Game: `
${PACE}
const genome = gene.object({ stats: gene.array(gene.real(0, 1), 2) });
const game = problem({ genome, goal: { frozen: maximize() }, fitness(unit) {
  pace(5);
  return { frozen: Object.isFrozen(unit) && Object.isFrozen(unit.stats), threadId: String(threadId) };
} });
const [{ metrics, samples }] = await measure(game, [{ stats: [0, 1] }], { trials: 1000 });
console.log('frozen', metrics.frozen.mean, 'on', new Set(samples.map(({ outcome }) => outcome.threadId)).size);`,
      }),
    });
    const { code, stdout } = await startPaced(home, ['run', 'a.ga-run', '--workers', '2'], { isShared: true }).ended;
    assert.equal(code, 0);
    assert.match(stdout, /^frozen 1 on 2$/m);
  });

  it(`give a maths-heavy notebook one digest on this Node and ${OTHER_NODES.join(', ')}`, async function () {
    const names = 'acos asin atan atanh asinh cbrt cos cosh exp expm1 log log10 log1p log2 sin sinh tan tanh'.split(
      ' ',
    );
    const terms = [
      ...names.map((name) => `Math.${name}(x)`),
      'Math.acosh(1 + y)',
      'Math.atan2(x, y)',
      'Math.hypot(x, y, 1)',
      'Math.pow(x, y)',
      'y ** x',
      '1.7 ** 0.3',
    ];
    const { start } = project({
      'a.ga-run': notebook({
        Maths: `const heavy = problem({ genome: gene.array(gene.real(0.01, 0.99), 2), deterministic: true,
  fitness: ([x, y]) => ({ ${terms.map((term, i) => `m${i}: ${term}`).join(', ')}, all: Math.sin(99 * x ** y) }), goal: { all: maximize() } });
await evolve(heavy, { budget: 4000 });
await measure(heavy, Array.from({ length: 300 }, () => [Math.random(), Math.random()]));`,
      }),
    });
    const all = [];
    for (const node of [process.execPath, ...OTHER_NODES.map((name) => needs(this, name))])
      all.push(digests(JSON.parse((await start(['run', 'a.ga-run', '--fresh', '--json'], { node }).ended).stdout)));
    assert.equal(all[0].length, 2);
    assert.deepEqual(
      all,
      all.map(() => all[0]),
    );
  });

  itInAll('give a result for each call of a loop, awaited or not, fresh or cached', async () => {
    const { json } = project({
      'a.ga-run': notebook({
        Loop: `${WAIT}
const options = { budget: 300 };
const near = (n: number) => problem({ genome: gene.int(0, 9), deterministic: true, fitness: (x) => (wait(1), -Math.abs(x - n)) });
for (const n of [2, 7]) show((await evolve(near(n), options)).best.genome);
const both = Promise.all([3, 5].map((n) => evolve(near(n), options)));
options.budget = 1;
show((await both).map(({ best }) => best.genome));
const [{ metrics }] = await measure(problem({ genome: gene.bool(), fitness: () => 2 }), [true], { trials: 1 });
show(metrics.fitness.low === -Infinity);`,
      }),
    });
    for (const cached of [false, true]) {
      const { shown, results } = await json('a.ga-run', '--workers', '3');
      assert.deepEqual(shown, [2, 7, [3, 5], true]);
      assert.deepEqual(
        results.map((one) => [one.id, one.cached]),
        ['', '-2', '-3', '-4', '-5'].map((n) => [`loop${n}`, cached]),
      );
    }
  });

  it("fail the run where a worker's options differ from the lead's", async () => {
    const code = `import { threadId } from 'node:worker_threads';
await evolve(problem({ genome: gene.bool(), fitness: (x) => x }), { seed: threadId, budget: 400 });`;
    const { code: exit, stderr } = await project({ 'a.ga-run': notebook({ Run: code }) }).run('run', 'a.ga-run');
    assert.match(stderr, /"run" has other options on a worker thread/);
    assert.equal(exit, 1);
  });

  it('refuse state that leaks between trials', async () => {
    const code =
      'let n = 0;\nawait evolve(problem({ genome: gene.real(0, 1), fitness: (x) => x + n++ }), { budget: 400 });';
    assert.match(
      (await project({ 'a.ga-run': notebook({ Run: code }) }).run('run', 'a.ga-run')).stderr,
      /^The game does not repeat/,
    );
  });

  for (const workers of ['1', '3'])
    itIf(workers === '3')(
      `refuse what a call's trials leave in an import for a later call, with ${workers} of them`,
      async () => {
        const measured = (fitness) =>
          `await measure(problem({ genome: gene.bool(), fitness: () => ${fitness} }), [true], { trials: 50 });`;
        const { run, edit } = project({
          'rules.ts': 'let level = 1;\nexport const play = (wanted?: number) => (level = wanted ?? level);',
          'a.ga-run': notebook({
            Hard: `import { play } from './rules.ts';\n${measured('play(3)')}`,
            Usual: measured('play()'),
          }),
        });
        assert.match(
          (await run('run', 'a.ga-run', '--workers', workers)).stderr,
          /does not repeat. A trial gave .*3.*, and .*1/,
        );
        edit('a.ga-run', 'play()', 'play(1)');
        assert.equal((await run('run', 'a.ga-run', '--workers', workers, '--fresh')).code, 0);
      },
    );

  itInAll("print every line of every thread, each between the lead's lines before and after it", async () => {
    const { json } = project({
      'a.ga-run': notebook({
        Run: `const game = problem({ genome: gene.bool(), deterministic: true, params: { n: 0 }, fitness(x, { params }) {
  for (let i = 0; i < 1000; i++) console.log('line', params.n);
  return x;
} });
for (let n = 0; n < 20; n++) {
  await evolve(game, { algorithm: 'ga', population: 2, generations: 1, params: { n }, timeout: 60 });
  console.log('line end');
}`,
      }),
    });
    const lines = (await json('a.ga-run', '--workers', '4')).stderr.match(/(?<=^line ).*/gm);
    const counts = lines
      .join(' ')
      .match(/(\w+)( \1\b)*/g)
      .map((run) => run.split(' '))
      .map((run) => `${run.length} of ${run[0]}`);
    assert.deepEqual(counts, Array.from({ length: 20 }, (_, n) => [`2000 of ${n}`, '1 of end']).flat());
  });

  it('play one trial at a time, also where trials wait', async () => {
    const { json } = project({
      'a.ga-run': notebook({
        Run: `let playing = 0;
const game = problem({ genome: gene.bool(), async fitness() { const n = ++playing; await new Promise((r) => setTimeout(r, 1)); playing--; return n; } });
show((await measure(game, [true], { trials: 300 }))[0].metrics.fitness.mean);`,
      }),
    });
    assert.deepEqual((await json('a.ga-run', '--workers', '2')).shown, [1]);
  });

  it('are replaced after a timeout, and told the results so far', async () => {
    const { json, run, edit } = project({
      'a.ga-run': notebook({
        First:
          'const { best } = await evolve(problem({ genome: gene.int(1, 3), deterministic: true, fitness: (x) => x }), { generations: 2 });',
        Second: `const game = problem({ genome: gene.choice([1, 2, 3]), deterministic: true, fitness(x) { while (x === best.genome); return x; } });
show((await evolve(game, { algorithm: 'ga', population: 3, generations: 1, timeout: 1, onError: 'skip' })).best.genome);`,
      }),
    });
    const { shown, stderr } = await json('a.ga-run', '--workers', '1');
    assert.deepEqual(shown, [2]);
    assert.match(stderr, /skipped.*longer than the timeout of 1 s/);
    edit('a.ga-run', "'skip'", "'stop'");
    assert.match((await run('run', 'a.ga-run')).stderr, /timeout of 1 s.\nGenome: 3/);
  });
});
