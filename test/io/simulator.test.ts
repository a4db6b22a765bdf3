import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { simulator } from 'ga-run';
import { isRunning } from '../support/processes.ts';
import { until } from '../support/project.ts';
import { FAKE_GAME, file, pidsIn } from './support.ts';

const fake = (protocol, options = {}) =>
  simulator({
    command: process.execPath,
    args: [FAKE_GAME, ...(protocol === 'files' ? ['{input}', '{output}'] : [])],
    protocol,
    files: [FAKE_GAME],
    ...options,
  });
const allEnd = (pids) => until(() => !pidsIn(pids).some(isRunning), 'every process has ended');

for (const protocol of ['lines', 'files']) {
  describe(`a simulator by '${protocol}'`, () => {
    const reply = (json) => (protocol === 'lines' ? `ga-run:${json}\n` : json);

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
      const script = `echo $$ >> "${pids}"; sleep 100 & echo $! >> "${pids}"; echo loading; wait`;
      const game = fake(protocol, { command: 'sh', args: ['-c', script, '{input}', '{output}'], timeout: 1 });
      await assert.rejects(game({}), /no answer within its timeout of 1 s[^]*Last output: loading/);
      assert.equal(pidsIn(pids).length, 2);
      await allEnd(pids);
    });

    it('may give a long answer, up to the limit', async () => {
      const game = fake(protocol);
      assert.equal((await game({ size: 1_000_000 })).filler.length, 1_000_000);
      await assert.rejects(game({ size: 10_000_001 }), /more than the limit of 10 MB/);
    });

    it('says why it cannot be started', async () => {
      const start = (command) => fake(protocol, { command })({});
      await assert.rejects(start('no-such-game'), /no such program on the PATH.*\.\/no-such-game/);
      await assert.rejects(start('node game.js'), /No shell reads the command/);
      await assert.rejects(start(file('game', '')), /may not be executed/);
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
    const script = 'while read n; do [ $n = 1 ] && read next; echo "ga-run:$n"; done';
    const game = fake('lines', { command: 'sh', args: ['-c', script], timeout: 1 });
    await assert.rejects(game(1), /must be flushed/);
    assert.equal(await game(2), 2);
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
    assert.throws(() => fake('line'), /protocol must be 'lines' or 'files'/);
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
