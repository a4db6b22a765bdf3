import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { createRng } from 'ga-run';
import { killedAt, PACE } from '../support/gates.ts';
import { CLI, notebook, project } from '../support/project.ts';
import { isAll, itInAll } from '../support/tiers.ts';

describe('a broken run', () => {
  const WAVES = notebook({
    Run: `import { wave } from 'ga-run';\n${PACE}
await evolve(wave({ genome: gene.real(0, 1), play(all, { rng, generation }) {
  console.log('generation', generation);
  return (pace(120), all.map((x) => x + rng.float()));
} }), { generations: 40 });`,
  });

  it('goes on where it was killed, twice over, and anew after an edit', async () => {
    const [unbroken, broken] = [project({ 'a.ga-run': WAVES }), project({ 'a.ga-run': WAVES })];
    await unbroken.json('a.ga-run');
    /** Gives the generation that it began with. */
    const killAfter = async (generations) => Number(/\d+/.exec((await killedAt(broken, 120 * generations)).stdout)[0]);
    assert.equal(await killAfter(15), 0);
    assert.ok((await killAfter(10)) > 0);
    broken.edit('a.ga-run', 'x + rng', 'x - rng');
    assert.equal(await killAfter(2), 0);
    broken.write('a.ga-run', WAVES);
    assert.doesNotMatch((await broken.json('a.ga-run')).stderr, /generation 0\n/);
    assert.deepEqual(broken.records(), unbroken.records());
  });

  const MANY = notebook({
    Games: `${PACE}
const genome = gene.array(gene.real(0, 1), 4);
const noisy = problem({ genome, goal: target(0.4, { within: 0.1 }), fitness: ([a, b], { rng }) => (pace(), rng.chance(a * b)) });
const exact = problem({ genome, deterministic: true, goal: { a: maximize(), b: minimize() },
  fitness: ([x, y, z]) => (pace(), { a: Math.sin(9 * x * y), b: x + (z - 0.3) ** 2 }) });`,
    Noisy: 'const first = await evolve(noisy, { budget: 2000 });',
    After: 'await evolve(noisy, { budget: 500, after: first });',
    Steered: 'await evolve(noisy, { budget: 1200, population: 10 });',
    Auto: 'await evolve(exact, { budget: 1200 });',
    Cma: "await evolve(exact, { budget: 600, algorithm: 'cma-es' });",
    Front: "await evolve(exact, { budget: 600, algorithm: 'nsga2', population: 20 });",
    Measure: 'await measure(noisy, [[1, 0.5, 0, 0]], { trials: 1000 });',
    Check: "await check(noisy, [1, 0.5, 0, 0], { budget: 180, unsure: 'pass' });",
    Explore:
      "import { explore } from 'ga-run';\nawait explore(noisy, { budget: 1200, across: { fitness: [0.1, 0.4, 0.7] } });",
    Sweep: "await sweep(noisy, { budget: 100, seeds: 6, over: { algorithm: ['ga', 'random'] } });",
  });
  let expected;
  before(async () => {
    const unbroken = project({ 'a.ga-run': MANY });
    await unbroken.json('a.ga-run');
    expected = unbroken.records();
  });

  it("ends, after kills in the middle of its calls, with an unbroken run's records and never half of one", async () => {
    const [home, rng] = [project({ 'a.ga-run': MANY }), createRng('kills')];
    const { records, path } = home;
    /** For each kill, how many calls had finished. */
    const finished = [];
    for (;;) {
      const { code } = await killedAt(home, isAll ? rng.int(200, 700) : rng.int(750, 950));
      const written = Object.entries(existsSync(path('a.runs')) ? records() : {});
      for (const [name, text] of written) assert.equal(text, expected[name]);
      if (code === 0) break;
      assert.equal(code, null);
      finished.push(written.length);
    }
    assert.deepEqual(records(), expected);
    // The search and the measurement are each longer than any one of these runs, so both were killed and went on.
    assert.ok(finished.filter((calls) => calls === 0).length >= 2 && finished.includes(6), `${finished}`);
  });

  itInAll('damages nothing beside another run of the same notebook', async () => {
    const { json, records } = project({ 'a.ga-run': MANY });
    await Promise.all([json('a.ga-run'), json('a.ga-run'), json('a.ga-run', '--fresh')]);
    assert.deepEqual(records(), expected);
  });

  it('keeps the old record, and says why, when the disk takes no more', async () => {
    const { json, records, edit, folder, path } = project({ 'a.ga-run': WAVES });
    await json('a.ga-run');
    const before = records();
    edit('a.ga-run', '40', '41');
    // A limit on the size of files makes a write stop short, as a full disk does.
    const { status, stderr } = spawnSync(
      'sh',
      ['-c', 'ulimit -f 4; exec "$@"', 'sh', process.execPath, CLI, 'run', 'a.ga-run'],
      { cwd: folder, encoding: 'utf8' },
    );
    assert.match(
      stderr,
      /Cannot write .*run.json: the file is larger than this system allows. What was there before is unchanged/,
    );
    assert.equal(status, 1);
    assert.deepEqual(records(), before);
    assert.deepEqual(
      readdirSync(path('a.runs/.cache')).filter((name) => name.endsWith('.draft')),
      [],
    );
  });
});
