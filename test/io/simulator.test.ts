import assert from 'node:assert/strict';
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { mock } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { simulator } from 'ga-run';
import { programAt } from '../../src/host/programs.ts';
import { isRunning } from '../support/processes.ts';
import { until } from '../support/project.ts';
import { FAKE_GAME, file, folder, pidsIn, PLACES } from './support.ts';

const fake = (protocol, options = {}) =>
  simulator({
    command: process.execPath,
    args: [FAKE_GAME, ...(PLACES[protocol] ?? [])],
    protocol,
    files: [FAKE_GAME],
    ...options,
  });
const allEnd = (pids) => until(() => !pidsIn(pids).some(isRunning), 'every process has ended');

/** The game's timeout, which must be 600 s, runs out once `isReady` holds, and no sooner. */
async function timedOut(play, isReady) {
  const { setTimeout: usual } = globalThis;
  let expire;
  const timers = mock.method(globalThis, 'setTimeout', (act, ms, ...rest) =>
    ms === 600_000 ? void (expire = act) : usual(act, ms, ...rest),
  );
  const playing = play();
  await until(() => expire).finally(() => timers.mock.restore());
  await until(isReady);
  // What it has printed by now is read before this.
  await sleep(0).then(() => new Promise(setImmediate));
  expire();
  return playing;
}

