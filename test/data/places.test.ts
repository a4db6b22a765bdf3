// `gameData` on files as games have them. In each text, «» marks the number that the place means.
import assert from 'node:assert/strict';
import { truncateSync } from 'node:fs';
import fc from 'fast-check';
import { gameData, save } from 'ga-run';
import { readNumeral, spellLike } from '../../src/input/numerals.ts';
import { project } from '../support/project.ts';
import { afterGitApply, placed } from './support.ts';

const OGRE = { name: 'Ogre' };
const SCENE = `[gd_scene load_steps=2 format=3 uid="uid://a"]

[sub_resource type="Curve" id="1"]
points = [Vector2(0, 1.5), Vector2(1, «2.0»)]

[node name="Ogre" type="Node" groups=[
"enemies",
]]
story = "It has
hp = 99
[resource]"
hp = «40»
loot = {
"gold": «12»,
"odds": Array[int]([1, «3»])
}
`;
/** Keeps only the nth mark. */
const only = (text, n) => {
  let i = 0;
  return text.replace(/«(.*?)»/g, (marked, bare) => (i++ === n ? marked : bare));
};

/** A file, its text, the place, and what it holds. Then how 7 is written there. */
const FOUND = [
  [
    'a.json',
    '// Units\n{"units": [{"name": "Elf", "hp": 30,}, /* é */ {"name": "Ogre", "hp": «30»},],}',
    ['units', OGRE, 'hp'],
    30,
    '7',
  ],
  ['a.json', '{"Géant": {"名前": "é", "speed": «1.50»}}', ['Géant', 'speed'], 1.5, '7.0'],
  ['a.json', '[null, {"id": 1, "params": [10, "«-20»"]}]', [{ id: 1 }, 'params', 1], -20, '7'],
  [
    'a.json',
    '{"ogre": {"boss": true, "hp": «1e3»}, "elf": {"boss": false, "hp": 1}}',
    [{ boss: true }, 'hp'],
    1000,
    '7.0',
  ],
  ['a.json', '{"1": {"hp": «0»}}', [1, 'hp'], 0, '7'],
  [
    'a.yaml',
    '# Units\nunits:\n  - name: Ogre # big\n    hp: «30» # 30\n  - {name: Elf, hp: 30}\n',
    ['units', OGRE, 'hp'],
    30,
    '7',
  ],
  ['a.yml', "base: &base\n  hp: 10\n  cost: 1\nogre:\n  <<: *base\n  hp: '«30»'\n", ['ogre', 'hp'], 30, '7'],
  ['a.yml', 'base: &base\n  hp: «10»\nogre:\n  hp: 30\n  <<: [*base]\n', ['base', 'hp'], 10, '7'],
  ['a.yaml', 'ogre: &unused !unit\n  speed: !!float «.5»\n', ['ogre', 'speed'], 0.5, '7.0'],
  ['a.yaml', 'name: Elf\nhp: 1\n---\nname: Ogre\nhp: «1_000»', [OGRE, 'hp'], 1000, '7'],
  [
    'a.yaml',
    '%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!1 &1\nGameObject:\n  x: 1\n--- !u!114 &2 stripped\nMonoBehaviour:\n  hp: «30»\n',
    ['MonoBehaviour', 'hp'],
    30,
    '7',
  ],
  [
    'a.toml',
    'title = "é"\n[[unit]]\nname = "Elf"\n[[unit]]\nname = "Ogre"\n[unit.stats] # 30\nspeed = «3.0»\n',
    ['unit', OGRE, 'stats', 'speed'],
    3,
    '7.0',
  ],
  ['a.toml', 'a.b = [\n  1, # one\n  { "é" = "é", x.y = «0x1F» },\n]\n', ['a', 'b', 1, 'x', 'y'], 31, '0x7'],
  ['a.toml', 'story = """\nhp = 1\n"""\nhp = «+30»\n', ['hp'], 30, '+7'],
  [
    'a.xml',
    '<?xml version="1.0"?>\n<!DOCTYPE units [<!ENTITY x "1">]>\n<units>\n<!-- <unit id="ogre" hp="1"/> -- -->\n<unit id="ogre" hp = \'«30»\'/></units>',
    ['units', 'unit', { id: 'ogre' }, 'hp'],
    30,
    '7',
  ],
  [
    'a.xml',
    '<units><unit><name>Elf</name><hp>1</hp></unit><unit><name>Tom &amp; Ogre</name><hp max="9">\n  «30»\n</hp></unit></units>',
    ['units', 'unit', { name: 'Tom & Ogre' }, 'hp'],
    30,
    '7',
  ],
  ['a.xml', '<units><unit><hp><!-- 1 --><![CDATA[ «30» ]]></hp></unit></units>', ['units', 'unit', 0, 'hp'], 30, '7'],
  ['a.xml', '<units><orc id="1" hp="2"/><ogre id="2" hp="«30»"/></units>', ['units', { id: 2 }, 'hp'], 30, '7'],
  ['a.ini', '; hp=1\nspeed=1\n[Ogre]\n#speed=2\nSpeed = «.5» ; slow\n', ['ogre', 'speed'], 0.5, '7.0'],
  ['a.ini', '[unit]\nname=Elf\nhp=30\n[unit]\nname=Ogre\nhp=«30»;tough\n', ['unit', OGRE, 'hp'], 30, '7'],
  ['a.ini', '[ogre]\nhp=1\n[elf]\nface=:(\nsize=5" tall\n[ogre]\ncost: "«30»"\n', ['ogre', 'cost'], 30, '7'],
  [
    'a.ini',
    '[/Script/Game.Ogre]\n+Attacks=(Name="Club",Icon=,Damage=1.0)\n+Attacks=(Name="Kick",Damage=«2.500000»)\n',
    ['/Script/Game.Ogre', '+Attacks', { Name: 'Kick' }, 'Damage'],
    2.5,
    '7.0',
  ],
  [
    'a.yaml',
    "note: |\n  it's: [\nunits:\n  - name: 'Og\n\n'\n    odds: [ # it's ]\n      1.0,\n    «0.8»\n    ]\n    hp: 1\n",
    ['units', { name: 'Og\n' }, 'odds', 1],
    0.8,
    '7.0',
  ],
  ['a.csv', '10,«20»\n40,50\n', [0, 1], 20, '7'],
  ['a.csv', 'Ogre,«20»\nElf,50\n', ['Ogre', 1], 20, '7'],
  ['a.ini', 'damage=10,«20»\n', ['damage', 1], 20, '7'],
  [
    'a.tres',
    '[gd_resource type="Resource" format=2]\n\n[resource]\nscript = ExtResource( 1 )\nmax_health = «100.0»\n',
    ['resource', 'max_health'],
    100,
    '7.0',
  ],
  ['a.tscn', only(SCENE, 0), ['sub_resource', { id: 1 }, 'points', 1, 1], 2, '7.0'],
  ['a.tscn', only(SCENE, 1), ['node', OGRE, 'hp'], 40, '7'],
  ['a.tscn', only(SCENE, 2), ['node', 'loot', 'gold'], 12, '7'],
  ['a.tscn', only(SCENE, 3), ['node', 'loot', 'odds', 1], 3, '7'],
  ['a.csv', 'Our units\n\nName,note,HP\nElf,"a,\nb",30\nOgre,"30"," «30» "\n', [OGRE, 'hp'], 30, '7'],
  ['a.csv', 'name;speed\nElf;1,5\nOgre;«2,25»', ['Ogre', 'speed'], 2.25, '7,0'],
  ['a.tsv', 'name\tcrit\nElf\t5%\nOgre\t«35%»\n', [1, 'crit'], 0.35, '700%'],
  ['a.lua', '-- é\nogre = { hp = «30», dice = "3d6" }\n', /hp = (\d+)/, 30, '7'],
  ['a.lua', 'ogre = { hp = 30, dice = "«3»d6-2" }\n', /dice = "(\d+)d/g, 3, '7'],
  ['a.lua', 'ogre = { hp = 30, dice = "3d6-«2»" }\n', /d6.(\d+)/, 2, '7'],
];

const SAVINGS = {
  '': (text) => text,
  ' with CRLF and a byte-order mark': (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
};

describe('gameData', () => {
  for (const [file, plain, at, value, seven] of FOUND)
    it(`reads and changes ${at instanceof RegExp ? at : JSON.stringify(at)} in ${file}`, async () => {
      for (const [how, saved] of Object.entries(SAVINGS)) {
        const text = saved(plain);
        const home = await placed(file, text.replace(/[«»]/g, ''), at);
        assert.deepEqual(home.data.shipped, { it: value }, how);
        assert.equal(home.data.diff({ it: value }), '');
        assert.equal(String(await afterGitApply(home, file, { it: 7 })), text.replace(/«.*»/, seven), how);
      }
    });

  it('keeps the bytes of another encoding, on the line itself and around it', async () => {
    const bytes = (hp) =>
      Buffer.from(
        `; Caf\xE9\r\n[ogre]\nname=\x83\x49\x81\x5B\xF0\x9F\nstats=(\xE9t\xE9=1,hp=${hp}) ; \xFF\n`,
        'latin1',
      );
    const home = await placed('a b.ini', bytes(30), ['ogre', 'stats', 'hp']);
    assert.deepEqual(await afterGitApply(home, 'a b.ini', { it: 125 }), bytes(125));
    await assert.rejects(placed('a.ini', bytes(30), ['ogre', 'stats', 'été']), /not UTF-8, so pick by an index/);
  });

  it('reads a long TOML file, whose values hold lines like headings', async () => {
    const long = (line) => line.repeat(30_000);
    const text = `a = """\n${long('[b]\nhp=1\n')}"""\nb2 = '''\n${long('[b]\nhp=1\n')}'''\nc = [\n${long('[1, 2],\n')}]\n${long('[[d]]\nhp=2\n')}[b]\nhp = 30\n`;
    const home = await placed('a.toml', text, ['b', 'hp']);
    assert.ok(String(await afterGitApply(home, 'a.toml', { it: 7 })) === text.replace('30', '7'));
    await assert.rejects(placed('a.toml', `${long('[[d]]\nhp=2\n')}hp = =`, ['b']), /on line 60001/);
  });

  it('puts a decimal comma in quotes where commas part the fields', async () => {
    const home = await placed('a.csv', 'name,speed\nElf,"1,5"\nOgre,2\n', [OGRE, 'speed']);
    assert.equal(String(await afterGitApply(home, 'a.csv', { it: 2.125 })), 'name,speed\nElf,"1,5"\nOgre,"2,1250"\n');
  });

  it('takes the format from the place where the ending does not say it', async () => {
    assert.equal((await placed('a.rul', 'hp: 3', ['hp'], 'yaml')).data.shipped.it, 3);
    await assert.rejects(placed('a.rul', 'hp: 3', ['hp']), /ending of a.rul does not say its format. Give format/);
  });

  it('makes a diff that git applies for any changes to any lines, also from within a repository', () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.array(fc.option(fc.integer({ min: -999, max: 999 }), { freq: 2 }), { maxLength: 3 }), {
          minLength: 1,
          maxLength: 30,
        }),
        fc.constantFrom('', '\n'),
        async (rows, end) => {
          const print = (pick) =>
            `[\n${rows.map((row) => JSON.stringify(row.map(pick))).join(',\n')}, [${pick(1)}]]${end}`;
          const home = project({ 'game/data/a.json': print(() => 5000) });
          const cells = [...rows, [1]].flatMap((row, i) => row.map((value, j) => [`${i} ${j}`, [i, j], value ?? 5000]));
          const data = await gameData(
            home.path('game'),
            Object.fromEntries(cells.map(([name, at]) => [name, { file: 'data/a.json', at }])),
          );
          await save(
            home.path('x.patch'),
            data.diff(Object.fromEntries(cells.map(([name, , value]) => [name, value]))),
          );
          home.git('init', '-q');
          home.git('-C', 'game', 'apply', '../x.patch');
          assert.equal(
            home.read('game/data/a.json'),
            print((value) => value ?? 5000),
          );
        },
      ),
      { seed: 1, numRuns: 15 },
    ));

  it('spells any number so that it reads back, and with no exponent', () =>
    fc.assert(
      fc.property(
        fc.double({ noNaN: true, noDefaultInfinity: true }),
        fc.constantFrom('1', '1.0', '+1', '0x1f', '1e3'),
        (value, like) => {
          const text = spellLike(value, like);
          assert.equal(readNumeral(text), value + 0);
          assert.match(text, /^([-+]?[\d.]+|0x[\da-f]+)$/);
        },
      ),
      { seed: 1 },
    ));

  const SHARED = /shared with another place, through an anchor and its alias on line/;
  const FAULTS = [
    [
      'a.json',
      '{"ogre": {"hps": 1}}',
      ['ogre', 'hp'],
      /at the place "it": .*a\.json has no "hp" in \["ogre"\] \(line 1\)\. Did you mean "hps"/,
    ],
    [
      'a.json',
      '[{"name": "Ogr"}]',
      [OGRE, 'hp'],
      /has no item with \{ name: "Ogre" \} at its top\. Did you mean "Ogr"/,
    ],
    ['a.json', '[{"name": "Ogre"},\n{"name": "Ogre", "hp": 1}]', [OGRE, 'hp'], /has 2 items with .*, on lines 1 and 2/],
    ['a.json', '{"hp": 1,\n"hp": 2}', ['hp'], /has \["hp"\] 2 times, on lines 1 and 2/],
    ['a.json', '[1]', [1], /has no item 1 at its top\. Items count from 0, and there is 1/],
    ['a.json', '[{"name": "Ogre"}]', ['Ogre'], /That is a list: pick an item/],
    ['a.json', '{"hp": "many"}', ['hp'], /has "many" at \["hp"\] on line 1, which is no number\.$/],
    ['a.json', '{"hp": "3d6"}', ['hp'], /no number\. For a number within a text, give a pattern/],
    ['a.json', '{"hp": {"min": 1, "max": 2}}', ['hp'], /Add a step: one of "min" and "max"/],
    ['a.json', '{"hp": 12345678901234567890}', ['hp'], /too many digits/],
    ['a.json', '{"hp":\n 1 2}', ['hp'], /a\.json is not JSON: comma expected on line 2/],
    ['a.json', '{\n<<<<<<< ours\n"hp": 1}', ['hp'], /git conflict marker on line 2/],
    ['a.json', Buffer.from('\uFEFF{"hp": 1}', 'utf16le'), ['hp'], /UTF-16\. If it is text, save it as UTF-8/],
    ['a.yaml', 'a: &x 1\nb: *x', ['a'], SHARED],
    ['a.yaml', 'a: &x 1\nb: *x', ['b'], SHARED],
    ['a.yaml', 'a: &x {stats: {hp: 1}}\nb: *x', ['a', 'stats', 'hp'], SHARED],
    ['a.yaml', 'a: &x {hp: 1}\nb: {<<: *x}', ['a', 'hp'], SHARED],
    ['a.yaml', 'a: &x {hp: 1}\nb: {<<: [*x], cost: 1}', ['b', 'hp'], SHARED],
    ['a.yaml', 'a: &x {hp: 1}\nb: [*x]', ['b', 0, 'hp'], SHARED],
    ['a.yaml', 'hp: 010', ['hp'], /octal/],
    ['a.yaml', 'hp:\ncost: 1', ['hp'], /has nothing at \["hp"\] on line 1/],
    ['a.yaml', 'a:\n\thp: 1', ['a'], /is not YAML: .* on line 2/],
    ['a.yaml', '', ['a'], /has no "a" at its top/],
    ['a.toml', 'a = 1\nb = = 2', ['a'], /is not TOML: .* on line 2/],
    ['a.toml', 'a = 1979-05-27', ['a'], /no number/],
    ['a.xml', '<a>\n<hp>1</a>', ['a', 'hp'], /is not XML: <\/a> stands where <hp> is open on line 2/],
    ['a.xml', '<a>\n<hp>1</hp>', ['a', 'hp'], /nothing closes the <a> on line 1/],
    ['a.xml', '<a hp="1"><hp>2</hp></a>', ['a', 'hp'], /2 times/],
    ['a.xml', '<a><hp>1<!-- -->2</hp></a>', ['a', 'hp'], /no number/],
    ['a.xml', '<a><hp/></a>', ['a', 'hp'], /has nothing at/],
    ['a.ini', '[a]\nhp=1\n[a]\nhp=2', ['a', 'hp'], /2 times, on lines 2 and 4/],
    ['a.ini', 'speed=1,5', ['speed'], /has a list/],
    ['a.ini', 'costs=10;20', ['costs'], /"10;20" .* no number/],
    ['a.ini', '/*\nhp=1\n*/', ['hp'], /has no "hp"/],
    ['a.csv', 'name,hp\nOgre,\n', [OGRE, 'hp'], /cell B2 .* is blank/],
    ['a.csv', 'name;hp\nOgre;1.250\n', [OGRE, 'hp'], /may be 1.25 or 1250/],
    ['a.csv', 'name,hp\nOgre,1\n', ['hp'], /a row and a column/],
    ['a.lua', 'hp=1\n--hp=2', /hp=(\d+)/, /several matches .* on lines 1 and 2/],
    ['a.lua', 'hp=1', /cost=(\d+)/, /has no match for/],
    ['a.lua', 'hp=1', /hp=\d+/, /nothing in its first group/],
    ['a.lua', 'hp=1.5', /hp=(\d+)/, /has 1.5 on line 1, of which .* takes only 1\./],
    ['a.lua', 'hp=1_000', /hp=(\d+)/, /has 1_000 .* takes only 1\./],
    ['a.lua', 'hp=0x10', /hp=(\d+)/, /has 0x10 .* takes only 0\./],
    ['a.h', 'hp=600.f', /hp=(\d+)/, /has 600\. .* takes only 600\./],
    ['a.csv', 'Ogre,20\nElf,50\n', [0, 1], /may be headings or data/],
    ['a.yaml', 'a:\n  b: [1,\n  2\nc: 1\n', ['c'], /is not YAML/],
    ['a.lua', 'hp=125', /hp.*(\d+)/, /has 125 .* takes only 5\./],
    ['a.lua', 'hp = -3', /hp\D*(\d+)/, /has -3 .* takes only 3\./],
    ['a.lua', `${'a'.repeat(60)}!`, /(\w+\s*)+=(\d+)/, /could not be searched .* within 3 s/],
    ['../a.json', '{}', ['hp'], /must lie within the folder/],
    ['a.json', '{}', 'hp', /at must be steps such as/],
  ];
  for (const [file, text, at, why] of FAULTS)
    it(`says of ${file} ${why}`, () => assert.rejects(placed(file, text, at), why));

  it('refuses a file that is missing or too large, and two places for one number', async () => {
    const { folder, path } = project({ 'a.json': '{"hp": 1}', 'big.json': '' });
    truncateSync(path('big.json'), 30_000_001);
    const at = (file) => ({ file, at: ['hp'] });
    await assert.rejects(gameData(folder, { a: at('b.json') }), /Cannot read .*b\.json: there is no such file/);
    await assert.rejects(gameData(folder, { a: at('big.json') }), /larger than the limit of 30 MB/);
    await assert.rejects(
      gameData(folder, { a: at('a.json'), b: { file: './a.json', at: /(\d)/ } }),
      /"a" and "b" are the same number/,
    );
  });

  it('takes a value by its path in a nested genome, and refuses what fits no place', async () => {
    const { folder } = project({ 'a.json': '{"health": 1, "cost": 2}\n' });
    const data = await gameData(folder, {
      'ogre.health': { file: 'a.json', at: ['health'] },
      cost: { file: 'a.json', at: ['cost'] },
    });
    assert.match(data.diff({ ogre: { health: 5 } }), /^\+\{"health": 5, "cost": 2\}$/m);
    assert.throws(() => data.diff({ cost: NaN }), /the place "cost" must be a finite number/);
    assert.throws(() => data.diff({ cost: 1, ogre: { helth: 5 } }), /Did you mean "ogre.health"/);
    assert.throws(() => data.diff({ genome: { cost: 1 } }), /no place for "genome.cost"/);
  });
});
