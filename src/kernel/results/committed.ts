// The records that lie beside the notebook, as far as they can stand in for their calls.
import { resolve } from 'node:path';
import { ENGINE } from '../../calls/digest.ts';
import { holdsItsChecksum } from '../../records/checksum.ts';
import { MISSING } from '../../records/fingerprint.ts';
import { readRecords } from '../../records/read.ts';
import { keyOfName, recordsFolder, type RunRecord } from '../../records/record.ts';
import { staleness } from '../../records/staleness.ts';
import { areTrialsOf, trialsText } from '../../records/trials.ts';
import { openCache } from '../cache.ts';
import { adopt } from '../lead/provenance.ts';
import { pathOfVariable, stampOf } from '../stamps.ts';
import { noteRead, unwatched } from '../thread/reads.ts';
import { folder, options, program } from '../thread/state.ts';
import type { CallKeys } from './call-keys.ts';
import { hasMachineChanged } from './store.ts';

export interface Committed {
  record: RunRecord;
  text: string;
  /** The text of its trials, unless that file is missing or was edited. */
  trials?: string;
}

const records = recordsFolder(options.path);

let stored: (Committed & { id: string })[] | undefined;

/** As they were before this run wrote any, since a new title may give one call's file to another. */
const allRecords = (): NonNullable<typeof stored> =>
  (stored ??= unwatched(() =>
    readRecords(records).flatMap((one) => {
      if (!one.record || one.record.engine !== ENGINE) return [];
      const trials = one.record.outcomes === undefined ? undefined : trialsText(records, one.id);
      return [{ ...one, trials: areTrialsOf(one.record, trials) ? trials : undefined }];
    }),
  ));

export const recordNamed = (id: string): Committed | undefined =>
  allRecords().find((one) => keyOfName(one.id) === keyOfName(id));

const hasKey = ({ key }: RunRecord, { call, named }: CallKeys): boolean => key === call || key === named;

const cache = openCache(options);

/** A new call may take the name of another's record, and the run may end before that one has been written again. */
export function keepReplaced(id: string, { key }: RunRecord): void {
  const old = recordNamed(id);
  if (old?.record.key !== undefined && old.record.key !== key)
    unwatched(() => cache.put(['replaced', old.record.key], old));
}

/** The call's record, if that is not stale and was not edited. */
export function currentRecord(id: string, keys: CallKeys): Committed | undefined {
  const isCurrent = (one: Committed | undefined): boolean =>
    one?.record.code === keys.code &&
    holdsItsChecksum(one.text) &&
    unwatched(() => staleness(one.record, program.cells, folder)).length === 0;
  const replaced = (key: string): Committed | undefined => unwatched(() => cache.get<Committed>(['replaced', key]));
  const own = [...allRecords().filter(({ record }) => hasKey(record, keys)), recordNamed(id)].find(isCurrent);
  return own ?? [keys.call, keys.named].map(replaced).find(isCurrent);
}

/** Whether a current record is what playing its call here would give. If so, what it read counts as read now. */
export function standsIn({ record }: Committed, keys: CallKeys): boolean {
  const variables = (record.variables ?? []).map((name) => resolve(folder, pathOfVariable(name)));
  const holds =
    hasKey(record, keys) &&
    variables.every((path) => stampOf(path, 'variable') === MISSING) &&
    !hasMachineChanged(record, keys.reached) &&
    adopt({ ...record, stamps: [] }, keys.reached);
  if (holds) for (const path of variables) noteRead(path, 'variable');
  return holds;
}