for (const protocol of Object.keys(PLACES)) {
  describe(`a simulator by '${protocol}'`, () => {
    const reply = (json) => (protocol === 'lines' ? `ga-run:${json}\n` : protocol === 'socket' ? `${json}\n` : json);

    it('gets its input as one line of ASCII, and gives each caller its own answer', async () => {
      const game = fake(protocol);
      const inputs = [{ name: 'élf 😀\n\u2028' }, { seed: 2 ** 32 - 1 }, { name: '$(x) {output}' }];
      const lines = (await Promise.all(inputs.map(game))).map(({ line }) => line);
      assert.deepEqual(
        lines.map((line) => JSON.parse(line)),
        inputs,
      );
      assert.match(lines.join(''), /^[ -~]+$/);
    });

    it('may answer with a byte-order mark and CRLF, and flood stderr', async () => {
      const pieces = [`\uFEFF${reply('{"won":true}\r')}`];
      assert.deepEqual(await fake(protocol)({ pieces, log: 'warning\n'.repeat(5000) }), { won: true });
    });

    it('shows the command, the input and the last output when it answers garbage, and goes on', async () => {
      const game = fake(protocol);
      await assert.rejects(game({ hp: 7, log: 'oops\n', pieces: ['', '', reply('{"won": NaN}')] }), ({ message }) => {
        assert.match(message, /not JSON: \{"won": NaN\}/);
        assert.match(message, /^Command: .*fake-game\.mjs/m);
        assert.match(message, /^Input: \{"hp":7,/m);
        assert.match(message, /^Last output: [^]*oops/m);
        return true;
      });
      assert.equal((await game({})).line, '{}');
    });

    it('fails at an error that Godot prints, though it answers', async () => {
      const game = fake(protocol);
      const log =
        '\x1B[1;35mSCRIPT ERROR:\x1B[0;95m Division by zero.\r\n\x1B[0;90m   at: hit (res://fight.gd:12)\x1B[0m\r\n';
      await assert.rejects(game({ log }), /reported an error at res:\/\/fight.gd:12: Division by zero\.\n/);
      const harmless =
        'WARNING: Slow.\n   at: hit (res://fight.gd:3)\nERROR: no hit\nERROR: Null.\n   at: f (servers/dummy/mesh.h:1)\n';
      for (let trial = 0; trial < 2; trial++) assert.ok((await game({ log: harmless })).pid);
    });

    it('is started again when it dies', async () => {
      const pids = file('pids');
      const { pid } = await fake(protocol)({ pids, diesUnless: file('mark') });
      assert.equal(pidsIn(pids).indexOf(pid), 1);
    });

    it('is started again only once, and takes what it started with it', async () => {
      const pids = file('pids');
      const input = { pids, helper: true, log: 'no such level\n', exit: 3 };
      await assert.rejects(fake(protocol)(input), /ended with code 3[^]*Last output: no such level/);
      assert.equal(pidsIn(pids).length, 4);
      await allEnd(pids);
    });

    it('is not believed when a crash cuts its answer short', async () => {
      const input = { pieces: [reply('125').replace(/5\n?/, '')], signal: 'SIGKILL' };
      await assert.rejects(fake(protocol)(input), /killed by SIGKILL/);
    });

    it('is ended when it is late, and not tried again', async () => {
      const pids = file('pids', '');
      const script = `echo loading; echo $$ >> "${pids}"; sleep 100 & echo $! >> "${pids}"; wait`;
      const game = fake(protocol, { command: 'sh', args: ['-c', script, ...PLACES[protocol]], timeout: 600 });
      await assert.rejects(
        timedOut(
          () => game({}),
          () => pidsIn(pids).length === 2,
        ),
        /no answer within its timeout of 600 s[^]*Last output: loading/,
      );
      assert.equal(pidsIn(pids).length, 2);
      await allEnd(pids);
    });

    it('may give a long answer, up to the limit', async () => {
      const game = fake(protocol);
      assert.equal((await game({ size: 1_000_000 })).filler.length, 1_000_000);
      await assert.rejects(game({ size: 10_000_001 }), /more than the limit of 10 MB/);
    });

    it("gets its variables over ga-run's own, but not the one that would make a bare Node of Electron", async () => {
      Object.assign(process.env, { ELECTRON_RUN_AS_NODE: '1', GAME_MODE: 'easy', GAME_MAP: 'cave' });
      const variables = ['ELECTRON_RUN_AS_NODE', 'GAME_MODE', 'GAME_MAP'];
      try {
        const { values } = await fake(protocol, { env: { GAME_MODE: 'hard é' } })({ variables });
        assert.deepEqual(values, [null, 'hard é', 'cave']);
      } finally {
        for (const name of variables) Reflect.deleteProperty(process.env, name);
      }
    });

    it('says why it cannot be started', async () => {
      const start = (command) => fake(protocol, { command })({});
      await assert.rejects(start('no-such-game'), /no such program on the PATH.*\.\/no-such-game/);
      await assert.rejects(start('node game.js'), /No shell reads the command/);
      await assert.rejects(start(file('game', '')), /may not be executed/);
      await assert.rejects(start(folder()), /it is a folder. Name the program in it/);
    });
  });
}

describe("a simulator by 'lines' alone", () => {
  it('is one process for many trials', async () => {
    const game = fake('lines');
    assert.equal((await game({})).pid, (await game({})).pid);
  });

  it('may log before and after its answer, in colour, and answer in pieces', async () => {
    const game = fake('lines');
    const e = [...Buffer.from('é')];
    const logs = 'Engine v3\r\n{"won":false}\nsee ga-run:{}\n50%\r\x1B[32mok\n\x1B[0m';
    const pieces = [logs, 'ga-', 'run: {"name":"', [e[0]], [e[1]], '"}\r', '\nbye\n'];
    for (let trial = 0; trial < 2; trial++) assert.deepEqual(await game({ pieces }), { name: 'é' });
  });

  it('may end after each answer', async () => {
    const game = fake('lines');
    for (const n of [1, 2, 3]) assert.equal(await game({ pieces: [`ga-run:${n}`], exit: 0 }), n);
  });

  it('is refused when it answers twice', async () => {
    await assert.rejects(fake('lines')({ pieces: ['ga-run:1\nga-run:2\n'] }), /answered more than once/);
  });

  it("never has a late answer taken for the next trial's", async () => {
    // It answers the input 1 only once the next one arrives.
    const asked = file('asked');
    const script = `while read n; do [ $n = 1 ] && : > "${asked}" && read next; echo "ga-run:$n"; done`;
    const game = fake('lines', { command: 'sh', args: ['-c', script], timeout: 600 });
    await assert.rejects(
      timedOut(
        () => game(1),
        () => existsSync(asked),
      ),
      /must be flushed/,
    );
    assert.equal(await game(2), 2);
  });
});

describe("a simulator by 'socket' alone", () => {
  /** `code` has `open`, which gives a connection, and `token`. */
  function scripted(code, options = {}) {
    const start = "const [port, token] = process.argv.slice(1), open = () => net.connect(+port, '127.0.0.1');";
    return fake('socket', { args: ['-e', start + code, '{port}', '{token}'], ...options });
  }

  it('is one process for many trials, and may answer in pieces', async () => {
    const game = fake('socket');
    const [{ pid }, e] = [await game({}), [...Buffer.from('é')]];
    assert.equal(await game({ pieces: ['\r\n"', [e[0]], [e[1]], '"\r', '\n'] }), 'é');
    assert.equal((await game({})).pid, pid);
  });

  it('has its stdout taken only for log, and may start with a byte-order mark', async () => {
    const game = scripted(`const game = open(); game.write('\\uFEFF' + token + '\\r\\n');
      game.on('data', () => process.stdout.write('ga-run:1\\n', () => game.write('2\\n')));`);
    assert.deepEqual([await game(0), await game(0)], [2, 2]);
  });

  it('may end after each answer', async () => {
    const game = fake('socket');
    for (const n of [1, 2, 3]) assert.equal(await game({ pieces: [`${n}`], exit: 0 }), n);
  });

  it('is refused when it answers twice', () =>
    assert.rejects(fake('socket')({ pieces: ['1\n2\n'] }), /answered more than once/));

  it('is told nothing, and not heard, on a connection without its token, and then has the port closed', async () => {
    const game = scripted(`let heard = '';
      open().on('data', (text) => (heard += text)).on('close', () => {
        const game = open();
        game.write(token + '\\n');
        game.on('data', () => open().on('error', ({ code }) => game.write(JSON.stringify([heard, code]) + '\\n')));
      }).write('another token\\n"wrong"\\n');`);
    assert.deepEqual(await game(0), ['', 'ECONNREFUSED']);
  });

  it('may answer with an error of its own', () =>
    assert.rejects(fake('socket')({ pieces: ['error: no such level\n'] }), /reported an error: no such level\.\n/));

  it('is told to leave out --path where an exported Godot game refuses it', () => {
    const log =
      '`--path` was specified on the command line, but this Godot binary was compiled without support for path overrides.';
    return assert.rejects(fake('socket')({ log, exit: 1 }), /leave --path out of args/);
  });

  it('is told what it has left undone', async () => {
    const silent = fake('socket', { command: 'sh', args: ['-c', 'sleep 100', ...PLACES.socket], timeout: 0.2 });
    await assert.rejects(silent(0), /It never connected: it must connect to 127.0.0.1 at the \{port\}/);
    await assert.rejects(scripted('open().end()')(0), /code 0 before it had connected and sent its \{token\}/);
    const leaving = scripted("open().end(token + '\\n'); setInterval(() => {}, 1000)");
    await assert.rejects(leaving(0), /closed its connection before it answered/);
  });
});

describe("a simulator's command", () => {
  const program = (name) => `#!/bin/sh\nwhile read line; do echo 'ga-run:"${name}"'; done\n`;
  function app(names, info = undefined) {
    const path = join(folder(), 'My Game.app');
    mkdirSync(join(path, 'Contents/MacOS'), { recursive: true });
    for (const name of names) writeFileSync(join(path, 'Contents/MacOS', name), program(name), { mode: 0o755 });
    if (info) writeFileSync(join(path, 'Contents/Info.plist'), info);
    return simulator({ command: path, files: [path] })(0);
  }

  it('may be a macOS application', async () => {
    assert.equal(await app(['Player']), 'Player');
    assert.equal(await app(['Helper', 'My Game']), 'My Game');
    assert.equal(await app(['Helper', 'Player'], '<key>CFBundleExecutable</key>\n\t<string>Player</string>'), 'Player');
    await assert.rejects(app(['Helper', 'Player']), /it is a folder. Name the program in it, under Contents\/MacOS/);
  });

  it('may be a list, of which the first that is found is started', async () => {
    const PATH = folder();
    for (const name of ['second', 'third']) writeFileSync(join(PATH, name), program(name), { mode: 0o755 });
    assert.equal(await simulator({ command: ['first', 'second', 'third'], env: { PATH }, files: [] })(0), 'second');
    assert.throws(
      () => simulator({ command: ['first', './none'], files: [] }),
      /"first" and ".\/none", and none is found/,
    );
  });

  it("may be an alias of Windows' Store, where no other is found", () => {
    // As there, the name is listed, but leads to nothing that can be looked at.
    const [apps, own] = [join(folder(), 'WindowsApps'), folder()];
    mkdirSync(apps);
    symlinkSync('nowhere', join(apps, 'python'));
    const found = () => programAt('python', '.', { PATH: `${apps}:${own}` });
    assert.equal(found(), join(apps, 'python'));
    writeFileSync(join(own, 'python'), '');
    assert.equal(found(), join(own, 'python'));
  });

  it("stays a Node where it is an editor's own program", async () => {
    [process.env.ELECTRON_RUN_AS_NODE, process.versions.electron] = ['1', '37.0.0'];
    try {
      assert.deepEqual((await fake('lines')({ variables: ['ELECTRON_RUN_AS_NODE'] })).values, ['1']);
    } finally {
      delete process.env.ELECTRON_RUN_AS_NODE;
      delete process.versions.electron;
    }
  });
});

describe("a simulator by 'files' alone", () => {
  it('has its files removed after the trial', async () => {
    const { input } = await fake('files')({});
    assert.ok(!existsSync(dirname(input)));
  });

  it('is refused when it writes no answer', async () => {
    await assert.rejects(fake('files')({ isSilent: true }), /without writing its \{output\} file/);
  });
});

describe('simulator', () => {
  it('refuses wrong options by name', () => {
    assert.throws(() => fake('line'), /protocol must be 'lines', 'files', 'socket' or 'log'/);
    assert.throws(() => fake('socket', { args: ['{port}'] }), /args must be a list with \{port\} and \{token\}/);
    assert.throws(() => fake('lines', { env: { LEVEL: 3 } }), /in env, "LEVEL" must be .* with a string/);
    assert.throws(() => fake('files', { args: ['{input}'] }), /args must be a list with \{input\} and \{output\}/);
    assert.throws(() => fake('lines', { args: '-s game' }), /args must be a list of strings/);
    assert.throws(() => fake('lines', { files: undefined }), /files must be a list/);
    assert.throws(() => fake('lines', { files: ['no-such.gd'] }), /"no-such\.gd", which does not exist/);
    assert.throws(() => fake('lines', { timeout: 0 }), /timeout must be above 0/);
    assert.throws(() => fake('lines', { timeOut: 1 }), /Did you mean "timeout"/);
  });

  it('refuses an input that JSON would change', async () => {
    await assert.rejects(fake('lines')({ hp: NaN }), /input\.hp is NaN/);
  });
});
