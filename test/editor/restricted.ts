import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { useEditor } from '../support/editor.ts';
import { notebook } from '../support/project.ts';

const MARKUP = '<img id=planted src=/planted onerror=alert(1)>';

describe('the editor in Restricted Mode', () => {
  const editor = useEditor(
    async ({ write, read, json, path }) => {
      const run = `
import { writeFileSync } from 'node:fs';
writeFileSync('ran', '');
await evolve(problem({ genome: gene.object({ NAME: gene.choice(['NAME', 'b']) }), deterministic: true,
  fitness: (g) => ({ NAME: g.NAME.length }), goal: { NAME: maximize() } }), { name: 'NAME', generations: 3 });`;
      write('a.ga-run', notebook({ Run: run }));
      await json('a.ga-run');
      rmSync(path('ran'));
      const record = JSON.parse(read('a.runs/NAME.json').replaceAll('NAME', MARKUP));
      write('a.runs/NAME.json', JSON.stringify({ ...record, spec: { data: { url: '/planted' } } }));
    },
    { isTrusted: false },
  );

  it('shows a hand-edited record as text, and loads nothing for it', async () => {
    const requests = [];
    editor.page.on('request', (request) => requests.push(request.url()));
    await editor.open('a.ga-run');
    const frame = await editor.frameWith('svg.marks');
    assert.equal(await frame.locator('summary strong').textContent(), MARKUP);
    await frame.locator('svg.marks .mark-symbol.role-mark path').first().hover({ force: true });
    await frame.locator('#vg-tooltip-element.visible').waitFor();
    assert.equal(await frame.locator('img').count(), 0);
    assert.deepEqual(
      requests.filter((url) => url.includes('planted')),
      [],
    );
  });

  it('runs no code, by any command', async () => {
    await editor.toolbar('Run All');
    await editor.page
      .locator('.monaco-dialog-box', { hasText: /trust/i })
      .getByRole('button', { name: 'Cancel' })
      .click();
    await editor.page.keyboard.press('F1');
    await editor.page.keyboard.insertText('ga-run: ');
    const rows = editor.page.locator('.quick-input-widget .monaco-list-row');
    await rows.filter({ hasText: 'Export Report' }).waitFor();
    assert.doesNotMatch((await rows.allTextContents()).join(), /Sweep|Run Fresh|Verify|HEAD/);
    await rows.filter({ hasText: 'Export Report' }).click();
    await editor.notice('Wrote a.report.html');
    assert.equal(editor.read('a.report.html').includes(MARKUP), false);
    assert.equal(existsSync(editor.path('ran')), false);
  });
});
