// Reads a file that results depend on.
import { readFileSync, statSync } from 'node:fs';
import { host } from '../host/current-host.ts';
import { causeOf } from '../host/files.ts';
import { quote } from '../input/messages.ts';

export function requirePath(where: string, path: unknown): asserts path is string {
  if (typeof path !== 'string' || path === '')
    throw new Error(`${where} must be a file's path, but is ${quote(path, 80)}.`);
}

export function readInput(path: string, mostBytes: number): Buffer {
  const full = host().use(path);
  try {
    const stats = statSync(full);
    if (!stats.isFile()) throw new Error('it is no ordinary file');
    if (stats.size > mostBytes) throw new Error(`it is larger than the limit of ${mostBytes / 1e6} MB`);
    return readFileSync(full);
  } catch (error) {
    throw new Error(`Cannot read ${path}: ${causeOf(error)}.`, { cause: error });
  }
}
