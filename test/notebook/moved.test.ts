import assert from 'node:assert/strict';
import { brokenPaths } from '../../src/notebook/moved.ts';
import { notebook, project } from '../support/project.ts';

describe('a notebook that is moved', () => {
  const { path, write, run } = project({
    'game.ts': 'export const n = 1;',
    'rules/index.ts': '',
    'data/units.csv': '',
  });

  it('has new paths for its imports and its files, and for no other text', () => {
    const code = `import './game.js'; import "./rules"; read('data/units.csv'); read('./' + name); save('game.ts'); show('rules', 'v1.x', './gone.ts', 'https://a.invalid/game.ts');`;
    const mended = (follow) =>
      brokenPaths(code, path(''), path('deep'), follow).map(({ offset, was, now }) => [
        code.startsWith(was, offset),
        now,
      ]);
    assert.deepEqual(
      mended((one) => one),
      [
        [true, '../game.js'],
        [true, '../rules'],
        [true, '../data/units.csv'],
        [true, '../'],
      ],
    );
    write('deep/data/units.csv', '');
    assert.equal(mended((one) => one.replace(path('data'), path('deep/data'))).length, 3);
  });

  it('without the editor is told which import broke, and what to write', async () => {
    write('deep/a.ga-run', notebook({ Game: "import { n } from './game.ts';\nshow(n);" }));
    assert.match(
      (await run('run', 'deep/a.ga-run')).stderr,
      /Cannot find the file ".\/game.ts". If one of the two was moved, write "..\/game.ts"/,
    );
  });
});
