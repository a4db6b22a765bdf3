import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { simulator } from 'ga-run';
import { overSeeds } from '../bench/support.ts';
import { project, ROOT } from '../support/project.ts';
import { assertShare, itInAll, study } from '../support/tiers.ts';

const folder = `${ROOT}/samples/slow`;
// The second argument is the game's speed.
const args = [`${folder}/ambush.mjs`, '1e9'];

describe('the slow sample', () => {
  const game = simulator({ command: process.execPath, args, files: [args[0]] });

  study('has recorded winners that lie near their targets on other games', { few: 200, many: 1500 }, async (seeds) => {
    for (const [name, wanted] of [
      ['tune-the-ambush', 0.6],
      ['make-it-easier', 0.7],
    ]) {
      const [{ genome }] = JSON.parse(project({}, folder).read(`slow.runs/${name}.json`)).result.finalists;
      const games = await overSeeds(seeds, (seed) => game({ wolves: genome, seed: Math.imul(seed, 2654435761) >>> 0 }));
      assertShare(
        games.map((one) => one.won),
        { least: wanted - 0.07, most: wanted + 0.07 },
      );
    }
  });

  itInAll('plays only the new games after its second budget is raised', async () => {
    const home = project();
    for (const name of ['slow.ga-run', 'ambush.mjs']) cpSync(`${folder}/${name}`, home.path(name));
    home.edit('slow.ga-run', "args: ['ambush.mjs']", "args: ['ambush.mjs', '1e9']");
    const first = await home.json('slow.ga-run');
    assert.deepEqual(
      first.results.map(({ result }) => Math.round(result.trials / 10)),
      [40, 10, 40],
    );
    home.edit('slow.ga-run', 'budget: 100', 'budget: 120');
    const { results } = await home.json('slow.ga-run');
    assert.deepEqual(
      results.slice(0, 2).map(({ cached }) => cached),
      [true, false],
    );
    assert.ok(results[1].reused >= 40, `${results[1].reused}`);
  });
});
