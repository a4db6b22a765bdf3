// Typing markers, pasting cells, moving a notebook, and the mark on an output that is out of date.
import assert from 'node:assert/strict';
import { useEditor } from '../support/editor.ts';
import { notebook, until } from '../support/project.ts';
import { describeInAll } from '../support/tiers.ts';

const CHART =
  "show({ mark: 'bar', data: { values: [{ n }] }, encoding: { y: { field: 'n', type: 'quantitative' } } });";

describeInAll('editing a notebook', () => {
  const editor = useEditor(({ write }) => {
    write('typed.ga-run', '// %%\nconst first = 1;\n');
    write('pasted.ga-run', '// %% One\nconst one = 1;\n');
    write('game.ts', 'export const n = 7;');
    write('deep/keep.txt', '');
    write('moved.ga-run', notebook({ Game: "import { n } from './game.ts';\nconsole.log('n is ' + n);" }));
    write(
      'stale.ga-run',
      notebook({
        Top: 'const n = 1;',
        Out: `console.log('line ' + n);\n${CHART}\nshow([{ n }]);`,
        Below: "console.log('below ' + n);",
      }),
    );
  });
  const titled = (title) => editor.page.locator('.cell-statusbar-container', { hasText: title }).waitFor();
  async function savedAs(name, text) {
    await editor.command('File: Save');
    await until(() => editor.read(name) === text, text).catch(() => assert.equal(editor.read(name), text));
  }
  const hasCursorIn = (text) => editor.cells.filter({ hasText: text }).locator('.monaco-editor.focused').waitFor();

  it('titles a cell by a marker that is typed on its first line, and starts one by a marker further down', async () => {
    const { keyboard } = editor.page;
    await editor.open('typed.ga-run');
    await editor.enter('first');
    for (const key of ['Control+Home', 'Enter', 'ArrowUp']) await keyboard.press(key);
    await keyboard.type('// %% The start');
    await keyboard.press('ArrowDown');
    await titled('The start');
    await keyboard.press('Control+End');
    await keyboard.type('\n// %% The end\n');
    await titled('The end');
    await editor.cells.nth(1).locator('.monaco-editor.focused').waitFor();
    await keyboard.insertText('void first;');
    await savedAs('typed.ga-run', '// %% The start\nconst first = 1;\n\n// %% The end\nvoid first;\n');
  });

  it('leaves the cursor at the end of what was pasted', async () => {
    await editor.open('pasted.ga-run');
    await editor.enter('one');
    await editor.page.evaluate((text) => navigator.clipboard.writeText(text), '\n// %% Two\nconst two = 2');
    await editor.page.keyboard.press('Control+v');
    await titled('Two');
    await hasCursorIn('two');
    await editor.page.keyboard.insertText('2;');
    await savedAs('pasted.ga-run', '// %% One\nconst one = 1;\n\n// %% Two\nconst two = 22;\n');
  });

  it('names the imports that a move breaks, and mends them', async () => {
    await editor.rename('moved.ga-run', 'deep/moved.ga-run');
    await editor.notice('moved.ga-run has moved away from what it imports or reads: ./game.ts');
    await editor.page.getByRole('button', { name: 'Update the Paths' }).click();
    await until(() => editor.read('deep/moved.ga-run').includes("'../game.ts'"));
    assert.equal((await editor.run('run', 'deep/moved.ga-run')).stdout, 'n is 7\n');
  });

  it('puts the stale mark above the outputs, and over none of them', async () => {
    await editor.open('stale.ga-run');
    await editor.toolbar('Run All');
    await editor.shows('below 1');
    await editor.enter('const n');
    await editor.page.keyboard.insertText(' Math.random();');
    const frame = await editor.frameWith(':text("from an earlier run")');
    await frame.locator('svg.marks').waitFor();
    const boxes = async (locator) =>
      (await Promise.all((await locator.all()).map((one) => one.boundingBox()))).filter((box) => box?.height > 0);
    await until(async () => {
      const all = [
        ...(await boxes(frame.locator('.output'))),
        ...(await boxes(editor.cells.locator('.cell-editor-container'))),
      ].sort((a, b) => a.y - b.y);
      return all.length === 10 && all.slice(1).every(({ y }, i) => y >= all[i].y + all[i].height - 1);
    }, 'nothing overlaps');
  });
});
