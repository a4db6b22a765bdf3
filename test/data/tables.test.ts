// `readTable` and `saveTable` on JSON and YAML as games lay them out.
import assert from 'node:assert/strict';
import { between, gene, matchups, patch, readTable, saveTable } from 'ga-run';
import { file, textOf } from '../io/support.ts';

const UNIT = { name: 'string', hp: 'number' };
const UNITS = [
  { name: 'orc', hp: 1.5 },
  { name: 'elf', hp: 80 },
];

async function edited(name, text, changes, options = {}) {
  const path = file(name);
  await saveTable(path, { from: file(name, text), key: 'name', changes, ...options });
  return textOf(path);
}

const KEYED = { orc: { hp: 1.5 }, elf: { hp: 80 } };
const sheet = (name, lines) => ({
  name,
  columns: [
    { name: 'name', typeStr: '0' },
    { name: 'hp', typeStr: '3' },
  ],
  lines,
  props: {},
});

describe('a table of objects', () => {
  const FORMS = [
    ['keyed by name', 'a.json', JSON.stringify({ $schema: 'units', ...KEYED })],
    ['keyed, under a key beside settings', 'a.json', JSON.stringify({ defaults: { hp: 1 }, game: { units: KEYED } })],
    ['in a list beside settings', 'a.json', JSON.stringify({ hero: { name: 'x', hp: 1 }, units: UNITS })],
    ['with null items', 'a.json', JSON.stringify([null, UNITS[0], null, UNITS[1]])],
    ['in CastleDB', 'a.cdb', JSON.stringify({ sheets: [sheet('maps', [{ name: 'cave' }]), sheet('units', UNITS)] })],
    [
      'named among two',
      'a.cdb',
      JSON.stringify({ sheets: [sheet('bosses', [UNITS[0]]), sheet('units', UNITS)] }),
      { sheet: 'units' },
    ],
    [
      'named by a path',
      'a.json',
      JSON.stringify({ easy: { units: [UNITS[0]] }, hard: { units: KEYED } }),
      { sheet: 'hard.units' },
    ],
    ['in YAML', 'a.yaml', '# Units\r\n- name: orc\r\n  hp: 1.5\r\n-\r\n- {name: elf, hp: 80} # thin\r\n'],
    [
      'keyed in YAML, with a template',
      'a.yml',
      "_base: &base\n  hp: 1.5\norc:\n  <<: *base\nelf:\n  <<: *base\n  hp: '80'\n",
      { comment: '_' },
    ],
    [
      'beside its templates',
      'a.rul',
      'a: &a {hp: 1.5}\nb: &b {hp: 2}\nunits:\n  orc: {<<: *a}\n  elf: {<<: *b, hp: 80}\n',
    ],
    ['as documents', 'a.yaml', 'name: orc\nhp: 1.5\n---\nname: elf\nhp: 80.0\n'],
  ];
  for (const [form, name, text, options] of FORMS)
    it(`is read and changed ${form}`, async () => {
      assert.deepEqual(await readTable(file(name, text), UNIT, options), UNITS);
      assert.equal(await edited(name, text, { orc: { hp: 1.5 }, elf: { hp: 95 } }, options), text.replace('80', '95'));
    });

  it("gives the items' keys to a column that they lack", async () => {
    const path = file('a.json', '{"001": {"name": "Orc"}}');
    assert.deepEqual(await readTable(path, { id: 'string', name: 'string' }), [{ id: '001', name: 'Orc' }]);
    await assert.rejects(
      readTable(path, { unit: 'string' }),
      /no item with "unit".* keys are the column 'name', 'id' or 'key'/,
    );
    assert.deepEqual(await readTable(file('a.json', JSON.stringify({ units: KEYED })), { name: 'string' }), [
      { name: 'orc' },
      { name: 'elf' },
    ]);
  });

  it('has nested fields by their paths, for a patch from the file and back', async () => {
    const text =
      'orc:\n  stats: {hp: 150} # tough\n  attacks: [{damage: 10}]\nelf:\n  stats: {hp: 100}\n  attacks: [{damage: 10}]\n';
    const units = await readTable(file('a.yaml', text), {
      name: 'string',
      'stats.hp': 'number',
      'attacks.0.damage': 'number',
    });
    assert.deepEqual(units[0], { name: 'orc', 'stats.hp': 150, 'attacks.0.damage': 10 });
    const roster = matchups({
      units,
      tune: { 'stats.hp': gene.int(50, 200) },
      lock: ['elf'],
      goal: { overall: between(0.4, 0.6) },
      match: (a, b, { rng }) => rng.chance(a['stats.hp'] ** 3 / (a['stats.hp'] ** 3 + b['stats.hp'] ** 3)),
    });
    const { genome } = (await patch(roster, { budget: 4000 })).best;
    assert.ok(genome.orc['stats.hp'] < 125);
    assert.equal(await edited('a.yaml', text, genome), text.replace('150', genome.orc['stats.hp']));
  });

  it('adds a field that an item lacks, and fills one that is empty', async () => {
    const changes = { elf: { hp: 5, 'stats.cost': 2 } };
    assert.equal(
      await edited(
        'a.yaml',
        '- {name: orc, hp: 1, stats: {cost: 1}}\n- name: elf\n  stats:\n    cost: # later\n',
        changes,
      ),
      '- {name: orc, hp: 1, stats: {cost: 1}}\n- hp: 5\n  name: elf\n  stats:\n    cost: 2 # later\n',
    );
    const json = '{"orc": {"hp": 1, "cost": 1}, "elf": {}}';
    assert.deepEqual(JSON.parse(await edited('a.json', json, { elf: { hp: 5, cost: 2 } })).elf, { hp: 5, cost: 2 });
    await assert.rejects(
      edited('a.yaml', 'orc: {hp: 1, stats: {cost: 1}}\nelf: {hp: 1}', changes),
      /what would hold it is missing/,
    );
  });

  it('refuses a change that would alter another item too, or a key', async () => {
    const text = 'orc: &orc {hp: 1}\nelf: {<<: *orc, cost: 1}\n';
    for (const changes of [{ orc: { hp: 2 } }, { elf: { hp: 2 } }, { orc: { cost: 2 } }])
      await assert.rejects(edited('a.yaml', text, changes), /shared with another place/);
    await assert.rejects(edited('a.yaml', text, { orc: { id: 'x' } }), /is the item's key/);
  });

  it('asks too where a list, or the top of the file, has the columns beside another table', async () => {
    await assert.rejects(
      readTable(file('a.json', JSON.stringify({ bosses: UNITS, units: KEYED })), UNIT),
      /"bosses", "units"/,
    );
    const mixed = file('a.json', JSON.stringify({ ...KEYED, bosses: { dragon: { hp: 900 } } }));
    await assert.rejects(readTable(mixed, UNIT), /"" \(the top of the file\), "bosses"/);
    assert.deepEqual(await readTable(mixed, UNIT, { sheet: '' }), UNITS);
  });

  it("never takes CastleDB's columns for rows", async () => {
    const path = file('a.cdb', JSON.stringify({ sheets: [sheet('empty', []), sheet('units', UNITS)] }));
    const names = async (sheet) => (await readTable(path, { name: 'string' }, { sheet })).map(({ name }) => name);
    assert.deepEqual([await names('empty'), await names('units')], [[], ['orc', 'elf']]);
  });

  it('keeps the spelling of a name that YAML takes for a number, and doubts an octal', async () => {
    const text = '- {name: 1.10, hp: 0x10}\n- name: 010\n  hp: 1.250\n  note: >-\n    x';
    assert.deepEqual(await readTable(file('a.yaml', text), UNIT), [
      { name: '1.10', hp: 16 },
      { name: '010', hp: 1.25 },
    ]);
    await assert.rejects(
      readTable(file('a.yaml', text), { name: 'number' }),
      /written 010, which some readers take for octal/,
    );
    await assert.rejects(edited('a.yaml', text, { '010': { note: 'y' } }), /a text of several lines/);
  });

  it('is never an empty file', () => assert.rejects(readTable(file('a.yaml', '# Units\n'), UNIT), /is empty/));

  it('asks which of two tables is meant', () =>
    assert.rejects(
      readTable(file('a.json', JSON.stringify({ easy: KEYED, hard: KEYED })), UNIT),
      /several sheets: "easy", "hard"/,
    ));
});
