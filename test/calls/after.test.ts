import assert from 'node:assert/strict';
import { between, duel, evolve, gene, maximize, problem, target } from 'ga-run';
import { quietEvolve } from '../bench/attempts.ts';
import { median, overSeeds } from '../bench/support.ts';
import { countedGame } from '../support/counted-game.ts';
import { chanceOf, exact, noisy, total, watched } from '../support/problems.ts';
import { itInAll, study } from '../support/tiers.ts';

const aiming = (won, more = {}) => noisy({ goal: { won: target(won, { within: 0.05 }) }, ...more });

async function medianMiss(seeds, wanted, run, truth = chanceOf) {
  return median(await overSeeds(seeds, async (seed) => Math.abs(truth((await run(seed)).best.genome) - wanted)));
}

describe('after', () => {
  let first;
  before(async () => (first = await quietEvolve(noisy(), { budget: 400 })));

  study('reaches a new target in far fewer trials', { few: 9, many: 15 }, async (seeds) => {
    const cold = await medianMiss(seeds, 0.45, (seed) => quietEvolve(aiming(0.45), { seed, budget: 40 }));
    const warm = await medianMiss(seeds, 0.45, async (seed) => {
      const after = await quietEvolve(noisy(), { seed, budget: 1000 });
      return quietEvolve(aiming(0.45), { seed, budget: 40, after });
    });
    assert.ok(warm < 0.04 && warm < cold / 1.5, `${warm} against ${cold}`);
  });

  it('counts the earlier trials in neither budget nor verdict, and meets none of their seeds', async () => {
    const seeds = [];
    const subject = noisy({
      fitness: (genome, { rng, seed }) => (seeds.push(seed), { won: rng.chance(chanceOf(genome)) }),
    });
    const after = await quietEvolve(subject, { budget: 300 });
    const earlier = new Set(seeds.splice(0));
    const run = await quietEvolve(subject, { budget: 300, confirm: 50, after });
    assert.deepEqual([run.trials, run.best.metrics.won.trials], [seeds.length, 50]);
    assert.ok(run.trials <= 300 && !seeds.some((seed) => earlier.has(seed)));
  });

  it('knows a result by its digest, in any order and however often it is named', async () => {
    const [first, second] = await overSeeds(2, (seed) => quietEvolve(noisy(), { seed, budget: 100 }));
    const digestAfter = async (after) => (await quietEvolve(noisy(), { budget: 100, after })).digest;
    assert.equal(await digestAfter([first, second]), await digestAfter([second, { digest: first.digest }, second]));
    assert.notEqual(await digestAfter(first), await digestAfter([]));
    assert.equal(await digestAfter([]), await digestAfter(undefined));
  });

  study('builds on all that the earlier result built on', { few: 5, many: 15 }, async (seeds) => {
    const miss = await medianMiss(seeds, 0.35, async (seed) => {
      const large = await quietEvolve(noisy(), { seed, budget: 3000 });
      const tiny = await quietEvolve(noisy(), { seed, budget: 12, after: large });
      return quietEvolve(noisy(), { seed, budget: 12, after: tiny });
    });
    assert.ok(miss < 0.02, `${miss}`);
  });

  study('follows a game that has changed', { few: 5, many: 15 }, async (seeds) => {
    const harder = (genome) => chanceOf({ ...genome, a: genome.a - 0.25 });
    const changed = noisy({ fitness: (genome, { rng }) => ({ won: rng.chance(harder(genome)) }) });
    const miss = await medianMiss(
      seeds,
      0.35,
      (seed) => quietEvolve(changed, { seed, budget: 400, after: first }),
      harder,
    );
    assert.ok(miss < 0.04, `${miss}`);
  });

  it('tries nothing that the new ranges, choices or constraints rule out', async () => {
    const over = (a, styles, more) =>
      noisy({ genome: gene.object({ a, b: gene.real(0, 1), style: gene.choice(styles) }), ...more });
    const after = await quietEvolve(over(gene.real(0, 1), ['x', 'y', 'z']), { budget: 400 });
    for (const more of [{}, { algorithm: 'ga' }, { population: 8 }]) {
      const constraints = { 'b is small': ({ b }) => b < 0.9 };
      const [subject, tried] = watched(
        over(gene.real(0.2, 0.4, { step: 0.01, log: true }), ['y', 'x'], { constraints }),
      );
      await quietEvolve(subject, { budget: 400, after, ...more });
      const isAllowed = ({ a, b, style }) =>
        a >= 0.2 && a <= 0.4 && a === Number(a.toFixed(2)) && b < 0.9 && style !== 'z';
      assert.ok(tried.every(isAllowed));
    }
  });

  it('takes a goal on another statistic, and cases in another order', async () => {
    const timed = (cases, goal) =>
      problem({
        genome: gene.real(0, 1),
        cases,
        fitness: (x, trial) => ({ won: trial.rng.chance(x), seconds: trial.rng.normal(100 * x + trial.case, 3) }),
        goal,
      });
    const after = await quietEvolve(timed({ slow: 20, quick: 0 }, { won: target(0.5, { within: 0.05 }) }), {
      budget: 400,
    });
    const { best } = await quietEvolve(timed({ quick: 0, slow: 20 }, { seconds: between(78, 82, { of: 'p90' }) }), {
      budget: 60,
      after,
    });
    // The 90th percentile of both is the 80th of the slow case.
    assert.ok(Math.abs(100 * best.genome + 20 + 0.84 * 3 - 80) < 3, `${best.genome}`);
  });

  it('starts a search without noise from the best that was found', async () => {
    const after = await evolve(exact(), { budget: 2000 });
    for (const algorithm of ['auto', 'ga', 'random']) {
      const { best } = await evolve(exact(), { budget: 40, algorithm, after });
      assert.ok(total(best.genome) >= total(after.best.genome));
    }
  });

  it('refuses other traits, cases or metrics, a duel, and what is no result', async () => {
    const refused = (subject, after, message) => assert.rejects(quietEvolve(subject, { budget: 100, after }), message);
    const genome = gene.object({ a: gene.real(0, 1), c: gene.real(0, 1) });
    await refused(
      noisy({ genome }),
      first,
      /other traits: only this problem has "c", and only the earlier one has "b"/,
    );
    await refused(noisy({ cases: { cave: 1 } }), first, /other cases: only this problem has "cave"/);
    await refused(noisy({ fitness: () => ({ gold: 1 }), goal: { gold: maximize() } }), first, /other metrics.*"gold"/);
    await refused(
      noisy({ fitness: () => ({ won: true, gold: 1 }) }),
      first,
      /other metrics: only this problem has "gold"/,
    );
    const match = duel({ genome: gene.real(0, 1), match: (a, b) => Number(a > b) });
    await assert.rejects(evolve(match, { after: first }), /after cannot be used with a duel/);
    await refused(noisy(), await evolve(match, { generations: 2 }), /after cannot be used with a duel/);
    await refused(noisy(), first.best, /after takes the results of earlier calls/);
    await refused(noisy(), Promise.resolve(first), /Put await before that call/);
    await refused(noisy(), { digest: 'abc' }, /"abc", which no earlier search of this run returned/);
  });

  itInAll(
    'gives the same in a notebook whether the earlier call was cached or not, on any number of threads',
    async () => {
      const code = (budget) =>
        `const first = await evolve(fight, { name: 'first', budget: 200 });\nawait evolve(fight, { name: 'second', budget: ${budget}, after: first });`;
      const [edited, fresh] = [countedGame(code(50)), countedGame(code(80))];
      await edited.play(['--workers', '1']);
      edited.write('a.ga-run', fresh.read('a.ga-run'));
      await Promise.all([edited.play(['--workers', '1']), fresh.play()]);
      assert.deepEqual(edited.records(), fresh.records());
      const [earlier, later] = ['first', 'second'].map((name) => JSON.parse(fresh.read(`a.runs/${name}.json`)));
      assert.deepEqual(later.after, [earlier.result.digest]);
    },
  );
});
