// Starts the compiler's process, and keeps it for the next request, since its start takes longer than compiling does.
import type { ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { forkNode } from '../process/kernel-process.ts';
import type { Compiled, CompileRequest } from './main.ts';

/** It is then ended, since WebAssembly never gives memory back. */
const IDLE_MS = 60_000;

let idle: { child: ChildProcess; timer: NodeJS.Timeout } | undefined;

/** An idle compiler must not keep the command alive. It ends by itself when the command does. */
function setAwaited(child: ChildProcess, isAwaited: boolean): void {
  for (const handle of [child, child.channel, child.stderr as Socket]) handle?.[isAwaited ? 'ref' : 'unref']();
}

function takeIdle(): ChildProcess | undefined {
  const child = idle?.child;
  clearTimeout(idle?.timer);
  idle = undefined;
  return child?.connected ? child : undefined;
}

function keep(child: ChildProcess): void {
  takeIdle()?.kill();
  setAwaited(child, false);
  idle = { child, timer: setTimeout(() => takeIdle()?.kill(), IDLE_MS).unref() };
}

export function askCompiler(request: CompileRequest): Promise<Compiled> {
  const child = takeIdle() ?? forkNode('compiler.js', { stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
  setAwaited(child, true);
  return new Promise((resolve, reject) => {
    let stderr = '';
    const onText = (text: string): void => void (stderr += text);
    const onClose = (): void => reject(new Error(`The compiler ended unexpectedly. ${stderr.slice(-1000)}`));
    child.stderr!.on('data', onText);
    child.on('error', reject).once('close', onClose);
    child.once('message', (compiled: Compiled) => {
      child.stderr!.off('data', onText);
      keep(child.off('error', reject).off('close', onClose));
      resolve(compiled);
    });
    child.send(request);
  });
}
