// Verdicts and intervals that once were wrong.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { between, check, createRng, gene, measure, perCase, problem, stats } from 'ga-run';
import { ascending, quantile } from '../../src/numeric/math.ts';
import { joinRuns, quantileOfRuns } from '../../src/numeric/sorted-runs.ts';
import { addValue, joinTallies, momentsOf } from '../../src/trials/tally.ts';
import { overSeeds } from '../bench/support.ts';
import { total, warningsOf, watched } from '../support/problems.ts';
import { assertShare, study } from '../support/tiers.ts';

const game = (play, goal, more = {}) =>
  problem({ genome: gene.bool(), fitness: (_, trial) => ({ x: play(trial.rng, trial) }), goal: { x: goal }, ...more });
const measured = (subject, options) => warningsOf(async () => (await measure(subject, [true], options))[0]);
const passes = (subject, options) =>
  warningsOf(() => check(subject, true, options)).then(
    () => true,
    (error) => (assert.match(error.message, /^The check/), false),
  );

describe('a verdict on a number', () => {
  it("is 'unsure' from three equal values, whose interval is open", async () => {
    let played = 0;
    const turns = game(() => (++played % 500 === 0 ? 4 : undefined), between(3, 5));
    const [{ goals, verdict }, warnings] = await measured(turns, { trials: 1500 });
    assert.deepEqual([verdict, goals[0].low, goals[0].high], ['unsure', -Infinity, Infinity]);
    assert.match(warnings, /"x" has too few values for a verdict: 3, all of them 4. It takes 20/);
  });

  it("is 'unsure' below 20 values, inside the band or outside, for a mean or a spread", async () => {
    for (const goal of [between(-9, 9), between(50, 60), between(0, 9, { of: 'sd' })]) {
      const subject = game((rng) => rng.float(), goal);
      assert.equal((await measured(subject, { trials: 19 }))[0].verdict, 'unsure');
      assert.notEqual((await measured(subject, { trials: 20 }))[0].verdict, 'unsure');
    }
  });

  study('comes from no early look of check, which could miss a rare jackpot', { few: 20, many: 200 }, async (seeds) => {
    const gold = (rng) => (rng.chance(1 / 5000) ? 50_000 : 10);
    // All 20,000 trials go without the jackpot in 1.8% of seeds.
    assertShare(await overSeeds(seeds, (seed) => passes(game(gold, between(9, 11)), { seed })), { most: 0.05 });
    const fair = await overSeeds(seeds / 2, (seed) => passes(game(gold, between(15, 25)), { seed, unsure: 'pass' }));
    assertShare(fair, { least: 0.92 });
  });

  study('has an interval that is widened for lopsided values, and a warning', { few: 60, many: 600 }, async (seeds) => {
    const loot = game((rng) => Math.exp(rng.normal(0, 2)), between(0, 100));
    const runs = await overSeeds(seeds, async (seed) => {
      const [{ goals }, warnings] = await measured(loot, { seed });
      return { holds: goals[0].low <= Math.exp(2) && Math.exp(2) <= goals[0].high, warns: /extreme/.test(warnings) };
    });
    assertShare(
      runs.map(({ holds }) => holds),
      { least: 0.89 },
    );
    assertShare(
      runs.map(({ holds, warns }) => holds || warns),
      { least: 0.93 },
    );
    const bell = game((rng) => rng.normal(), between(-1, 1));
    assert.equal((await measured(bell))[1], '');
  });

  it('takes a count of 0 or 1 as it takes one of 5 or 6', async () => {
    const counts = [0, 5].map((least) => game((rng) => least + Number(rng.chance(0.1)), between(-9, 9)));
    const [[small], [large]] = [await measured(counts[0], { trials: 50 }), await measured(counts[1], { trials: 50 })];
    for (const end of ['low', 'high']) assert.ok(Math.abs(small.goals[0][end] + 5 - large.goals[0][end]) < 1e-9);
    assert.equal((await measured(game(() => 1, between(1, 3))))[0].verdict, 'met');
    assert.ok(stats.estimate([1, 1, 1, 0]).high > 1);
    const [counted, tried] = watched(game(() => 0, between(0, 0.5)));
    await check(counted, true, { budget: 900 });
    assert.equal(tried.length, 900);
  });

  it('does not take 30 zeros to show that a count stays under 0.01', async () => {
    const never = game(() => 0, between(0, 0.01));
    assert.equal((await measured(never, { trials: 30 }))[0].verdict, 'unsure');
    assert.equal((await measured(never, { trials: 400 }))[0].verdict, 'met');
  });
});

