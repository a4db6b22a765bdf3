// The search that 'auto' picks for few trials, on every sort of goal and gene.
import assert from 'node:assert/strict';
import { atLeast, between, evolve, gene, maximize, minimize, perCase, problem, target } from 'ga-run';
import { search } from '../../src/calls/evolve/result.ts';
import { resolveProblem, specOf } from '../../src/problem/resolved-problem.ts';
import { setupOf } from '../../src/search/algorithms.ts';
import { wholeTask } from '../../src/trials/job.ts';
import { trialServer } from '../../src/trials/play.ts';
import { attempt, errorsOf, quietEvolve } from '../bench/attempts.ts';
import { boss } from '../bench/fights.ts';
import { NOISY, OFFSETS, UNREACHABLE } from '../bench/problems.ts';
import { median, overSeeds } from '../bench/support.ts';
import { chanceOf, noisy, watched } from '../support/problems.ts';
import { reported } from '../support/reported.ts';
import { assertShare, study } from '../support/tiers.ts';

const logistic = (z) => 1 / (1 + Math.exp(-z));
const pair = gene.object({ a: gene.real(0, 1), b: gene.real(0, 1) });

const setupFor = (subject, settings) => setupOf(resolveProblem(specOf('evolve', subject), {}), settings);

const winners = (subject, budget, seeds, more = {}) =>
  overSeeds(seeds, async (seed) => (await quietEvolve(subject, { seed, budget, ...more })).best.genome);

function assertNear(values, wanted, within) {
  const miss = median(values.map((value) => Math.abs(value - wanted)));
  assert.ok(miss <= within, `${values.map((value) => value.toPrecision(3))} should lie near ${wanted}`);
}

