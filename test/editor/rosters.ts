import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { useEditor } from '../support/editor.ts';
import { ROOT, until } from '../support/project.ts';
import { describeInAll } from '../support/tiers.ts';

describeInAll('a roster in the editor', () => {
  const editor = useEditor(({ folder }) =>
    cpSync(join(ROOT, 'samples/roster'), folder, { recursive: true, filter: (path) => !path.includes('.cache') }),
  );

  it("shows the sample's diagnosis and patch from its records, in light and dark", async () => {
    await editor.open('roster.ga-run');
    for (const theme of ['Light', 'Dark']) {
      await editor.setSettings({ 'workbench.colorTheme': `Default ${theme} Modern` });
      await editor.command('Notebook: Collapse All Cell Inputs');
      const outputs = await editor.outputs();
      const title = 'Matchups, in %';
      const grid = outputs.locator('figure', { hasText: title }).first();
      await editor.page.mouse.move(420, 600);
      await until(async () => {
        const box = (await grid.count()) > 0 ? await grid.boundingBox() : null;
        if (box && box.y > 250 && box.y < 650) return true;
        await editor.page.mouse.wheel(0, box && box.y <= 250 ? -200 : 200);
      }, `${title} is on screen`);
      await until(async () => (await grid.locator('.mark-text.role-mark text').count()) === 12 * 11);
      await editor.shot(`roster-${theme}`);
    }
    const notes = (await editor.outputs()).locator('.notes');
    await notes.getByText(/^Ogre: cost 260 → \d+\. It was winning \d+% of its fights/).waitFor({ state: 'attached' });
    await notes.getByText('Copy').dispatchEvent('click');
    const copied = () => editor.page.evaluate(() => navigator.clipboard.readText());
    await until(async () => (await copied()).startsWith('# Patch notes'));
    assert.equal(await copied(), editor.read('patch-notes.md'));
    await editor.setSettings({});
  });
});
