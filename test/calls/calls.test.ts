import assert from 'node:assert/strict';
import { check, createRng, evolve, gene, measure, problem, replay, sweep, target } from 'ga-run';
import { previewSweep } from '../../src/calls/sweep/plan.ts';
import { overSeeds } from '../bench/support.ts';
import { chanceOf, exact, noisy, watched } from '../support/problems.ts';
import { assertShare, study } from '../support/tiers.ts';

const fair = { a: 0.6762, b: 0 };

describe('measure and replay', () => {
  const subject = noisy({
    cases: { plain: 0, hill: 1 },
    fitness: (genome, trial) => ({
      won: trial.rng.chance(chanceOf(genome)),
      roll: trial.rng.float(),
      note: `${trial.replay}`,
    }),
  });

  it('gives each genome the same seeds, in the order given, duplicates too', async () => {
    const [a, b, c] = await measure(subject, [fair, { a: 1, b: 1 }, fair], { trials: 200 });
    assert.deepEqual(a, c);
    assert.deepEqual(
      a.samples.map(({ seed }) => seed),
      b.samples.map(({ seed }) => seed),
    );
    assert.deepEqual([a.metrics.won.trials, a.cases.hill.won.trials, b.verdict], [400, 200, 'missed']);
    assert.equal(a.metrics.won.mean, a.samples.filter(({ outcome }) => outcome.won).length / 400);
  });

  it('gives each trial an rng of its own, on which a game may keep things', async () => {
    const decks = new WeakSet();
    const fitness = (_, { rng }) => ({ won: decks.has(rng) || !decks.add(rng) });
    const [{ metrics }] = await measure(noisy({ fitness }), [fair], { trials: 20 });
    assert.equal(metrics.won.mean, 0);
  });

  it('plays a sample again, on the stream of its seed', async () => {
    const [{ samples }] = await measure(subject, [fair], { trials: 2 });
    assert.deepEqual(await replay(subject, fair, samples[3]), { ...samples[3].outcome, note: 'true' });
    const rng = createRng(samples[3].seed);
    assert.equal([rng.float(), rng.float()][1], samples[3].outcome.roll);
  });

  it('names a trait that a genome lacks', async () => {
    await assert.rejects(measure(subject, [{ a: 1 }]), /genomes\[0\].b is missing/);
  });
});

describe('check', () => {
  it('passes what is met, looking no longer than it must', async () => {
    const [subject, tried] = watched(noisy());
    assert.equal((await check(subject, fair)).verdict, 'met');
    assert.ok(tried.length < 20_000);
  });

  it('names the goal that is missed, also outside the ranges', async () => {
    await assert.rejects(check(noisy(), { a: 2, b: 0 }), /missed: won is 0.99.*should be 0.3 to 0.4/);
  });

  it("fails on 'unsure' unless that is allowed", async () => {
    await assert.rejects(check(noisy(), fair, { budget: 90 }), /could not decide/);
    assert.equal((await check(noisy(), fair, { budget: 90, unsure: 'pass' })).verdict, 'unsure');
  });

  study("seldom says 'met' of a genome just outside the band", { few: 30, many: 200 }, async (seeds) => {
    const edge = noisy({ fitness: (_, { rng }) => ({ won: rng.chance(0.401) }) });
    const isMet = (seed) =>
      check(edge, fair, { seed, budget: 4500 }).then(
        () => true,
        () => false,
      );
    assertShare(await overSeeds(seeds, isMet, 0), { most: 0.04 });
  });
});

describe('sweep', () => {
  const subject = noisy({ params: { ratio: 0.5 }, goal: ({ ratio }) => ({ won: target(ratio, { within: 0.1 }) }) });
  const options = { budget: 2000, seeds: 2, over: { population: [4, 8], params: { ratio: [0.3, 0.7] } } };

  it('runs every combination, the last key fastest, each as evolve would', async () => {
    const { points } = await sweep(subject, options);
    assert.deepEqual(
      points.map(({ settings, params }) => [settings.population, params.ratio]),
      [
        [4, 0.3],
        [4, 0.7],
        [8, 0.3],
        [8, 0.7],
      ],
    );
    for (const { settings, params, runs, metrics } of points) {
      assert.equal((await evolve(subject, { ...settings, params, seed: runs[1].seed })).digest, runs[1].digest);
      assert.equal(metrics.won.mean, (runs[0].best.metrics.won.mean + runs[1].best.metrics.won.mean) / 2);
    }
  });

  it('never spends more than its preview says', async () => {
    const plans = [
      [subject, options],
      [subject, { over: { trials: [1, 3] }, generations: 5, seeds: 1 }],
      [exact(), { algorithm: 'ga', over: { population: [5, 9] } }],
    ];
    for (const [one, given] of plans) {
      const [counted, tried] = watched(one);
      await sweep(counted, given);
      assert.ok(tried.length <= previewSweep(one, given).trials && tried.length > previewSweep(one, given).trials / 2);
    }
  });

  it('refuses a wrong point, or too many, before the first trial', async () => {
    const [counted, tried] = watched(exact({ genome: gene.array(gene.real(0, 1), 2) }));
    const many = Array.from({ length: 200 }, (_, i) => i + 2);
    await assert.rejects(sweep(counted, { over: { mutation: [0.5, 1.5] } }), /mutation is a chance/);
    await assert.rejects(sweep(counted, { over: { population: [5, 5] } }), /has 5 twice/);
    await assert.rejects(
      sweep(counted, { over: { population: many, generations: many } }),
      /40,000 points, and the limit is 10,000/,
    );
    assert.equal(tried.length, 0);
  });
});

describe('a sweep with a point that cannot run', () => {
  const genome = gene.object({ style: gene.choice(['a', 'b']), level: gene.int(1, 9) });
  const WRONG = [
    [{ genome }, { algorithm: ['ga', 'cma-es'] }, /'cma-es' needs a genome of 1 to 200 numbers/],
    [{}, { algorithm: ['ga', 'nsga2'] }, /at least two maximize or minimize/],
    [{}, { elitism: [1, 99] }, /elitism keeps 99/],
    [{ start: [1, 2, 3].map(() => [0, 0, 0, 0, 0]) }, { population: [4, 2] }, /start has 3 genomes/],
    [
      { params: { top: 1 }, genome: gene.real(0, 1), constraints: { low: (x, { top }) => x <= top }, baseline: 0.8 },
      { params: { top: [1, 0.5] } },
      /baseline/,
    ],
    [
      { params: { least: 0 }, constraints: { high: (x, { least }) => x[0] >= least } },
      { params: { least: [0, 2] } },
      /"high"/,
    ],
  ];
  for (const [more, over, message] of WRONG) {
    it(`is refused before its first trial: ${message.source}`, async () => {
      const [subject, tried] = watched(exact({ fitness: () => 1, ...more }));
      await assert.rejects(sweep(subject, { over, budget: 400 }), message);
      assert.equal(tried.length, 0);
    });
  }
});

describe("a run's digest", () => {
  it("tells apart two runs that differ only in an early generation's champion", async () => {
    const run = (first) => {
      const genome = gene.array(gene.real(0, 1), 1);
      const fitness = ([x]) => +(x === 1);
      const subject = problem({ genome, fitness, deterministic: true, start: [[first], [0]], breed: () => [[1], [0]] });
      return evolve(subject, { population: 2, generations: 2 });
    };
    const [a, again, b] = [await run(0.5), await run(0.5), await run(0.5 + 2 ** -53)];
    assert.deepEqual(a.finalists, b.finalists);
    assert.equal(a.digest, again.digest);
    assert.notEqual(a.digest, b.digest);
  });
});
