import assert from 'node:assert/strict';
import { truncateSync } from 'node:fs';
import { readTable } from 'ga-run';
import { file, folder } from './support.ts';

const UNIT = { name: 'string', hp: 'number' };
const read = (text, columns = UNIT) => readTable(file('units.csv', text), columns);
const hp = async (text, columns = UNIT) => (await read(text, columns)).map((row) => row.hp);

describe('readTable on CSV and TSV', () => {
  describe('gives the same rows', () => {
    const forms = {
      plain: 'name,hp\norc,1.5\nélf,80\n',
      'semicolons, decimal commas, a byte-order mark and CRLF': '\uFEFFname;hp\r\norc;1,5\r\nélf;80\r\n',
      tabs: 'name\thp\norc\t1,5\nélf\t80',
      bars: 'name|hp\norc|1.5\nélf|80',
      'quoted decimal commas': 'name,hp\norc,"1,5"\nélf,80',
      'everything quoted': '"name","hp"\r\n"orc","1.5"\r\n"élf","80"\r\n',
      'spaces after commas': 'name, hp\norc, 1.5\nélf , 80 \n',
      'spaces before quotes': '"hp", "name"\r\n"1.5", "orc"\r\n"80", "élf"\r\n',
      'a title and empty rows': 'Units, season 2\n\n,\nname,hp\n\norc,1.5\n , \nélf,80\n\n\n',
      "a title with another file's separator": 'Units, bosses, and more\nname;hp\norc;1,5\nélf;80',
      "Excel's line that names the separator": 'sep=;\nname;hp\norc;1,5\nélf;80',
      'headings in another case, with spaces': ' Name,HP \norc,1.5\nélf,80',
      'other columns, in another order': 'id,hp,,name,note\n1,1.5,,orc,"a, b"\n2,80,x,élf',
      'a separator after every row': 'name,hp\norc,1.5,\nélf,80,\n',
      'the header once more': 'name,hp\norc,1.5\nname,hp\nélf,80\n',
      'mixed line ends': 'name,hp\r\norc,1.5\nélf,80\r\n',
      'Macintosh line ends': 'name,hp\rorc,1.5\rélf,80\r',
      'Macintosh line ends, and a cell of two lines': 'name,hp,note\rorc,1.5,"a\nb"\rélf,80,\r',
    };
    for (const [form, text] of Object.entries(forms)) {
      it(`with ${form}`, async () => {
        assert.deepEqual(await read(text), [
          { name: 'orc', hp: 1.5 },
          { name: 'élf', hp: 80 },
        ]);
      });
    }
  });

  describe('numbers', () => {
    it('reads them as spreadsheets show them', async () => {
      const cells = ['35%', '7 %', '−2', '+3', ',5', '1,2E+03', '1\u00A0250,5', "1'250", '1.234.567', '1,234.5'];
      const text = `name;hp\n${cells.map((cell) => `x;${cell}`).join('\n')}`;
      assert.deepEqual(await hp(text), [0.35, 0.07, -2, 3, 0.5, 1200, 1250.5, 1250, 1234567, 1234.5]);
    });

    it('names the cell of what is no number', async () => {
      for (const cell of ['NaN', 'Infinity', '1e999', '0x10', '12 hp', '1,2,3', '-', '3.5.2024']) {
        await assert.rejects(read(`Title\nname;hp\norc;${cell}`), /units\.csv, cell B3 .*"hp".* is not a number/);
      }
    });

    it('never takes an unquoted 1,5 for 1', async () => {
      await assert.rejects(read('name,hp\norc,1,5\n'), /row 2 has 3 fields, but the header has 2/);
      assert.deepEqual(await hp('hp\n1,5\n', { hp: 'number' }), [1.5]);
    });

    it('lets the column, and then the other numbers, say what 1,250 is', async () => {
      assert.deepEqual(await hp('name;hp;speed\na;1,250;0.5\nb;0,5;1'), [1.25, 0.5]);
      assert.deepEqual(await hp('name,hp,speed\na,"1,250",0.5\nb,3,n/a'), [1250, 3]);
      assert.deepEqual(await hp('name,hp,speed\na,1.250,"0,5"'), [1250]);
      assert.deepEqual(await hp('name,hp\na,1.250'), [1.25]);
    });

    it('takes no decimal mark from a column of text', async () => {
      assert.deepEqual(await hp('name,hp,levels\na,1.125,"1,2"\nb,2,"1,2,3"'), [1.125, 2]);
      assert.deepEqual(await hp('name,hp\n"1,2",1.125'), [1.125]);
      await assert.rejects(read('name;hp;patch\na;1,250;1.2\nb;2;1.2.1'), /cell B2 .* may be 1250 or 1\.25/);
    });

    it('refuses 1,250 where nothing decides, or the sheet has both marks', async () => {
      for (const text of ['name;hp\na;1,250', 'name\thp\na\t1.250', 'name,hp\na,1.250\nb,"0,5"\nc,0.5']) {
        await assert.rejects(read(text), /cell B2 .* may be .*1250/);
      }
    });
  });

  it('reads booleans in their usual words', async () => {
    const rows = await read('on\nTRUE\nno\nY\n0', { on: 'boolean' });
    assert.deepEqual(rows, [{ on: true }, { on: false }, { on: true }, { on: false }]);
    await assert.rejects(read('on\nmaybe', { on: 'boolean' }), /cell A2 .* not true or false/);
  });

  it("gives null for a blank in a '?' column, and names it in any other", async () => {
    assert.deepEqual(await hp('name,hp\na,\nb\nc,0', { name: 'string', hp: 'number?' }), [null, null, 0]);
    await assert.rejects(read('name,hp\na,1\nb, '), /cell B3 .* is blank/);
  });

  it('keeps text as it is', async () => {
    const rows = await read('name,hp\n=1+1,1\n<b>x</b>,1\n__proto__,1\n007,1\n"a ""b"", c",1\n5" gun,1\n" ""x",1');
    assert.deepEqual(
      rows.map(({ name }) => name),
      ['=1+1', '<b>x</b>', '__proto__', '007', 'a "b", c', '5" gun', '"x'],
    );
  });

  it('reads a column named __proto__', async () => {
    const [row] = await read('__proto__,hp\norc,1', { ['__proto__']: 'string' });
    assert.deepEqual(Object.entries(row), [['__proto__', 'orc']]);
  });

  it('gives a cell of two lines the same text with CRLF as with LF', async () => {
    assert.deepEqual(await read('name,hp\r\n"big\r\norc",1\r\n'), [{ name: 'big\norc', hp: 1 }]);
  });

  describe('refuses, and says why,', () => {
    const faults = {
      'a misspelt column': ['nane,hp\norc,1', /no column "name" in row 1\. Did you mean "nane"/],
      'two columns of one name': ['name,hp,hp\norc,1,2', /two columns "hp", at B1 and C1/],
      'an empty file': ['', /units\.csv is empty/],
      'an open quote': ['name,hp\norc,1\n"elf,2\nbat,3', /row 3 has a quote that is never closed/],
      'a separator in quotes that follow a space': ['hp,name,note\n1, "orc, big"', /row 2 .* a space before it/],
      'a failed formula': ['name,hp\n#REF!,1', /cell A2 .* error of a formula/],
      'a merge conflict': ['name,hp\n<<<<<<< HEAD\norc,1\n=======\norc,2\n>>>>>>> b', /conflict marker on line 2/],
      'another encoding': [Buffer.from('name,hp\nélf,1', 'latin1'), /not UTF-8.*"CSV UTF-8"/],
      'a header below row 100': [`${'\n'.repeat(100)}name,hp\norc,1`, /first 100 rows hold no header/],
      'a row past the limit': [`name,hp\n${'a,1\n'.repeat(1_000_001)}`, /units\.csv .* limit of 1,000,000 rows/],
    };
    for (const [fault, [text, message]] of Object.entries(faults)) it(fault, () => assert.rejects(read(text), message));

    it('a file past the limit', async () => {
      const path = file('units.csv', '');
      truncateSync(path, 100_000_001);
      await assert.rejects(readTable(path, UNIT), /units\.csv: it is larger than the limit of 100 MB/);
    });

    it('a path that is no sheet', async () => {
      await assert.rejects(readTable(file('none.csv'), UNIT), /none\.csv: there is no such file/);
      await assert.rejects(readTable(folder(), UNIT), /no ordinary file/);
      await assert.rejects(readTable(file('units.ods', ''), UNIT), /save it as \.xlsx or \.csv/);
    });

    it('wrong arguments', async () => {
      const path = file('units.csv', 'name,hp');
      await assert.rejects(readTable(path, { hp: 'int' }), /"hp" must be 'string', 'number' or 'boolean'/);
      await assert.rejects(readTable(path, ['hp']), /needs the columns to read/);
      await assert.rejects(readTable(path, UNIT, { shet: 'a' }), /Did you mean "sheet"/);
      await assert.rejects(readTable(path, UNIT, { sheet: 'a' }), /is no workbook/);
    });
  });
});
