import assert from 'node:assert/strict';
import { appears, useEditor } from '../support/editor.ts';
import { notebook, until } from '../support/project.ts';

const FILES = {
  'game.ts':
    '/** Plays one round. */\nexport const round = (armour: number, luck: number): boolean => armour > luck;\n',
  'node_modules/dice/package.json': '{ "name": "dice", "version": "1.0.0", "types": "index.d.ts" }',
  'node_modules/dice/index.d.ts': 'export const dice: { sides: number };',
  'a.ga-run': notebook({
    Genome: `
import { dice } from 'dice';
import { round } from './game.ts';
const knight = gene.object({ armour: gene.int(1, dice.sides) });
const onlyHere = 1;`,
    Problem: `
const joust = problem({ genome: knight, fitness: (k) => ({ won: round(k.armour, 3) }), goal: { won: maximize() } });`,
    Scratch: '// scratch',
  }),
  'b.ga-run': notebook({ Genome: `const knight = { lance: 2 };`, Scratch: '// other scratch' }),
};

describe('typed cells', function () {
  this.timeout(120_000);
  const editor = useEditor(({ write }) => Object.entries(FILES).forEach(([name, text]) => write(name, text)));
  const suggestions = () => editor.page.locator('.suggest-widget.visible .monaco-list-row');
  const errors = async () => Number(/\d+/.exec(await editor.page.locator('#status\\.problems').textContent()));
  async function scratch(text) {
    await editor.page.keyboard.press('Escape');
    await editor.enter('scratch');
    await editor.page.keyboard.press('Control+a');
    await editor.page.keyboard.insertText('// scratch\n');
    await editor.page.keyboard.insertText(text.slice(0, -1));
    await editor.page.keyboard.type(text.slice(-1));
  }
  /** Waits until the problems view lists these and no others. */
  async function listsOnly(...messages) {
    await editor.command('View: Focus Problems');
    const rows = editor.page.locator('.markers-panel .marker-message-line');
    await until(async () => {
      const listed = await rows.allTextContents();
      return listed.length === messages.length && messages.every((one) => listed.some((row) => row.includes(one)));
    }, `the problems are ${messages}`);
    await editor.command('View: Toggle Panel Visibility');
  }

  it('completes from the library with docs, from other cells and from packages', async () => {
    await editor.open('a.ga-run');
    await scratch('gene.al');
    await suggestions().filter({ hasText: 'allocation' }).waitFor();
    // The key opens the details only once the list has settled; before that it asks for the list again.
    await until(async () => {
      await editor.page.keyboard.press('Control+Space');
      return appears(editor.page.locator('.suggest-details', { hasText: /adding up to/ }), 2000);
    });
    await scratch('knight.');
    await suggestions().filter({ hasText: 'mutate' }).waitFor();
    await scratch('dice.');
    await suggestions().filter({ hasText: 'sides' }).waitFor();
  });

  it("gives a local function's signature and hover", async () => {
    await scratch('round(');
    await editor.page.locator('.parameter-hints-widget.visible', { hasText: 'armour: number' }).waitFor();
    await scratch('round');
    await editor.page.keyboard.press('Home');
    await editor.page.keyboard.press('Control+k');
    await editor.page.keyboard.press('Control+i');
    await editor.page.locator('.monaco-hover:visible', { hasText: 'Plays one round.' }).waitFor();
  });

  it('underlines a misspelt trait, a misspelt metric, and nothing else', async () => {
    await scratch(`problem({ genome: knight, fitness: (k) => k.armor });
problem({ genome: knight, fitness: (k) => ({ won: k.armour > 1 }), goal: { wno: maximize() } });`);
    await listsOnly("'armor' does not exist", "'wno' does not exist");
    await scratch('void 0;');
    await until(async () => (await errors()) === 0);
  });

  it('goes to a definition, finds references and renames, across cells', async () => {
    await scratch('knight');
    await editor.page.keyboard.press('Home');
    await editor.page.keyboard.press('F12');
    await editor.page.locator('.code-cell-row.focused', { hasText: 'onlyHere' }).waitFor();
    await editor.page.keyboard.press('Shift+Alt+F12');
    await editor.page.getByText('3 results in 1 file').waitFor();
    await editor.command('View: Show Explorer');
    await scratch('knight');
    await editor.page.keyboard.press('Home');
    await editor.page.keyboard.press('F2');
    await editor.page.locator('.rename-input:visible').fill('rider');
    await editor.page.keyboard.press('Enter');
    await editor.cells.filter({ hasText: 'genome: rider' }).waitFor();
    await editor.command('File: Save');
    await until(() => editor.read('a.ga-run').match(/rider/g)?.length === 3);
    assert.equal(editor.read('b.ga-run'), FILES['b.ga-run']);
  });

  it('offers snippets', async () => {
    await scratch('sweep');
    await suggestions()
      .filter({ has: editor.page.locator('.codicon-symbol-snippet') })
      .first()
      .click();
    await editor.cells.filter({ hasText: /scratch.*await\ssweep\(.*over/ }).waitFor();
    await scratch('void 0;');
    await editor.command('File: Save');
  });

  it('lets nothing leak between notebooks', async () => {
    await editor.open('b.ga-run');
    await scratch('knight.');
    await suggestions().filter({ hasText: 'lance' }).waitFor();
    assert.equal(await suggestions().filter({ hasText: 'mutate' }).count(), 0);
    await scratch('onlyHere;');
    await listsOnly("Cannot find name 'onlyHere'");
  });
});
