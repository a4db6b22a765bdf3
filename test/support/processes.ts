import { existsSync, readFileSync } from 'node:fs';

/** One that has ended but that no parent has collected does not count. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return !existsSync('/proc') || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
