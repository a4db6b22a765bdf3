// The command on Windows Node, in a CRLF checkout under a path with spaces, against the same notebook on Linux.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { FAKE_GAME, workbook } from '../io/support.ts';
import { CLI, newFolder, notebook, project, ROOT, until } from '../support/project.ts';
import { openWine, windowsPath } from '../support/wine.ts';
import { itInAll } from '../support/tiers.ts';

const GAME = `import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';

const [protocol, first, second] = process.argv.slice(2);
const play = (text) => JSON.stringify({ left: (JSON.parse(text).seed % 100) * Number(process.env.POWER), leak: 'ELECTRON_RUN_AS_NODE' in process.env });
appendFileSync('my game/started.log', protocol);
if (protocol === 'files') writeFileSync(second, play(readFileSync(first, 'utf8')));
else {
  const socket = protocol === 'socket' && connect(Number(first), '127.0.0.1');
  if (socket) socket.write(second + '\\r\\n');
  for await (const line of createInterface({ input: socket || process.stdin }))
    (socket || process.stdout).write((socket ? '' : 'ga-run:') + play(line) + '\\r\\n');
}
`;

const FILES = {
  'a.ga-run': notebook({
    Sheets: `import { saveTable } from 'ga-run';
import { odds } from './my rules/odds.ts';
const units = await readTable('data/units.csv', { name: 'string', hp: 'number' }, { skip: 1 });
const [{ armour }] = await readTable('data/gear.xlsx', { armour: 'number' });
const fight = problem({
  genome: gene.object({ hp: gene.real(1, 500) }),
  params: { skill: 1 },
  fitness: ({ hp }, { rng, params }) => ({ won: rng.chance(odds(hp, units[0].hp * armour * params.skill)) }),
  goal: { won: target(0.4, { within: 0.1 }) },
});`,
    Tune: `const run = await evolve(fight, { budget: 600 });
await saveTable('out/new units.csv', { from: 'data/units.csv', key: 'name', skip: 1, changes: { élf: run.best.genome } });
await saveTable('out/gear.xlsx', { from: 'data/gear.xlsx', key: 'name', changes: { mail: { armour: 3 } } });`,
    Sweep: "await sweep(fight, { algorithm: 'ga', budget: 200, seeds: 2, over: { population: [6, 10] } });",
    Protocols: `const places = { lines: [], files: ['{input}', '{output}'], socket: ['{port}', '{token}'] };
for (const protocol of ['lines', 'files', 'socket'] as const) {
  const game = simulator({
    command: ['no-such-game', 'node'],
    args: ['my game/game.mjs', protocol, ...places[protocol]],
    protocol,
    env: { POWER: '2' },
    files: ['my game/**/*.{mjs,log}', '!*.log'],
  });
  await measure(problem({ genome: gene.bool(), fitness: (_, { seed }) => game({ seed }) }), [true], { trials: 2, name: protocol });
}`,
    Log: `import { gameData } from 'ga-run';
const data = await gameData('my data', { hp: { file: 'units/ogre.ini', at: ['hp'] } });
const logged = simulator({ command: 'node', args: ['{dir}/play.mjs', '{dir}', '{seed}'], protocol: 'log', data, read: (log) => ({ left: Number(log) }) });
await measure(problem({ genome: gene.int(1, 9), fitness: (hp, { seed }) => logged({ hp, seed }) }), [4], { trials: 2 });`,
  }),
  'my rules/odds.ts':
    'export const odds = (hp: number, power: number) =>\n  1 / (1 + Math.exp((hp - power) / 50) ** 1.1);\n',
  'my game/game.mjs': GAME,
  'my data/play.mjs': `import { appendFileSync, readFileSync } from 'node:fs';
const [dir, seed] = process.argv.slice(2);
console.log(parseInt(readFileSync(dir + '/units/ogre.ini', 'utf8').slice(3)) * (seed % 100) + readFileSync(dir + '/save').length);
appendFileSync(dir + '/save', 'x');
`,
  'my data/units/ogre.ini': 'hp=1\n',
  'my data/save': 'x'.repeat(200_000),
  'data/units.csv': 'name;hp\nstring;float\norc;90,5\nélf;80\n',
  'data/gear.xlsx': workbook({
    Gear: [
      ['name', 'armour'],
      ['mail', 2],
    ],
  }),
  '.gitignore': '*.log\n',
};

