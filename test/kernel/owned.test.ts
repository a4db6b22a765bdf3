// What ga-run may send a signal to.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mock } from 'node:test';
import { deserialize, serialize } from 'node:v8';
import { ownProgram, release } from '../../src/host/owned.ts';
import { isRunning } from '../support/processes.ts';
import { until } from '../support/project.ts';

const start = (script) => spawn('sh', ['-c', script], { detached: true });

/** No signal is sent. */
function signalsFor(...things) {
  const kill = mock.method(process, 'kill', () => true);
  try {
    release(things);
    return kill.mock.calls.map((call) => call.arguments);
  } finally {
    kill.mock.restore();
  }
}

describe('a signal', () => {
  it('goes to the group of a program that was started here, until that is reaped', async () => {
    const child = start('read line');
    const owned = ownProgram(child);
    assert.deepEqual(signalsFor(owned), [[-child.pid, 'SIGKILL']]);
    release([owned]);
    assert.deepEqual(await once(child, 'exit'), [null, 'SIGKILL']);
    assert.deepEqual(signalsFor(owned, ownProgram(child)), []);
  });

  it("goes to no bare number, and to no other process's program", async () => {
    const child = start('read line');
    const { pid, unreaped } = ownProgram(child);
    const asSent = deserialize(serialize({ pid, unreaped }));
    const others = [process.pid, 1, 0, -1].flatMap((other) => [{ pid: other }, { pid: other, unreaped }]);
    assert.deepEqual(signalsFor({ pid }, asSent, ...others), []);
    child.stdin.end();
    await once(child, 'exit');
  });

  it('goes nowhere for a program that could not be started', async () => {
    const child = spawn('no-such-program', { detached: true });
    assert.deepEqual(signalsFor(ownProgram(child)), []);
    await once(child, 'error');
  });

  it('ends what a program leaves behind, unless a new process has its number', async () => {
    const child = start('sleep 100 & echo $!; read line');
    ownProgram(child);
    const helper = Number(await once(child.stdout, 'data'));
    assert.ok(isRunning(helper));
    child.stdin.end();
    await until(() => !isRunning(helper));

    const other = start('read line');
    ownProgram(other);
    const kill = mock.method(process, 'kill', () => true);
    other.stdin.end();
    await once(other, 'exit').finally(() => kill.mock.restore());
    assert.deepEqual(
      kill.mock.calls.map((call) => call.arguments),
      [[other.pid, 0]],
    );
  });
});
