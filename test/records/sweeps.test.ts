import assert from 'node:assert/strict';
import { notebook, project } from '../support/project.ts';

describe('a sweep in git', () => {
  const { run, json, read, edit, git, commit } = project({
    'a.ga-run': notebook({
      Sweep: `const coin = problem({ genome: gene.real(0, 1), params: { ratio: 0.5 }, fitness: (x, { rng }) => ({ won: rng.chance(x) }),
  goal: ({ ratio }) => ({ won: target(ratio, { within: 0.05 }) }) });
await sweep(coin, { algorithm: 'ga', budget: 300, seeds: 2, over: { population: [4, 8], params: { ratio: [0.3, 0.7] } } });`,
    }),
  });

  it('has a record of short lines, with one for each run', async () => {
    await json('a.ga-run');
    const lines = read('a.runs/sweep.json').split('\n');
    assert.deepEqual(
      lines.filter((line) => line.length > 160 && !line.includes('"warnings"')),
      [],
    );
    assert.equal(lines.filter((line) => /^ +\{"seed":\d,"standing".*"verdict"/.test(line)).length, 8);
  });

  it('says so when there is no commit to compare with', async () => {
    assert.match((await run('diff', 'a.ga-run')).stderr, /nothing to compare with: a.ga-run is in no git repository/);
    git('init', '-q');
    assert.match((await run('diff', 'a.ga-run')).stderr, /has no commit yet. Commit the notebook/);
  });

  it('is compared by its best points, its achieved ratios and the runs that were met', async () => {
    commit();
    edit('a.ga-run', 'budget: 300', 'budget: 20_000');
    edit('a.ga-run', '[4, 8]', '[4, 8, 30]');
    const [{ points }] = (await json('a.ga-run')).results;
    const { stdout } = await run('diff', 'a.ga-run');
    const met = points.flatMap(({ runs }) => runs).filter(({ verdict }) => verdict === 'met').length;
    const best = points.findLast(({ isBest }) => isBest).at;
    assert.match(stdout, new RegExp(`^  runs met +0 of 8 +${met} of 12$`, 'm'));
    assert.match(stdout, new RegExp(`^  best .*  .*population ${best[0]}, ratio ${best[1]}$`, 'm'));
    assert.match(
      stdout,
      new RegExp(`population 4, ratio 0.3.won .*  ${(100 * points[0].achieved[0].mean).toFixed(1)}%`),
    );
  });
});