describe('the command on Windows', () => {
  let wine, linux, windows;
  const gaRun = (home, ...args) => wine.start(home.folder, windowsPath(CLI), ...args);
  async function succeeds(...args) {
    const result = await gaRun(windows, ...args).ended;
    assert.equal(result.code, 0, result.stdout + result.stderr);
    assert.doesNotMatch(result.stderr, /Warning: (?!The budget)/);
    return result;
  }

  before(async function () {
    wine = openWine(this);
    linux = project(FILES);
    await linux.json('a.ga-run');
    linux.commit();
    windows = project({}, join(newFolder(), 'My Games (é)'));
    linux.git('clone', '-q', '-c', 'core.autocrlf=true', '.', windows.folder);
    for (const name of ['a.ga-run', 'data/units.csv', 'a.runs/tune.json']) assert.match(windows.read(name), /\r\n/);
  });
  after(() => wine?.close());

  it("verifies Linux's records and saved files", async () => {
    const { stdout } = await succeeds('verify', 'a.ga-run', '--workers', '2');
    for (const name of ['tune', 'sweep', 'lines', 'files', 'socket', 'log'])
      assert.match(stdout, new RegExp(`${name}: same`));
  });

  itInAll("writes Linux's records and files to the byte, and then takes them from its cache", async () => {
    windows.git('rm', '-rq', 'a.runs', 'out');
    await succeeds('run', '.\\a.ga-run', '--workers', '2');
    assert.deepEqual(windows.records(), linux.records());
    assert.match(windows.records()['socket.json'], /"leak":\{"mean":0,/);
    assert.equal(windows.read('out/new units.csv'), linux.read('out/new units.csv').replaceAll('\n', '\r\n'));
    assert.deepEqual(readFileSync(windows.path('out/gear.xlsx')), readFileSync(linux.path('out/gear.xlsx')));
    const { results } = JSON.parse((await succeeds('run', 'a.ga-run', '--json')).stdout);
    assert.deepEqual(
      results.map(({ cached }) => cached),
      Array(6).fill(true),
    );
  });

  itInAll("writes Linux's report", async () => {
    await Promise.all([
      linux.run('report', 'a.ga-run', '-o', 'a b.html'),
      succeeds('report', 'a.ga-run', '-o', 'a b.html'),
    ]);
    assert.ok(windows.read('a b.html') === linux.read('a b.html'));
  });

  for (const [how, signal] of [
    ['Ctrl+C', 'SIGINT'],
    ['being killed', 'SIGKILL'],
  ])
    itInAll(`leaves no hung game after ${how}`, async () => {
      const home = project({ 'game.mjs': readFileSync(FAKE_GAME), pids: '' });
      const mark = `game-${home.folder.slice(-6)}`;
      const Run = `const game = simulator({ command: 'node', args: ['game.mjs', '{port}', '{token}', '${mark}'], protocol: 'socket', files: [] });
        await measure(problem({ genome: gene.bool(), fitness: () => game({ pids: 'pids', hangs: true }) }), [true]);`;
      home.write('a.ga-run', notebook({ Run }));
      const isThere = () => execFileSync('ps', ['-eww', '-o', 'args'], { encoding: 'utf8' }).includes(mark);
      const { child, ended } = gaRun(home, 'run', 'a.ga-run', '--workers', '1');
      await until(() => home.read('pids'), 'the game hangs', 200_000);
      assert.ok(isThere());
      child.kill(signal);
      const { code, stderr } = await ended;
      if (signal === 'SIGINT') assert.deepEqual([code, /Stopped/.test(stderr)], [130, true], stderr);
      assert.ok(!existsSync(home.path('a.runs/run.json')));
      await until(() => !isThere(), 'the game has ended');
    });

  // Wine 8's taskkill knows no /T, so this sees only what it is asked.
  itInAll('asks taskkill to end a late `cmd /c` with the game that it started', async () => {
    const script = `import processes from 'node:child_process';
      import { existsSync } from 'node:fs';
      import { syncBuiltinESMExports } from 'node:module';
      import { simulator } from '${pathToFileURL(ROOT).href.replace('///', '///Z:/')}/dist/index.js';
      const [{ spawnSync }, asked] = [processes, []];
      processes.spawnSync = (path, args) => (asked.push([existsSync(path), ...args]), spawnSync(path, args));
      syncBuiltinESMExports();
      const game = simulator({ command: 'cmd', args: ['/c', 'node', 'game.mjs'], files: [], timeout: 20 });
      const { pid } = await game({});
      await game({ hangs: true }).catch(() => {});
      console.log(JSON.stringify({ asked, pid }));
      process.kill(pid);`;
    const { folder } = project({ 'game.mjs': readFileSync(FAKE_GAME), 'run.mjs': script });
    const { stdout, stderr } = await wine.start(folder, 'run.mjs').ended;
    const { asked, pid } = JSON.parse(stdout);
    assert.match(asked.join(';'), /^true,\/PID,\d+,\/T,\/F$/, stderr);
    assert.notEqual(asked[0][2], String(pid));
  });

  itInAll('waits for a file that another program holds, and then names that as the cause', async () => {
    // Windows refuses the rename for as long as the file is open. The first is closed after two refusals.
    const script = `import fs from 'node:fs';
      import { syncBuiltinESMExports } from 'node:module';
      import { save } from '${pathToFileURL(ROOT).href.replace('///', '///Z:/')}/dist/index.js';
      const [brief] = [fs.openSync('brief.txt'), fs.openSync('held.txt'), fs.openSync('locked.txt', 0x10000000)];
      const rename = fs.renameSync;
      let tries = 0;
      fs.renameSync = (...paths) => (++tries === 3 && fs.closeSync(brief), rename(...paths));
      syncBuiltinESMExports();
      await save('brief.txt', 'new');
      console.log(tries);
      for (const name of ['held.txt', 'locked.txt']) await save(name, 'new').catch(({ message }) => console.log(message));`;
    const files = { 'brief.txt': 'old', 'held.txt': 'old', 'locked.txt': 'old', 'save.mjs': script };
    const { folder, read } = project(files);
    const { stdout, stderr } = await wine.start(folder, 'save.mjs').ended;
    const [tries, held, locked] = stdout.split('\n');
    assert.equal(tries, '3', stderr);
    assert.match(held, /held.txt: another program .* Excel or a virus scanner.* What was there before is unchanged/);
    assert.match(locked, /locked.txt: another program .* Excel/);
    assert.deepEqual([read('brief.txt'), read('held.txt'), read('locked.txt')], ['new', 'old', 'old']);
    assert.deepEqual(readdirSync(folder), Object.keys(files));
  });
});
