// The lead under a debugger: it waits for one to attach, and can play one trial in place of its call.
import inspector from 'node:inspector';
import { playerOf, type Call } from '../../host/host.ts';
import type { TrialsTask } from '../../trials/job.ts';
import { cellNow, post, trialScope } from '../thread/state.ts';

/** Whoever can attach can run any code, so it listens on this machine alone. */
export function awaitDebugger(port: number): void {
  inspector.open(port, '127.0.0.1');
  const url = inspector.url();
  if (!url)
    throw new Error(`The debugger's port ${port} is in use. End what holds it, or give another with --inspect-port.`);
  post({ type: 'inspector', cell: cellNow(), url });
  inspector.waitForDebugger();
}

/** Has the debugger stop at the function's first line. */
function pauseIn(player: unknown): void {
  const session = new inspector.Session();
  session.connect();
  session.post('Debugger.enable');
  // On its own thread a session answers at once, and can reach a value only through a global.
  Object.assign(globalThis, { gaRunPlayer: player });
  session.post('Runtime.evaluate', { expression: 'gaRunPlayer' }, (_, { result }) =>
    session.post('Debugger.setBreakpointOnFunctionCall', { objectId: result.objectId }),
  );
  Reflect.deleteProperty(globalThis, 'gaRunPlayer');
}

/** Fails as the trial does, if it still does. */
export async function playPaused(call: Call<unknown>, task: TrialsTask): Promise<void> {
  pauseIn(playerOf(call));
  await trialScope.run('trial', () =>
    call.serve({ ...task, lost: undefined, job: { ...task.job, timeout: undefined } }),
  );
}
