// From the starter to a sweep, without writing code, and on to a commit and a report.
import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { useEditor } from '../support/editor.ts';
import { notebook, until } from '../support/project.ts';
import { describeInAll } from '../support/tiers.ts';

const FRONT = notebook({
  Front: `const trade = problem({ genome: gene.real(0, 1), deterministic: true, fitness: (x) => ({ fun: x, cost: x * x }),
  goal: { fun: maximize(), cost: minimize() } });
const run = await evolve(trade, { algorithm: 'nsga2', budget: 400 });`,
  Chart: `show({ title: 'Mine', mark: 'bar', data: { values: [{ n: 7 }] }, encoding: { y: { field: 'n', type: 'quantitative' } } });
console.log('printed ' + run.trials);`,
});

describeInAll('sweeping and sharing in the editor', () => {
  const editor = useEditor(async ({ run, json, write, path, git }) => {
    await run('new');
    write('front.ga-run', FRONT);
    await json('front.ga-run');
    rmSync(path('front.runs/.cache'), { recursive: true });
    git('init', '-q');
  });
  const panelWith = (text) => editor.frameWith(`body:has(footer) :text(${JSON.stringify(text)})`);
  const field = async (name) =>
    (await editor.frameWith(`input[aria-label=${name}]`)).locator(`input[aria-label=${name}]`);
  const fill = async (name, text) => (await field(name)).fill(text);
  const runButton = (panel) => panel.locator('footer vscode-button');
  const record = () => JSON.parse(editor.read('balance.runs/sweep-encounter.json'));

  it("shows a clone's own charts, marks what is not recorded, and explains any point of a front", async () => {
    await editor.page.setViewportSize({ width: 1400, height: 2000 });
    await editor.open('front.ga-run');
    await editor.command('Notebook: Collapse All Cell Inputs');
    const frame = await editor.frameWith('figure.own svg text:text("Mine")');
    await editor.shows("Not recorded: this cell's printed text");
    const list = frame.getByRole('combobox', { name: 'Choose a point' });
    await list.press('Home');
    await list.press('ArrowDown');
    await frame.getByRole('button', { name: 'Copy the point 2 as JSON' }).click();
    await frame.getByText('✓ Copied').waitFor();
    await editor.shot('front');
    await editor.toolbar('Run All');
    await editor.shows(/printed \d+/);
    await until(async () => (await frame.getByText('Not recorded').count()) === 0);
    assert.equal(await frame.locator('figure.own').count(), 1);
    await list.selectOption('2');
    await frame.getByRole('button', { name: 'Make an explain cell of the point 3' }).click();
    await until(editor.isDirty);
    await editor.command('File: Save');
    const genome = JSON.parse(editor.read('front.runs/front.json'))
      .result.finalists.map((one) => one.genome)
      .sort((a, b) => a - b)[2];
    await until(() => editor.read('front.ga-run').includes(`await explain(trade, ${genome}, { after: run });`));
    await editor.page.setViewportSize({ width: 1400, height: 1300 });
  });

  it('says that there is no commit to compare with, and shows how to add a param', async () => {
    // The toolbar needs the room.
    await editor.command('View: Toggle Primary Side Bar Visibility');
    await editor.toolbar('Compare with HEAD');
    await editor.notice('this repository has no commit yet');
    await editor.command('Notifications: Clear All Notifications');
    await editor.toolbar('Sweep');
    await (await panelWith('This problem has no params')).getByText('params: { winRatio: 0.35 }').waitFor();
    await editor.command('View: Close Editors in Other Groups');
  });

  it('shows its report in the editor, and saves from there', async () => {
    await editor.open('front.ga-run');
    await editor.command('ga-run: Export Report');
    await editor.page.locator('.notification-toast').getByRole('button', { name: 'Open' }).click();
    const report = await editor.frameWith('main figure.own svg');
    await editor.shot('report');
    await report.locator('figure.own').getByText('CSV').dispatchEvent('click');
    await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
    await until(() => existsSync(editor.path('Mine.csv')) && editor.read('Mine.csv') === 'n\n7\n');
    await editor.command('View: Close All Editors');
  });

  it("sweeps the starter's win ratio: it counts the cells above, and a double click adds one cell, in view", async () => {
    await editor.json('balance.ga-run');
    // Only stale records are played again.
    editor.edit('balance.ga-run', /^const /m, 'Math.random();\nconst ');
    const above = Object.values(editor.records('balance')).reduce(
      (all, text) => all + JSON.parse(text).result.trials,
      0,
    );
    await editor.open('balance.ga-run');
    await editor.toolbar('Sweep');
    await fill('winRatio', '0,3');
    await panelWith('is 0,3 one number or two?');
    await fill('winRatio', '30%, 60%');
    await fill('budget', '2,000');
    await fill('population', '10');
    await fill('seeds', '2');
    const panel = await panelWith(
      `2 points, 4 runs, up to 8,000 trials. The cells above run first, and take about ${above.toLocaleString('en-US')} trials.`,
    );
    await editor.shot('panel-new');
    await runButton(panel).dblclick();
    const status = await editor.shows('2 points × 2 seeds');
    await until(async () => {
      const box = await status.boundingBox();
      return box && box.y > 0 && box.y < 1200;
    }, 'the sweep is on screen');
    const [, ...calls] = editor.read('balance.ga-run').replace(/\s+/g, ' ').split('await sweep');
    assert.equal(calls.length, 1);
    assert.match(calls[0], /population: 10, budget: 2000, over: \{ params: \{ winRatio: \[0.3, 0.6\] \} \}, seeds: 2/);
  });

  it('keeps what was typed over a reload, and changes that sweep in its cell', async () => {
    const before = record();
    await panelWith('Change "Sweep encounter"');
    await fill('population', '10, 20');
    await panelWith('4 points, 4 runs, up to 8,000 trials. That leaves out 4 runs done already.');
    await Promise.all([editor.page.waitForEvent('load'), editor.command('Developer: Reload Window')]);
    const panel = await panelWith('4 points, 4 runs');
    await editor.shot('panel-reloaded');
    await panel.locator('footer').evaluate((footer) => {
      window.said = [];
      new MutationObserver(() => window.said.push(footer.innerText)).observe(footer, {
        childList: true,
        subtree: true,
      });
    });
    await runButton(panel).click();
    await editor.shows('4 points × 2 seeds');
    assert.ok((await panel.evaluate(() => window.said)).some((text) => /Running: \d+%/.test(text)));
    assert.equal(editor.read('balance.ga-run').match(/await sweep/g).length, 1);
    const digests = ({ points }) => points.flatMap(({ runs }) => runs.map(({ digest }) => digest));
    assert.deepEqual(digests({ points: record().points.filter(({ at }) => at.includes(10)) }), digests(before));
  });

  it('opens on the sweep that a notebook has', async () => {
    await editor.command('View: Close All Editors');
    await editor.open('balance.ga-run');
    await editor.toolbar('Sweep');
    await panelWith('4 points. Every run is done already');
    assert.equal(await (await field('winRatio')).inputValue(), '0.3, 0.6');
  });

  it('says why it cannot list a sweep', async () => {
    await editor.command('View: Close All Editors');
    editor.write(
      'other.ga-run',
      `${FRONT}\n// %% Sizes\nconst sizes = [4, 8];\nawait sweep(trade, { over: { population: sizes } });\n`,
    );
    await editor.open('other.ga-run');
    await editor.toolbar('Sweep');
    await panelWith('is not listed, since its options hold sizes, which is code and not a plain value');
  });

  it('compares with HEAD in a table', async () => {
    await editor.command('View: Close All Editors');
    editor.commit();
    editor.edit('front.ga-run', 'budget: 400', 'budget: 600');
    editor.edit('front.ga-run', '%% Front', '%% Trade');
    await editor.json('front.ga-run');
    editor.edit('front.ga-run', 'x * x', 'x ** 3');
    await editor.open('front.ga-run');
    await editor.command('ga-run: Compare with HEAD');
    const page = await editor.frameWith('main summary :text("renamed from front")');
    assert.deepEqual(await page.locator('tr', { hasText: 'settings.budget' }).locator('td').allTextContents(), [
      'settings.budget',
      '400',
      '600',
    ]);
    await page.locator('details', { hasText: 'renamed from front' }).getByText('Stale: the code has changed').waitFor();
  });
});
