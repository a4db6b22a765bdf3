// Which cell a record is shown under, after the notebook was edited.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { notebook, project } from '../support/project.ts';

const GAME = 'const game = problem({ genome: gene.int(1, 3), deterministic: true, fitness: (x) => x });';
const call = (name, genome) => `await measure(game, [${genome}], { name: '${name}' });`;
const [ONE, TWO] = [call('one', 1), call('two', 2)];
const source = (cells, title) =>
  notebook({ Game: GAME }) + cells.map((text) => `\n// %%${title(text)}\n${text}\n`).join('');

for (const [sort, title] of Object.entries({
  untitled: () => '',
  titled: (text) => ` Cell ${/one|two|show/.exec(text)}`,
})) {
  describe(`a record of a cell that is ${sort}`, () => {
    const { json, run, write, read, edit, path } = project({ 'a.ga-run': source([ONE, TWO], title) });
    before(async () => {
      await json('a.ga-run');
      rmSync(path('a.runs/.cache'), { recursive: true });
    });

    /** For each of the cells, and then for the end of the report, the records that are shown there. */
    async function shownUnder(cells) {
      write('a.ga-run', source(cells, title));
      await run('report', 'a.ga-run');
      const [page] = read('a.report.html').split('</main>');
      const parts = page.split(/<details class="code">|<h2>Records whose cells are gone/).slice(3);
      return parts.map((part) => (part.match(/(?<=">(Warning: The record )?)(one|two)(?=: |\.json)/g) ?? []).join());
    }

    it('stays with it when another is duplicated or it is edited', async () => {
      assert.deepEqual(await shownUnder([ONE, ONE, TWO]), ['one', '', 'two']);
      assert.deepEqual(await shownUnder([call('one', 3), TWO]), ['one', 'two']);
      assert.deepEqual(await shownUnder([call('one', '3 +'), TWO]), ['one', 'two']);
    });

    it('goes under no other when it is deleted', async () => {
      assert.deepEqual(await shownUnder([TWO]), ['two', 'one']);
      assert.deepEqual(await shownUnder([ONE, 'show(1);']), ['one', '', 'two']);
    });

    it('is named there when it has a conflict', async () => {
      edit('a.runs/one.json', /^ {2}"code".*\n/m, '<<<<<<< HEAD\n$&=======\n  "code": "0",\n>>>>>>> other\n');
      assert.deepEqual(await shownUnder([ONE, TWO]), ['one', 'two']);
    });
  });
}
