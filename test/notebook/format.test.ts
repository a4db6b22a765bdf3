import assert from 'node:assert/strict';
import fc from 'fast-check';
import { parseNotebook } from '../../src/notebook/parse.ts';
import { printNotebook } from '../../src/notebook/print.ts';

const parse = (text) => parseNotebook(Buffer.from(text));
const contents = ({ cells }) => cells.map(({ kind, title, text }) => ({ kind, title, text }));
const line = fc.constantFrom(
  '',
  ' ',
  '//',
  '// words',
  '//tight',
  'code();',
  '// %%',
  '//%% A',
  '// %% [markdown]',
  '// %% [Markdown] B',
  '// \\%%',
  '%% x',
  'é🎲',
);

describe('the notebook file', () => {
  it('is cells in percent format', () => {
    assert.deepEqual(
      contents(parse('first();\n\n// %% [markdown]\n// # Hi\n//\n// there\n\n// %% Tune it\nrun();\n')),
      [
        { kind: 'code', title: '', text: 'first();' },
        { kind: 'markdown', title: '', text: '# Hi\n\nthere' },
        { kind: 'code', title: 'Tune it', text: 'run();' },
      ],
    );
  });

  it('keeps every byte through opening and saving', () => {
    const file = fc.tuple(
      fc.constantFrom('', '\uFEFF'),
      fc.array(fc.tuple(line, fc.constantFrom('\n', '\r\n', '\n', '')), { maxLength: 12 }),
    );
    const law = fc.property(file, (parts) => {
      const text = parts.flat(2).join('');
      assert.equal(Buffer.from(printNotebook(parse(text))).toString(), text);
    });
    fc.assert(law, { seed: 1, numRuns: 2000 });
  });

  it("keeps a cell's text, even where it looks like a marker", () => {
    const cell = fc.record({
      kind: fc.constantFrom('code', 'markdown'),
      title: fc.constantFrom('', 'A title'),
      text: fc.array(line, { maxLength: 5 }).map((lines) => lines.join('\n')),
    });
    const law = fc.property(fc.array(cell, { maxLength: 4 }), fc.constantFrom('\n', '\r\n'), (cells, lineEnd) => {
      assert.deepEqual(
        contents(parseNotebook(printNotebook({ cells, lineEnd, byteOrderMark: false }))),
        contents({ cells }),
      );
    });
    fc.assert(law, { seed: 1, numRuns: 2000 });
  });

  it('is, when damaged, either kept whole or refused with the cause', () => {
    const whole = Buffer.from('// %% [markdown]\n// # Hé\n\n// %% One\r\nrun();\n\n// %% Two\nmore();\n');
    const law = fc.property(fc.nat(whole.length), fc.nat(9), fc.uint8Array({ maxLength: 3 }), (at, cut, noise) => {
      const bytes = Buffer.concat([whole.subarray(0, at), noise, whole.subarray(at + cut)]);
      if (Buffer.from(bytes.toString()).equals(bytes))
        assert.deepEqual(Buffer.from(printNotebook(parseNotebook(bytes))), bytes);
      else assert.throws(() => parseNotebook(bytes), /not UTF-8/);
    });
    fc.assert(law, { seed: 1, numRuns: 3000 });
  });

  it('is refused at a conflict marker, and past its limits', () => {
    assert.throws(() => parse('a();\r\n<<<<<<< HEAD\r\nb();\r\n=======\r\nc();\r\n>>>>>>> x\r\n'), /marker on line 2/);
    assert.throws(() => parse('x'.repeat(5_000_001)), /limit of 5 MB/);
    assert.throws(() => parse('// %%\n'.repeat(2001)), /limit is 2000/);
  });
});
