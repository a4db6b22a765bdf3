// A result that is rebuilt from a record lacks some fields.
import { inspect } from 'node:util';

const LACKING = 'gaRunLacks';

/** Stands in a recorded result for a field that the record does not hold. */
export const lacking = (field: string): object => ({ [LACKING]: field });

/** No items, where a list is lacking. */
export const listOf = <T>(list: T[]): T[] => (Array.isArray(list) ? list : []);

/** Makes each such field call `onRead` when it is read. */
export function guardLacking(value: unknown, onRead: (field: string) => never): void {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return;
  for (const [key, part] of Object.entries(value)) {
    const field = (part as Record<string, string> | null | undefined)?.[LACKING];
    if (field) {
      // A log would show a getter, and not call it.
      const forLogs = { value: () => ({ ...value }), configurable: true };
      Object.defineProperties(value, {
        [key]: { get: () => onRead(field), set: () => onRead(field) },
        [inspect.custom]: forLogs,
      });
    } else if (key !== 'samples' || !Array.isArray(part)) guardLacking(part, onRead);
  }
}
