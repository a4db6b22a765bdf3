// A call as the lead has it, its finished result, and their place in the cache.
import { deserialize, serialize } from 'node:v8';
import type { Report } from '../../calls/table.ts';
import type { AnyReport, Call, Context, Result } from '../../host/host.ts';
import type { Store } from '../journal.ts';
import type { WorkerPool } from '../lead/worker-pool.ts';
import type { ProgramCell } from '../program.ts';
import type { Identity } from '../thread/common-host.ts';
import { hasReadName } from '../thread/reads.ts';
import type { CallKeys } from './call-keys.ts';
import { callStore, type Sampling } from './store.ts';

export interface Finished {
  value: Uint8Array;
  report: Report;
  pasts?: Uint8Array;
  /** The text of the file of its trials, where those are committed. */
  trials?: string;
  /** The notebook had read a result's name, which may be a cell's title. */
  isNameBound?: boolean;
  /** It is only what a record holds. */
  isBare?: boolean;
  /** How many trials had their simulator's answers from the cache. */
  reused?: number;
  /** Under `verify`: why its record does not hold. */
  objection?: string;
}

export interface Asked {
  pool: WorkerPool;
  call: Call<unknown>;
  identity: Identity;
  cell: ProgramCell;
  keys: CallKeys;
  pastTrials: Context['pastTrials'];
  /** Those of its record. */
  budgets: Context['budgets'];
}

export const finishedOf = ({ value, report, pasts }: Result<unknown, AnyReport>): Finished => ({
  value: serialize(value),
  report: deserialize(serialize(report)) as Report,
  pasts: pasts && serialize(pasts),
  isNameBound: hasReadName(),
});

export const storeOf = ({ keys }: Asked, sampling?: Sampling): Store =>
  callStore(
    keys.reached,
    keys.needed.map(({ name }) => name),
    sampling,
  );

export const cacheResult = (asked: Asked, finished: Finished): void =>
  void storeOf(asked).put(asked.keys.cached, finished);
