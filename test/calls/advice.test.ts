// What a run says when it is not 'met', and how it treats its baseline and its confirmation.
import assert from 'node:assert/strict';
import { between, duel, evolve, gene, maximize, measure, minimize, perCase, problem, target } from 'ga-run';
import { quietEvolve } from '../bench/attempts.ts';
import { atOptimum, lowest, rosenbrock, shiftOf, sphere } from '../bench/problems.ts';
import { median, overSeeds, share } from '../bench/support.ts';
import { chanceOf, exact, noisy, watched } from '../support/problems.ts';
import { study } from '../support/tiers.ts';

const kindsOf = ({ advice }) => advice.map(({ kind }) => kind);
const ofKind = ({ advice }, wanted) =>
  advice.find(({ kind }) => kind === wanted) ?? assert.fail(JSON.stringify(advice));

describe('advice', () => {
  it('is empty for a run that is met', async () => {
    const run = await evolve(noisy());
    assert.deepEqual([run.best.verdict, run.advice], ['met', []]);
  });

  it('names the traits that press against their ranges', async () => {
    const genome = gene.object({
      Teutonic: gene.object({ hp: gene.int(60, 120), flies: gene.bool() }),
      gold: gene.real(1, 3),
    });
    const fitness = ({ Teutonic, gold }, { rng }) => rng.chance(0.6 + (Teutonic.hp - 60) / 300 + (3 - gold) / 20);
    const run = await evolve(problem({ genome, fitness, goal: target(0.4, { within: 0.05 }) }));
    const { text, traits } = ofKind(run, 'bound');
    assert.deepEqual([kindsOf(run), traits], [['bound'], ['Teutonic.hp', 'gold']]);
    assert.match(text, /^Teutonic.hp is at its lower bound of 60 and gold is at its upper bound of 3\. .*widen/);
  });

  study('says how many trials would confirm a winner, and that many mostly do', { few: 5, many: 20 }, async (seeds) => {
    const verdicts = await overSeeds(seeds, async (seed) => {
      const run = await quietEvolve(noisy(), { seed, budget: 1000 });
      const [, trials] = /about ([\d,]+) trials would confirm this/.exec(ofKind(run, 'budget').text) ?? [];
      if (!trials) return [];
      const asked = Number(trials.replace(',', ''));
      assert.ok(asked > 500 && asked < 3000, trials);
      return (await measure(noisy(), [run.best.genome], { seed, trials: asked }))[0].verdict;
    });
    const advised = verdicts.flat();
    assert.ok(advised.length >= 0.75 * seeds && share(advised.map((verdict) => verdict === 'met')) > 0.6, `${advised}`);
  });

  it('names goals that pull against each other', async () => {
    const tied = problem({
      genome: gene.real(0, 1),
      fitness: (x, { rng }) => ({ won: rng.chance(x), seconds: rng.normal(100 * x, 5) }),
      goal: { won: target(0.3, { within: 0.03 }), seconds: between(70, 80) },
    });
    assert.match(
      ofKind(await evolve(tied), 'conflict').text,
      /"(won|seconds)" and "(won|seconds)" seem to pull against/,
    );
    const apart = problem({
      genome: gene.real(0, 1),
      cases: { novice: -0.2, expert: 0.2 },
      fitness: (x, trial) => trial.rng.chance(Math.min(1, Math.max(0, x + trial.case))),
      goal: perCase(between(0.45, 0.55)),
    });
    assert.match(ofKind(await evolve(apart), 'conflict').text, /"fitness \(novice\)" and "fitness \(expert\)"/);
  });

  it('blames neither bounds nor other goals where a target is just out of reach', async () => {
    const hill = problem({
      genome: gene.real(0, 1),
      fitness: (x, { rng }) => ({ won: rng.chance(0.5 - (x - 0.5) ** 2), seconds: rng.normal(50, 1) }),
      goal: { won: target(0.8, { within: 0.05 }), seconds: between(45, 70) },
    });
    const run = await evolve(hill);
    assert.deepEqual(kindsOf(run), ['budget']);
    assert.match(run.advice[0].text, /Nothing was found that brings "won" into its band. Try a budget of about 60,000/);
  });

  it('says when a search was still improving, and not when it had ended', async () => {
    const slow = await evolve(
      lowest((x) => Math.log(sphere(x, shiftOf(10)) + 1e-30), 10, -5, 5),
      { budget: 1000 },
    );
    assert.match(ofKind(slow, 'budget').text, /still improving.*about 3,000 trials/);
    assert.deepEqual((await evolve(lowest(rosenbrock, 2, -2, 2))).advice, []);
  });

  it('passes on that values are too lopsided', async () => {
    const fitness = (x, { rng }) => x + (rng.chance(0.004) ? 500 * rng.float() : rng.float());
    const run = await quietEvolve(problem({ genome: gene.real(0, 1), fitness, goal: between(1, 4) }), { budget: 2000 });
    assert.match(ofKind(run, 'tail').text, /extreme values/);
  });
});

