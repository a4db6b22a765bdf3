// How values cross Redis. V8's own format would not do: an editor's V8 writes a version that Node's cannot read.
import { deserialize, serialize } from 'node:v8';
import { parse, stringify } from 'devalue';
import { isPlainObject } from '../input/messages.ts';
import type { RemoteCall } from '../kernel/remote/protocol.ts';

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

/** Within one machine the results of earlier calls travel as V8's bytes, so a remote call holds those. */
function withResults(remoteCall: RemoteCall, convert: (value: Uint8Array) => Uint8Array): RemoteCall {
  const settled = remoteCall.join.settled.map(([id, one]): RemoteCall['join']['settled'][number] => [
    id,
    one.fault ? one : { ...one, value: convert(one.value) },
  ]);
  return { ...remoteCall, join: { ...remoteCall.join, settled } };
}

/** `data` has the hash of each file that is sent along, by its path. */
export const encodeRemoteCall = (remoteCall: RemoteCall, data: [string, string][]): string =>
  encode([withResults(remoteCall, deserialize), data]);

export function decodeRemoteCall(text: Buffer | string): [RemoteCall, [string, string][]] {
  const [remoteCall, data] = decode<[RemoteCall, [string, string][]]>(text);
  return [withResults(remoteCall, serialize), data];
}
