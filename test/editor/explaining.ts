import assert from 'node:assert/strict';
import { useEditor } from '../support/editor.ts';
import { notebook, until } from '../support/project.ts';
import { describeInAll } from '../support/tiers.ts';

const BOSS = notebook({
  Tune: `const boss = problem({ genome: gene.object({ hp: gene.int(1000, 9000, { step: 50 }), speed: gene.real(0, 1) }),
  fitness: ({ hp, speed }, { rng }) => ({ won: rng.chance(1 - hp / 10000 - speed / 10) }), goal: { won: target(0.5, { within: 0.06 }) } });
const run = await evolve(boss, { budget: 8000 });`,
});

describeInAll('explaining in the editor', () => {
  const editor = useEditor(({ write }) => write('boss.ga-run', BOSS));
  async function saved(text) {
    await until(() => editor.isDirty());
    await editor.command('File: Save');
    await until(() => text.test(editor.read('boss.ga-run')));
  }

  it("writes a winner's explain cell, whose sliders work by keyboard and write a measure cell", async () => {
    await editor.open('boss.ga-run');
    await editor.toolbar('Run All');
    await editor.shows(/won is .*fresh trials/);
    const frame = await editor.outputs();
    await frame.getByRole('button', { name: 'Make an explain cell' }).press('Enter');
    await saved(
      /%% Explain boss\nimport \{ explain \}.*\n\nawait explain\(boss, run.best.genome, \{ after: run, budget: 8000 \}\);/,
    );
    await editor.enter('await explain');
    await editor.command('Notebook: Execute Cell');
    await editor.shows(/hp matters most/);

    const [slider, field] = [frame.getByRole('slider', { name: 'hp' }), frame.getByRole('spinbutton', { name: 'hp' })];
    const estimate = frame.locator('.what-if tbody td').nth(1);
    const [hp, before] = [Number(await field.inputValue()), await estimate.textContent()];
    for (const key of ['PageDown', 'PageDown', 'PageDown', 'ArrowUp']) await slider.press(key);
    assert.equal(await field.inputValue(), String(hp - 1450));
    assert.ok(parseFloat(await estimate.textContent()) > parseFloat(before) + 5);
    await editor.shot('explain-light');
    await editor.setSettings({ 'workbench.colorTheme': 'Default Dark Modern' });
    await frame.locator('body.vscode-dark').waitFor({ state: 'attached' });
    await editor.shot('explain-dark');
    await editor.setSettings({});

    await frame.getByRole('button', { name: 'Make a measure cell' }).press('Enter');
    await saved(
      new RegExp(
        `%% Measure boss\\nawait measure\\(boss, \\[\\{ hp: ${hp - 1450}, speed: [\\d.]+ \\}\\], \\{ trials: \\d+ \\}\\);`,
      ),
    );
  });
});
