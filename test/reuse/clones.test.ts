// What a clone, or a teammate after a pull, takes from committed records.
import assert from 'node:assert/strict';
import { appendFileSync, cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { countedGame } from '../support/counted-game.ts';
import { newFolder, notebook, project, ROOT } from '../support/project.ts';
import { itIf, itInAll } from '../support/tiers.ts';

const GAME = `const game = problem({
  genome: gene.object({ hp: gene.int(1, 99) }),
  baseline: { hp: 10 },
  fitness: ({ hp }, { rng }) => (console.error('trial'), { won: rng.int(1, 100) > hp, size: hp, notes: [new Set([hp])] }),
  goal: { won: target(0.6, { within: 0.05 }) },
});`;

const played = ({ stderr }) => stderr.match(/^trial$/gm)?.length ?? 0;
const sources = ({ results }) => results.map(({ from }) => from);

/** Runs the notebook, and leaves only what git would keep. */
async function cloneOf(cells, files = {}) {
  const home = project({
    ...files,
    'a.ga-run': notebook({ Game: `import { explain, explore, patch } from 'ga-run';\n${GAME}`, ...cells }),
  });
  const first = await home.json('a.ga-run');
  home.commit();
  home.git('clean', '-fdXq');
  return { ...home, first, add: (text) => appendFileSync(home.path('a.ga-run'), `// %% New\n${text}\n`) };
}

describe('a clone', () => {
  it('plays nothing, gives every result whole, and leaves git clean', async () => {
    const { json, first, git } = await cloneOf({
      Small: `const run = await evolve(game, { budget: 200 });
const all = [run, await patch(game, { budget: 300, after: run }), await measure(game, [{ hp: 5 }], { trials: 20 }),
  await sweep(game, { budget: 100, over: { params: {} }, seeds: 2 }), await explain(game, { hp: 40 }, { budget: 400 }),
  await explore(game, { budget: 2000, across: { size: [1, 40, 99] } })];
show(all);`,
    });
    const again = await json('a.ga-run');
    assert.deepEqual([played(again), sources(again), git('status', '--short')], [0, new Array(6).fill('record'), '']);
    assert.equal(JSON.stringify(again.shown), JSON.stringify(first.shown));
    assert.match(again.stderr, /^Small: .*200 trials, from its record$/m);
  });

  it('gives a long call from its record, and plays it only once the notebook reads what that lacks', async () => {
    const { json, add, first, run } = await cloneOf({
      Long: "console.log('above'); const run = await evolve(game, { budget: 6000 }); show([run.best, run.baseline, run.advice]);",
    });
    const again = await json('a.ga-run');
    assert.deepEqual([played(again), JSON.stringify(again.shown)], [0, JSON.stringify(first.shown)]);
    add("console.log('before'); console.log(run.history.length > 1, 'after');");
    const { stdout, stderr } = await run('run', 'a.ga-run');
    assert.equal(stdout, 'above\nbefore\ntrue after\n');
    assert.match(stderr, /^Long: .*\d trials$/m);
  });

  itInAll('gives the other long calls from their records as they were', async () => {
    const { json, first } = await cloneOf({
      Long: `const { history, population, ...fixed } = await patch(game, { budget: 30000 });
const bank = await explore(game, { budget: 30000, confirm: 6000, across: { size: [1, 40, 99] } });
const { at, ranges } = await explain(game, { hp: 40 }, { budget: 20000 });
show([fixed, bank, at, ranges, (await measure(game, [{ hp: 5 }], { trials: 6000 }))[0].metrics]);`,
    });
    const again = await json('a.ga-run');
    assert.deepEqual([played(again), JSON.stringify(again.shown)], [0, JSON.stringify(first.shown)]);
  });

  for (const budget of [200, 6000])
    itIf(budget === 200)(`goes on from a search of ${budget} trials to what --fresh finds`, async () => {
      const { json, add } = await cloneOf({ First: `const run = await evolve(game, { budget: ${budget} });` });
      add('await evolve({ ...game, goal: { won: target(0.3, { within: 0.05 }) } }, { after: run, budget: 100 });');
      const again = await json('a.ga-run');
      assert.deepEqual(sources(again), [budget === 200 ? 'record' : undefined, undefined]);
      assert.deepEqual(again.results[1].result, (await json('a.ga-run', '--fresh')).results[1].result);
    });

  it('plays a check, an edited record, and all under --fresh', async () => {
    const { json, edit, git } = await cloneOf({
      One: 'await measure(game, [{ hp: 40 }], { trials: 20 });',
      Two: 'await measure(game, [{ hp: 41 }], { trials: 20 });',
      Gate: "await check(game, { hp: 40 }, { budget: 100, unsure: 'pass' });",
    });
    edit('a.runs/two.json', '"hp":41', '"hp":42');
    assert.deepEqual(sources(await json('a.ga-run')), ['record', undefined, undefined]);
    assert.deepEqual(sources(await json('a.ga-run', '--fresh')), [undefined, undefined, undefined]);
    assert.equal(git('status', '--short'), '');
  });

  it('plays a call whose trials read a variable that is set, there or here', async () => {
    const { start, git, json } = await cloneOf({
      Own: `const own = problem({ genome: gene.bool(), deterministic: true, fitness: () => Number(process.env.BONUS ?? 0) });
show((await measure(own, [true]))[0].metrics.fitness.mean);`,
    });
    const set = JSON.parse((await start(['run', 'a.ga-run', '--json'], { env: { BONUS: '5' } }).ended).stdout);
    git('clean', '-fdXq');
    assert.deepEqual([set.shown, (await json('a.ga-run')).shown], [[5], [0]]);
  });

  itInAll('does not go by edited trials, and verify says so', async () => {
    const { json, edit, first, run } = await cloneOf({
      One: 'show(await measure(game, [{ hp: 40 }], { trials: 20 }));',
    });
    edit('a.runs/trials/one.json', /(?<="values":\[)\d/, (won) => 1 - won);
    assert.match((await run('verify', 'a.ga-run')).stdout, /one: different: trials\/one.json was edited/);
    assert.deepEqual((await json('a.ga-run')).shown, first.shown);
  });

  itInAll('plays again once a package that it has used the record with is patched', async () => {
    const files = {
      'node_modules/bonus/package.json': '{"name":"bonus","version":"1.0.0"}',
      'node_modules/bonus/index.js': 'exports.n = 1;',
    };
    const { json, edit } = await cloneOf(
      {
        Own: "import { n } from 'bonus'; show((await measure(problem({ genome: gene.bool(), fitness: () => n }), [true], { trials: 2 }))[0].metrics.fitness.mean);",
      },
      files,
    );
    assert.deepEqual(sources(await json('a.ga-run')), ['record']);
    edit('node_modules/bonus/index.js', '1', '2');
    assert.deepEqual((await json('a.ga-run')).shown, [2]);
  });

  itInAll('starts no outside game', async () => {
    const { play, path } = countedGame('await evolve(fight, { budget: 100 });');
    const { digests } = await play();
    rmSync(path('a.runs/.cache'), { recursive: true });
    const again = await play();
    assert.deepEqual([again.played, again.digests], [[], digests]);
  });

  it("of the arena plays only a new last cell's trials", async () => {
    const folder = newFolder();
    cpSync(join(ROOT, 'samples/arena'), folder, { recursive: true, filter: (path) => !path.endsWith('.cache') });
    const { json, path } = project({}, folder);
    assert.ok(existsSync(path('arena.runs/trials')));
    appendFileSync(path('arena.ga-run'), '\n// %% New\nawait measure(arena, [finalists[0].genome], { trials: 20 });\n');
    const { results } = await json('arena.ga-run');
    assert.deepEqual(
      results.filter(({ from }) => from !== 'record').map(({ id, result }) => [id, result.trials]),
      [['new', 100]],
    );
  });
});
