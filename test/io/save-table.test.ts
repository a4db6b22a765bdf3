import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import fc from 'fast-check';
import { readTable, saveTable } from 'ga-run';
import { file, textOf } from './support.ts';

async function edit(text, changes) {
  const path = file('new.csv');
  await saveTable(path, { from: file('units.csv', text), key: 'name', changes });
  return textOf(path);
}

/** Sheets of a name, a note and a number, in many ways of saving them. */
const sheets = fc
  .record({
    start: fc.constantFrom('', '\uFEFF'),
    title: fc.constantFrom([], ['Units'], ['Units, all; of them', '']),
    separator: fc.constantFrom(',', ';', '\t'),
    mark: fc.constantFrom('.', ','),
    end: fc.constantFrom('\n', '\r\n', '\r'),
    isEnded: fc.boolean(),
    isQuoted: fc.boolean(),
    units: fc.array(
      fc.record({
        note: fc.string({ unit: fc.constantFrom(...'aé😀 ,;\t"\n='), maxLength: 6 }),
        hp: fc.integer({ min: -9999, max: 9999 }).map((n) => n / 100),
      }),
      { minLength: 1, maxLength: 5 },
    ),
  })
  .map(({ start, title, separator, mark, end, isEnded, isQuoted, units }) => {
    const field = (text) =>
      isQuoted || /["\n]/.test(text) || text.includes(separator) ? `"${text.replaceAll('"', '""')}"` : text;
    const rows = units.map(({ note, hp }, i) => [`u${i}`, note, String(hp).replace('.', mark)]);
    const lines = [['name', 'note', 'hp'], ...rows].map((cells) => cells.map(field).join(separator));
    return { units, text: start + [...title, ...lines].join(end) + (isEnded ? end : '') };
  });

describe('saveTable on CSV and TSV', () => {
  const runs = { seed: 1, numRuns: 100 };
  const read = (text) => readTable(file('units.csv', text), { name: 'string', note: 'string?', hp: 'number' });

  it('gives back the bytes with no changes, or with the values that are there', () =>
    fc.assert(
      fc.asyncProperty(sheets, async ({ text, units }) => {
        assert.equal(await edit(text, {}), text);
        assert.equal(await edit(text, Object.fromEntries(units.map(({ hp }, i) => [`u${i}`, { hp }]))), text);
      }),
      runs,
    ));

  it('changes the named cells and no others', () => {
    const numbers = fc.oneof(
      fc.integer({ min: -99_999, max: 99_999 }).map((n) => n / 1000),
      fc.double({ noNaN: true, noDefaultInfinity: true }).map((n) => n + 0),
    );
    const notes = fc.constantFrom(null, '=1+1', "'=x", 'a,b;c\td', '"x"', 'two\nlines');
    return fc.assert(
      fc.asyncProperty(sheets, fc.nat(), numbers, notes, async ({ text, units }, at, hp, note) => {
        const name = `u${at % units.length}`;
        const expected = (await read(text)).map((row) => (row.name === name ? { name, note, hp } : row));
        assert.deepEqual(await read(await edit(text, { [name]: { hp, note } })), expected);
      }),
      runs,
    );
  });

  const kept = {
    'the separator, decimal mark, byte-order mark and line ends': [
      '\uFEFFUnits\r\n\r\nName;HP \r\norc;1,5\r\nelf;2,50\r\n',
      { orc: { hp: 2.25 }, elf: { hp: 2.5 } },
      '\uFEFFUnits\r\n\r\nName;HP \r\norc;2,25\r\nelf;2,50\r\n',
    ],
    'a point between semicolons': ['name;hp;x\norc;1;0.5', { orc: { hp: 1.5 } }, 'name;hp;x\norc;1.5;0.5'],
    'a comma between commas': ['name,hp,x\norc,1,"0,5"', { orc: { hp: 1.5 } }, 'name,hp,x\norc,"1,5","0,5"'],
    'a point, whatever a column of lists holds': [
      'name,hp,levels\norc,1,"1,2"\nelf,1,"1,2,3"',
      { orc: { hp: 1.125 } },
      'name,hp,levels\norc,1.125,"1,2"\nelf,1,"1,2,3"',
    ],
    'a fraction apart from a thousand': ['name;hp\norc;1', { orc: { hp: 1.125 } }, 'name;hp\norc;1,1250'],
    quotes: ['"name","hp"\r\n"orc","1"\r\n', { orc: { hp: 2 } }, '"name","hp"\r\n"orc","2"\r\n'],
    'quotes after a space': ['id, name, hp\n1, "orc", 1\n', { orc: { hp: 2 } }, 'id, name, hp\n1, "orc",2\n'],
    percentages: ['name,crit\norc,5%', { orc: { crit: 0.07 } }, 'name,crit\norc,7%'],
    'the words for true and false': [
      'name,a,b,c\norc,No,TRUE,0',
      { orc: { a: true, b: false, c: true } },
      'name,a,b,c\norc,Yes,FALSE,1',
    ],
    'the columns of a short row': ['name,a,b,c\r\norc\r\n', { orc: { c: 3, a: 1 } }, 'name,a,b,c\r\norc,1,,3\r\n'],
    'names that look like code': [
      'name,hp\n=1+1,1\n__proto__,1',
      { '=1+1': { hp: 2 }, ['__proto__']: { hp: 3 } },
      'name,hp\n=1+1,2\n__proto__,3',
    ],
    'new text from running as a formula': ['name,a\norc,', { orc: { a: '=1+1' } }, "name,a\norc,'=1+1"],
  };
  for (const [what, [before, changes, after]] of Object.entries(kept)) {
    it(`keeps ${what}`, async () => assert.equal(await edit(before, changes), after));
  }

  it('refuses a change that it cannot place, and writes nothing', async () => {
    const [path, from] = [file('new.csv'), file('units.csv', 'name,hp\nOrc,1\nelf,2\nelf,3')];
    const refuses = (changes, message) => assert.rejects(saveTable(path, { from, key: 'name', changes }), message);
    await refuses({ Ork: { hp: 1 } }, /no row whose name is "Ork"\. Did you mean "Orc"/);
    await refuses({ Orc: { mana: 1 } }, /no column "mana"/);
    await refuses({ elf: { hp: 1 } }, /"elf" in rows 3 and 4/);
    await refuses({ Orc: { hp: 1, HP: 2 } }, /name one column twice/);
    await refuses({ Orc: { hp: NaN } }, /Orc\.hp is NaN/);
    await refuses({ Orc: 5 }, /values by row and column/);
    assert.ok(!existsSync(path));
  });

  it('refuses to write over its source, or in another format', async () => {
    const options = { from: file('units.csv', 'name,hp\norc,1'), key: 'name', changes: { orc: { hp: 2 } } };
    await assert.rejects(saveTable(options.from, options), /the run also reads it/);
    await assert.rejects(saveTable(file('new.xlsx'), options), /keeps a sheet's format/);
    assert.equal(textOf(options.from), 'name,hp\norc,1');
  });
});