describe('the search with a model', () => {
  it('finishes what the GA explores, where that is set or a gene has no numbers to follow', async () => {
    const methodsFor = async (subject, settings) =>
      (await reported(() => evolve(subject, { budget: 500, ...settings }))).methods.join();
    assert.equal(await methodsFor(noisy(), {}), 'model');
    assert.equal(
      await methodsFor(
        noisy({ genome: gene.permutation([1, 2, 3]), fitness: ([first], { rng }) => ({ won: rng.chance(first / 6) }) }),
        {},
      ),
      'ga,model',
    );
    for (const settings of [{ population: 10 }, { generations: 5 }, { mutation: 0.5 }])
      assert.equal(await methodsFor(noisy(), settings), 'ga,model');
    assert.equal(await methodsFor(noisy(), { trials: 3 }), 'ga');
  });

  study(
    'lands within a few points in 300 trials, on a smooth game and on a fight',
    { few: 10, many: 40 },
    async (seeds) => {
      for (const game of [NOISY.reals.make(OFFSETS.hard), boss()]) {
        const [middle, high] = errorsOf(await overSeeds(seeds, (seed) => attempt(game, seed, 300)));
        assert.ok(middle < 0.05 && high < 0.1, `${middle}, ${high}`);
      }
    },
  );

  it('asks for at least eight trials at a time', async () => {
    const subjects = [
      noisy(),
      noisy({ cases: [1, 2, 3] }),
      noisy({ goal: { won: target(0.4, { within: 0.1, of: 'sd' }) } }),
    ];
    for (const subject of subjects)
      for (const budget of [100, 137, 301, 2003]) {
        const setup = setupFor(subject, { budget });
        const [serve, sizes] = [trialServer(setup.spec, setup), []];
        await search(setup, { name: '', warn() {}, play: (job) => (sizes.push(job.size), serve(wholeTask(job))) });
        assert.ok(sizes.length > 5 && sizes.every((size) => size >= 8), `${sizes}`);
      }
  });

  study('meets a mean, a percentile and a spread', { few: 3, many: 9 }, async (seeds) => {
    const fitness = ({ a, b }, { rng }) => ({ seconds: 20 + 80 * a + rng.normal(0, 1 + 9 * b) });
    const tuned = (goal) => winners(problem({ genome: pair, fitness, goal: { seconds: goal } }), 500, seeds);
    assertNear(
      (await tuned(target(60, { within: 2 }))).map(({ a }) => 20 + 80 * a),
      60,
      0.6,
    );
    const p90 = ({ a, b }) => 20 + 80 * a + 1.2816 * (1 + 9 * b);
    assertNear((await tuned(target(60, { within: 2, of: 'p90' }))).map(p90), 60, 1.2);
    assertNear(
      (await tuned(target(4, { within: 0.5, of: 'sd' }))).map(({ b }) => 1 + 9 * b),
      4,
      0.4,
    );
  });

  study('meets a goal in each case', { few: 3, many: 9 }, async (seeds) => {
    const chance = ({ a, b }, skill) => logistic(8 * (a - 0.5) + 3 * b * skill);
    const subject = problem({
      genome: pair,
      cases: { novice: -1, expert: 1 },
      fitness: (genome, trial) => trial.rng.chance(chance(genome, trial.case)),
      goal: perCase({ novice: target(0.3, { within: 0.05 }), expert: target(0.8, { within: 0.05 }) }),
    });
    const found = await winners(subject, 800, seeds);
    assertNear(
      found.map((genome) => chance(genome, -1)),
      0.3,
      0.035,
    );
    assertNear(
      found.map((genome) => chance(genome, 1)),
      0.8,
      0.035,
    );
  });

  study(
    'finds the one choice or variant that can reach the target, and never breaks a constraint',
    { few: 3, many: 9 },
    async (seeds) => {
      const genome = gene.object({
        armour: gene.choice(['cloth', 'mail', 'plate']),
        weapon: gene.oneOf({
          bow: gene.object({ range: gene.int(1, 40) }),
          axe: gene.object({ weight: gene.int(1, 40) }),
        }),
      });
      const chance = ({ armour, weapon }) =>
        logistic(
          (armour === 'mail' ? 0 : -4) + (weapon.kind === 'bow' ? weapon.range / 10 - 2 : weapon.weight / 40 - 3),
        );
      const [subject, tried] = watched(
        problem({
          genome,
          constraints: { 'bows are short': ({ weapon }) => !(weapon.range > 35) },
          fitness: (unit, { rng }) => rng.chance(chance(unit)),
          goal: target(0.7, { within: 0.05 }),
        }),
      );
      assertNear((await winners(subject, 500, seeds)).map(chance), 0.7, 0.04);
      assert.ok(tried.every(({ weapon }) => !(weapon.range > 35)));
    },
  );

  study('tunes a list', { few: 3, many: 9 }, async (seeds) => {
    const chance = (army) => logistic(4 - army.reduce((all, hp) => all + hp, 0) / 50);
    const genome = gene.list(gene.int(10, 100), { min: 1, max: 8 });
    const subject = problem({
      genome,
      fitness: (army, { rng }) => rng.chance(chance(army)),
      goal: target(0.5, { within: 0.05 }),
    });
    assertNear((await winners(subject, 500, seeds)).map(chance), 0.5, 0.04);
  });

  study('maximizes under noise, and minimizes within a band', { few: 3, many: 9 }, async (seeds) => {
    const height = ({ a, b }) => 10 - 20 * ((a - 0.3) ** 2 + (b - 0.8) ** 2);
    const peak = problem({
      genome: pair,
      fitness: (genome, { rng }) => rng.normal(height(genome), 2),
      goal: maximize(),
    });
    assertNear((await winners(peak, 500, seeds)).map(height), 10, 0.1);
    const cheapest = noisy({
      fitness: (genome, { rng }) => ({ won: rng.chance(chanceOf(genome)), cost: genome.a + 3 * genome.b }),
      goal: { won: atLeast(0.4), cost: minimize() },
    });
    const found = await winners(cheapest, 2000, seeds);
    assertNear(
      found.map(({ b }) => b),
      0,
      0.03,
    );
    assertNear(found.map(chanceOf), 0.5, 0.06);
  });

  study('comes as near as it can to a target that is out of reach', { few: 1, many: 5 }, async (seeds) => {
    for (const game of Object.values(UNREACHABLE))
      assert.ok(errorsOf(await overSeeds(seeds, (seed) => attempt(game, seed)))[0] < 0.025);
  });

  it('keeps finalists that differ and all lie near the target', async () => {
    const { finalists } = await quietEvolve(noisy(), { budget: 3000, keep: 3 });
    const genomes = finalists.map(({ genome }) => genome);
    assert.equal(genomes.length, 3);
    for (const [i, one] of genomes.entries()) {
      assert.ok(Math.abs(chanceOf(one) - 0.35) < 0.06, `${chanceOf(one)}`);
      for (const other of genomes.slice(0, i)) assert.ok(Math.abs(one.a - other.a) + Math.abs(one.b - other.b) >= 0.2);
    }
  });

  study('stops early when asked to, once it is sure', { few: 3, many: 9 }, async (seeds) => {
    const runs = await overSeeds(seeds, (seed) => quietEvolve(noisy(), { seed, stopWhenMet: true }));
    assert.ok(runs.every(({ stopped, trials }) => stopped === 'goal' && trials < 14_000));
    assertShare(
      runs.map(({ best }) => Math.abs(chanceOf(best.genome) - 0.35) < 0.05),
      { least: 0.85 },
    );
  });

  study('keeps away from genomes whose trials fail', { few: 3, many: 9 }, async (seeds) => {
    const subject = noisy({
      fitness(genome, { rng }) {
        if (genome.b < 0.5 && rng.chance(0.5)) throw new Error('the game crashed');
        return { won: rng.chance(chanceOf(genome)) };
      },
    });
    const found = await winners(subject, 600, seeds, { onError: 'skip' });
    assertShare(
      found.map(({ b }) => b >= 0.5),
      { least: 0.85 },
    );
    assertNear(found.map(chanceOf), 0.35, 0.04);
  });

  it('plays the baseline and every genome of start first', async () => {
    const start = Array.from({ length: 12 }, (_, i) => ({ a: i / 12, b: 0.5 }));
    const [subject, tried] = watched(noisy({ baseline: { a: 1, b: 1 }, start }));
    await quietEvolve(subject, { budget: 200 });
    assert.deepEqual(tried.slice(0, 13), [{ a: 1, b: 1 }, ...start]);
  });

  it('takes as many genomes from a start function as a GA would', async () => {
    const start = Array.from({ length: 24 }, (_, i) => ({ a: i / 24, b: 0.5 }));
    const [subject, tried] = watched(noisy({ start: () => start }));
    await quietEvolve(subject, { budget: 1500 });
    assert.deepEqual(tried.slice(0, 24), start);
  });

  it('copes with a metric that is rare, huge, tiny or negative', async () => {
    for (const scale of [1e-12, 1e90, -1]) {
      const fitness = ({ a }, { rng }) => ({ gold: rng.chance(0.3) ? scale * rng.normal(1 + 9 * a, 0.3) : undefined });
      const goal = { gold: between(...[4.5 * scale, 5.5 * scale].sort((x, y) => x - y)) };
      assertNear(
        (await winners(problem({ genome: pair, fitness, goal }), 400, 3)).map(({ a }) => 1 + 9 * a),
        5,
        0.5,
      );
    }
  });

  it("gives the history the model's estimates, which near the truth", async () => {
    const { history } = await quietEvolve(noisy(), { budget: 600 });
    const late = history.slice(-8);
    assert.ok(late.every(({ metrics, champion }) => Math.abs(metrics.won.champion - chanceOf(champion)) < 0.08));
    assert.ok(history.at(-1).best > history[0].best);
  });
});
