// The fronts of 'nsga2' under noise: the race for them, and what their confirmation drops.
import assert from 'node:assert/strict';
import { between, evolve, gene, maximize, minimize, problem, target } from 'ga-run';
import { withoutDominated } from '../../src/search/evolve/front.ts';
import { resolveProblem, specOf } from '../../src/problem/resolved-problem.ts';
import { setupOf } from '../../src/search/algorithms.ts';
import { addValue } from '../../src/trials/tally.ts';
import { FRONTS, judgeFront } from '../bench/fronts.ts';
import { median, overSeeds, share } from '../bench/support.ts';
import { total, warningsOf, watched } from '../support/problems.ts';
import { assertShare, study } from '../support/tiers.ts';

const two = FRONTS['two noisy numbers'];

describe("the front of 'nsga2' under noise", () => {
  study('lies near the true one, with few dominated points and true intervals', { few: 6, many: 40 }, async (seeds) => {
    const runs = await overSeeds(seeds, (seed) => judgeFront(two, { seed, budget: 10_000 }));
    const all = (field) => runs.flatMap((run) => run[field]);
    assert.equal(total(all('seemBeaten')), 0);
    assert.ok(total(all('beaten')) < 0.05 * total(all('points')));
    assert.ok(median(all('points')) >= 6 && median(all('toFront')) < 0.04);
    assertShare(all('covered'), { least: 0.92, most: 0.98 });
  });

  it('is still a front beside a target', async () => {
    const three = FRONTS['three noisy numbers'];
    const subject = problem({
      ...three.problem,
      goal: { time: minimize(), damage: minimize(), cost: target(0.5, { within: 0.15 }) },
    });
    const fronts = await overSeeds(5, async (seed) => {
      const [run] = await warningsOf(() => evolve(subject, { algorithm: 'nsga2', seed, budget: 20_000 }));
      return run.finalists;
    });
    assert.ok(median(fronts.map((front) => front.length)) >= 3);
    assert.ok(share(fronts.flat().map(({ genome }) => Math.abs(three.truth(genome).cost - 0.5) < 0.15)) >= 0.9);
  });

  it('keeps to every budget, and confirms each finalist as often as was planned', async () => {
    for (const budget of [199, 4001])
      for (const fields of [{}, { cases: [1, 2, 3] }, { baseline: [1, 1, 1, 1, 1] }])
        for (const set of [{}, { trials: 2 }, { generations: 3 }, { population: 5 }]) {
          const [subject, tried] = watched({ ...two.problem, ...fields });
          const settings = { algorithm: 'nsga2', budget, ...set };
          const [run] = await warningsOf(() => evolve(subject, settings));
          const { plan, cases } = setupOf(resolveProblem(specOf('evolve', subject)), settings);
          assert.ok(run.trials === tried.length && run.trials <= budget, JSON.stringify([fields, settings]));
          assert.ok(run.finalists.every(({ metrics }) => metrics.time.trials === plan.confirm * cases.length));
          assert.deepEqual(run.baseline?.genome, fields.baseline);
        }
  });

  it('spends what a small front leaves of the budget on choosing it', async () => {
    const { trials } = await evolve(two.problem, { algorithm: 'nsga2', budget: 10_000 });
    assert.ok(trials > 9500, `${trials}`);
  });
});

describe('the confirmation of a front', () => {
  const subject = problem({
    genome: gene.real(0, 1),
    fitness: () => ({ fun: 0, cost: 0, time: 0 }),
    goal: { fun: maximize(), cost: minimize(), time: between(10, 20) },
  });
  const momentsAround = (mean) =>
    Array.from({ length: 100 }, (_, i) => mean + (i % 2 ? 1 : -1)).reduce((sums, value) => addValue(sums, value), null);

  /** Takes each genome's fun, cost and time, and gives the names of those that stay. */
  function staying(means, { algorithm = 'nsga2', finalists = Object.keys(means).length } = {}) {
    const tallies = Object.values(means).map((row) => ({
      trials: 100,
      failed: 0,
      cells: row.map((mean) => [momentsAround(mean)]),
    }));
    const metrics = ['fun', 'cost', 'time'].map((name) => ({ name, named: true, numeric: true }));
    const { final } = withoutDominated(setupOf(resolveProblem(specOf('evolve', subject)), { algorithm }), {
      engine: { ledger: { metrics } },
      final: { genomes: Object.keys(means), tallies, finalists },
    });
    assert.equal(final.genomes.length - final.finalists, tallies.length - finalists);
    return final.genomes.join();
  }

  it('drops the dominated, and keeps the order of the rest', () => {
    assert.equal(staying({ a: [4, 5, 15], b: [1, 1, 15], c: [5, 5, 15], d: [1, 2, 15], e: [5, 5, 15] }), 'b,c,e');
  });

  it('drops none for one with a worse verdict, nor for its verdict alone', () => {
    assert.equal(staying({ met: [1, 5, 15], unsure: [2, 4, 20], missed: [3, 3, 30] }), 'met,unsure,missed');
    assert.equal(staying({ met: [3, 3, 15], missed: [2, 4, 30] }), 'met');
  });

  it('leaves the baseline out of it', () => {
    assert.equal(staying({ a: [2, 2, 15], baseline: [1, 3, 15] }, { finalists: 1 }), 'a,baseline');
    assert.equal(staying({ a: [2, 2, 15], baseline: [3, 1, 15] }, { finalists: 1 }), 'a,baseline');
  });

  it("drops none of another algorithm's finalists", () => {
    assert.equal(staying({ a: [1, 3, 15], b: [2, 2, 15] }, { algorithm: 'ga' }), 'a,b');
  });
});
