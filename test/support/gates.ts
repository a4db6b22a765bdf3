// Ways to hold a notebook's trials until the test lets them go, so that no test depends on how fast they are.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newFolder, until } from './project.ts';

/** Gives a notebook `wait(ms)`, which blocks its thread; without `ms`, for good. */
export const WAIT = 'const wait = (ms?: number) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);';

/** Gives a notebook `isClosed(id)`. */
export const GATE = 'function isClosed(id) { try { return process.kill(Number(id), 0); } catch { return false; } }';

/** A gate is closed while a process lives. A file would be an input of the notebook. */
export function closedGate() {
  const child = spawn('cat', { stdio: ['pipe', 'ignore', 'ignore'] });
  const ended = once(child, 'exit');
  for (const handle of [child, child.stdin]) handle.unref();
  return { id: String(child.pid), open: () => (child.ref(), child.stdin.end(), ended) };
}

/**
 * Gives a notebook `pace(ms)`, to call in each trial. It does nothing, unless the run is started by `startPaced`. Then the
 * kernel's clock moves only by what the trials say that they took, so it keeps its checkpoints and calls its workers in
 * as for a slow game, with no time spent.
 */
export const PACE = `import { fstatSync, openSync, writeSync } from 'node:fs';
import { receiveMessageOnPort, threadId } from 'node:worker_threads';
${WAIT}
// Not through process.env, by which it would be an input.
const { PACED = 'null' } = process.report.getReport().environmentVariables;
const [paced, news] = [JSON.parse(PACED), new BroadcastChannel('played').unref()];
let [clock, isShared] = [0, !paced?.isShared];
// All threads count in one file, through a descriptor, by which it is no input.
const tally = paced && openSync(paced.tally, 'a');
if (paced) performance.now = () => clock;
function pace(ms = 1) {
  if (!paced) return;
  writeSync(tally, '.'.repeat(ms));
  clock = fstatSync(tally).size;
  if (clock >= paced.holdAt) console.log('held'), wait();
  if (isShared) return;
  // The lead is the first thread. It dawdles until it hears that a worker has played.
  isShared = threadId > 1 || receiveMessageOnPort(news) !== undefined;
  if (threadId > 1) news.postMessage(0);
  else if (!isShared) wait(100);
}`;

/**
 * Every thread stops for good once the trials have taken `holdAt` ms between them. With `isShared`, a worker is sure to
 * play some. `taken` gives the ms so far.
 */
export function startPaced(home, args, { holdAt = undefined, isShared = false } = {}) {
  const tally = join(newFolder(), 'tally');
  writeFileSync(tally, '');
  const run = home.start(args, { env: { PACED: JSON.stringify({ tally, holdAt, isShared }) } });
  return { ...run, taken: () => statSync(tally).size };
}

/** Runs a.ga-run, and kills it if it comes to `holdAt`. Its `code` is then null. */
export async function killedAt(home, holdAt, workers = 1) {
  const args = ['run', 'a.ga-run', '--workers', String(workers)];
  const { child, output, ended, taken } = startPaced(home, args, { holdAt, isShared: workers > 1 });
  // What a repeated trial prints is dropped.
  let waits = 0;
  const isHeld = () => output.stdout.includes('held') || (taken() >= holdAt && ++waits > 30);
  await until(() => child.exitCode !== null || isHeld()).finally(() => child.kill('SIGKILL'));
  return ended;
}
