import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parsePage } from '../manual/pages.ts';
import { useEditor } from '../support/editor.ts';
import { ROOT, until } from '../support/project.ts';
import { describeInAll } from '../support/tiers.ts';

const notebookOf = (page) => parsePage(readFileSync(join(ROOT, 'docs', page), 'utf8')).notebook;

describeInAll('banks and hunts in the editor', () => {
  const editor = useEditor(({ write }) => {
    write('bank.ga-run', notebookOf('banks.md'));
    write('hunt.ga-run', notebookOf('exploits.md'));
  });

  async function run(name, text) {
    await editor.open(name);
    await editor.command('Notebook: Collapse All Cell Inputs');
    await editor.toolbar('Run All');
    await editor.shows(text);
  }

  it("shows the members of the square that is pressed on a bank's map, and copies them", async () => {
    await run('bank.ga-run', /The bank has 18 designs/);
    const outputs = await editor.outputs();
    await until(async () => {
      await outputs.locator('.mark-text.role-mark text').nth(4).dispatchEvent('pointerdown');
      return (await outputs.getByRole('combobox').inputValue()) === '4';
    }, 'the middle niche is chosen');
    await outputs.getByRole('button', { name: 'Copy the list of 2 designs as JSON' }).click();
    const { niches } = JSON.parse(editor.read('bank.runs/encounters-from-hard-to-easy-and-from-small-to-large.json'));
    const wanted = JSON.stringify(
      niches[4].members.map(({ genome }) => genome),
      null,
      2,
    );
    await until(async () => (await editor.page.evaluate('navigator.clipboard.readText()')) === wanted, 'it is copied');
  });

  it('lists the strongest builds, and claims no more than the hunt has shown', async () => {
    await run('hunt.ga-run', /in the worst case found, wanted at most 60%: missed/);
    const worst = await editor.shows(/^(?=.*oil)(?=.*flame)(?=.*wind)/);
    assert.equal(await worst.locator('..').locator('.missed').count(), 1);
    await editor.shows(/No case with won above 60% was found in [\d,]+ trials/);
  });
});