describe('a baseline', () => {
  for (const [traits, settings] of [
    [20, {}],
    [6, {}],
    [20, { algorithm: 'ga' }],
  ]) {
    study(
      `mostly wins where nothing is better, among ${traits} traits with ${JSON.stringify(settings)}`,
      { few: 3, many: 7 },
      async (seeds) => {
        const { problem: subject, lossOf } = atOptimum(traits);
        const runs = await overSeeds(seeds, (seed) => evolve(subject, { seed, ...settings }));
        assert.ok(median(runs.map(({ best }) => lossOf(best.genome))) <= 5);
        for (const run of runs.filter(({ best }) => lossOf(best.genome) === 0))
          assert.match(ofKind(run, 'baseline').text, /Nothing was found that beats the baseline/);
        assert.ok(runs.every(({ trials }) => trials <= 20_000));
      },
    );
  }

  it('loses to a better genome, without advice', async () => {
    const run = await evolve(noisy({ baseline: { a: 0.5, b: 0.5 }, goal: { won: maximize() } }));
    assert.ok(chanceOf(run.best.genome) > 0.95 && !kindsOf(run).includes('baseline'));
  });

  it('is said to need no change where it meets the goals', async () => {
    const run = await evolve(noisy({ baseline: { a: 0.8, b: 0 }, goal: { won: between(0.3, 0.7) } }));
    assert.match(ofKind(run, 'baseline').text, /already meets every goal|Nothing was found that beats/);
  });

  it('is first of the finalists, and only once, where it wins', async () => {
    const fitness = ({ a, b }, { rng }) => rng.normal(Math.abs(a - 0.3) + Math.abs(b - 0.6), 0.1);
    const { finalists } = await evolve(noisy({ baseline: { a: 0.3, b: 0.6 }, fitness, goal: minimize() }), {
      keep: 3,
      algorithm: 'ga',
    });
    assert.deepEqual(
      finalists.map(({ genome }) => genome.a === 0.3 && genome.b === 0.6),
      [true, false, false],
    );
  });
});

describe('confirm', () => {
  const freshTrials = async (subject, settings) =>
    (await quietEvolve(subject, settings)).finalists.map(({ metrics }) => metrics.won.trials);

  it('sets the fresh trials of each finalist, over all cases', async () => {
    assert.deepEqual(await freshTrials(noisy(), { budget: 1000, confirm: 300, keep: 2 }), [300, 300]);
    assert.deepEqual(await freshTrials(noisy({ cases: [1, 2, 3] }), { budget: 1000, confirm: 300 }), [300]);
    assert.deepEqual(await freshTrials(noisy(), { trials: 2, generations: 3, confirm: 77 }), [77]);
    assert.deepEqual(await freshTrials(noisy(), { confirm: 50_000 }), [50_000]);
    const match = duel({ genome: gene.real(0, 1), match: (a, b, { rng }) => Number(rng.chance((1 + a - b) / 2)) });
    assert.deepEqual(await freshTrials(match, { population: 5, generations: 2, confirm: 40 }), [40]);
  });

  it('is by default a tenth, more than a quarter, or a quarter, by what could end as met', async () => {
    const shareAt = async (budget) => (await freshTrials(noisy(), { budget }))[0] / budget;
    assert.deepEqual([await shareAt(500), await shareAt(2000), await shareAt(20_000)], [0.1, 0.5, 0.25]);
  });

  it('is ignored without noise', async () => {
    const [subject, tried] = watched(exact());
    assert.equal(
      (await evolve(subject, { budget: 200, confirm: 1000 })).digest,
      (await evolve(exact(), { budget: 200 })).digest,
    );
    assert.ok(tried.length <= 200);
  });

  it('is refused where it is no count, or leaves no search', async () => {
    await assert.rejects(evolve(noisy(), { confirm: 0.5 }), /confirm must be a whole number/);
    await assert.rejects(evolve(noisy(), { budget: 300, confirm: 300 }), /budget of 300 trials is too small.*need 305/);
  });
});
