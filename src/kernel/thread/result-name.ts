// A result's name is the only way in which a cell's title can reach the notebook's code, so reading it is noted.
import { inspect } from 'node:util';
import { noteNameRead } from './reads.ts';

export const hasName = (value: unknown): value is { name: string } =>
  typeof value === 'object' && value !== null && Object.hasOwn(value, 'name');

export function watchName(result: unknown): void {
  if (!hasName(result)) return;
  let { name } = result;
  Object.defineProperties(result, {
    name: { get: () => (noteNameRead(), name), set: (given: string) => (name = given) },
    // Otherwise a log would show a getter.
    [inspect.custom]: { value: () => ({ ...result }), configurable: true },
  });
}
