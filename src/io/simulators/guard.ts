// Ends this thread's simulators when its process is killed outright, and so can run no more code of its own.
import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { host } from '../../host/current-host.ts';

/** A shell remembers the last line that it was sent. However the sender ends, the pipe closes, and the shell acts. */
const SCRIPT = 'while read -r line; do groups=$line; done; [ -z "$groups" ] || kill -s KILL -- $groups';

const guarded = new Set<number>();
let pipe: Socket | undefined;

function startShell(): Socket {
  const shell = spawn('/bin/sh', ['-c', SCRIPT], { cwd: '/', detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  // Without a shell, games still run, and still end with the run in every other way.
  shell.on('error', () => {}).unref();
  return (shell.stdin as Socket).on('error', () => {}).unref();
}

function tell(): void {
  pipe ??= host().unwatched(startShell);
  pipe.write(`${[...guarded].map((pid) => -pid).join(' ')}\n`);
}

/** Takes a process that leads a group. Gives a function to call once it has ended. */
export function guard(pid: number): () => void {
  // There, Node puts its children in a job that ends with it.
  if (process.platform === 'win32') return () => {};
  guarded.add(pid);
  tell();
  return () => void (guarded.delete(pid) && tell());
}
