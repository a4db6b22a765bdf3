// Programs and temporary folders that must not outlive a run.
import { rmSync } from 'node:fs';

export type Owned = { pid: number } | { folder: string };

/** Ends programs, with any that they started, and removes folders. */
export function release(things: Iterable<Owned>): void {
  for (const thing of things) {
    try {
      if ('folder' in thing) rmSync(thing.folder, { recursive: true, force: true });
      else process.kill(process.platform === 'win32' ? thing.pid : -thing.pid, 'SIGKILL');
    } catch {
      // It has gone by itself.
    }
  }
}
