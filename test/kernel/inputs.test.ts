// Whatever a run learns from the disk is an input: a change to it is never answered from the cache.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { needs } from '../support/programs.ts';
import { notebook, project } from '../support/project.ts';
import { itIf, itInAll, OTHER_NODES } from '../support/tiers.ts';

/** A notebook that shows what one trial gives. */
const showing = (expression, top = '', below = {}) =>
  notebook({
    Run: `import fs from 'node:fs';\n${top}
const game = problem({ genome: gene.bool(), deterministic: true, fitness: async () => Number(${expression}) });
show((await measure(game, [true]))[0].metrics.fitness.mean);`,
    ...below,
  });

async function resultOf({ start }, file = 'game/a.ga-run', node = undefined) {
  const { code, stdout, stderr } = await start(['run', file, '--json'], { node }).ended;
  assert.equal(code, 0, stderr);
  const { shown, results } = JSON.parse(stdout);
  return { value: shown[0], cached: results[0].cached, inputs: results[0].inputs, stderr };
}

const manifest = (name, more = {}) => JSON.stringify({ name, version: '1.0.0', type: 'module', main: 'i.js', ...more });
const SIMULATOR = `import { readFileSync } from 'node:fs'; import { createInterface } from 'node:readline';
createInterface(process.stdin).on('line', (path) => console.log('ga-run:' + readFileSync(JSON.parse(path), 'utf8')));`;
const SIMULATED = "const play = simulator({ command: process.execPath, args: ['sim/main.mjs'], files: ['sim'] });";
const PACKAGES = {
  'game/node_modules/dice/package.json': manifest('dice', { dependencies: { pips: '*' } }),
  'game/node_modules/dice/i.js': "export { n } from 'pips';",
  'game/node_modules/pips/package.json': manifest('pips'),
  'game/node_modules/pips/i.js': 'export const n = 1;',
};
const TWO = 'export const n = 2;';

function link({ path }, from, to) {
  mkdirSync(path(`${to}/..`), { recursive: true });
  rmSync(path(to), { force: true });
  symlinkSync(path(from), path(to));
}

