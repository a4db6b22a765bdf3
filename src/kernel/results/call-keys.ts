// What the running notebook adds to the keys that the compiler made: a call's options, and the results that it may read.
import { digestOf, ENGINE } from '../../calls/digest.ts';
import type { Call } from '../../host/host.ts';
import { heard } from '../answers/answers.ts';
import { locate } from '../fault.ts';
import type { Key } from '../keys/keys.ts';
import { areBuiltInsIntact } from '../keys/watch-built-ins.ts';
import { inputsOf, variablesRead } from '../lead/provenance.ts';
import type { ProgramCell } from '../program.ts';
import type { Identity } from '../thread/common-host.ts';
import { cellNow, codeCellAt, options, program } from '../thread/state.ts';

export interface MadeCall extends Pick<Identity, 'id' | 'name'> {
  site?: number;
  /** Undefined until it has ended, and where it failed. */
  digest?: string;
}

/** Every call so far that has a record. */
export const madeCalls: MadeCall[] = [];

/** A hash of the code that can affect something, and the calls whose results that code may read. */
interface Basis {
  code: string;
  needed: MadeCall[];
}

/** Without a key, all the code down to the cell's end counts, and every call. */
export function basisOf(cell: ProgramCell, key: Key | undefined): Basis {
  if (!key || !areBuiltInsIntact()) return { code: cell.code, needed: [...madeCalls] };
  return { code: key.hash, needed: madeCalls.filter(({ site }) => site === undefined || key.needs.includes(site)) };
}

export interface CallKeys extends Basis {
  site?: number;
  /** If nobody awaited the call, the cells below it have run on meanwhile. */
  reached: ProgramCell;
  /** All that decides the result but for its inputs. It is the same in every checkout. */
  call: string;
  /** The same once the notebook has read a result's name, which may be a cell's title. */
  named: string;
  /** With its inputs so far, for the cache: the call, and the runs of a sweep whatever its axes. */
  cached: string;
  runs: string;
}

/** `stack` is that of the call itself. */
export function keysOf(call: Call<unknown>, identity: Identity, stack: string | undefined): CallKeys {
  const [cell, reached] = [codeCellAt(identity.cell), codeCellAt(cellNow())];
  const [place] = locate({ message: '', stack }, program).places;
  const site = cell.sites.find(
    ({ line, column }) => place?.cell === cell.cell && place.line === line && place.column === column,
  );
  const narrow = basisOf(cell, site ?? cell.key);
  // `after` may name a result by its digest alone, which no code is seen to read.
  const isSeen = (digest: string): boolean => narrow.needed.some((one) => one.digest === digest);
  const { code, needed } =
    reached === cell && (call.options.after ?? []).every(isSeen) ? narrow : basisOf(cell, undefined);
  const scope = [
    ENGINE,
    reached === cell ? '' : reached.code,
    reached.links,
    needed.map(({ digest }) => digest),
    options.overrides,
    heard.digest || '',
  ];
  const own = digestOf([scope, code, identity.options]).slice(0, 16);
  const inputs = [inputsOf(reached), variablesRead()];
  return {
    code,
    needed,
    site: site?.id,
    reached,
    call: own,
    named: digestOf([own, needed.map(({ name }) => name)]).slice(0, 16),
    cached: digestOf([own, inputs]),
    runs: digestOf([scope, inputs, code === site?.hash ? site.problem : code]),
  };
}
