// A simulator's process, from its start to its end.
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Socket } from 'node:net';
import { host } from '../study/host.ts';
import { release } from '../study/plain-host.ts';

export interface Launch {
  command: string;
  args: readonly string[];
  folder: string;
  /** Seconds for one answer. */
  timeout: number;
}

/** Why a trial got no answer. `isDeath` says that the process ended, so that another may do better. */
export class Mishap extends Error {
  constructor(
    message: string,
    readonly output: string,
    readonly isDeath = false,
  ) {
    super(message);
  }
}

export const MOST_REPLY = 10_000_000;
const TAIL = 2000;

export class Program {
  readonly child: ChildProcessWithoutNullStreams;
  /** Says how it ended, once all its output is in. */
  readonly ended: Promise<{ how: string; code: number | null }>;
  /** The end of what it has printed. */
  output = '';

  constructor({ command, args, folder }: Launch) {
    // In a group of its own, so that whatever it starts ends with it.
    const child = spawn(command, args, { cwd: folder, detached: process.platform !== 'win32', windowsHide: true });
    this.child = child;
    const disown = child.pid ? host().own({ pid: child.pid }) : undefined;
    child.stdin.on('error', () => {});
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => (this.output = (this.output + text).slice(-TAIL)));
    }
    // An idle simulator must not keep a script alive. While one is awaited, its time limit does.
    for (const handle of [child, child.stdin, child.stdout, child.stderr]) (handle as Socket).unref();
    child.once('exit', () => (this.kill(), disown?.()));
    this.ended = new Promise((resolve) => {
      child.once('close', (code, signal) =>
        resolve({ how: signal ? `was killed by ${signal}` : `ended with code ${code}`, code }),
      );
      child.once('error', ({ code, message }: NodeJS.ErrnoException) => {
        const why =
          code === 'ENOENT' ? 'there is no such program' : code === 'EACCES' ? 'it may not be executed' : message;
        resolve({ how: `could not be started: ${why}`, code: null });
      });
    });
  }

  kill(): void {
    if (this.child.pid) release([{ pid: this.child.pid }]);
  }

  /** A late process is ended, so that its answer is never taken for the next trial's. */
  async within<T>(seconds: number, answer: Promise<T>): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(
        () => reject(new Mishap(`gave no answer within its timeout of ${seconds} s`, this.output)),
        1000 * seconds,
      );
    });
    try {
      return await Promise.race([answer, late]);
    } catch (error) {
      this.kill();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  parse(reply: string): unknown {
    try {
      return JSON.parse(reply);
    } catch {
      throw new Mishap(`answered with something that is not JSON: ${reply.trim().slice(0, 200)}`, this.output);
    }
  }
}
