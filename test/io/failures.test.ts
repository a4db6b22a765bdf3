// A game that crashes or fails: what is counted, what is stored, and when a call gives up.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { atLeast, between, check, evolve, explain, explore, gene, matchups, measure, patch, problem } from 'ga-run';
import { simulator, sweep, target, wave } from 'ga-run';
import { Program } from '../../src/io/simulators/program.ts';
import { notebook, project } from '../support/project.ts';
import { warningsOf } from '../support/problems.ts';
import { file } from './support.ts';

/** It adds up all its inputs, and dies at the fourth. */
const ADDER = 'sum=0; n=0; while read x; do n=$((n+1)); [ $n -gt 3 ] && exit 1; sum=$((sum+x)); echo ga-run:$sum; done';

describe('a game that crashes', () => {
  const played = (fitness) => problem({ genome: gene.real(0, 1), goal: between(0, 1000), fitness });
  const adder = () => simulator({ command: 'sh', args: ['-c', ADDER], files: [] });

  it('has its restarts counted in the result, with a warning', async () => {
    const game = adder();
    const [[measured], said] = await warningsOf(() =>
      measure(
        played(() => game(0)),
        [0],
        { trials: 7 },
      ),
    );
    assert.equal(measured.restarts, 2);
    assert.match(said, /The game crashed and was restarted 2 times/);
  });

  it("has them counted over a sweep's runs", async () => {
    const game = adder();
    const options = { budget: 4, population: 2, seeds: 2, algorithm: 'random', over: {} };
    const exact = problem({ genome: gene.real(0, 1), deterministic: true, fitness: () => game(0) });
    const [{ restarts, points }] = await warningsOf(() => sweep(exact, options));
    assert.deepEqual([restarts, points[0].runs.map(({ trials }) => trials)], [2, [4, 4]]);
  });

  it('is told again how it was set up, and what its trial has told it', async () => {
    const game = adder();
    await game(100);
    const fitness = async () => (await game(5), game(-5));
    const [[{ samples, restarts }]] = await warningsOf(() => measure(played(fitness), [0], { trials: 3 }));
    assert.deepEqual([samples.map(({ outcome }) => outcome), restarts], [[100, 100, 100], 2]);
  });

  it('is not counted where it ends after each answer', async () => {
    const game = simulator({ command: 'sh', args: ['-c', 'read x; echo ga-run:1'], files: [] });
    assert.equal(
      (
        await warningsOf(() =>
          measure(
            played(() => game(0)),
            [0],
            { trials: 3 },
          ),
        )
      )[0][0].restarts,
      undefined,
    );
  });

  it('has them in its record, which verifies all the same, and leaves its arguments and its log nowhere', async () => {
    const Run = `const game = simulator({ command: 'sh', args: ['game.sh', '--password=' + process.env.SECRET], files: [] });
const fitness = (x, { seed }) => game(seed % 20).catch((error) => { throw new Error('The game said: ' + error.message); });
await evolve(problem({ genome: gene.real(0, 1), fitness }), { budget: 200, onError: 'skip' });`;
    const script = `while read x; do echo "logged in with $1" >&2
      case $x in 0) echo "ga-run:bad $1";; 1) [ -e "$MARK" ] || { : > "$MARK"; exit 3; }; echo ga-run:1;; *) echo ga-run:$x;; esac; done`;
    const { start, read, path } = project({ 'a.ga-run': notebook({ Run }), 'game.sh': script });
    const env = { SECRET: 'hunter2', MARK: file('mark') };
    const run = (...args) => start([...args, 'a.ga-run'], { env }).ended;
    assert.match((await run('run', '--workers', '1')).stderr, /restarted once/);
    const { restarts, warnings } = JSON.parse(read('a.runs/run.json'));
    assert.equal(restarts, 1);
    assert.match(warnings.join(), /were skipped.*The simulator answered with something that is not JSON\.\n/);
    assert.match((await run('verify')).stdout, /run: same/);
    assert.equal((await run('report')).code, 0);
    const files = readdirSync(path('.'), { recursive: true }).filter((name) => statSync(path(name)).isFile());
    assert.ok(files.includes('a.report.html') && files.some((name) => name.includes('.cache')));
    const holds = (name, text) => ['utf8', 'utf16le'].some((as) => readFileSync(path(name)).includes(text, 0, as));
    assert.deepEqual(
      files.filter((name) => holds(name, 'hunter2') || holds(name, 'logged in with -')),
      [],
    );
  });
});

