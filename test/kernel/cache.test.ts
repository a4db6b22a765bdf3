import assert from 'node:assert/strict';
import { notebook, project } from '../support/project.ts';

const FILES = {
  'game.ts': 'export const bonus = 1;',
  'units.csv': 'name,hp\norc,5\n',
  'a.ga-run': notebook({
    '[markdown]': '// Some prose.',
    Game: `import { bonus } from './game.ts';
const [{ hp }] = await readTable('units.csv', { hp: 'number' });
const game = problem({ genome: gene.int(0, 3), deterministic: true, params: { n: 0 },
  fitness: (x, { params }) => (console.log('trial', params.n), x + bonus + hp) });`,
    Search: 'const run = await evolve(game, { generations: 2 }); // a comment',
    Sweep: 'await sweep(game, { generations: 1, seeds: 2, over: { params: { n: [1, 2] } } });',
    Chart: 'show(run.best.metrics.fitness.mean);',
  }),
};

describe('the cache', () => {
  const { json, edit, write, read, records } = project(FILES);
  /** Which values of the param had trials, and the best fitness. */
  async function run(...flags) {
    const { stderr, shown } = await json('a.ga-run', ...flags);
    return [[...new Set(stderr.match(/(?<=^trial )\d/gm))].sort().join(''), shown[0]];
  }

  it('runs no trial again after edits to prose, comments, types, line ends or a later chart', async () => {
    assert.deepEqual(await run(), ['012', 9]);
    const before = records();
    edit('a.ga-run', 'Some prose', 'Other words');
    edit('a.ga-run', 'a comment', 'another');
    edit('a.ga-run', '(x, {', '(x: number,   {');
    edit('a.ga-run', 'fitness.mean', 'fitness.mean * 10');
    for (const name of Object.keys(FILES)) write(name, read(name).replaceAll('\n', '\r\n'));
    assert.deepEqual(await run(), ['', 90]);
    assert.deepEqual(records(), before);
  });

  it("runs only a sweep's new points", async () => {
    edit('a.ga-run', '[1, 2]', '[1, 3, 2]');
    assert.deepEqual(await run(), ['3', 90]);
    const before = records();
    assert.deepEqual(await run('--fresh'), ['0123', 90]);
    assert.deepEqual(records(), before);
  });

  it('uses an edited import, and an edited sheet', async () => {
    edit('game.ts', '1', '2');
    assert.deepEqual(await run(), ['0123', 100]);
    edit('units.csv', '5', '6');
    assert.deepEqual(await run(), ['0123', 110]);
  });

  it('notices a file that only a trial reads', async () => {
    const other = project({
      'n.txt': '1',
      'a.ga-run': notebook({
        Run: `import { readFileSync } from 'node:fs';
const game = problem({ genome: gene.bool(), deterministic: true, fitness: () => Number(readFileSync('n.txt', 'utf8')) });
show((await measure(game, [true]))[0].metrics.fitness.mean);`,
      }),
    });
    await other.json('a.ga-run');
    other.write('n.txt', '2');
    assert.deepEqual((await other.json('a.ga-run')).shown, [2]);
  });
});
