import assert from 'node:assert/strict';
import { notebook, project } from '../support/project.ts';

describe('a package without exports', () => {
  it('is imported by a folder with its own package.json, a folder with an index, or a file without its ending', async () => {
    const { run } = project({
      'node_modules/board/package.json': '{ "name": "board", "version": "1.0.0" }',
      'node_modules/board/core/package.json': '{ "main": "../dist/core.js" }',
      'node_modules/board/dist/core.js': 'exports.a = 1;',
      'node_modules/board/ai/index.js': 'exports.b = 2;',
      'node_modules/board/dice.js': 'exports.c = 3;',
      'a.ga-run': notebook({
        Use: "import { a } from 'board/core';\nimport { b } from 'board/ai';\nconst { c } = await import('board/dice');\nconsole.log(a, b, c);",
      }),
    });
    assert.equal((await run('run', 'a.ga-run')).stdout, '1 2 3\n');
  });

  it('says so where it has no such entry', async () => {
    const { run } = project({
      'node_modules/board/package.json': '{}',
      'a.ga-run': notebook({ Use: "import 'board/cor';" }),
    });
    assert.match(
      (await run('run', 'a.ga-run')).stderr,
      /^Cannot import "board\/cor": its package has no such file or folder\.\n/,
    );
  });
});
