// A quick slice of the gym. `npm run bench -- gym` has the figures.
import assert from 'node:assert/strict';
import { overSeeds } from '../bench/support.ts';
import { assertShare, isAll } from '../support/tiers.ts';
import { exercise, EXERCISES } from './exercises.ts';
import { gameOf } from './games.ts';
import { ALWAYS, leastFor, meetsAll } from './laws.ts';

const SEEDS = { measure: 40, 'measure, roster': 10, 'measure, hunt': 5, 'evolve, hunt': 1, 'patch, hunt': 1 };

describe('the gym', () => {
  it('makes the same game from a seed, with a genome that meets its goals unless none can', () => {
    for (let seed = 1; seed <= 200; seed++) {
      const game = gameOf(seed);
      assert.deepEqual([game.witness, game.bands], [gameOf(seed).witness, gameOf(seed).bands]);
      assert.equal(meetsAll(game, game.witness), game.isReachable, `${seed}`);
    }
  });

  for (const name of Object.keys(EXERCISES)) {
    it(`finds that "${name}" obeys the laws`, async () => {
      const results = await overSeeds((SEEDS[name] ?? 4) * (isAll ? 4 : 1), (seed) => exercise(name, seed));
      const byLaw = new Map();
      for (const [law, held] of results.flatMap((result) => result?.laws ?? []))
        byLaw.set(law, [...(byLaw.get(law) ?? []), held]);
      assert.ok(byLaw.size > 0);
      for (const [law, held] of byLaw) {
        if (law === ALWAYS) assert.ok(held.every(Boolean), law);
        else if (held.length > 1) assertShare(held, { least: leastFor(law) });
      }
    });
  }
});