// Each gives 1, and 2 after its `change`. Unless `isLocal`, its record is then known to be stale.
const CHANGES = {
  'a file read by fs.open': {
    isQuick: true,
    source: showing("fs.readFileSync(fs.openSync('n', 'r'), 'utf8')"),
    files: { 'game/n': '1' },
    change: { 'game/n': '2' },
  },
  'a file read through a handle': {
    source: showing("await fs.promises.open('n').then((file) => file.readFile('utf8').finally(() => file.close()))"),
    files: { 'game/n': '1' },
    change: { 'game/n': '2' },
  },
  'a file that a trial probes': { source: showing("1 + fs.existsSync('hard')"), change: { 'game/hard': '' } },
  "a file's size": { source: showing("fs.statSync('n').size"), files: { 'game/n': '.' }, change: { 'game/n': '..' } },
  'a folder that a trial lists': {
    source: showing("fs.readdirSync('levels').length"),
    files: { 'game/levels/a': '' },
    change: { 'game/levels/b': '' },
  },
  'a file in a project that is reached through a link': {
    source: showing("fs.readFileSync('n', 'utf8')"),
    files: { 'game/n': '1' },
    prepare: (given) => link(given, 'game', 'other/alias'),
    file: 'other/alias/a.ga-run',
    change: { 'game/n': '2' },
  },
  'a file outside the repository': {
    source: showing("fs.readFileSync('../n', 'utf8')"),
    files: { n: '1', 'game/.git/HEAD': '' },
    change: { n: '2' },
  },
  "a file among another notebook's records": {
    source: showing("fs.readFileSync('b.runs/n.json', 'utf8')"),
    files: { 'game/b.runs/n.json': '1' },
    change: { 'game/b.runs/n.json': '2' },
  },
  'a linked package': {
    source: showing('n', "import { n } from 'dice';"),
    files: { 'dice/package.json': manifest('dice'), 'dice/i.js': 'export const n = 1;' },
    prepare: (given) => link(given, 'dice', 'game/node_modules/dice'),
    change: { 'dice/i.js': TWO },
  },
  'the version of a transitive package': {
    source: showing('n', "import { n } from 'dice';"),
    files: PACKAGES,
    change: {
      'game/node_modules/pips/i.js': TWO,
      'game/node_modules/pips/package.json': manifest('pips', { version: '1.0.1' }),
    },
  },
  'an installed file, under the same version': {
    isQuick: true,
    source: showing('n', "import { n } from 'dice';"),
    files: PACKAGES,
    change: { 'game/node_modules/pips/i.js': TWO },
    isLocal: true,
  },
  "a dotfile in a simulator's folder": {
    source: showing("await play('sim/.env')", SIMULATED),
    files: { 'game/sim/main.mjs': SIMULATOR, 'game/sim/.env': '1' },
    change: { 'game/sim/.env': '2' },
  },
  'a file that an argument names': {
    isQuick: true,
    source: showing("await play('n')", SIMULATED.replace("'sim/main.mjs'", "'sim/main.mjs', '--data=n'")),
    files: { 'game/sim/main.mjs': SIMULATOR, 'game/n': '1' },
    change: { 'game/n': '2' },
  },
  'a folder that an argument names': {
    source: showing("await play('data/n')", SIMULATED.replace("'sim/main.mjs'", "'sim/main.mjs', 'data'")),
    files: { 'game/sim/main.mjs': SIMULATOR, 'game/data/n': '1' },
    change: { 'game/data/n': '2' },
  },
  'a file that a simulator reads, and that nothing names': {
    source: showing("await play('n')", SIMULATED),
    files: { 'game/sim/main.mjs': SIMULATOR, 'game/n': '1' },
    change: { 'game/n': '2' },
    isLocal: true,
  },
  "a package in a simulator's folder": {
    source: showing("await play('sim/node_modules/n')", SIMULATED),
    files: { 'game/sim/main.mjs': SIMULATOR, 'game/sim/node_modules/n': '1' },
    change: { 'game/sim/node_modules/n': '2' },
    isLocal: true,
  },
  "a later cell's import that begins to patch shared data": {
    source: showing('rules.n', "import { rules } from './rules.ts';", { Later: "import './patch.ts';" }),
    files: { 'game/rules.ts': 'export const rules = { n: 1 };', 'game/patch.ts': 'export {};' },
    change: { 'game/patch.ts': "import { rules } from './rules.ts'; rules.n = 2;" },
  },
  "an enum that a later cell's patch uses": {
    source: showing('rules.n', "import { rules } from './rules.ts';", { Later: "import './patch.ts';" }),
    files: {
      'game/rules.ts': 'export const rules = { n: 0 };',
      'game/patch.ts': "import { Buff } from './buff.ts'; import { rules } from './rules.ts'; rules.n = Buff.Size;",
      'game/buff.ts': 'export enum Buff { Size = 1 }',
    },
    change: { 'game/buff.ts': 'export enum Buff { Size = 2 }' },
  },
  'a file that is written only if it is not there': {
    source: showing("fs.readFileSync('n', 'utf8')", "try { fs.writeFileSync('n', '0', { flag: 'wx' }); } catch {}"),
    files: { 'game/n': '1' },
    change: { 'game/n': '2' },
  },
  'a file that is copied and then read': {
    source: showing(
      "fs.readFileSync(copy, 'utf8')",
      "const copy = fs.mkdtempSync('copy') + '/n'; fs.copyFileSync('n', copy);",
    ),
    files: { 'game/n': '1' },
    change: { 'game/n': '2' },
    isLocal: true,
  },
  'm.ts, put beside m.js': {
    source: showing('n', "import { n } from './m';"),
    files: { 'game/m.js': 'export const n = 1;' },
    change: { 'game/m.ts': TWO },
  },
};

