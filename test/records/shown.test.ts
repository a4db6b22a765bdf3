import assert from 'node:assert/strict';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { notebook, project } from '../support/project.ts';

const FILES = {
  'units.csv': 'hp\n5\n',
  'a.ga-run': notebook({
    Game: `const [{ hp }] = await readTable('units.csv', { hp: 'number' });
const game = problem({ genome: gene.int(0, 3), deterministic: true, fitness: (x) => x + hp });
const draw = (value) => show(value);`,
    Both: "draw('before');\nawait measure(game, [1]);\ndraw('after ' + Date.now());",
    Large: "show('x'.repeat(1_500_000));\nshow(Array.from({ length: 50 }, (_, row) => ({ row, hp })));",
  }),
};

describe('what show drew', () => {
  const { run, json, read, write, edit, path } = project(FILES);
  /** The text of each output of a clone's report. */
  async function outputs() {
    rmSync(path('a.runs/.cache'), { recursive: true, force: true });
    assert.equal((await run('report', 'a.ga-run')).code, 0);
    return [...read('a.report.html').matchAll(/<pre data-view="[^"]*">([^\n<]*)/g)].map(([, text]) => text);
  }

  it('is in a clone, in its order among the results, with a mark for what is too large', async () => {
    await json('a.ga-run');
    assert.match(
      (await outputs()).join('\n'),
      /^before\nBoth: 1 trial, from its record\nafter \d+\nAn output of 1.5 MB is left out here, .*\nrow +hp$/,
    );
    assert.match(read('a.runs/shown/large.json'), /^ +\{"row":7,"hp":5\},$/m);
  });

  it('never fails verify, and is not written by it or under --set', async () => {
    const before = read('a.runs/shown/both.json');
    assert.equal((await run('verify', 'a.ga-run')).code, 0);
    await json('a.ga-run', '--set', 'seed=2');
    assert.equal(read('a.runs/shown/both.json'), before);
  });

  it('is marked where it is stale, in conflict or missing', async () => {
    edit('units.csv', '5', '6');
    edit('a.runs/shown/both.json', '  "inputs"', '<<<<<<< HEAD\n  "inputs"');
    write('a.ga-run', `${read('a.ga-run')}\n// %% New\nshow(await measure(game, [2]));\n`);
    const text = (await outputs()).join('\n');
    assert.match(text, /shown\/both.json has a git conflict marker/);
    assert.match(text, /Stale: units.csv has changed. Run the cell to renew what it shows.\nAn output/);
    assert.match(text, /Not recorded: this cell's results, tables and charts. Run it to see all.$/);
  });

  it("goes with its cell's title, and destroys no other file", async () => {
    edit('a.ga-run', '%% Large', '%% Huge');
    write('a.runs/shown/new.json', '{ "mine": true }');
    const { stderr } = await json('a.ga-run');
    assert.match(stderr, /is not recorded. a.runs\/shown\/new.json is another file/);
    assert.deepEqual(readdirSync(path('a.runs/shown')), ['both.json', 'game.json', 'huge.json', 'new.json']);
    assert.deepEqual(
      [read('a.runs/shown/new.json'), existsSync(path('a.runs/.removed/large.json'))],
      ['{ "mine": true }', true],
    );
  });
});
