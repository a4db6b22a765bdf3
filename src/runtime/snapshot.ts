// Save games for `optimizer` and `ladder`.
import { isPlainObject, quote } from '../input/messages.ts';
import { refreeze } from './refreeze.ts';

const FORMAT = 1;

/** Through text, so that a snapshot is the same whether or not it was stored in between. */
const copy = <T>(value: T): T => JSON.parse(JSON.stringify(value)) as T;

/** `subject` holds hashes of what must not change between a snapshot and its use. Older snapshots have fewer. */
export const takeSnapshot = (of: string, subject: Record<string, number>, state: unknown): unknown =>
  copy({ format: FORMAT, of, subject, state });

export const takenWithAnother = (of: string, what: string): Error =>
  new Error(`${of}: the snapshot was taken with another ${what}, so it cannot be resumed.`);

export function openSnapshot<S>(
  of: string,
  snapshot: unknown,
  subject: Record<string, number>,
  isWhole: (state: Record<string, unknown>) => boolean,
): S {
  if (!isPlainObject(snapshot) || snapshot.of !== of) {
    const hint = typeof snapshot === 'string' ? ' Pass it through JSON.parse first.' : '';
    throw new Error(`${of}: resume needs what ${of}'s snapshot() gave, but got ${quote(snapshot, 80)}.${hint}`);
  }
  if (snapshot.format !== FORMAT) {
    throw new Error(
      `${of}: the snapshot has format ${quote(snapshot.format)}, and this version of ga-run reads format ${FORMAT}.`,
    );
  }
  const { subject: saved, state } = snapshot;
  if (!isPlainObject(saved) || !isPlainObject(state) || !isWhole(state))
    throw new Error(`${of}: the snapshot is damaged.`);
  const changed = Object.keys(subject).find((key) => Object.hasOwn(saved, key) && saved[key] !== subject[key]);
  if (changed) throw takenWithAnother(of, changed);
  return refreeze(copy(state)) as S;
}
