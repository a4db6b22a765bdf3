import assert from 'node:assert/strict';
import { useEditor } from '../support/editor.ts';
import { notebook, until } from '../support/project.ts';
import { describeInAll } from '../support/tiers.ts';

const BOSS = notebook({
  Tune: `const boss = problem({ genome: gene.object({ hp: gene.int(1000, 9000, { step: 50 }) }),
  fitness: ({ hp }, { rng }) => ({ won: rng.chance(1 - hp / 10000) }), goal: { won: target(0.5, { within: 0.05 }) } });
await evolve(boss, { budget: 300 });`,
});

describeInAll('going on in the editor', () => {
  const editor = useEditor(({ write }) => write('boss.ga-run', BOSS));

  it('names a result, and adds a cell that builds on it without playing it again', async () => {
    await editor.open('boss.ga-run');
    await editor.toolbar('Run All');
    await editor.shows(/The search's estimate, from all 300 trials: won is about \d\d%/);
    await editor.shot('go-on');
    const keyOfTune = () => JSON.parse(editor.read('boss.runs/tune.json')).key;
    const key = keyOfTune();
    const frame = await editor.outputs();
    await frame.getByRole('button', { name: 'Go on from here' }).press('Enter');
    await until(async () => {
      await editor.command('File: Save');
      return /^await evolve\(boss, \{ after: run, budget: 300 \}\);$/m.test(editor.read('boss.ga-run'));
    });
    assert.match(editor.read('boss.ga-run'), /^const run = await evolve\(boss, \{ budget: 300 \}\);$/m);
    await editor.enter('after: run');
    await editor.command('Notebook: Execute Cell');
    await editor.shows(/from all 300 trials and those that it built on/);
    await editor.shot('gone-on');
    assert.equal(keyOfTune(), key);
  });
});
