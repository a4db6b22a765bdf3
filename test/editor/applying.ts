import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { tuning, UNITS } from '../data/game.ts';
import { useEditor } from '../support/editor.ts';
import { until } from '../support/project.ts';
import { itInAll } from '../support/tiers.ts';

const SAVED = `\uFEFF${UNITS.replace('ogre\n', 'géant\n').replaceAll('\n', '\r\n')}`;

describe("applying a result to the game's files", () => {
  const files = { ...tuning(), 'game/units.ini': SAVED };
  const editor = useEditor(({ write }) => Object.entries(files).forEach(([name, text]) => write(name, text)));
  const press = async () =>
    (await editor.outputs()).getByRole('button', { name: "Apply to the game's files" }).press('Enter');
  const hasNoStaleMark = async () =>
    assert.doesNotMatch(await (await editor.outputs()).locator('#container').innerText(), /Stale|earlier run/);

  it('shows a preview, changes only the values, says so, and can be undone', async () => {
    await editor.open('a.ga-run');
    await editor.toolbar('Run All');
    await until(() => existsSync(editor.path('x.patch')));
    const [{ genome }] = JSON.parse(editor.read('a.runs/tune.json')).result.finalists;
    await press();
    const preview = editor.page.locator('.bulk-edit-panel');
    await preview.getByText('units.ini').first().waitFor();
    await editor.shot('apply-preview');
    assert.equal(editor.read('game/units.ini'), SAVED);
    await preview.getByRole('button', { name: 'Apply' }).click();
    const wanted = SAVED.replace('30', genome.hp).replace('1.50', `${genome.speed}.0`);
    await until(() => editor.read('game/units.ini') === wanted, 'the file has the winner');
    await editor.open('a.ga-run');
    await editor.shows(`Applied: the game's files now have hp ${genome.hp} and speed ${genome.speed}`);
    await hasNoStaleMark();
    await editor.shot('applied');

    await editor.open('game/units.ini');
    await editor.page.locator('.view-line', { hasText: 'speed=' }).click();
    await editor.page.keyboard.press('Control+z');
    await editor.command('File: Save');
    await until(() => editor.read('game/units.ini') === SAVED, 'the file is as it was');
  });

  itInAll('leaves a file alone whose other bytes the editor would change', async () => {
    const bytes = Buffer.from(UNITS.replace('ogre\n', 'géant\n'), 'latin1');
    await editor.command('View: Close All Editors');
    editor.write('game/units.ini', bytes);
    await editor.open('a.ga-run');
    await editor.toolbar('Run All');
    await until(() => readFileSync(editor.path('x.patch')).includes(0xe9), 'the patch is new');
    await editor.shows('Go on from here');
    await press();
    await editor.notice('VS Code would change other bytes of units.ini too');
    assert.deepEqual(readFileSync(editor.path('game/units.ini')), bytes);
  });
});
