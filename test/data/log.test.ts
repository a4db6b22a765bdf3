// The protocol 'log', and the private copy of a game's data, with shell scripts as the games.
import assert from 'node:assert/strict';
import { chmodSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { gameData, simulator } from 'ga-run';
import { installHost } from '../../src/host/current-host.ts';
import { plainHost } from '../../src/host/plain-host.ts';
import { project } from '../support/project.ts';

const logOf = (options) => simulator({ command: 'sh', protocol: 'log', files: [], read: (log) => log, ...options });

async function gameWith(script, files = {}, options = {}) {
  const home = project({ 'game/units.ini': 'hp=30\ncost=2\n', ...files });
  const places = Object.fromEntries(['hp', 'cost'].map((name) => [name, { file: 'units.ini', at: [name] }]));
  const data = await gameData(home.path('game'), places);
  return { ...home, data, game: logOf({ args: ['-c', `cd "$0"; ${script}`, '{dir}'], data, ...options }) };
}

describe('a game that is read by its log', () => {
  it('gets each field as one argument or variable, whatever it holds', async () => {
    const args = [
      '-c',
      'printf "[%s]" "$@" "$WHO"',
      'sh',
      '{name}',
      '--seed={seed}',
      '{boss.hp}',
      '{boss}',
      '{{name}}',
    ];
    const name = `a b; "c" $(echo d) {seed} é`;
    const log = await logOf({ args, env: { WHO: '{name}' } })({ name, seed: 7, boss: { hp: 1 } });
    assert.equal(log, `[${name}][--seed=7][1][{"hp":1}][{name}][${name}]`);
    await assert.rejects(
      logOf({ args: ['{sead}'] })({ seed: 1 }),
      /has \{sead\}, but the input has no such field\. Did you mean "seed"/,
    );
  });

  it('gives read both streams whole, and the exit code', async () => {
    const read = (log, { exitCode, dir }) => ({ log, exitCode, dir });
    const game = logOf({ args: ['-c', 'printf WIN; echo oh >&2; printf NER; exit 3'], read });
    assert.deepEqual(await game({}), { log: 'WINNER\noh\n', exitCode: 3 });
  });

  const read = (log) => (log.includes('END') ? { won: log.includes('WIN') } : undefined);
  const UNFINISHED = [
    ['echo no map', read, /ended with code 0, but read found no end of the game in its log\.[^]*Last output: no map/],
    ['echo no map', (log) => log.match(/END/) && {}, /found no end of the game/],
    [
      'echo no map; exit 1',
      (log) => /END (\d)/.exec(log)[1],
      /ended with code 1, and read failed on its log: [^]*no map/,
    ],
    ['echo END', () => ({ turns: NaN }), /turns is NaN/],
    ['kill -9 $$', () => ({ won: false }), /was killed by SIGKILL/],
    ['sleep 9', () => ({ won: false }), /no answer within its timeout/, 0.3],
    ['yes', () => ({ won: false }), /printed more than the limit of 50 MB/],
  ];
  for (const [script, read, why, timeout] of UNFINISHED)
    it(`never takes "${script}" for a loss: ${why}`, () =>
      assert.rejects(logOf({ args: ['-c', script], read, timeout })({}), why));

  it('warns once of a field that it never sees, a seed too', async () => {
    const [game, said] = [logOf({ args: ['-c', 'echo {hp}'] }), []];
    installHost({ ...plainHost, warn: (text) => said.push(text) });
    await Promise.all([1, 2].map((seed) => game({ hp: 1, seed }))).finally(() => installHost(plainHost));
    assert.match(said.join('\n'), /^The game never sees "seed"[^\n]*$/);
  });

  it('refuses options that do not go together', async () => {
    const { data } = await gameWith('');
    assert.throws(() => logOf({ read: undefined }), /read must be a function/);
    assert.throws(() => logOf({ protocol: 'lines' }), /protocol must be 'log', since read is given/);
    assert.throws(() => logOf({ protocol: 'lines', read: undefined, data }), /'log' or 'files', since data is given/);
    assert.throws(() => logOf({ data: Promise.resolve(data) }), /what gameData gives, after await/);
    assert.throws(() => logOf({ data }), /nothing tells the game where its copy of the data is/);
  });
});

describe("the copy of a game's data", () => {
  it("has the input's values and otherwise the shipped ones, also for calls that overlap", async () => {
    const { game, read } = await gameWith('cat units.ini');
    const logs = await Promise.all([{ hp: 1, cost: 5 }, { hp: 2 }, {}].map(game));
    assert.deepEqual(logs, ['hp=1\ncost=5\n', 'hp=2\ncost=2\n', 'hp=30\ncost=2\n']);
    assert.equal(read('game/units.ini'), 'hp=30\ncost=2\n');
    await assert.rejects(game({ hp: '1' }), /the place "hp" must be a finite number/);
    await assert.rejects(game({ HP: 1 }), /no place "HP"\. Did you mean "hp"/);
  });

  const LARGE = 'x'.repeat(200_000);
  const FILES = { 'game/maps/a.txt': 'a', 'game/maps/b.txt': 'b', 'game/music': LARGE, 'outside/c.txt': 'c' };
  const LOOK = 'find . | sort; find . -type f | sort | xargs cksum';
  const MISCHIEF = [
    'echo 1 >> units.ini; echo 1 >> maps/a.txt; echo 1 >> linked/c.txt; mkdir -p saves/1; echo 1 > saves/1/a',
    'echo 1 >> music',
    'touch -r music ../date; printf y | dd of=maps/a.txt conv=notrunc 2>&-; touch -r ../date maps/a.txt',
    'rm -r maps music units.ini; echo 1 > maps; mkdir music',
    'rm maps/b.txt; rm -r linked; ln -s "$OUTSIDE" linked',
    'cd ..; rm -r game',
  ];
  for (const mischief of MISCHIEF)
    it(`is as new for each game, and yours is untouched, after: ${mischief}`, async () => {
      const outside = project({ 'c.txt': 'mine' });
      const { game, path, read } = await gameWith(`${LOOK}; ${mischief}`, FILES, { env: { OUTSIDE: outside.folder } });
      symlinkSync(path('outside'), path('game/linked'));
      symlinkSync('..', path('game/maps/circle'));
      const first = await game({ hp: 1 });
      assert.match(first, /200000 \.\/music\n/);
      assert.deepEqual([await game({ hp: 1 }), await game({ hp: 1 })], [first, first]);
      for (const [name, text] of Object.entries(FILES)) assert.equal(read(name), text);
      assert.equal(outside.read('c.txt'), 'mine');
    });

  it("is made once, under the folder's own name, and dates each version later", async () => {
    const { game, path } = await gameWith(
      'basename "$PWD"; stat -c "%i %z %Y" music maps/a.txt; stat -c %Y units.ini',
      FILES,
    );
    const [first, second] = [(await game({ hp: 1 })).split('\n'), (await game({ hp: 2 })).split('\n')];
    assert.deepEqual(second.slice(0, 3), ['game', first[1], first[2]]);
    assert.notEqual(Number(first[1].split(' ')[0]), statSync(path('game/music')).ino);
    assert.ok(Number(second[3]) > Number(first[3]));
  });

  it('is where a program within it starts, and where read finds what the game wrote', async () => {
    const { data, path } = await gameWith('', { 'game/play': '#!/bin/sh\nhead -1 units.ini > result\n' });
    chmodSync(path('game/play'), 0o755);
    const game = logOf({ command: '{dir}/play', data, read: (_, { dir }) => readFileSync(`${dir}/result`, 'utf8') });
    assert.equal(await game({ hp: 4 }), 'hp=4\n');
  });

  it('loses what read has written to it', async () => {
    const read = (log, { dir }) => (writeFileSync(`${dir}/unpacked`, ''), log);
    const { game } = await gameWith('ls', {}, { read });
    assert.deepEqual([await game({}), await game({})], ['units.ini\n', 'units.ini\n']);
  });

  it("serves the protocol 'files' too", async () => {
    const { data } = await gameWith('');
    const args = ['-c', '. "$0/units.ini"; echo "[$hp, $(cat "$1")]" > "$2"', '{dir}', '{input}', '{output}'];
    assert.deepEqual(await simulator({ command: 'sh', args, protocol: 'files', data })({ hp: 4, seed: 1 }), [
      4,
      { hp: 4, seed: 1 },
    ]);
  });
});
