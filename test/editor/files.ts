import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { useEditor } from '../support/editor.ts';
import { closedGate, GATE } from '../support/gates.ts';
import { notebook, until } from '../support/project.ts';

const TUNED = notebook({
  Game: `
import { edge } from './game.ts';
const coin = problem({ genome: gene.object({ bias: gene.real(0, 1) }), params: { ratio: 0.4 },
  fitness: ({ bias }, { rng }) => ({ won: rng.chance(bias * edge) }),
  goal: ({ ratio }) => ({ won: target(ratio, { within: 0.08 }) }) });`,
  Tune: 'await evolve(coin, { budget: 4000 });',
});

const SPELLINGS = {
  'empty.ga-run': '',
  'crlf.ga-run': '// %% [markdown]\r\n// # Hi\r\n\r\n// %% One\r\nconsole.log("ran");\r\n',
  'mark.ga-run': '\uFEFFconsole.log("ran");\n\n\n//%%   Odd  \nconsole.log(2)',
};

describe('notebooks and records in the editor', () => {
  const editor = useEditor(async ({ write, json, path, commit }) => {
    write('a.ga-run', TUNED);
    write('game.ts', 'export const edge = 0.9;');
    write('conflict.ga-run', '// %%\n<<<<<<< HEAD\none();\n=======\ntwo();\n>>>>>>> other\n');
    for (const [name, text] of Object.entries(SPELLINGS)) write(name, text);
    await json('a.ga-run');
    rmSync(path('a.runs/.cache'), { recursive: true });
    commit();
  });
  const clipboard = () => editor.page.evaluate(() => navigator.clipboard.readText());
  const isStale = async () => (await (await editor.outputs()).getByText('Stale:').count()) > 0;

  for (const [name, text] of Object.entries(SPELLINGS)) {
    it(`keeps the bytes of ${name} through open, run and save`, async () => {
      await editor.open(name);
      await editor.toolbar('Run All');
      if (text) await editor.shows('ran');
      assert.equal(await editor.isDirty(), false);
      if (text) {
        await editor.enter('"ran"');
        await editor.page.keyboard.type(' ');
        await until(editor.isDirty);
        await editor.page.keyboard.press('Backspace');
      }
      await editor.page.keyboard.press('Control+s');
      await until(async () => !(await editor.isDirty()));
      assert.equal(editor.read(name), text);
      await editor.command('View: Close All Editors');
    });
  }

  it('names the line of a conflict marker, and opens no empty notebook', async () => {
    await editor.page.locator('.explorer-folders-view').getByText('conflict.ga-run').click();
    await editor.page.getByText('git conflict marker on line 2').first().waitFor();
    assert.equal(await editor.cells.count(), 0);
    await editor.page.getByRole('button', { name: 'Open in Text Editor' }).click();
    await editor.page.locator('.view-line', { hasText: 'two();' }).waitFor();
    await editor.command('View: Close All Editors');
  });

  it("draws a fresh clone's records under their cell, without running code", async () => {
    await editor.open('a.ga-run');
    const summary = await editor.shows('from its record');
    await editor.frameWith('svg.marks');
    const cell = await editor.cells.filter({ hasText: 'await evolve' }).locator('.monaco-editor').boundingBox();
    assert.ok((await summary.boundingBox()).y > cell.y);
    assert.equal(await editor.isDirty(), false);
    assert.equal(await editor.page.locator('.codicon-notebook-state-success').count(), 0);
  });

  it('draws in the present theme', async () => {
    const label = (await editor.outputs()).locator('svg.marks .role-axis-title text').first();
    const inks = [await label.getAttribute('fill')];
    for (const theme of ['Dark Modern', 'Dark High Contrast', 'Light Modern']) {
      await editor.command('Preferences: Color Theme');
      await editor.pick(theme);
      await until(async () => (await label.getAttribute('fill')) !== inks.at(-1));
      inks.push(await label.getAttribute('fill'));
    }
    assert.equal(new Set(inks).size, 3);
  });

  it('shows tooltips, copies the winner, and saves a chart and its data', async () => {
    const frame = await editor.outputs();
    await frame.locator('svg.marks .mark-symbol.role-mark path').first().hover({ force: true });
    await frame.locator('#vg-tooltip-element.visible', { hasText: 'Generation' }).waitFor();
    const { genome } = JSON.parse(editor.records()['tune.json']).result.finalists[0];
    await frame.getByText('Copy JSON').click();
    // The clipboard may still hold what an earlier test copied.
    await until(async () => (await clipboard()).startsWith('{'));
    assert.deepEqual(JSON.parse(await clipboard()), genome);
    await frame.getByText('Copy TypeScript').click();
    await until(async () => (await clipboard()) === `const winner = { bias: ${genome.bias} } as const;`);
    for (const [button, content] of [
      ['SVG', /^<svg.*Generation/s],
      ['CSV', /^Generation,won: Champion/],
    ]) {
      await frame.getByText(button, { exact: true }).first().click();
      await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
      await until(() => editor.git('status', '--porcelain').includes(`won.${button.toLowerCase()}`));
      await until(() => content.test(editor.read(`won.${button.toLowerCase()}`)));
    }
  });

  it('marks records stale for an edited import, data or code, and not for a comment', async () => {
    editor.edit('game.ts', '0.9', '0.8');
    await editor.shows('Stale: game.ts has changed');
    editor.edit('game.ts', '0.8', '0.9');
    await until(async () => !(await isStale()));
    await editor.enter('await evolve');
    await editor.page.keyboard.press('Control+Home');
    await editor.page.keyboard.insertText('Math.random();\n');
    await editor.shows('Stale: the code has changed');
    await editor.page.keyboard.press('Control+Home');
    await editor.page.keyboard.type('// ');
    await until(async () => !(await isStale()));
    await editor.command('File: Save');
  });

  it('names the line of a conflict marker in a record', async () => {
    const text = editor.read('a.runs/tune.json');
    editor.edit('a.runs/tune.json', '  "kind"', '<<<<<<< HEAD\n  "kind"');
    await editor.shows('tune.json has a git conflict marker on line 4');
    editor.write('a.runs/tune.json', text);
    await editor.shows('from its record');
  });

  it('writes and runs a sweep from the panel', async () => {
    await editor.toolbar('Sweep');
    const panel = await editor.frameWith('input[aria-label=ratio]');
    const fill = (name, text) => panel.locator(`input[aria-label=${name}]`).fill(text);
    assert.match(await panel.locator('meta[http-equiv]').first().getAttribute('content'), /^default-src 'none'/);
    await fill('ratio', '0.3, 0.6');
    await fill('seeds', '2');
    await fill('mutation', '1.5');
    await panel.getByText('mutation is a chance').waitFor();
    await fill('mutation', '');
    await fill('budget', '4000');
    await panel.getByText('2 points, 4 runs, up to 16,000 trials').waitFor();
    await editor.shot('panel');
    await panel.getByRole('button', { name: 'Run' }).first().click();
    await editor.shows('2 points × 2 seeds');
    assert.match(
      editor.read('a.ga-run'),
      /await sweep\(coin, \{ budget: 4000, over: \{ params: \{ ratio: \[0.3, 0.6\]/,
    );
    assert.equal((await editor.run('verify', 'a.ga-run')).code, 0);
  });

  it("turns a sweep's point into an evolve cell", async () => {
    await editor.command('View: Close Editors in Other Groups');
    await editor.command('Notebook: Collapse All Cell Inputs');
    await (await editor.outputs()).getByText('evolve', { exact: true }).last().dispatchEvent('click');
    await until(editor.isDirty);
    await editor.command('File: Save');
    await until(() =>
      /await evolve\(coin, \{ seed: \d, budget: 4000, params: \{ ratio: 0.6 \} \}\)/.test(editor.read('a.ga-run')),
    );
  });

  it('does not take a first run for stale when a file appears while it lasts', async () => {
    await editor.command('View: Close All Editors');
    const gate = closedGate();
    editor.write('rows.csv', 'n\n1\n');
    editor.write(
      'first.ga-run',
      notebook({
        Slow: `${GATE}
while (isClosed(${gate.id})) await new Promise((resolve) => setTimeout(resolve, 20));
await measure(problem({ genome: gene.int(1, 9), deterministic: true, fitness: (x) => x + 700 }), [1]);`,
        Say: "console.log('rows: ' + (await readTable('rows.csv', { n: 'number' })).length);",
      }),
    );
    await editor.open('first.ga-run');
    // By the end of this, the editor has seen that the notebook has no records.
    await editor.command('Notebook: Execute Cell');
    await editor.page.locator('.codicon-notebook-state-success').first().waitFor();
    await editor.toolbar('Run All');
    await editor.page.locator('.codicon-notebook-state-executing').first().waitFor();
    // A file's change makes the editor look at every notebook on screen, and the other one shows when it has.
    await editor.command('View: New Editor Group to the Right');
    await editor.open('a.ga-run');
    await editor.shows('won is');
    editor.write('game.log', '');
    editor.edit('game.ts', '0.9', '0.7');
    await editor.shows('game.ts has changed');
    await editor.command('View: Close All Editors in Group');
    await gate.open();
    await editor.shows('rows: 1');
    // This mark comes after any false one, which would have put the record in the place of the run's own output.
    editor.write('rows.csv', 'n\n1\n2\n');
    await editor.shows('rows.csv has changed');
    const frame = await editor.frameWith('#container :text("fitness is 701")');
    assert.equal(await frame.getByText('from its record').count(), 0);
  });
});
