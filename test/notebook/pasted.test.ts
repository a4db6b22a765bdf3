import assert from 'node:assert/strict';
import { cellsAfterPaste } from '../../src/notebook/pasted.ts';

/** The titles and texts of the cells, after `pasted` has come between the other two. */
const paste = (before, pasted, after = '') =>
  cellsAfterPaste({ title: 'Old', text: before + pasted + after }, [before.length, before.length + pasted.length])?.map(
    ({ title, text }) => [title, text],
  );

describe('pasted text', () => {
  it('titles the cell that it starts, with any line ends', () => {
    for (const end of ['\n', '\r\n']) {
      assert.deepEqual(paste('', `// %% New${end}a;${end}`), [['New', 'a;']]);
      assert.deepEqual(paste(end, `// %% New${end}a;`), [['New', 'a;']]);
    }
  });

  it('leaves what stood above it under the old title', () =>
    assert.deepEqual(paste('a;\n', '// %% New\nb;', '\nc;'), [
      ['Old', 'a;'],
      ['New', 'b;\nc;'],
    ]));

  it('splits at no marker that was there before, or that is part of a longer line', () => {
    assert.equal(paste('// %% Kept\n', 'a %% b'), undefined);
    assert.equal(paste('a; ', '// %% Comment'), undefined);
    assert.deepEqual(paste('// %% Kept\n', '// %% New\nb;')[0], ['Old', '// %% Kept']);
  });
});