describe('a count that never changed', () => {
  it("is neither 'missed' nor 'met' where a rare change could carry it over an edge", async () => {
    const verdictOf = async (value, goal, trials) =>
      (
        await measured(
          game(() => value, goal),
          { trials },
        )
      )[0].verdict;
    assert.equal(await verdictOf(0, between(0.0005, 0.002), 1000), 'unsure');
    assert.equal(await verdictOf(0, between(0.0005, 0.002), 8000), 'missed');
    assert.equal(await verdictOf(4, between(4, 10), 30), 'unsure');
    assert.equal(await verdictOf(4, between(3, 10), 30), 'met');
  });
});

describe('a verdict on many goals', () => {
  const matchups = (chances) =>
    game((rng, trial) => rng.chance(trial.case), perCase(between(0.4, 0.6)), { cases: chances });

  study("is 'missed' in at most 5% of checks where all 28 lie just inside", { few: 20, many: 200 }, async (seeds) => {
    const close = matchups(new Array(28).fill(0.401));
    const passed = await overSeeds(seeds, (seed) => passes(close, { seed, budget: 28 * 270, unsure: 'pass' }));
    assertShare(passed, { least: 0.95 });
  });

  study(
    "keeps each row's own verdict, and is 'missed' where one is surely out",
    { few: 5, many: 20 },
    async (seeds) => {
      const runs = await overSeeds(
        seeds,
        async (seed) => (await measured(matchups(new Array(28).fill(0.4)), { seed }))[0],
      );
      assert.ok(
        runs.some(({ verdict, goals }) => verdict === 'unsure' && goals.some((row) => row.verdict === 'missed')),
      );
      assert.equal((await measured(matchups([0.33, ...new Array(27).fill(0.5)])))[0].verdict, 'missed');
    },
  );
});

describe('joined tallies', () => {
  const batches = fc.array(fc.array(fc.integer({ min: -9, max: 40 }), { minLength: 1, maxLength: 90, size: 'max' }), {
    minLength: 1,
  });

  it('have the moments and the percentiles of all their values', () => {
    const law = fc.property(batches, fc.double({ min: 0, max: 1, noNaN: true }), (parts, at) => {
      const cells = parts.map((values) => values.reduce((cell, value) => addValue(cell, value, true), null));
      const tally = cells.map((cell) => ({ trials: cell.n, failed: 0, cells: [[cell]] })).reduce(joinTallies);
      const all = parts.flat();
      const cubes = total(all.map((value) => (value - total(all) / all.length) ** 3));
      assert.ok(Math.abs(momentsOf(tally, { column: 0 }).m3 - cubes) < 1e-6);
      const runs = parts.map((values) => [[...ascending(values)]]).reduce(joinRuns);
      assert.equal(quantileOfRuns(runs, at), quantile(ascending(all), at));
    });
    fc.assert(law, { seed: 1 });
  });

  it('copy each value a few dozen times over 20,000 joins, not thousands of times', () => {
    const rng = createRng(1);
    let [runs, copied] = [[], 0];
    for (let i = 0; i < 20_000; i++) {
      const before = runs;
      runs = joinRuns(runs, [[rng.float()]]);
      copied += total(runs.filter((run) => !before.includes(run)).map((run) => run.length));
    }
    assert.ok(copied < 40 * 20_000, `${copied}`);
  });
});
