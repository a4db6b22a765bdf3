// A budget that is a time. How near it ends to that time is for the benchmark `hours`.
import assert from 'node:assert/strict';
import { optionsOf } from '../../src/actions/sweep-form.ts';
import { evolve, gene, problem } from '../../src/index.ts';
import { notebook, project, until } from '../support/project.ts';
import { itInAll } from '../support/tiers.ts';

const GAME = `import { explain, explore, patch } from 'ga-run';
const game = problem({ genome: gene.object({ hp: gene.int(1, 99) }), baseline: { hp: 90 }, goal: { won: target(0.6, { within: 0.2 }) },
  fitness: ({ hp }, { rng }) => ({ won: rng.int(1, 100) > hp, hp }) });`;

const slowGame = (ms) =>
  GAME.replace(
    'fitness: ({ hp }, { rng }) => (',
    `fitness: async ({ hp }, { rng }) => (await new Promise((done) => setTimeout(done, ${ms})), `,
  );

describe('a budget that is a time', () => {
  it('becomes a count once, which a rerun, --fresh and verify keep, and which gives the same run', async () => {
    const { json, run, records, edit } = project({
      'a.ga-run': notebook({ Tune: `${slowGame(2)} await evolve(game, { budget: '2s' });` }),
    });
    const { results, stderr } = await json('a.ga-run');
    const [{ budgets, settings, result }] = results;
    assert.deepEqual(budgets, { '2s': settings.budget });
    assert.match(stderr, /At this game's pace, 2s is [\d,]+ trials/);
    const before = records();
    assert.doesNotMatch((await json('a.ga-run', '--fresh', '--workers', '1')).stderr, /pace/);
    assert.deepEqual(records(), before);
    assert.equal((await run('verify', 'a.ga-run', '--workers', '1')).code, 0);
    edit('a.ga-run', "'2s'", String(settings.budget));
    assert.deepEqual((await json('a.ga-run')).results[0].result, result);
  });

  itInAll('is taken by every call, on an axis, and from --set', async function () {
    this.timeout(180_000);
    const { json, run } = project({
      'a.ga-run': notebook({
        Game: slowGame(1),
        Calls: `await patch(game, { budget: '2s' }); await explain(game, { hp: 40 }, { budget: '2s' });
await explore(game, { budget: '3s', across: { hp: [1, 99] } }); await check(game, { hp: 40 }, { budget: '2s', unsure: 'pass' });
await sweep(game, { over: { budget: ['1s', 100] }, seeds: 2 });`,
      }),
      'b.ga-run': notebook({ Tune: `${slowGame(1)} await evolve(game);` }),
    });
    const { results } = await json('a.ga-run');
    assert.deepEqual(
      results.map(({ budgets }) => Object.keys(budgets).join()),
      ['2s', '2s', '3s', '2s', '1s'],
    );
    assert.deepEqual(results[4].axes[0].values, [results[4].budgets['1s'], 100]);
    assert.equal((await run('verify', 'a.ga-run')).code, 0);
    const [set] = (await json('b.ga-run', '--set', 'budget=1s')).results;
    assert.deepEqual(set.budgets, { '1s': set.settings.budget });
  });

  it('is kept by a run that is stopped', async () => {
    const { start, json } = project({
      'a.ga-run': notebook({ Tune: `${slowGame(2)} await evolve(game, { budget: '3s' });` }),
    });
    const { child, output, ended } = start(['run', 'a.ga-run']);
    const [, trials] = await until(() => /3s is ([\d,]+) trials/.exec(output.stderr));
    child.kill('SIGINT');
    await ended;
    assert.deepEqual((await json('a.ga-run')).results[0].budgets, { '3s': Number(trials.replace(',', '')) });
  });

  it('works in a plain script, and is refused where it is misspelt or too short', async () => {
    const game = (ms) =>
      problem({
        genome: gene.real(0, 1),
        fitness: (x, { rng }) => new Promise((done) => setTimeout(done, ms, rng.normal(x, 1))),
      });
    assert.ok((await evolve(game(1), { budget: '1s' })).trials > 10);
    await assert.rejects(
      evolve(game(400), { budget: '1s' }),
      /At this game's pace, 1s is 1 trials?\. A budget .* too small.*Allow more time/,
    );
    for (const budget of ['2 hours', '20m', '0s', '300', '-1h'])
      await assert.rejects(evolve(game(1), { budget }), /budget must be a number of trials, or a time .* '20min'/);
  });

  it('is read in the sweep panel as people type it', () => {
    const read = (text) => optionsOf({ params: [], settings: [['budget', text]], seeds: '' });
    assert.deepEqual(read('90s,20 Min, 1.5 hours, 10,000').over.budget, ['90s', '20min', '1.5h', 10_000]);
    assert.equal(read('2h').budget, '2h');
  });
});

describe('a default budget', () => {
  it('that would take over ten minutes is warned of at once, with the edit that shortens it', async () => {
    const { start } = project({ 'a.ga-run': notebook({ Tune: `${slowGame(300)} await evolve(game);` }) });
    const { child, output, ended } = start(['run', 'a.ga-run', '--workers', '2']);
    await until(() => /may take \d+(\.\d)? (min|h)\. To shorten it, .* budget: '10min'/.test(output.stderr)).finally(
      () => child.kill('SIGINT'),
    );
    await ended;
  });
});
