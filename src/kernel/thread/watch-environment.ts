// Wraps `process.env`, so that each variable that a notebook or its packages read is noted.
import { resolve } from 'node:path';
import { ALL_NAMES, pathOfVariable } from '../stamps.ts';
import { isWatching, knownRead, noteRead } from './reads.ts';
import { folder } from './state.ts';

/** Which ones Node itself reads depends on its version. The first three frames are this file's. */
function isReadByNode(): boolean {
  const frames = String(new Error().stack).split('\n').slice(4);
  return /[ (]node:/.test(frames.find((frame) => !frame.includes('<anonymous>)')) ?? '');
}

export function watchEnvironment(): void {
  /** Those that have been noted, and those that the notebook has set itself. */
  const known = new Set<string | symbol>();
  const fullOf = (name: string): string => resolve(folder, pathOfVariable(name));
  function note(name: string | symbol): void {
    if (typeof name !== 'string' || known.has(name) || !isWatching()) return;
    if (isReadByNode()) return;
    known.add(name);
    noteRead(fullOf(name), 'variable');
  }
  process.env = new Proxy(process.env, {
    get: (all, name) => (note(name), Reflect.get(all, name)),
    has: (all, name) => (note(name), Reflect.has(all, name)),
    ownKeys: (all) => (note(ALL_NAMES), Reflect.ownKeys(all)),
    // Listing the names asks this of each, and reads no value.
    getOwnPropertyDescriptor: (all, name) => (
      knownRead(fullOf(ALL_NAMES), 'variable') || note(name),
      Reflect.getOwnPropertyDescriptor(all, name)
    ),
    set: (all, name, value) => (known.add(name), Reflect.set(all, name, value)),
  });
}
