// Games that do not follow their seed.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { clearChange } from '../../src/calls/recheck/play-anew.ts';
import { gene, problem, evolve } from '../../src/index.ts';
import { createRng } from '../../src/numeric/rng.ts';
import { newFolder, notebook, project, until } from '../support/project.ts';
import { assertShare, itIf, itInAll, study } from '../support/tiers.ts';

/** After HOLD_AFTER games, it waits for ever. */
const GAME = `
import { appendFileSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
const { EASIER = 0, HOLD_AFTER = Infinity, LOG } = process.env;
for await (const line of createInterface({ input: process.stdin })) {
  if (readFileSync(LOG).length >= HOLD_AFTER) await new Promise(() => setInterval(() => {}, 1000));
  appendFileSync(LOG, '.');
  console.log('ga-run:' + JSON.stringify({ won: 100 * Math.random() + Number(EASIER) > JSON.parse(line).hp }));
}`;

describe('a game that does not repeat', () => {
  it('is tuned, killed, resumed, committed, cloned and verified', async function () {
    this.timeout(180_000);
    const log = project({ games: '' });
    const home = project({
      'game.mjs': GAME,
      'a.ga-run': notebook({
        Tune: `const game = simulator({ command: process.execPath, args: ['game.mjs'], files: ['game.mjs'] });
const boss = problem({ genome: gene.object({ hp: gene.int(1, 99) }), fitness: (genome) => game(genome), repeatable: false,
  goal: { won: target(0.4, { within: 0.05 }) } });
const run = await evolve(boss, { budget: 300 });
show(run.history.length);`,
      }),
    });
    const start = (where, args, env = {}) =>
      where.start([...args, 'a.ga-run', '--workers', '2'], { env: { LOG: log.path('games'), ...env } });
    const games = () => log.read('games').length;

    const killed = start(home, ['run'], { HOLD_AFTER: '150' });
    await until(() => games() >= 150);
    killed.child.kill('SIGKILL');
    await killed.ended;
    const resumed = await start(home, ['run', '--json']).ended;
    const [{ result }] = JSON.parse(resumed.stdout).results;
    assert.ok(games() <= result.trials + 4, `${games()} games`);

    home.commit();
    const clone = project({}, newFolder());
    clone.git('clone', '-q', home.folder, '.');
    const before = games();
    const again = JSON.parse((await start(clone, ['run', '--json']).ended).stdout);
    assert.deepEqual([again.results[0].result, games(), clone.git('status', '--short')], [result, before, '']);

    const verify = async (env) => {
      const { code, stdout } = await start(clone, ['verify'], env).ended;
      clone.git('checkout', '-q', '.');
      return `${code} ${stdout.split('\n')[1].trim()}`;
    };
    assert.equal(await verify(), '0 tune: same');
    assert.equal(games(), before + 100);
    clone.edit('a.runs/tune.json', /(?<="genome":\{"hp":)\d+/, '1');
    assert.match(await verify(), /^1 tune: different: result.finalists\[0\].genome.hp is 1 in the record/);
    clone.edit('a.runs/trials/tune.json', /(?<="values":\[)\d/, (won) => 1 - won);
    assert.match(await verify(), /^1 tune: different: .*trials\/tune.json is missing or was edited/);
    assert.match(
      await verify({ EASIER: '55' }),
      /^1 tune: different: the game has changed: .* won was 0.\d+ on average/,
    );
  });

  const DICE = "import { randomInt } from 'node:crypto'; import { explain, matchups, patch } from 'ga-run';";
  const unseeded = (more = '') => `${DICE}
const game = problem({ genome: gene.object({ hp: gene.int(1, 99) }), baseline: { hp: 90 }, goal: { won: target(0.6, { within: 0.2 }) }, ${more}
  fitness: ({ hp }) => (console.error('trial'), { won: randomInt(100) >= hp, luck: randomInt(1e9) }) });`;

  it('works in every call, and keeps the result that --fresh replaces', async () => {
    const { json, run, path, records, git, commit } = project({
      'a.ga-run': notebook({
        Game: unseeded('repeatable: false,'),
        Calls: `await sweep(game, { budget: 60, seeds: 2, over: {} }); await patch(game, { budget: 200 });
await measure(game, [{ hp: 5 }], { trials: 9 }); await explain(game, { hp: 40 }, { budget: 300 });
await evolve(duel({ genome: gene.bool(), repeatable: false, match: () => randomInt(2) }), { generations: 2, population: 4 });
await measure(matchups({ units: [{ name: 'A' }, { name: 'B' }], repeatable: false, match: () => randomInt(2) }), [{ A: {}, B: {} }], { trials: 9 });`,
        Gate: "await check(game, { hp: 40 }, { budget: 100, unsure: 'pass' });",
      }),
    });
    await json('a.ga-run');
    const verified = await run('verify', 'a.ga-run');
    assert.equal(verified.stdout.match(/: same$/gm)?.length, 7, verified.stdout);
    commit();
    git('clean', '-fdXq');
    const { 'calls.json': sweep } = records();
    assert.deepEqual(
      (await json('a.ga-run')).results.map(({ from }) => from),
      [...new Array(6).fill('record'), undefined],
    );
    await json('a.ga-run', '--fresh');
    assert.notEqual(records()['calls.json'], sweep);
    assert.equal(
      readdirSync(path('a.runs/.removed')).filter((name) => /^calls(\.trials)?\.json$/.test(name)).length,
      2,
    );
  });

  itInAll("takes a teammate's result over its own cache", async () => {
    const { json, commit, git } = project({
      'a.ga-run': notebook({
        Game: `${unseeded('repeatable: false,')} show(await measure(game, [{ hp: 5 }], { trials: 9 }));`,
      }),
    });
    const theirs = await json('a.ga-run');
    commit();
    await json('a.ga-run', '--fresh');
    git('checkout', '-q', '.');
    assert.deepEqual([(await json('a.ga-run')).shown, git('status', '--short')], [theirs.shown, '']);
  });

  itInAll('keeps its result through a formatter, a lost file, and a failed run that takes its name', async () => {
    const own = 'await measure(game, [{ hp: 5 }], { trials: 9 });';
    const { json, run, edit, read, write, path } = project({
      'a.ga-run': notebook({ Tune: unseeded('repeatable: false,') + own }),
    });
    const [{ result }] = (await json('a.ga-run')).results;
    rmSync(path('a.runs/trials'), { recursive: true });
    await json('a.ga-run');
    write('a.runs/trials/tune.json', JSON.stringify(JSON.parse(read('a.runs/trials/tune.json')), null, 4));
    assert.equal((await run('verify', 'a.ga-run')).code, 0);
    rmSync(path('a.runs/.cache'), { recursive: true });
    edit('a.ga-run', own, `await measure(game, [{ hp: 6 }], { trials: 9 }); typo(); ${own}`);
    assert.equal((await run('run', 'a.ga-run')).code, 1);
    edit('a.ga-run', 'typo();', '');
    assert.deepEqual((await json('a.ga-run')).results[1].result, result);
  });

  const calls = {
    evolve: 'await evolve(game);',
    measure: 'await measure(game, [{ hp: 50 }], { trials: 5000 });',
    sweep: 'await sweep(game, { over: {}, seeds: 4 });',
  };
  for (const [kind, call] of Object.entries(calls))
    itIf(kind !== 'measure')(`is an error within the first trials of ${kind}, unless it says so`, async () => {
      const { run, path } = project({ 'a.ga-run': notebook({ Game: unseeded() + call }) });
      const { code, stderr } = await run('run', 'a.ga-run');
      assert.match(
        stderr,
        /The game does not repeat\.[^]*Reset whatever a trial of this call or an earlier one changes[^]*repeatable: false/,
      );
      assert.ok(code === 1 && stderr.match(/^trial$/gm).length <= 41 && !existsSync(path('a.runs/game.json')));
    });

  const leaks = {
    'potions are not reset': ['const hero = { potions: 3 };', 'hero.potions-- > 0'],
    'the game goes wrong only late': ['let games = 0;', '(++games > 500 && games % 5 === 0)'],
  };
  for (const [title, [state, saves]] of Object.entries(leaks))
    it(`is an error where ${title}`, async () => {
      const { run } = project({
        'a.ga-run': notebook({
          Game: `${state} await evolve(problem({ genome: gene.int(1, 99), goal: { won: target(0.6, { within: 0.05 }) },
  fitness: (hp, { rng }) => ({ won: rng.int(1, 100) > hp || ${saves} }) }));`,
        }),
      });
      assert.match((await run('run', 'a.ga-run', '--workers', '1')).stderr, /^The game does not repeat/m);
    });

  it('cannot be deterministic', () =>
    assert.rejects(
      evolve(problem({ genome: gene.bool(), fitness: Number, deterministic: true, repeatable: false })),
      /does not repeat cannot be deterministic/,
    ));

  study(
    'fails verify seldom by luck, and mostly once a win ratio has gone from 50% to 85%',
    { few: 200, many: 20_000 },
    async (seeds) => {
      const rng = createRng(1);
      const outcomesAt = (ratio, rows) => ({
        rows,
        failures: [],
        columns: [{ name: 'won', values: Float64Array.from({ length: rows }, () => Number(rng.chance(ratio))) }],
      });
      const job = { batch: { genomes: [0], trials: 300 }, size: 300, perGenome: 300 };
      const failsAt = (ratio) =>
        Promise.all(
          Array.from({ length: seeds }, () =>
            clearChange([{ job, outcomes: outcomesAt(0.5, 300) }], ({ size }) => outcomesAt(ratio, size)),
          ),
        );
      assertShare(await failsAt(0.5), { most: 0.002 });
      assertShare(await failsAt(0.85), { least: 0.95 });
    },
  );
});
