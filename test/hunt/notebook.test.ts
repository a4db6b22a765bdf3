import assert from 'node:assert/strict';
import { killedAt, PACE, startPaced } from '../support/gates.ts';
import { needs } from '../support/programs.ts';
import { notebook, project, until } from '../support/project.ts';
import { startRedis } from '../support/redis.ts';
import { itInAll } from '../support/tiers.ts';

const NOTEBOOK = notebook({
  Games: `import { atMost, explore, patch, perCase } from 'ga-run';
${PACE}
const genome = gene.object({ bonus: gene.real(0, 0.5), base: gene.real(0.1, 0.6) });
const builds = problem({ genome, cases: gene.list(gene.choice([...'abcdef']), { min: 2, max: 2 }),
  fitness: ({ bonus, base }, { rng, case: deck }) => (pace(), { won: rng.chance(base + (deck.includes('a') ? bonus : 0)) }),
  goal: { won: [between(0.25, 0.55), perCase(atMost(0.65))] } });
const bosses = problem({ genome, fitness: ({ bonus, base }, { rng }) => (pace(), { won: rng.chance(base + bonus), base }) });`,
  Bank: 'await explore(bosses, { across: { won: [0.2, 0.5, 0.8], base: [0.1, 0.3, 0.6] }, each: 2, budget: 3000 });',
  Tune: 'const { best } = await evolve(builds, { budget: 3700 });',
  Patch: 'await patch(problem({ ...builds, baseline: { bonus: 0.5, base: 0.4 } }), { budget: 3700 });',
  Hunt: 'await measure(builds, [best.genome, { bonus: 0, base: 0.4 }], { trials: 900 });',
  Guard: "await check(builds, { bonus: 0, base: 0.4 }, { budget: 900, unsure: 'pass' });",
});

describe('banks and hunts in a notebook', () => {
  let expected, unbroken;
  before(async () => {
    unbroken = project({ 'a.ga-run': NOTEBOOK });
    await unbroken.json('a.ga-run', '--workers', '1');
    expected = unbroken.records();
  });

  it('verify on several workers', async () => {
    const { code, stdout } = await startPaced(unbroken, ['verify', 'a.ga-run', '--workers', '3'], { isShared: true })
      .ended;
    assert.deepEqual([code, stdout.match(/: same/g).length], [0, 5]);
  });

  itInAll('go on after kills, to the same records', async () => {
    const home = project({ 'a.ga-run': NOTEBOOK });
    let kills = 0;
    for (; ; kills++) {
      // Fewer trials than a call has, so each can end only by going on from a checkpoint.
      const { code } = await killedAt(home, 1300);
      if (code === 0) break;
      assert.ok(code === null && kills < 60);
    }
    assert.ok(kills >= 6);
    assert.deepEqual(home.records(), expected);
  });

  itInAll('give the same records on Redis', async function () {
    const redis = await startRedis(needs(this, 'redis-server'));
    const worker = startPaced(project(), ['worker', '--redis', redis.url, '--workers', '1']);
    try {
      await until(() => worker.output.stderr.includes('Ready'));
      const { start, records } = project({ 'a.ga-run': NOTEBOOK });
      const { code } = await start(['run', 'a.ga-run', '--redis', redis.url]).ended;
      assert.ok(code === 0 && worker.taken() > 1);
      assert.deepEqual(records(), expected);
    } finally {
      worker.child.kill('SIGKILL');
      await redis.stop();
    }
  });

  it('points a search inside a trial to cases as a gene', async () => {
    const nested = notebook({
      Run: `const inner = problem({ genome: gene.real(0, 1), fitness: (x) => x });
await evolve(problem({ genome: gene.real(0, 1), fitness: async () => (await evolve(inner)).best.genome }));`,
    });
    const { stderr } = await project({ 'a.ga-run': nested }).run('run', 'a.ga-run');
    assert.match(stderr, /evolve cannot be used inside a trial.*make cases a gene.*perCase/);
  });
});
