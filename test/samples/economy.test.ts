import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

const resultOf = (name) =>
  JSON.parse(readFileSync(new URL(`../../samples/economy/economy.runs/${name}.json`, import.meta.url), 'utf8')).result;

describe('the economy sample', () => {
  it('is too rich and too fond of the Sword as it ships, and meets both goals after its search', () => {
    const [{ verdict, metrics }] = resultOf('today').candidates;
    assert.deepEqual([verdict, metrics['gold.14'].low > 281, metrics['picks.Sword'].low > 0.6], ['missed', true, true]);
    assert.equal(resultOf('search').finalists[0].verdict, 'met');
  });
});
