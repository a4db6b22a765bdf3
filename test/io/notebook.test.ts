import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isRunning } from '../support/processes.ts';
import { until, WAIT_MS } from '../support/project.ts';
import { FAKE_GAME, folder, pidsIn, PLACES, root, textOf } from './support.ts';
import { itIf } from '../support/tiers.ts';

/** Starts the command on a notebook in a new folder, from elsewhere and with a temporary folder of its own. */
function start(code, files = {}) {
  const [home, temporary] = [folder(), folder()];
  const imports = "import { gene, measure, problem, readTable, save, saveTable, show, simulator } from 'ga-run';";
  for (const [name, text] of Object.entries({ 'a.ga-run': `${imports}\n${code}`, pids: '', ...files }))
    writeFileSync(join(home, name), text, { mode: 0o755 });
  const child = spawn(process.execPath, [join(root, 'dist/cli.js'), 'run', join(home, 'a.ga-run'), '--workers', '2'], {
    cwd: folder(),
    env: { ...process.env, TMPDIR: temporary },
    timeout: WAIT_MS,
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const pids = () => pidsIn(join(home, 'pids'));
  return {
    home,
    child,
    pids,
    ended: once(child, 'close').then(([status]) => ({ status, output })),
    isClean: () => !pids().some(isRunning) && readdirSync(temporary).length === 0,
  };
}

function game(protocol) {
  const args = [FAKE_GAME, ...PLACES[protocol]];
  return `const game = simulator(${JSON.stringify({ command: process.execPath, args, protocol, files: [] })});`;
}

const trials = (fitness, count = 2) =>
  `await measure(problem({ genome: gene.bool(), fitness: ${fitness} }), [true], { trials: ${count} });`;

describe('a simulator in a notebook', () => {
  const STUCK = "game({ pids: 'pids', helper: true, hangs: true })";

  for (const [protocol, signal, status] of [
    ['lines', 'SIGINT', 130],
    ['files', 'SIGINT', 130],
    ['socket', 'SIGINT', 130],
    ['files', 'SIGKILL', null],
  ]) {
    itIf(protocol === 'files')(`leaves nothing behind after ${signal}, by '${protocol}'`, async () => {
      const run = start(game(protocol) + trials(`() => ${STUCK}`));
      await until(() => run.pids().length > 0, 'the simulator runs');
      assert.ok(!run.isClean());
      run.child.kill(signal);
      assert.equal((await run.ended).status, status);
      await until(run.isClean, 'nothing is left');
    });
  }

  it('ends when the command and the kernel are both killed', async () => {
    const run = start(`${game('socket')} console.log('kernel', process.pid); await ${STUCK};`);
    let output = '';
    run.child.stdout.on('data', (text) => (output += text));
    const [, kernel] = await until(() => run.pids().length > 0 && /kernel (\d+)\n/.exec(output), 'the simulator runs');
    // Frozen first, so that neither hears of the other's end.
    for (const signal of ['SIGSTOP', 'SIGKILL']) for (const pid of [run.child.pid, kernel]) process.kill(pid, signal);
    await until(run.isClean, 'nothing is left');
  });

  it('leaves no file behind when it is stopped among quick trials', async () => {
    const args = ['-c', 'echo $$ >> pids; echo 1 > $1', '{input}', '{output}'];
    const quick = `const game = simulator(${JSON.stringify({ command: 'sh', args, protocol: 'files', files: [] })});`;
    const run = start(quick + trials('() => game(0)', 100_000));
    await until(() => run.pids().length > 50, 'many trials are played');
    run.child.kill('SIGINT');
    assert.equal((await run.ended).status, 130);
    await until(run.isClean, 'nothing is left');
  });

  it('leaves nothing behind when the notebook crashes', async () => {
    const crash = `
      import { statSync } from 'node:fs';
      setInterval(() => statSync('pids').size > 0 && process.kill(process.pid, 'SIGKILL'), 10);`;
    const run = start(`${game('files')}${crash}await ${STUCK};`);
    assert.equal((await run.ended).status, 1);
    assert.equal(run.pids().length, 2);
    await until(run.isClean, 'nothing is left');
  });

  it('runs beside the notebook, on two workers at once, and ends with the run', async () => {
    // A trial that sees another's mark while its own stands has overlapped it.
    const script = `#!/bin/sh
      echo $$ >> pids
      while read line; do
        if [ ! -e overlap ]; then
          : > busy.$$; sleep 0.05
          set -- busy.*; [ $# -gt 1 ] && : > overlap
          rm busy.$$
        fi
        echo ga-run:1
      done
      sleep 100`;
    const code = `const game = simulator({ command: './game.sh', files: ['game.sh'] }); ${trials('() => game(0)', 400)}`;
    const run = start(code, { 'game.sh': script });
    const { status, output } = await run.ended;
    assert.equal(status, 0, output);
    assert.ok(existsSync(join(run.home, 'overlap')));
    assert.equal(run.pids().length, 2);
    await until(run.isClean, 'nothing is left');
  });
});

describe('sheets in a notebook', () => {
  it('are read and written beside it, with names that look like code left as text', async () => {
    const code = `
      const rows = await readTable('units.csv', { name: 'string', hp: 'number' });
      show(rows);
      const changes = Object.fromEntries(rows.map(({ name, hp }) => [name, { hp: hp + 0.5 }]));
      await saveTable('out/units.csv', { from: 'units.csv', key: 'name', changes });
      await save('out/changes.json', changes);`;
    const run = start(code, { 'units.csv': 'name;hp\n=1+1;1\n<b>x</b>;2\n__proto__;3\n' });
    const { status, output } = await run.ended;
    assert.equal(status, 0, output);
    assert.match(output, /^=1\+1 +1\n<b>x<\/b> +2\n__proto__ +3$/m);
    assert.equal(textOf(join(run.home, 'out/units.csv')), 'name;hp\n=1+1;1,5\n<b>x</b>;2,5\n__proto__;3,5\n');
    const saved = JSON.parse(textOf(join(run.home, 'out/changes.json')));
    assert.deepEqual(Object.keys(saved), ['=1+1', '<b>x</b>', '__proto__']);
  });
});