describe("a game's bridge and its engine, where both report an error", () => {
  const ENGINE = ['no such level', ' at res://a.gd:5'];
  for (const [bridge, shown] of [
    ['play returned nothing', 'no such level'],
    ['make it an autoload', 'make it an autoload'],
  ]) {
    it(`show "${shown}" beside "${bridge}", whichever is read first`, async () => {
      for (const reports of [
        [ENGINE, [bridge]],
        [[bridge], ENGINE],
      ]) {
        const program = new Program({ command: 'cat', args: [], env: {}, folder: '.', timeout: 60 });
        const answer = program.within(60, new Promise(() => {}));
        // As two pipes are read: one after the other, in one turn of the event loop.
        for (const report of reports) setImmediate(() => program.report(...report));
        await assert.rejects(answer, { detail: shown });
      }
    });
  }
});

describe("with onError: 'skip'", () => {
  const onError = 'skip';
  const CALLS = {
    evolve: (game) => evolve(game, { onError, budget: 100_000 }),
    sweep: (game) => sweep(game, { onError, over: { population: [10, 20] } }),
    patch: (game) => patch(game, { onError }),
    explain: (game) => explain(game, 0.5, { onError }),
    explore: (game) => explore(game, { onError, across: { x: [0, 1] } }),
    wave: ({ fitness }) => evolve(wave({ genome: gene.real(0, 1), play: fitness }), { onError, generations: 1000 }),
  };
  for (const [name, call] of Object.entries(CALLS))
    it(`${name} gives up on a game that always fails after a few dozen trials`, async () => {
      let trials = 0;
      const fitness = () => assert.fail(`no licence ${++trials}`);
      const game = problem({ genome: gene.real(0, 1), baseline: 0.5, fitness, goal: { won: between(0.4, 0.6) } });
      await assert.rejects(
        warningsOf(() => call(game)),
        /the first 48 trials failed.*no licence 49/,
      );
      assert.equal(trials, 49);
    });

  it('a search goes on where its first genome always fails, and plays no trial twice', async () => {
    let trials = 0;
    const fitness = (x, { rng }) => (trials++, x < 0.5 ? assert.fail('too weak') : x + rng.float());
    const game = problem({ genome: gene.real(0, 1), start: [0, 0.1, 0.2], fitness });
    const [run] = await warningsOf(() => evolve(game, { onError, population: 8, trials: 100, generations: 2 }));
    assert.ok(run.best.genome > 0.5);
    assert.equal(trials, run.trials);
  });
});

describe('a goal that a share cannot reach', () => {
  let trials;
  const coin = (goal) =>
    problem({
      genome: gene.real(0, 1),
      baseline: 0.5,
      params: { ratio: 0.5 },
      fitness: (x, { rng }) => (trials++, { won: rng.chance(x), x }),
      goal: (params) => ({ won: goal(params) }),
    });
  const WHY = /The goal for "won" has an end at .*goes from 0 to 1\. Write 55% as 0\.55/;

  it('is refused by every call', async () => {
    for (const goal of [target(30, { within: 3 }), between(0.4, 60), atLeast(55), target(1.2, { within: 0.3 })]) {
      const game = coin(() => goal);
      const calls = [evolve(game), patch(game), measure(game, [0.5]), check(game, 0.5), explain(game, 0.5)];
      await Promise.all([...calls, explore(game, { across: { x: [0, 1] } })].map((call) => assert.rejects(call, WHY)));
    }
    const roster = {
      units: [{ name: 'a' }, { name: 'b' }],
      match: () => 1,
      goal: { pairs: [['a', 'b', target(1.2, { within: 0.3 })]] },
    };
    await assert.rejects(async () => measure(matchups(roster), [{}]), /Write 55% as 0\.55/);
  });

  it("is refused at a sweep's last point after its first run", async () => {
    trials = 0;
    const game = coin(({ ratio }) => target(ratio, { within: 0.1 }));
    await assert.rejects(sweep(game, { budget: 1000, over: { params: { ratio: [0.3, 0.5, 70] } } }), WHY);
    assert.ok(trials <= 1000);
  });

  it('is not one that only reaches past its end, or one on a number', async () => {
    await measure(
      coin(() => target(0.98, { within: 0.05 })),
      [0.5],
    );
    await measure(problem({ genome: gene.bool(), fitness: (_, { rng }) => rng.int(0, 1), goal: atLeast(3) }), [true]);
  });
});
