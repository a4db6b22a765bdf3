// Where in the notebook's code a thread is, even if it is in a loop that never ends. The inspector can halt it there.
import { Session } from 'node:inspector';
import type { Worker } from 'node:worker_threads';
import { BUNDLE } from '../program.ts';

/** A thread that waits, or is in native code, never halts. */
const PATIENCE_MS = 400;

interface Notice {
  method?: string;
  params: {
    scriptId: string;
    url: string;
    callFrames: { location: { scriptId: string; lineNumber: number; columnNumber: number } }[];
  };
}

/** As an error's stack, innermost first. It is empty if the thread did not halt. The thread then goes on. */
export async function stackOf({ threadId }: Worker): Promise<string> {
  const session = new Session();
  const scripts = new Set<string>();
  let [sessionId, ids] = ['', 0];
  const send = (method: string): void =>
    session.post('NodeWorker.sendMessageToWorker', { sessionId, message: JSON.stringify({ id: ++ids, method }) });
  session.connect();
  const stack = await new Promise<string>((resolve) => {
    setTimeout(resolve, PATIENCE_MS, '');
    session.on('NodeWorker.attachedToWorker', ({ params }) => {
      if (!params.workerInfo.title.startsWith(`[worker ${threadId}]`)) return;
      ({ sessionId } = params);
      ['Debugger.enable', 'Debugger.pause'].forEach(send);
    });
    session.on('NodeWorker.receivedMessageFromWorker', ({ params: { message } }) => {
      const { method, params } = JSON.parse(message) as Notice;
      if (method === 'Debugger.scriptParsed' && params.url.endsWith(BUNDLE)) scripts.add(params.scriptId);
      if (method !== 'Debugger.paused') return;
      const own = params.callFrames.map(({ location }) => location).filter(({ scriptId }) => scripts.has(scriptId));
      resolve(own.map(({ lineNumber, columnNumber }) => `${BUNDLE}:${lineNumber + 1}:${columnNumber + 1}`).join('\n'));
    });
    session.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
  });
  // A thread that stays halted cannot be ended.
  send('Debugger.disable');
  session.disconnect();
  return stack;
}
