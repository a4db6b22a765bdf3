// Tables as games keep them: with types, comments, several header rows, transposed, or as JSON.
import assert from 'node:assert/strict';
import { readTable, saveTable } from 'ga-run';
import { notebook, project } from '../support/project.ts';
import { warningsOf } from '../support/problems.ts';
import { file, raw, textOf, workbook } from './support.ts';

const UNIT = { name: 'string', hp: 'number' };
const UNITS = [
  { name: 'orc', hp: 1.5 },
  { name: 'elf', hp: 80 },
];

const gridOf = (csv) =>
  csv.split('\n').map((line) => line.split(',').map((cell) => (cell ? Number(cell) || cell : null)));
const FORMATS = {
  csv: (csv) => file('units.csv', csv),
  xlsx: (csv) => file('units.xlsx', workbook({ Notes: [['Read me']], Units: gridOf(csv) })),
};

const heard = (path, columns = UNIT, options = {}) => warningsOf(() => readTable(path, columns, options));

async function edited(from, options) {
  const path = file(from.replace(/.*\./, 'new.'));
  await saveTable(path, { from, key: 'name', ...options });
  return path;
}

/** The text, the options that it needs, and what is said without them. */
const LAYOUTS = {
  'a row of types': [
    'name,hp\nstring,int\norc,1.5\nelf,80',
    { skip: 1 },
    /cell B2.*If row 2 holds types.*\{ skip: 1 \}/,
  ],
  'three header rows under a title': [
    'Units\nname,hp\nName of the unit,Health\nstring,float\norc,1.5\nelf,80',
    { skip: 2 },
    /If row 3 to row 4 hold types.*\{ skip: 2 \}/,
  ],
  'comments, and a unit that is commented out': [
    '# Season 2\nname,hp\n# Melee\norc,1.5\n#troll,400\nelf,80',
    { comment: '#' },
    /If row 3 is a comment, add the option \{ comment: '#' \}/,
  ],
  'an old header that is commented out': [
    '//,hp,name\nname,hp\norc,1.5\n// Ranged\nelf,80',
    { comment: '//' },
    /add the option \{ (comment|skip)/,
  ],
  'a header that starts like its comments': [
    '##var,name,hp\n##type,string,int\n,orc,1.5\n##,troll,400\n,elf,80',
    { comment: '##' },
    /If row 2 is a comment/,
  ],
  'headings down the first column': [
    'name,orc,elf\nspeed,3,4\nhp,1.5,80',
    { transposed: true },
    /\{ transposed: true \}/,
  ],
  'all of these': [
    '# Units\nname,string,orc,#troll,elf\n# Defence, armour, and, all, that, too\nhp,float,1.5,400,80',
    { transposed: true, skip: 1, comment: '#' },
    /\{ transposed: true \}/,
  ],
  'a heading that is merged over two rows': ['name,Stats,\n,hp,speed\norc,1.5,3\nelf,80,4', {}],
  'such a heading, and skip for its second row': ['name,Stats,\n,hp,speed\norc,1.5,3\nelf,80,4', { skip: 1 }],
};

for (const [format, fileOf] of Object.entries(FORMATS)) {
  describe(`a game's table as ${format}`, () => {
    for (const [layout, [text, options, advice]] of Object.entries(LAYOUTS)) {
      it(`is read and changed with ${layout}`, async () => {
        const from = fileOf(text);
        assert.deepEqual(await heard(from, UNIT, options), [UNITS, '']);
        if (advice) await assert.rejects(heard(from), advice);
        const path = await edited(from, { ...options, changes: { elf: { hp: 95 } } });
        assert.deepEqual(await readTable(path, UNIT, options), [UNITS[0], { name: 'elf', hp: 95 }]);
        if (format === 'csv') assert.equal(textOf(path), text.replace('80', '95'));
      });
    }

    it('names the cell of a transposed sheet as a spreadsheet does', async () => {
      const read = (text) => readTable(fileOf(text), UNIT, { transposed: true });
      await assert.rejects(
        read('name,orc,elf\nhp,5,many'),
        /cell C2 \(column C, row "hp"\): "many" is not a number\.$/,
      );
      await assert.rejects(read('name,hp\norc,5'), /leave the option transposed out/);
    });

    it('has rows that are named by two columns', async () => {
      const text = 'name,level,hp\norc,1,10\norc,2,20\nelf,boss,5\nelf,2,30';
      const [from, key] = [fileOf(text), ['name', 'level']];
      const changes = [
        { name: 'orc', level: 2, hp: 25 },
        { name: 'elf', level: 'boss', hp: 6 },
      ];
      const rows = await readTable(await edited(from, { key, changes }), UNIT);
      assert.deepEqual(
        rows.map(({ hp }) => hp),
        [10, 25, 6, 30],
      );
      const refused = (options, why) => assert.rejects(edited(from, options), why);
      await refused({ changes: { orc: { hp: 1 } } }, /"orc" in rows 2 and 3.*key: \['name', /);
      await refused({ key, changes: [{ name: 'orc', level: 3 }] }, /no row whose name is "orc" and level is 3\.$/);
      await refused({ key, changes: [{ name: 'orc', hp: 3 }] }, /changes\[0\] lacks its key "level"/);
      await refused({ key, changes: [changes[0], { ...changes[0], level: '2' }] }, /names the row of "orc", "2" twice/);
      await refused({ key, changes: { orc: { hp: 1 } } }, /changes must be a list of rows/);
      await refused({ changes }, /give key as a list too/);
    });

    const STATS = { ...UNIT, speed: 'number', flies: 'boolean' };
    const THREE = 'name,hp,speed,flies\norc,10,3,no\nelf,21,4,no\nbat,4,9,yes';
    const SUMMARIES = {
      totals: ['Total,35,16,', 'TOTAL:,35,5.3,', 'Army total,35,16,', ',35,16,', 'Gesamt,35,,'],
      averages: ['Average,11.67,5.33,', 'avg.,12,5,', ',11.7,5.3,'],
      maxima: ['Max,21,9,', 'Highest,21,9,'],
      minima: ['Minimum,4,3,'],
      medians: ['Median,10,4,'],
    };
    for (const [noun, rows] of Object.entries(SUMMARIES))
      it(`leaves out a last row of ${noun}, and says so`, async () => {
        const [clean] = await heard(fileOf(THREE), STATS);
        for (const row of rows) {
          const [units, said] = await heard(fileOf(`${THREE}\n${row}`), STATS);
          assert.deepEqual(units, clean, row);
          assert.match(said, new RegExp(`row 5 holds the ${noun} of the others, so it is left out`));
        }
      });

    it('leaves out several such rows, also where only text is read', async () => {
      const [units, said] = await heard(fileOf(`${THREE}\n\nTotal,35,16\nMean,11.7,5.3\nMax,21,9`), { name: 'string' });
      assert.deepEqual(units, [{ name: 'orc' }, { name: 'elf' }, { name: 'bat' }]);
      assert.match(said, /row 6 holds the totals.*\n.*row 7 holds the averages.*\n.*row 8 holds the maxima/);
    });

    const UNCLEAR = {
      'totals that are out of date': [
        'name,hp\norc,10\nelf,20\nTotal,31',
        /row 4 \("Total"\) may be a row of totals.*\{ comment: "Total" \}/,
      ],
      'totals by any name': ['name,hp\na,1\nb,5\nc,3\nd,9\ne,2\nArmy,20', /row 7 \("Army"\) may be a row of totals/],
      'maxima by any name': [
        'name,hp,a,b\nx,1,5,3\ny,5,2,1\nz,3,3,7\nTop,5,5,7',
        /row 5 \("Top"\) may be a row of maxima/,
        { ...UNIT, a: 'number', b: 'number' },
      ],
      'totals within the table': ['name,hp\na,1\nb,2\nSubtotal,3\nc,7', /row 4 \("Subtotal"\) may be a row of totals/],
      'Max, who is as strong as the strongest': ['name,hp\norc,10\nelf,20\nMax,20', /row 4 .* may be a row of maxima/],
      'averages of which one is out of date': [`${THREE}\nAverage,11.7,2,no`, /row 5 .* may be a row of averages/],
      'a unit that is commented out': ['name,hp\norc,10\n#elf,20', /row 3 may be switched off.*comment: '#'/],
      'types, where only text is read': ['name,hp\nstring,int\norc,10', /\{ skip: 1 \}/, { name: 'string' }],
      'a comment sign in a later column': [
        'hp,name\n1,orc\n2,#troll\n3,elf',
        /cell B3.* starts like a comment/,
        UNIT,
        { comment: '#' },
      ],
      'a header after the data': [
        'orc,name\n5,hp',
        /no data after its header, which is column B/,
        UNIT,
        { transposed: true },
      ],
    };
    for (const [what, [text, why, ...rest]] of Object.entries(UNCLEAR))
      it(`stops at ${what}`, () => assert.rejects(heard(fileOf(text), ...rest), why));

    it('reads such a row as data when it is told to', async () => {
      const names = async (text, options) => (await readTable(fileOf(text), { name: 'string' }, options)).length;
      assert.equal(await names('name,hp\nstring,int\norc,10', { skip: 0 }), 2);
      assert.equal(await names('name,hp\norc,10\n#1,20', { comment: '//' }), 2);
      assert.equal(await names('name,hp\nTotal,31\norc,10\nMax,10\nelf,20'), 4);
    });

    it('remarks on a unit that is skipped', async () => {
      const [, said] = await heard(fileOf('name,hp\norc,10\nelf,20'), UNIT, { skip: 1 });
      assert.match(said, /skip passes over row 2, which looks like/);
    });

    it('keeps rows that only resemble those', async () => {
      const texts = [
        'a,10\nb,20\nc,30',
        'Easy,1\nHard,9\nAverage,4',
        'Totem,1\nSummoner,2',
        '#1,5\n#2,6',
        'String,5',
        'a,1\nb,2\nMax,3',
        'a,1\nb,5\nTotal Eclipse,4',
      ];
      for (const text of texts) assert.equal((await heard(fileOf(`name,hp\n${text}`)))[1], '', text);
    });
  });
}

describe('the options of a sheet', () => {
  it('take neither a colour nor a failed formula for a comment', async () => {
    const read = (text) => readTable(file('a.csv', text), UNIT, { comment: '#' });
    assert.deepEqual(await read('id,name,hp\n,#ff0000,5'), [{ name: '#ff0000', hp: 5 }]);
    await assert.rejects(read('name,hp\n#N/A,5'), /the error of a formula/);
  });

  it('give comments no say in the decimal mark or the number of fields', async () => {
    const text = 'name;hp\n# was; 1.5; see "notes; "old\norc;1,250\nelf;0,5';
    assert.equal((await readTable(file('a.csv', text), UNIT, { comment: '#' }))[0].hp, 1.25);
  });

  it('refuse a transposed row with a field too many', () =>
    assert.rejects(
      readTable(file('a.csv', 'name,orc,elf\nhp,1,5,80'), { name: 'string?', hp: 'number' }, { transposed: true }),
      /row 2 has 4 fields, but row 1 has 3/,
    ));

  it('are refused by name when they are wrong', async () => {
    const from = file('a.csv', 'name,hp');
    for (const options of [{ skip: -1 }, { skip: '1' }, { comment: '' }, { comment: true }, { transposed: 'yes' }]) {
      const why = new RegExp(`${Object.keys(options)} must be`);
      await assert.rejects(readTable(from, UNIT, options), why);
      await assert.rejects(edited(from, { ...options, changes: {} }), why);
    }
  });

  it('warn once in a notebook, however many threads read the sheet', async () => {
    const Run = `await readTable('units.csv', { name: 'string', hp: 'number' });
      // With a timeout, only workers play.
      await evolve(problem({ genome: gene.bool(), deterministic: true, fitness: (x) => x }), { timeout: 600 });`;
    const home = project({ 'a.ga-run': notebook({ Run }), 'units.csv': 'name,hp\norc,1\nTotal,1\n' });
    const { stderr } = await home.run('run', 'a.ga-run', '--workers', '2');
    assert.equal(stderr.match(/Warning: units.csv, row 3 holds the totals/g).length, 1);
    assert.match(JSON.parse(home.read('a.runs/run.json')).remarks[0], /^units.csv, row 3 holds the totals/);
  });
});

describe('a workbook that a script wrote', () => {
  const rows = [
    ['name', 'hp'],
    ['orc', raw('s="0"', '<v>1.5</v>')],
    ['elf', raw("t='n' s='3'", '<v>80</v>')],
  ];
  const link = (type) =>
    `<Relationship Id="${type}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/${type}" Target="${type}.xml"/>`;

  for (const [what, links, parts] of [
    ['has no styles or shared strings', ''],
    ['names those parts and lacks them', link('styles') + link('sharedStrings')],
    ['has styles that are empty', link('styles'), { 'xl/styles.xml': '<styleSheet/>' }],
  ])
    it(`is read and changed where it ${what}`, async () => {
      const from = file('a.xlsx', workbook({ Units: rows }, { links, parts }));
      assert.deepEqual(await readTable(from, UNIT), UNITS);
      assert.equal((await readTable(await edited(from, { changes: { orc: { hp: 2 } } }), UNIT))[0].hp, 2);
    });
});

describe('a table as JSON', () => {
  const read = (text, ...rest) => readTable(file('units.json', text), ...(rest.length ? rest : [UNIT]));
  const FORMS = {
    'one line': JSON.stringify(UNITS),
    'a byte-order mark, tabs and CRLF': `\uFEFF${JSON.stringify(UNITS, null, '\t').replaceAll('\n', '\r\n')}`,
    'comments and last commas': '[ // Melee\n{"name": "orc", "hp": 1.5,},\n/* Ranged */ {"name": "elf", "hp": 80},\n]',
    'numbers in quotes': '[{"name":"orc","hp":"1.5"},{"name":"elf","hp":"80"}]',
    'other fields and letter case': '[{"Name":"orc","loot":[{"hp":2}],"HP":1.5},{"HP":80.0,"Name":"elf"}]',
    'a list within an object': JSON.stringify({ version: 2, maps: [{ name: 'cave' }], units: UNITS }),
  };
  for (const [form, text] of Object.entries(FORMS))
    it(`is read and changed with ${form}`, async () => {
      assert.deepEqual(await read(text), UNITS);
      const path = await edited(file('units.json', text), { changes: { orc: { hp: 1.5 }, elf: { hp: 95 } } });
      assert.equal(textOf(path), text.replace('80', '95'));
    });

  it('has null for a field that an item lacks, and adds one in the style of the rest', async () => {
    const items = [{ name: 'orc', flies: false, note: 'a' }, { name: '__proto__' }];
    const text = JSON.stringify(items, null, 2);
    assert.deepEqual(await read(text, { flies: 'boolean?' }), [{ flies: false }, { flies: null }]);
    const change = { name: '__proto__', flies: true, note: '="x"' };
    const path = await edited(file('units.json', text), { key: ['name'], changes: [change] });
    assert.equal(textOf(path), JSON.stringify([items[0], change], null, 2));
  });

  it('keeps every digit of a long id', async () => {
    const text = '[{"id":12345678901234567,"hp":1},{"id":12345678901234568,"hp":2}]';
    assert.deepEqual(await read(text, { id: 'string' }), [{ id: '12345678901234567' }, { id: '12345678901234568' }]);
    const path = await edited(file('a.json', text), { key: 'id', changes: { '12345678901234567': { hp: 5 } } });
    assert.equal(textOf(path), text.replace(':1}', ':5}'));
    const book = workbook({ Units: [['id'], [raw('', '<v>12345678901234567</v>')]] });
    assert.deepEqual(await readTable(file('a.xlsx', book), { id: 'string' }), [{ id: '12345678901234567' }]);
  });

  it('takes a key in another letter case for the same field, unless an item has both', async () => {
    const text = '[{"name":"orc","armour":1},{"name":"elf","Armour":2}]';
    for (const name of ['armour', 'Armour', 'ARMOUR'])
      assert.deepEqual(await read(text, { [name]: 'number?' }), [{ [name]: 1 }, { [name]: 2 }]);
    const path = await edited(file('a.json', text), { changes: { elf: { armour: 3 } } });
    assert.equal(textOf(path), text.replace('2', '3'));
    const both = '[{"hp":1,"HP":9},{"HP":8}]';
    assert.deepEqual(await read(both, { hp: 'number?' }), [{ hp: 1 }, { hp: null }]);
    await assert.rejects(read(both, { Hp: 'number' }), /has both "hp" and "HP"/);
  });

  it('leaves out a last item of totals', async () => {
    const path = file('a.json', JSON.stringify([...UNITS, { name: 'Total', hp: 81.5 }]));
    assert.deepEqual((await heard(path))[0], UNITS);
  });

  it('is empty where the list is', async () => assert.deepEqual(await read('[]'), []));

  it('says what is wrong, and where', async () => {
    const FAULTS = [
      ['[\n{"name":"orc","hp":1},\n{"name":"elf"}]', /"hp" of item 2 \(from line 3\) is blank/],
      ['[{"name":"orc","hp":"many"}]', /"hp" of item 1 .*"many" is not a number/],
      ['[{"name":"orc","hp":1e999}]', /Infinity is not a number/],
      ['[{"name":"orc","hp":[1,2]}]', /holds a list or an object, not a number/],
      ['[{"name":"orc","hp":1,"hp":2}]', /item 1 .* has "hp" twice/],
      ['[{"name":"orc","hps":1}]', /no item with "hp". Did you mean "hps"/],
      ['[{"name":"orc","hp":1},\n5]', /item 2 \(from line 2\) is no object/],
      ['[{"name":"orc"\n"hp":1}]', /is not JSON: comma expected on line 2/],
      ['', /is not JSON/],
      ['['.repeat(100_000), /too deep/],
      ['{"name":"orc","hp":1}', /holds no list of objects/],
      [JSON.stringify({ a: UNITS, b: UNITS }), /several sheets: "a", "b". Name one with sheet/],
    ];
    for (const [text, why] of FAULTS) await assert.rejects(read(text), why);
    assert.deepEqual(await read(JSON.stringify({ a: [{}], b: UNITS }), UNIT, { sheet: 'b' }), UNITS);
    await assert.rejects(read('[]', UNIT, { skip: 1 }), /Leave the option skip out/);
    const from = file('units.json', '[{"name":"orc","hp":[1,2]}]');
    await assert.rejects(
      edited(from, { changes: { orc: { hp: 1 } } }),
      /holds an array, which one value would destroy/,
    );
  });
});
