import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { notebook, project, ROOT } from '../support/project.ts';
import { itIf, itInAll } from '../support/tiers.ts';

const FILES = {
  'units.csv': 'edge\n0.9\n',
  'a.ga-run': notebook({
    Game: `const [{ edge }] = await readTable('units.csv', { edge: 'number' });
const game = problem({ genome: gene.object({ bias: gene.real(0, 1) }), params: { ratio: 0.4 },
  fitness: ({ bias }, { rng }) => ({ won: rng.chance(bias * edge) }), goal: ({ ratio }) => ({ won: target(ratio, { within: 0.08 }) }) });`,
    Tune: "const run = await evolve(game, { budget: 4000 });\nconsole.log('logged');\nawait save('best.json', run.best.genome);",
  }),
};

describe('the command', () => {
  const { run, json, git, commit, edit, read, write, path, records } = project(FILES);
  before(async () => (await json('a.ga-run'), commit()));
  afterEach(() => (git('checkout', '.'), git('clean', '-fd')));

  it('logs to stdout, sums up on stderr, and leaves git clean', async () => {
    const { code, stdout, stderr } = await run('run', 'a.ga-run', '--fresh');
    assert.deepEqual([code, stdout], [0, 'logged\n']);
    assert.match(stderr, /won is \d\d% \(\d\d to \d\d, 1,000 fresh trials\), wanted 32% to 48%: met/);
    assert.equal(git('status', '--porcelain'), '');
    assert.equal(records()['tune.json'].includes(path('')), false);
  });

  it('writes nothing with --set, unless to --out', async () => {
    const { results } = await json('a.ga-run', '--set', 'params.ratio=0.7', '--set', 'population=10');
    assert.deepEqual([results[0].params.ratio, results[0].settings.population], [0.7, 10]);
    assert.equal(git('status', '--porcelain'), '');
    await json('a.ga-run', '--set', 'params.ratio=0.7', '--out', 'other');
    assert.equal(
      git('status', '--porcelain', '-uall'),
      '?? other/best.json\n?? other/trials/tune.json\n?? other/tune.json\n',
    );
    assert.match(
      (await run('run', 'a.ga-run', '--set', 'params.ration=1')).stderr,
      /changed nothing.*Did you mean "ratio"/,
    );
  });

  it('sets aside the records that no call makes', async () => {
    write('a.runs/notes.json', '{}');
    edit('a.ga-run', '%% Tune', '%% Other');
    await json('a.ga-run');
    assert.deepEqual(Object.keys(records()), ['notes.json', 'other.json']);
  });

  itInAll('exits 2 on wrong usage', async () => {
    const wrong = [
      'run',
      'run none.ga-run',
      'run a.ga-run --workers 0',
      'run a.ga-run --set mutation=2',
      'walk',
      'new bosss',
    ];
    for (const args of wrong) assert.equal((await run(...args.split(' '))).code, 2, args);
  });

  const SPOILT = {
    nothing: [() => {}, /tune: same/],
    'an edited generation': [
      () => edit('a.runs/tune.json', /("generation":3,"trials":)\d+/, '$11'),
      /different: generation 3 is the first/,
    ],
    'an edited winner': [
      () => edit('a.runs/tune.json', /"bias":0\.\d/, '"bias":0.9'),
      /different: result.finalists\[0\].genome.bias/,
    ],
    'edited code': [() => edit('a.ga-run', 'bias * edge', 'edge * bias'), /stale: the code has changed/],
    'edited data': [() => edit('units.csv', '0.9', '0.8'), /stale: units.csv has changed/],
    'another engine': [
      () => edit('a.runs/tune.json', '"engine": 3', '"engine": 4'),
      /other engine: .*needs a newer ga-run/,
    ],
    'a kind that it does not know': [
      () => edit('a.runs/tune.json', '"evolve"', '"foresee"'),
      /tune: other engine: .*"foresee", which needs a newer ga-run/,
    ],
    'an edited saved file': [() => edit('best.json', '0.', '1.'), /tune: same\n {2}best.json: different/],
    'no record': [() => rmSync(path('a.runs/tune.json')), /tune: missing/],
  };
  for (const [name, [spoil, finding]] of Object.entries(SPOILT)) {
    itIf(['an edited winner', 'edited code'].includes(name))(`verifies, with ${name}`, async () => {
      await spoil();
      const before = git('diff');
      const { code, stdout } = await run('verify', 'a.ga-run');
      assert.match(stdout, finding);
      assert.equal(code, name === 'nothing' ? 0 : 1);
      assert.equal(git('diff'), before);
    });
  }

  it('says what changed since a revision', async () => {
    assert.match((await run('diff', 'a.ga-run')).stdout, /No record has changed since HEAD/);
    edit('a.ga-run', 'ratio: 0.4', 'ratio: 0.6');
    await json('a.ga-run');
    const { stdout } = await run('diff', 'a.ga-run');
    for (const row of [/params.ratio +0.4 +0.6/, /winner.genome.bias +0\.4\d+ +0\.6\d+/, /winner.metrics.won/])
      assert.match(stdout, row);
    assert.equal((await run('diff', 'a.ga-run', 'no-such')).code, 1);
  });

  it('copies a sample, and overwrites nothing', async () => {
    assert.equal((await run('new', 'roster')).code, 0);
    assert.ok(existsSync(path('roster/units.csv')));
    write('roster/roster.ga-run', 'mine');
    assert.match((await run('new', 'roster')).stderr, /exists already/);
    assert.equal(read('roster/roster.ga-run'), 'mine');
  });

  itInAll('exits 1 on a check of a spoilt boss, and names the goal', async () => {
    const boss = readFileSync(`${ROOT}/samples/boss/boss.ga-run`, 'utf8');
    write(
      'b.ga-run',
      `${boss}\n// %% Check\nimport { check } from 'ga-run';\nawait check(encounter, { ...run.best.genome, damage: 2 * run.best.genome.damage });\n`,
    );
    const { code, stderr } = await run('run', 'b.ga-run');
    assert.match(stderr, /The check failed:\n {2}missed: won is 0[.\d]* .*should be 0.32 to 0.38/);
    assert.match(stderr, /missed, [\d.]+ points too low/);
    assert.equal(code, 1);
  });
});
