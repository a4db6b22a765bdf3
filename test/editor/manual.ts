import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { appears, retried, useEditor } from '../support/editor.ts';
import { until } from '../support/project.ts';
import { describeInAll } from '../support/tiers.ts';

describeInAll('the manual in the editor', () => {
  const editor = useEditor(() => {});
  const INDEX = 'h1#the-ga-run-manual';
  const closeAll = async () => {
    await editor.command('View: Close All Editors');
    await until(async () => (await editor.page.locator('.tab').count()) === 0, 'the editors close');
  };
  /** Clicks until it takes: a page that is still being set up, or is drawn anew, drops a click. */
  const clickUntil = (find, result) =>
    retried(async (ms) => {
      await (await find()).click({ timeout: ms }).catch(() => {});
      return appears(result, 2 * ms);
    }, 'the click takes');
  const tab = (name) => editor.page.locator('.tab.active', { hasText: name });

  it('opens from the walkthrough', async () => {
    await editor.command('Welcome: Open Walkthrough');
    await editor.pick('Balance a game with ga-run');
    const step = editor.page.locator('.getting-started-step', { hasText: 'Read the manual' });
    await clickUntil(() => step, step.and(editor.page.locator('.expanded')));
    await clickUntil(() => step.getByText('Open Manual'), tab('README.md'));
    await editor.frameWith(INDEX);
  });

  it("opens by its command, and leads to a job's page with its picture", async () => {
    await closeAll();
    await editor.command('ga-run: Open Manual');
    await clickUntil(async () => (await editor.frameWith('a')).getByText('Patch a roster'), tab('rosters.md'));
    await until(async () => {
      const frame = await editor.frameWith('h1#patch-a-roster');
      return frame.evaluate(`document.querySelector('img').naturalWidth > 0`).catch(() => false);
    }, 'the picture is loaded');
  });

  it('offers a copy of a sample that a page links to', async () => {
    const offer = editor.page.getByRole('button', { name: 'Copy to My Folder' });
    await clickUntil(
      async () => (await editor.frameWith('h1#patch-a-roster')).locator('a[href$="roster.ga-run"]').first(),
      offer,
    );
    await offer.click();
    await until(() => existsSync(editor.path('roster/roster.runs/rebalance.json')), 'the sample is copied');
    await until(async () => {
      const labels = await editor.page
        .locator('.tab .monaco-icon-label', { hasText: 'roster.ga-run' })
        .evaluateAll((all) => all.map((one) => one.ariaLabel));
      return labels.length === 1 && labels[0].includes(editor.folder);
    }, 'only the copy is open');
  });

  it("names the command on the extension's own page, which has no link or picture to break", async () => {
    await closeAll();
    await editor.command('Extensions: Show Installed Extensions');
    const entry = editor.page.locator('.extension-list-item .name', { hasText: 'ga-run' }).first();
    await clickUntil(() => entry, tab('Extension: ga-run'));
    const frame = await editor.frameWith('td :text("ga-run: Open Manual")');
    assert.equal(await frame.locator('img, a:not(#scroll-to-top)').count(), 0);
  });
});
