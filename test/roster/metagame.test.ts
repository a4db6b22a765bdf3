import assert from 'node:assert/strict';
import { createRng, matchups, measure } from 'ga-run';
import { equilibriumOf } from '../../src/estimates/equilibrium.ts';
import { handGame } from '../support/rosters.ts';

const diagnose = async (roster, options) => (await measure(roster, [roster.baseline], options))[0].metagame;

describe('the metagame', () => {
  for (const [sort, edge] of [
    ['certain', 0.5],
    ['noisy', 0.3],
  ]) {
    it(`splits a clone's picks, and names a worse unit as dominated, in ${sort} games`, async () => {
      const { picks, dominatedBy } = await diagnose(handGame(edge), { trials: 4000 });
      Object.values(picks).forEach(({ share, low, high }, i) => {
        assert.ok(Math.abs(share - [1 / 6, 1 / 6, 1 / 3, 1 / 3, 0][i]) < 0.015, `${i}: ${share}`);
        assert.ok(low <= share && share <= high);
      });
      assert.equal(picks['Wet paper'].high, 0);
      assert.deepEqual(dominatedBy, { Rock: [], Stone: [], Paper: [], Scissors: [], 'Wet paper': ['Paper'] });
    });
  }

  it('accuses nobody in an even roster, and says that its picks are unsure', async () => {
    const units = Array.from({ length: 10 }, (_, i) => ({ name: `U${i}` }));
    const { picks, dominatedBy } = await diagnose(matchups({ units, match: (_, __, { rng }) => rng.chance(0.5) }), {
      trials: 200,
    });
    assert.deepEqual(Object.values(dominatedBy).flat(), []);
    for (const { share, low } of Object.values(picks)) assert.deepEqual([share, low], [0.1, 0]);
  });

  it('finds picks against which no unit gains, in random games', () => {
    const rng = createRng(1);
    for (const size of [2, 3, 7, 20, 45]) {
      const edges = Array.from({ length: size }, () => new Float64Array(size));
      for (let a = 0; a < size; a++) for (let b = 0; b < a; b++) edges[b][a] = -(edges[a][b] = rng.float() - 0.5);
      const picks = equilibriumOf(edges);
      for (const row of edges) assert.ok(row.reduce((gain, edge, i) => gain + edge * picks[i], 0) < 1e-6);
    }
  });

  it('weighs an uneven circle by the edges opposite', () => {
    const picks = equilibriumOf(
      [
        [0, 0.1, -0.2],
        [-0.1, 0, 0.3],
        [0.2, -0.3, 0],
      ].map((row) => Float64Array.from(row)),
    );
    [3 / 6, 2 / 6, 1 / 6].forEach((share, i) => assert.ok(Math.abs(picks[i] - share) < 1e-5));
  });
});
