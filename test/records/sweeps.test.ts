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

  it('is compared in short lines, by its achieved ratios and the runs that were met', async () => {
    commit();
    edit('a.ga-run', 'budget: 300', 'budget: 20_000');
    edit('a.ga-run', '[4, 8]', '[4, 8, 30]');
    const [{ points }] = (await json('a.ga-run')).results;
    const { stdout } = await run('diff', 'a.ga-run');
    const met = points.flatMap(({ runs }) => runs).filter(({ verdict }) => verdict === 'met').length;
    assert.match(stdout, new RegExp(`^  runs met +0 of 8 +${met} of 12$`, 'm'));
    assert.match(stdout, /^ {2}settings\.budget +300 +20000$/m);
    assert.match(
      stdout,
      new RegExp(`population 4, ratio 0.3.won .*  ${Math.round(100 * points[0].achieved[0].mean)}%`),
    );
    assert.deepEqual(
      stdout.split('\n').filter((line) => line.length > 120),
      [],
    );
  });

  it('is one record still when its call is renamed, and is called stale after an edit', async () => {
    commit();
    edit('a.ga-run', '%% Sweep', '%% Which population');
    await json('a.ga-run');
    assert.equal((await run('diff', 'a.ga-run')).stdout, 'which-population: renamed from sweep\n');
    commit();
    edit('a.ga-run', 'within: 0.05', 'within: 0.06');
    const { stdout } = await run('diff', 'a.ga-run');
    assert.match(stdout, /^which-population: unchanged, but stale\n {2}Warning: Stale: the code has changed/m);
    const [{ status, stale }] = JSON.parse((await run('diff', 'a.ga-run', '--json')).stdout).records;
    assert.deepEqual([status, stale.startsWith('Stale')], ['same', true]);
  });
});
