// The test of whether traits interact, and what the default search without noise gains by it.
import assert from 'node:assert/strict';
import { createRng, evolve } from 'ga-run';
import { resolveProblem, specOf } from '../../src/problem/resolved-problem.ts';
import { setupOf } from '../../src/search/algorithms.ts';
import { askInterplay, showsInterplay } from '../../src/search/methods/portfolio/interplay.ts';
import { FAILED } from '../../src/search/score.ts';
import { rotation } from '../bench/exact.ts';
import { lowest, rastrigin, shiftOf } from '../bench/problems.ts';
import { median, overSeeds } from '../bench/support.ts';
import { total, watched } from '../support/problems.ts';
import { study } from '../support/tiers.ts';

const shift = shiftOf(10, 7);
const turn = rotation(shift, 'another');
const rotated = lowest((x) => rastrigin(turn(x), shift), 10, -5.12, 5.12);

describe('the test of interplay', () => {
  const setup = setupOf(resolveProblem(specOf('evolve', rotated)), {});
  const findings = (score) =>
    [1, 2, 3, 4, 5].map((seed) =>
      showsInterplay(askInterplay(setup, shift, createRng(seed)).map((x) => ({ score: score(x) }))),
    );

  it('finds none in a sum of traits, nor in a rising function of one', () => {
    assert.ok(!findings((x) => rastrigin(x, shift)).includes(true));
    assert.ok(!findings((x) => Math.exp(total(x.map(Math.sin)))).includes(true));
  });

  it('finds it in rotated traits, and in a product of them', () => {
    assert.ok(!findings((x) => rastrigin(turn(x), shift)).includes(false));
    assert.ok(!findings((x) => x.reduce((all, value, i) => all * (value - shift[i]), 1)).includes(false));
  });

  it('finds none where every genome scores the same or fails', () => {
    assert.ok(![...findings(() => 1), ...findings(() => FAILED)].includes(true));
  });
});

describe('the search without noise, where traits interact', () => {
  study('passes over the local optima of a rotated Rastrigin', { few: 3, many: 7 }, async (seeds) => {
    const bests = await overSeeds(seeds, async (seed) => (await evolve(rotated, { seed, budget: 20_000 })).best);
    assert.ok(median(bests.map(({ metrics }) => metrics.fitness.mean)) <= 3);
  });

  it('keeps to its budget and its constraints, and repeats itself', async () => {
    const [subject, tried] = watched({ ...rotated, constraints: { small: (x) => x[0] + x[1] < 3 } });
    const run = await evolve(subject, { budget: 9000 });
    assert.ok(run.trials <= 9000 && run.trials === tried.length);
    assert.ok(tried.every((x) => x[0] + x[1] < 3));
    assert.equal((await evolve(subject, { budget: 9000 })).digest, run.digest);
  });
});
