// `ga-run run --inspect`, with Node's own debugger attached.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { isRunning } from '../support/processes.ts';
import { notebook, project, until } from '../support/project.ts';

const INSPECT = ['run', 'a.ga-run', '--inspect-port', '0'];

/** Starts the command, and attaches `node inspect` to it. */
async function debugging(given) {
  const run = given.start(INSPECT);
  const [, address] = await until(() => /Waiting for a debugger at ws:\/\/([^/]+)/.exec(run.output.stderr));
  const client = spawn(process.execPath, ['inspect', address]);
  let said = '';
  client.stdout.setEncoding('utf8').on('data', (text) => (said += text));
  void run.ended.then(() => client.kill());
  const hears = (pattern) => until(() => pattern.test(said), `the debugger says ${pattern}`);
  return { ...run, address, hears, type: (line) => client.stdin.write(`${line}\n`) };
}

describe('ga-run run --inspect', () => {
  const SLOW_GAME = "setTimeout(() => process.stdin.on('data', () => console.log('ga-run:1')), 100)";

  it('stops at `debugger` in a cached call, on one thread, with no timeouts, and writes nothing', async () => {
    const given = project({
      'a.ga-run': notebook({
        Run: `import { threadId } from 'node:worker_threads';
import { url } from 'node:inspector';
// Under the debugger, every trial outlasts both timeouts.
const timeout = url() ? 0.001 : 60;
const play = simulator({ command: process.execPath, args: ['-e', ${JSON.stringify(SLOW_GAME)}], files: [], timeout });
const threads = new Set();
let trials = 0;
const fight = problem({ genome: gene.object({ hp: gene.int(77, 77) }), async fitness(boss) {
  if (trials++ === 0) debugger;
  console.log('thread ' + threadId);
  return await play(boss);
} });
await measure(fight, [{ hp: 77 }], { trials: 2 });
await sweep(fight, { over: { population: [2, 3] }, seeds: 1, algorithm: 'random', generations: 1, trials: 1, confirm: 2, timeout });
await save('best.json', 1);`,
      }),
    });
    await given.json('a.ga-run');
    given.edit('a.ga-run', "'best.json'", "'other.json'");
    const everything = () => [readdirSync(given.folder, { recursive: true }).sort(), given.records()];
    const before = everything();
    const { address, hears, type, ended } = await debugging(given);
    assert.match(address, /^127\.0\.0\.1:/);
    await hears(/break in[^]*debugger[^]*debug> $/);
    type('exec boss.hp + 1000');
    await hears(/1077/);
    type('cont');
    const { code, stdout, stderr } = await ended;
    assert.equal(code, 0, stderr);
    const threads = stdout.trim().split('\n');
    assert.ok(threads.length > 2);
    assert.equal(new Set(threads).size, 1);
    assert.deepEqual(everything(), before);
  });

  it('ends on Ctrl+C while it is paused, and leaves no process', async () => {
    const { hears, child, output, ended } = await debugging(
      project({ 'a.ga-run': 'console.log(process.pid); debugger;' }),
    );
    await hears(/break in/);
    const pid = Number(await until(() => output.stdout));
    child.kill('SIGINT');
    assert.equal((await ended).code, 130);
    await until(() => !isRunning(pid));
  });

  it('names a port that is taken, and refuses flags that it could not honour', async () => {
    const [given, server] = [project({ 'a.ga-run': '1;' }), createServer()];
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const taken = await given.run('run', 'a.ga-run', '--inspect-port', String(server.address().port));
    server.close();
    assert.match(taken.stderr, /port \d+ is in use/);
    assert.equal(taken.code, 1);
    assert.equal((await given.run(...INSPECT, '--out', 'kept')).code, 2);
  });
});
