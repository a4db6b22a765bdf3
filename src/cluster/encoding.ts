// How values cross Redis. V8's own format would not do: an editor's V8 writes a version that Node's cannot read.
import { deserialize, serialize } from 'node:v8';
import { parse, stringify } from 'devalue';
import { isPlainObject } from '../input/messages.ts';
import type { Briefing } from '../kernel/remote/protocol.ts';

// What an outcome may hold and devalue refuses. `__proto__` may be a unit's name.
const REDUCERS = {
  Entries: (value: unknown) => isPlainObject(value) && Object.hasOwn(value, '__proto__') && Object.entries(value),
  Error: (value: unknown) => value instanceof Error && [value.name, value.message, value.stack],
};

const REVIVERS = {
  Entries: Object.fromEntries,
  Error: ([name, message, stack]: string[]) =>
    Object.defineProperties(new Error(message), { name: { value: name }, stack: { value: stack } }),
};

export const encode = (value: unknown): string => stringify(value, REDUCERS);

export const decode = <T>(text: Buffer | string): T => parse(text.toString(), REVIVERS) as T;

/** Within one machine the results of earlier calls travel as V8's bytes, so a briefing holds those. */
function withResults(briefing: Briefing, convert: (value: Uint8Array) => Uint8Array): Briefing {
  const settled = briefing.join.settled.map(([id, one]): Briefing['join']['settled'][number] => [
    id,
    one.fault ? one : { ...one, value: convert(one.value) },
  ]);
  return { ...briefing, join: { ...briefing.join, settled } };
}

/** `data` has the hash of each file that is sent along, by its path. */
export const encodeBriefing = (briefing: Briefing, data: [string, string][]): string =>
  encode([withResults(briefing, deserialize), data]);

export function decodeBriefing(text: Buffer | string): [Briefing, [string, string][]] {
  const [briefing, data] = decode<[Briefing, [string, string][]]>(text);
  return [withResults(briefing, serialize), data];
}