describe('the cache, after a change to', () => {
  for (const [name, { source, files, prepare, file = 'game/a.ga-run', change, isLocal, isQuick }] of Object.entries(
    CHANGES,
  )) {
    itIf(isQuick)(name, async () => {
      const given = project({ ...files, 'game/a.ga-run': source });
      prepare?.(given);
      assert.equal((await resultOf(given, file)).value, 1);
      assert.equal((await resultOf(given, file)).cached, true);
      for (const [path, text] of Object.entries(change)) given.write(path, text);
      assert.match((await given.run('verify', file)).stdout, isLocal ? /run: different/ : /run: stale/);
      assert.equal((await resultOf(given, file)).value, 2);
    });
  }

  for (const name of OTHER_NODES) {
    itInAll(`a module that ${name} loads`, async function () {
      const node = needs(this, name);
      // A package that is linked from outside the repository is not bundled.
      const given = project({
        'game/.git/HEAD': '',
        'game/a.ga-run': showing('n', "import { n } from 'dice';"),
        'dice/package.json': manifest('dice'),
        'dice/i.js': "export { n } from './n.cjs';",
        'dice/n.cjs': "exports.n = require('./n.json');",
        'dice/n.json': '1',
      });
      link(given, 'dice', 'game/node_modules/dice');
      const { inputs } = await resultOf(given, undefined, node);
      assert.deepEqual(Object.keys(inputs), ['../dice/i.js', '../dice/n.cjs', '../dice/n.json']);
      given.write('dice/i.js', TWO);
      assert.equal((await resultOf(given, undefined, node)).value, 2);
    });
  }

  itInAll('the code below a call that nobody awaits', async () => {
    const given = project({
      'game/a.ga-run': notebook({
        Run: 'let n = 0; const running = measure(problem({ genome: gene.bool(), fitness: () => n }), [true]);',
        Later: 'n = 1; show((await running)[0].metrics.fitness.mean);',
      }),
    });
    assert.equal((await resultOf(given)).value, 1);
    given.edit('game/a.ga-run', 'n = 1', 'n = 2');
    assert.equal((await resultOf(given)).value, 2);
  });

  itInAll("a simulator's file that is edited during a run and put back", async () => {
    const wait = "process.env.HOLD && await once(createConnection(process.env.HOLD).resume(), 'close')";
    const imports = "import { once } from 'node:events'; import { createConnection } from 'node:net';";
    const given = project({
      'game/a.ga-run': showing(
        "(await hold(), await play('sim/n').finally(hold))",
        `${imports} ${SIMULATED} const hold = async () => ${wait};`,
      ),
      'game/sim/main.mjs': SIMULATOR,
      'game/sim/n': '1',
    });
    // The trial waits for us before it plays and after.
    const edits = ['2', '1'];
    const server = createServer(
      (socket) => (edits.length > 0 && given.write('game/sim/n', edits.shift()), socket.end()),
    );
    await once(server.listen(given.path('hold')), 'listening');
    const { code, stderr } = await given.start(['run', 'game/a.ga-run', '--json'], {
      env: { HOLD: given.path('hold') },
    }).ended;
    server.close();
    assert.equal(code, 1);
    assert.match(stderr, /sim changed during the run/);
    assert.match((await given.run('verify', 'game/a.ga-run')).stdout, /run: missing/);
    assert.equal((await resultOf(given)).value, 1);
  });

  it('an environment variable that the notebook or a package reads, whose value no record holds', async () => {
    const given = project({
      ...PACKAGES,
      'game/node_modules/pips/i.js': "import { env } from 'node:process'; export const n = Number(env.PIPS ?? 1);",
      'game/a.ga-run': showing(
        "n + 10 * Number('HARD' in process.env) + 0 * String(process.env.KEY).length",
        "import { n } from 'dice';",
      ),
    });
    async function resultWith(env) {
      const { shown, results } = JSON.parse(
        (await given.start(['run', 'game/a.ga-run', '--json'], { env }).ended).stdout,
      );
      return [shown[0], results[0].cached];
    }
    assert.deepEqual(await resultWith({}), [1, false]);
    const record = given.read('game/a.runs/run.json');
    assert.deepEqual(await resultWith({ PIPS: '2' }), [2, false]);
    assert.deepEqual(await resultWith({ PIPS: '2', UNREAD: '1' }), [2, true]);
    assert.deepEqual(await resultWith({ HARD: '' }), [11, false]);
    assert.deepEqual(await resultWith({ KEY: 'pa55' }), [1, false]);
    const withoutKey = (text) => text.replace(/^ {2}"(key|checksum)".*\n/gm, '');
    assert.equal(withoutKey(given.read('game/a.runs/run.json')), withoutKey(record));
  });

  itInAll('what the notebook reads from the network', async () => {
    let answers = 0;
    const server = createServer((socket) => socket.end(String(answers)));
    const imports = "import { text } from 'node:stream/consumers'; import { createConnection } from 'node:net';";
    const given = project({ 'game/a.ga-run': showing("await text(createConnection('../data'))", imports) });
    await once(server.listen(given.path('data')), 'listening');
    try {
      while (++answers <= 2) assert.equal((await resultOf(given)).value, answers);
      assert.match(given.read('game/a.runs/run.json'), /"remarks": \["This notebook reads from the network/);
    } finally {
      server.close();
    }
  });

  itInAll('what Godot has built or imported', async () => {
    const given = project({
      'game/a.ga-run': showing('await play("sim/n")', SIMULATED),
      'game/sim/main.mjs': SIMULATOR,
      'game/sim/n': '1',
      'game/sim/project.godot': '',
    });
    await resultOf(given);
    for (const name of ['.godot/mono/temp/bin/Debug/Game.dll', '.godot/imported/map.res', '.import/map.res']) {
      given.write(`game/sim/${name}`, '');
      assert.equal((await resultOf(given)).cached, false, name);
    }
    given.write('game/sim/.godot/editor/layout.cfg', '');
    assert.equal((await resultOf(given)).cached, true);
  });

  it('one bit of any of its entries', async () => {
    const given = project({
      'game/a.ga-run': `${showing('4321.5')}await save('b.json', (await measure(game, [true]))[0].metrics);`,
    });
    await resultOf(given);
    const [saved, folder] = [given.read('game/b.json'), given.path('game/a.runs/.cache')];
    const number = Buffer.from(new Float64Array([4321.5]).buffer);
    let flipped = 0;
    for (const name of readdirSync(folder)) {
      const bytes = readFileSync(`${folder}/${name}`);
      if (!bytes.includes(number)) continue;
      bytes[bytes.indexOf(number) + 5] ^= 1;
      writeFileSync(`${folder}/${name}`, bytes);
      flipped++;
    }
    assert.ok(flipped >= 2);
    for (const name of Object.keys(given.records('game/a'))) rmSync(given.path(`game/a.runs/${name}`));
    assert.equal((await resultOf(given)).cached, false);
    assert.equal(given.read('game/b.json'), saved);
  });
});

describe('the cache still serves', () => {
  it("after changes to what engines write, and to a later cell's import that only defines things", async () => {
    const given = project({
      'game/a.ga-run': showing("await play('sim/n')", SIMULATED, {
        Later: "import { title } from './charts.ts'; show(title());",
      }),
      'game/sim/main.mjs': SIMULATOR,
      'game/sim/n': '1',
      'game/charts.ts': "export const title = () => 'one';",
    });
    await resultOf(given);
    for (const name of ['.git/HEAD', '.godot/a', '.import/b', '__pycache__/c']) given.write(`game/sim/${name}`, '');
    given.edit('game/charts.ts', 'one', 'two');
    assert.equal((await resultOf(given)).cached, true);
  });

  itInAll('after its packages were installed again', async () => {
    const given = project({ ...PACKAGES, 'game/a.ga-run': showing('n', "import { n } from 'dice';") });
    await resultOf(given);
    rmSync(given.path('game/node_modules'), { recursive: true });
    assert.equal((await resultOf(project(PACKAGES, given.folder))).cached, true);
  });

  itInAll('a game that keeps scratch files and a log, none of which its record lists', async () => {
    const scratch = `function roundTrip() {
  if (!fs.existsSync('logs')) fs.mkdirSync('logs', { recursive: true });
  fs.appendFileSync('logs/all', '.');
  const home = fs.mkdtempSync('logs/trial');
  fs.writeFileSync(home + '/n', '1');
  const text = fs.readFileSync(home + '/n', 'utf8');
  return (fs.rmSync(home, { recursive: true }), text);
}`;
    const given = project({ 'game/a.ga-run': showing('roundTrip()', scratch) });
    const [first, second] = [await resultOf(given), await resultOf(given)];
    assert.deepEqual([first.inputs, second.inputs], [{}, {}]);
    assert.doesNotMatch(first.stderr, /Warning/);
    assert.equal((await resultOf(given)).cached, true);
    rmSync(given.path('game/logs'), { recursive: true });
    assert.equal((await given.run('verify', 'game/a.ga-run')).code, 0);
  });
});

describe('a run that saves into a folder that it has listed', () => {
  it('says that its record is stale', async () => {
    const given = project({
      'game/a.ga-run': `${showing("fs.readdirSync('data').length")}await save('data/b.json', 1);`,
      'game/data/a': '',
    });
    assert.match((await resultOf(given)).stderr, /data has changed, so that call's record is stale/);
  });
});

describe('what cannot be tracked is named, and not cached:', () => {
  const UNTRACKED = {
    'starts a program': ["execFileSync('echo', ['1'])", "import { execFileSync } from 'node:child_process';"],
    'starts a program other': [
      "(await promisify(execFile)('echo', ['1'])).stdout",
      "import { execFile } from 'node:child_process'; import { promisify } from 'node:util';",
    ],
    'reads the date of a file': ["fs.statSync('.').mtimeMs > 0"],
    'reads /dev/null': ["1 + fs.readFileSync('/dev/null').length"],
    'starts a thread': ["!!new Worker('', { eval: true })", "import { Worker } from 'node:worker_threads';"],
  };
  for (const [what, code] of Object.entries(UNTRACKED)) {
    itIf(what === 'starts a program')(`a notebook that ${what}`, async () => {
      const given = project({ 'game/a.ga-run': showing(...code) });
      await resultOf(given);
      const { value, cached, stderr } = await resultOf(given);
      assert.match(stderr, new RegExp(`This notebook ${what}.*Nothing is cached`));
      assert.deepEqual([value, cached], [1, false]);
    });
  }
});
