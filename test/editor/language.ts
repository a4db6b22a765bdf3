import assert from 'node:assert/strict';
import { appears, retried, useEditor } from '../support/editor.ts';
import { notebook, until } from '../support/project.ts';

const FILES = {
  'tsconfig.json': '{ "compilerOptions": { "paths": { "@rules/*": ["./*"] } } }',
  'toss.ts': "import type { Rng } from 'ga-run';\nexport const toss = (rng: Rng): boolean => rng.chanse(0.5);\n",
  'closed.ga-run': notebook({ Toss: "import { toss } from '@rules/toss';\nshow({ toss });" }),
  'other.ga-run': notebook({ Toss: 'const toss = 1;' }),
  'game.ts':
    '/** Plays one round. */\nexport const round = (armour: number, luck: number): boolean => armour > luck;\n',
  'node_modules/dice/package.json': '{ "name": "dice", "version": "1.0.0", "types": "index.d.ts" }',
  'node_modules/dice/index.d.ts': 'export const dice: { sides: number };',
  'a.ga-run': notebook({
    Genome: `
import { dice } from 'dice';
import { round } from './game.ts';
import { toss } from '@rules/toss';
const knight = gene.object({ armour: gene.int(1, dice.sides) });
const onlyHere = 1;`,
    Problem: `
const joust = problem({ genome: knight, fitness: (k) => ({ won: round(k.armour, 3) }), goal: { won: maximize() } });`,
    Scratch: '// scratch',
  }),
  'b.ga-run': notebook({ Genome: `const knight = { lance: 2 };`, Scratch: '// other scratch' }),
};

describe('typed cells', () => {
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
    await retried(
      async (ms) => {
        await editor.page.keyboard.press('Control+Space');
        return appears(editor.page.locator('.suggest-details', { hasText: /adding up to/ }), ms);
      },
      'the details open',
      2000,
    );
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

  it("knows 'ga-run' in a game's file, and renames its export in notebooks, open or not", async () => {
    await editor.open('toss.ts');
    await listsOnly("'chanse' does not exist on type 'Rng'");
    await editor.page.locator('.editor-instance .view-line', { hasText: 'export' }).getByText('toss').click();
    await editor.page.keyboard.press('F2');
    await editor.page.locator('.rename-input:visible').fill('flip');
    await editor.page.keyboard.press('Enter');
    await editor.page.locator('.editor-instance .view-line', { hasText: 'flip' }).waitFor();
    await editor.command('File: Save');
    await until(() => editor.read('toss.ts').includes('const flip'));
    await until(() => editor.read('a.ga-run').includes("import { flip } from '@rules/toss';"));
    await until(() => editor.read('closed.ga-run').includes("{ flip } from '@rules/toss';\nshow({ toss: flip });"));
    assert.equal(editor.read('other.ga-run'), FILES['other.ga-run']);
    await editor.command('View: Close All Editors');
    await editor.open('a.ga-run');
  });

  it('formats a cell', async () => {
    await scratch('if(onlyHere>0){\n      show( {a:1} );}');
    await editor.command('Format Cell');
    await editor.cells.filter({ hasText: /show\(\{\sa:\s1\s\}\)/ }).waitFor();
    await editor.command('File: Save');
    await until(() => /if \(onlyHere > 0\) \{\n {2}show\(\{ a: 1 \}\);\n\}/.test(editor.read('a.ga-run')));
  });

  it('makes titled cells of pasted text with markers', async () => {
    await scratch('void 0;');
    const pasted = '\n\n// %% [markdown]\n// Some prose\n\n// %% The fight\nconst pasted = 1;\n';
    await editor.page.evaluate((text) => navigator.clipboard.writeText(text), pasted);
    await editor.page.keyboard.press('Control+v');
    await editor.page.locator('.cell-statusbar-container', { hasText: 'The fight' }).waitFor();
    await editor.command('File: Save');
    await until(() => editor.read('a.ga-run').endsWith(`// %% Scratch\n// scratch\nvoid 0;${pasted}`));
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
