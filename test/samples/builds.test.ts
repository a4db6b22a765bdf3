import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRng } from 'ga-run';
import { fight, shipped, talents } from '../../samples/builds/game.ts';
import { describeInAll } from '../support/tiers.ts';

const LOOP = ['leech', 'ward', 'riposte'];
const recordOf = (name) =>
  JSON.parse(readFileSync(new URL(`../../samples/builds/builds.runs/${name}.json`, import.meta.url), 'utf8'));
const picks = (size, from = talents) =>
  size === 0 ? [[]] : from.flatMap((talent, i) => picks(size - 1, from.slice(i + 1)).map((rest) => [talent, ...rest]));

/** The builds that win more than the cap, on fights of another seed. Only those near it get many. */
function over(cap, numbers) {
  const rng = createRng('brute force');
  const rate = (build, fights) =>
    Array.from({ length: fights }, () => fight(numbers, build, rng)).filter(({ won }) => won).length / fights;
  return picks(4).filter((build) => rate(build, 300) > cap - 0.06 && rate(build, 5000) > cap);
}

describeInAll('the builds sample', () => {
  it('ships with the loop as its only broken combination, which its hunt has found', () => {
    assert.equal(picks(4).length, 1365);
    assert.deepEqual(
      over(0.6, shipped),
      picks(4).filter((build) => LOOP.every((talent) => build.includes(talent))),
    );
    for (const { input } of recordOf('the-hunt').result.candidates[0].worst)
      assert.ok(LOOP.every((talent) => input.includes(talent)));
  });

  it('has a patch that changes only the loop, and that brute force cannot break', () => {
    const { edits, best } = recordOf('the-patch').result;
    assert.ok(edits.length > 0 && edits.every(({ trait }) => LOOP.includes(trait)));
    assert.deepEqual(over(0.6, best.genome), []);
  });
});
