// What the cache may serve after an edit that changes no result, and what it may not.
import assert from 'node:assert/strict';
import { notebook, project } from '../support/project.ts';
import { itIf, itInAll } from '../support/tiers.ts';

describe("a cell's new title", () => {
  const GAME = 'const game = problem({ genome: gene.real(0, 1), fitness: (x, { rng }) => rng.normal(x, 1) });';
  const cached = ({ results }) => results.map((one) => one.cached);

  it('recomputes nothing, and leaves what a fresh run would', async () => {
    const { json, edit, records } = project({
      'a.ga-run': notebook({
        First: `${GAME} const run = await evolve(game, { budget: 300 });`,
        Second:
          'await evolve(game, { budget: 300, after: run }); await measure(game, [run.best.genome], { trials: 9 });',
        Say: 'show(run.name); console.log(run);',
      }),
    });
    await json('a.ga-run');
    edit('a.ga-run', '%% First', '%% Tune');
    edit('a.ga-run', '%% Second', '%% First');
    const again = await json('a.ga-run');
    assert.deepEqual([cached(again), again.shown], [[true, true, true], ['Tune']]);
    assert.match(again.stderr, /name: 'Tune'/);
    const before = records();
    await json('a.ga-run', '--fresh');
    assert.deepEqual(records(), before);
  });

  const readers = {
    'a cell': 'const n = run.name.length; const read = () => n;',
    'only the trials of a sweep, on any thread,': 'const read = () => run.name.length;',
  };
  for (const [who, code] of Object.entries(readers)) {
    itIf(who === 'a cell')(`recomputes what follows, if ${who} can see it`, async () => {
      const { json, edit } = project({
        'a.ga-run': notebook({
          One: `${GAME} const run = await evolve(game, { budget: 100 });`,
          Two: `${code} const named = problem({ genome: gene.bool(), deterministic: true, fitness: read });
show((await sweep(named, { over: {}, seeds: 2, generations: 1 })).points[0].metrics.fitness.mean);`,
        }),
      });
      assert.deepEqual((await json('a.ga-run', '--workers', '2')).shown, [3]);
      edit('a.ga-run', '%% One', '%% Longer');
      const again = await json('a.ga-run', '--workers', '2');
      assert.deepEqual([cached(again), again.shown], [[true, false], [6]]);
    });
  }

  it('does not give a call the result of the next, where it failed before', async () => {
    const { json } = project({
      'a.ga-run': notebook({
        Loop: `for (const n of [NaN, 2]) {
  const game = problem({ genome: gene.bool(), deterministic: true, fitness: () => n });
  show(await measure(game, [true]).then(([one]) => one.metrics.fitness.mean, () => 'failed'));
}`,
      }),
    });
    for (let i = 0; i < 2; i++) assert.deepEqual((await json('a.ga-run')).shown, ['failed', 2]);
  });
});

describe("a sweep's finished runs", () => {
  const game = (fitness) => `const game = problem({ genome: gene.int(0, 3), deterministic: true, params: { n: 0 },
  fitness: (x, { params }) => (console.log('trial', params.n), ${fitness}) });`;
  const played = ({ stderr }) => [...new Set(stderr.match(/(?<=^trial )\d/gm))].sort().join('');

  itInAll('are used again when a fixed value becomes an axis, and not when a setting changes', async () => {
    const { json, edit, records } = project({
      'a.ga-run': notebook({
        Sweep: `${game('x')} await sweep(game, { generations: 1, population: 4, params: { n: 1 }, over: {}, seeds: 2 });`,
      }),
    });
    assert.equal(played(await json('a.ga-run')), '1');
    edit(
      'a.ga-run',
      'generations: 1, population: 4, params: { n: 1 }, over: {}',
      'population: 4, over: { generations: [1], params: { n: [1, 2] } }',
    );
    assert.equal(played(await json('a.ga-run')), '2');
    const before = records();
    await json('a.ga-run', '--fresh');
    assert.deepEqual(records(), before);
    edit('a.ga-run', 'population: 4', 'population: 5');
    assert.equal(played(await json('a.ga-run')), '12');
  });

  itInAll("are not used again where a function of the notebook's own is called sweep", async () => {
    const { json, edit } = project({
      'a.ga-run': `import { gene, problem, show, sweep as real } from 'ga-run';
let bonus = 0;
${game('bonus')}
const sweep = (one, options) => ((bonus = options.bonus), real(one, { over: {}, seeds: 1, generations: 1 }));
// %% Use
show((await sweep(game, { bonus: 1 })).points[0].metrics.fitness.mean);`,
    });
    await json('a.ga-run');
    edit('a.ga-run', 'bonus: 1', 'bonus: 2');
    assert.deepEqual((await json('a.ga-run')).shown, [2]);
  });
});
