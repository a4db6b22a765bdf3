// What git and the explorer do to an open notebook.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { useEditor } from '../support/editor.ts';
import { notebook, until } from '../support/project.ts';
import { describeInAll } from '../support/tiers.ts';

const TEAM = notebook({
  Game: `import { top } from './game.ts';
const [{ bonus }] = await readTable('units.csv', { bonus: 'number' });
const game = problem({ genome: gene.int(1, top), deterministic: true, fitness: (x) => x + bonus });`,
  Tune: 'const [one] = await measure(game, [top]);',
  Say: "console.log('scored ' + one.metrics.fitness.mean);",
});
const withCell = (title) => `${TEAM}\n// %% ${title}\nawait measure(game, [1], { name: '${title}' });\n`;

describeInAll('an open notebook, with git turned on', () => {
  const editor = useEditor(async ({ write, json, commit, git }) => {
    write('.vscode/settings.json', '{ "git.enabled": true }');
    write('a.ga-run', TEAM);
    write('game.ts', 'export const top = 3;');
    write('units.csv', 'bonus\n10\n');
    await json('a.ga-run');
    commit();
    git('branch', '-M', 'main');
    const branches = {
      stronger: ['units.csv', 'bonus\n20\n'],
      theirs: ['a.ga-run', withCell('theirs')],
      ours: ['a.ga-run', withCell('ours')],
    };
    for (const [name, [file, text]] of Object.entries(branches)) {
      git('checkout', '-qb', name, 'main');
      write(file, text);
      await json('a.ga-run');
      commit();
    }
    git('checkout', '-q', 'main');
  });
  const count = async (text) => (await editor.outputs()).locator('#container').getByText(text).count();
  const MARK = 'from an earlier run';
  async function runAll(text) {
    await editor.toolbar('Run All');
    await editor.shows(text);
    await until(
      async () =>
        (await count(MARK)) === 0 && (await editor.page.locator('.codicon-notebook-state-executing').count()) === 0,
    );
  }
  /** Takes back every edit, through git. */
  async function restore(text) {
    await editor.command('File: Save');
    await until(async () => !(await editor.isDirty()));
    editor.git('checkout', '-q', '.');
    await editor.cells.filter({ hasText: text }).waitFor();
  }
  async function runCell(text) {
    await editor.enter(text);
    await editor.page.keyboard.press('Control+Enter');
  }

  it('marks a log when the branch is switched, and unmarks it on the way back', async () => {
    await editor.open('a.ga-run');
    await runAll('scored 13');
    editor.git('checkout', '-q', 'stronger');
    await editor.shows('fitness is 23');
    await editor.shows(`${MARK}: units.csv has changed`);
    await editor.shot('stale-log');
    editor.git('checkout', '-q', 'main');
    await until(async () => (await count(MARK)) === 0);
  });

  it('saves an edited import and an edited sheet before it runs', async () => {
    for (const [file, typed] of Object.entries({ 'game.ts': 'export const top = 4;', 'units.csv': 'bonus\n30' })) {
      await editor.open(file);
      await editor.page.locator('.editor-instance .monaco-editor .view-line').first().click();
      await editor.page.keyboard.press('Control+a');
      await editor.page.keyboard.insertText(typed);
      await editor.page.locator('.tab.dirty', { hasText: file }).waitFor();
    }
    await editor.open('a.ga-run');
    await runAll('scored 34');
    assert.equal(await editor.isDirty(), false);
    await editor.command('View: Close Other Editors in Group');
  });

  it('marks a log after a cell above is run again, and after one fails', async () => {
    await editor.enter('const [one]');
    await editor.page.keyboard.insertText(' one.metrics.fitness.mean++;');
    await runCell('const [one]');
    await editor.shows(`${MARK}: the code has changed`);
    await runAll('scored 35');
    editor.write('units.csv', 'bonus\nmany\n');
    await editor.toolbar('Run All');
    await editor.shows('is not a number');
    await editor.shows(`${MARK}: a cell above has failed`);
    await restore(/\[top\]\);(?!.*mean)/);
    await runAll('scored 13');
  });

  it("shows a cell's result under neither its copy nor, once it is deleted, another cell", async () => {
    await editor.enter('const [one]');
    await editor.command('Notebook: Copy Cell Down');
    await until(async () => (await editor.cells.filter({ hasText: 'const [one]' }).count()) === 2);
    await editor.shows(MARK);
    await until(async () => (await count('fitness is 13')) === 1);
    for (const left of [1, 0]) {
      await editor.enter('const [one]');
      await editor.command('Notebook: Delete Cell');
      await until(async () => (await editor.cells.filter({ hasText: 'const [one]' }).count()) === left);
    }
    await editor.command('View: Focus Problems');
    await editor.page.locator('.markers-panel').getByText('No cell of a.ga-run makes this record').waitFor();
    assert.equal(await count('fitness is 13'), 0);
    await editor.command('View: Toggle Panel Visibility');
    await restore('const [one]');
    await editor.shows('fitness is 13');
  });

  it('says so when a merge leaves conflict markers, offers editors, and neither runs nor overwrites', async () => {
    editor.git('checkout', '-q', 'ours');
    await editor.cells.filter({ hasText: "'ours'" }).waitFor();
    assert.throws(() => editor.git('merge', 'theirs'));
    const merged = editor.read('a.ga-run');
    await editor.notice(/git conflict marker on line \d+/);
    await until(async () => (await editor.cells.count()) === 0);
    await editor.frameWith('h1:text("This file cannot be shown")');
    await editor.shot('conflict');
    await editor.command('Notifications: Clear All Notifications');
    await editor.command('File: Save');
    await editor.command('ga-run: Run Fresh');
    await editor.page.getByRole('button', { name: 'Open in Text Editor' }).waitFor();
    await editor.page.getByRole('button', { name: 'Open in Merge Editor' }).click();
    await editor.page.locator('.merge-editor').waitFor();
    assert.deepEqual(Object.keys(editor.records()), ['ours.json', 'theirs.json', 'tune.json']);
    assert.equal(editor.read('a.ga-run'), merged);
  });

  it('shows and runs its cells again once the conflict is gone', async () => {
    await editor.command('View: Revert and Close Editor');
    editor.git('merge', '--abort');
    await editor.open('a.ga-run');
    await editor.shows('fitness is 13');
    await runAll('scored 13');
  });

  it('does not run cells with unsaved edits over such a file', async () => {
    await editor.enter("'ours'");
    await editor.page.keyboard.insertText(' // mine');
    await until(editor.isDirty);
    assert.throws(() => editor.git('merge', 'theirs'));
    await editor.notice('git conflict marker');
    await editor.command('Notifications: Clear All Notifications');
    await editor.toolbar('Run All');
    await editor.notice('git conflict marker');
    assert.deepEqual(Object.keys(editor.records()), ['ours.json', 'theirs.json', 'tune.json']);
    editor.git('merge', '--abort');
    await editor.command('Notifications: Clear All Notifications');
    await editor.command('View: Revert and Close Editor');
  });

  it('takes its records along when it is renamed or moved', async () => {
    const before = editor.records();
    editor.write('b.runs/old.json', 'stranded');
    for (const [from, to] of [
      ['a', 'b'],
      ['b', 'later/c'],
    ]) {
      await editor.rename(`${from}.ga-run`, `${to}.ga-run`);
      await until(
        () => !existsSync(editor.path(`${from}.runs`)) && existsSync(editor.path(`${to}.runs/.removed/old.json`)),
      );
      assert.deepEqual(editor.records(to), before);
    }
  });
});
