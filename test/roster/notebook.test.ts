import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readTable } from 'ga-run';
import writeWorkbook from 'write-excel-file/node';
import { killedAt, PACE, startPaced } from '../support/gates.ts';
import { notebook, project, ROOT } from '../support/project.ts';
import { describeInAll, itInAll } from '../support/tiers.ts';

describeInAll('the notebook of docs/rosters.md', () => {
  const page = readFileSync(join(ROOT, 'docs/rosters.md'), 'utf8');
  const cellsOf = (language) => new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``).exec(page)[1].split(/^(?=\/\/ %%)/m);
  const [[, roster, ...calls], [units, saving]] = [cellsOf('ts'), cellsOf('typescript')];
  const code = [units, roster, ...calls, saving].join('');
  const gate = `${units}${roster.replace('atLeast,', 'atLeast, check,')}await check(roster, roster.baseline);\n`;
  const user = project({
    'a.ga-run': code,
    'old.ga-run': gate,
    'new.ga-run': gate.replace('units.xlsx', 'units.patched.xlsx'),
  });
  const rows = [
    ['Name', 'Cost', 'HP', 'Damage'],
    ['Militia', 50, 100, 10],
    ['Pikeman', 70, 140, 14],
    ['Knight', 120, 300, 30],
    ['Archer', 60, 72, 20],
    ['Mage', 100, 100, 40],
    ['Ogre', 200, 800, 20],
  ];
  before(async () => {
    user.write('units.xlsx', await writeWorkbook(rows).toBuffer());
    await user.json('a.ga-run', '--workers', '1');
  });

  it('goes from a workbook to notes and a patched workbook in under 25 lines', async () => {
    assert.ok(code.replace(/^function fight[^]*?^}/m, '').match(/^.+$/gm).length < 25);
    const notes =
      /^# Patch notes\n\n- Knight: cost 120 → (\d+)\. It was winning 6\d% of its fights, and now wins [45]\d%\./;
    assert.match(user.read('notes.md'), notes);
    assert.equal(user.read('notes.md').match(/→/g).length, 1, 'one edit');
    const [, cost] = notes.exec(user.read('notes.md'));
    const patched = await readTable(user.path('units.patched.xlsx'), { cost: 'number' });
    assert.deepEqual(
      patched.map((row) => row.cost),
      [50, 70, Number(cost), 60, 100, 200],
    );
  });

  it('has a gate that fails on the old workbook, and passes on the new', async () => {
    const [before, after] = [await user.run('run', 'old.ga-run'), await user.run('run', 'new.ga-run')];
    assert.deepEqual([before.code, after.code], [1, 0]);
    assert.match(before.stderr, /missed: Knight overall is/);
  });

  it('verifies on other workers, and says how another patch differs', async () => {
    const { code: exit, stdout } = await user.run('verify', 'a.ga-run', '--workers', '3');
    assert.deepEqual([exit, stdout.match(/: same/g).length >= 2], [0, true]);
    user.commit();
    user.edit('a.ga-run', "lock: ['Knight.hp']", "lock: ['Knight.cost']");
    await user.json('a.ga-run');
    assert.match(
      (await user.run('diff', 'a.ga-run')).stdout,
      /edits.Knight.cost.*120 to \d+[^]*edits.Knight.hp.*300 to \d+/,
    );
  });
});

describe('a patch in a notebook', () => {
  const PATCHES = notebook({
    Games: `import { matchups, patch } from 'ga-run';
${PACE}
const roster = matchups({
  units: [{ name: 'Orc', hp: 180, arm: 'axe' }, { name: '__proto__', hp: 100, arm: 'axe' }, { name: '7', hp: 100, arm: 'bow' }],
  tune: { hp: gene.int(50, 200), arm: gene.choice(['axe', 'bow']) },
  match: (a, b, { rng }) => (pace(), rng.chance(a.hp ** 2 / (a.hp ** 2 + b.hp ** 2))),
  goal: { each: between(0.35, 0.65) },
});`,
    First: 'const first = await patch(roster, { budget: 3000 });',
    Second: 'await patch(roster, { budget: 1500, after: first });',
    Exact: `await patch(problem({ genome: gene.array(gene.real(1, 9), 4), baseline: [1, 2, 3, 4], deterministic: true,
  fitness: ([a, b, c]) => (pace(8), a * b * c), goal: between(200, 201) }));`,
  });
  let expected;
  before(async () => {
    const unbroken = project({ 'a.ga-run': PATCHES });
    await unbroken.json('a.ga-run', '--workers', '1');
    expected = unbroken.records();
  });

  it('gives the same records on several workers', async () => {
    const home = project({ 'a.ga-run': PATCHES });
    assert.equal((await startPaced(home, ['run', 'a.ga-run', '--workers', '4'], { isShared: true }).ended).code, 0);
    assert.deepEqual(home.records(), expected);
  });

  itInAll('goes on after kills, to the same records', async () => {
    const home = project({ 'a.ga-run': PATCHES });
    let kills = 0;
    for (; ; kills++) {
      // Fewer trials than the first call has, so it can end only by going on from a checkpoint.
      const { code } = await killedAt(home, 1300);
      if (code === 0) break;
      assert.ok(code === null && kills < 30);
    }
    assert.ok(kills >= 3);
    assert.deepEqual(home.records(), expected);
  });
});
