// Writes a run's records. What it finds in their place and could not make again, it refuses or sets aside.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ENGINE } from '../../calls/digest.ts';
import { callRowOf } from '../../calls/table.ts';
import { bytesIfAny, bytesToWrite, refuseInput, writeAtomically } from '../../host/files.ts';
import { sameJson } from '../../input/json.ts';
import { aspectOf } from '../../records/fingerprint.ts';
import { changedInputs } from '../../records/inputs.ts';
import { printRecord } from '../../records/print.ts';
import { decodeRecord, isRecordText, parseRecord, readRecords } from '../../records/read.ts';
import { keyOfName, recordsFolder, type RunRecord } from '../../records/record.ts';
import { copyAside, moveAside } from '../../records/set-aside.ts';
import { homesOf } from '../../records/staleness.ts';
import { areTrialsOf, trialsPath, trialsText } from '../../records/trials.ts';
import { cacheFolder } from '../cache.ts';
import {
  claimOutput,
  contentInputs,
  isOwnWriting,
  isWriting,
  noteOwnWriting,
  replaceOutput,
} from '../lead/saved-files.ts';
import { noteWrite, unwatched } from '../thread/reads.ts';
import { cellNow, folder, options, post, program, warnOnce } from '../thread/state.ts';

const { out } = options;
const records = out ?? recordsFolder(options.path);

/** The file names of this run's records. */
const made = new Set<string>();
const written: RunRecord[] = [];

const note = (text: string): void => post({ type: 'note', cell: cellNow(), text });
const shownName = (name: string): string => (out ? join(out, name) : `${basename(records)}/${name}`);
const textOf = (name: string): string => decodeRecord(bytesIfAny(join(records, name)) ?? Buffer.alloc(0));
const jsonFiles = (): string[] =>
  existsSync(records) ? readdirSync(records).filter((name) => /\.json$/i.test(name)) : [];

/** The files that have this name, but for letter case. */
const namesakesOf = (name: string): string[] => jsonFiles().filter((other) => keyOfName(other) === keyOfName(name));

/** Before the call's first trial, so that none is wasted. */
export function requireRecordPlace(id: string): void {
  if (!isWriting) return;
  const name = `${id}.json`;
  unwatched(() => {
    if (out) claimOutput(join(records, name), shownName(name), `the record "${id}"`);
    const foreign = namesakesOf(name).find((other) => textOf(other).trim() !== '' && !isRecordText(textOf(other)));
    if (foreign === undefined) return;
    throw new Error(
      `${shownName(foreign)} is no record, and this call's record would overwrite it. ` +
        'Move that file, or give the call another name or its cell another title.',
    );
  });
}

/** A game that does not repeat never gives the same result again. A gate's is meant to be replaced by every run. */
const isUnique = (record: RunRecord | undefined): boolean =>
  record?.repeatable === false && !callRowOf(record.kind)!.isGate;

/**
 * Whether the old record is just this call's from an earlier run, and not someone's copy or edit, or another engine's.
 */
function isSuperseded(id: string, old: Buffer, fresh: RunRecord): boolean {
  const stored = parseRecord(id, old);
  if (
    !stored.record ||
    stored.record.engine !== ENGINE ||
    !sameJson(JSON.parse(printRecord(stored.record)), JSON.parse(stored.text))
  )
    return false;
  const { name, cell, code, result } = stored.record;
  if (isUnique(stored.record) && result!.digest !== fresh.result!.digest) return false;
  return name === fresh.name && (cell.call === fresh.cell.call || code === fresh.code);
}

/** Before the record, which names them. The old ones are kept, unless they are the old record's and it can be made again. */
function replaceTrials(id: string, text: string | undefined): void {
  const [path, old] = [trialsPath(records, id), trialsText(records, id)];
  if (old === text) return;
  const { record } = parseRecord(id, bytesIfAny(join(records, `${id}.json`)) ?? Buffer.alloc(0));
  if (old && !(record && areTrialsOf(record, old) && !isUnique(record)))
    note(`The old ${shownName(`trials/${id}.json`)} is kept as ${copyAside(options.path, path)}`);
  if (text === undefined) rmSync(path);
  else writeAtomically(path, bytesToWrite(text, bytesIfAny(path)), cacheFolder(options.path));
}

function replaceRecord(id: string, record: RunRecord, text: string): void {
  const name = `${id}.json`;
  const path = join(records, name);
  for (const other of namesakesOf(name).filter((one) => one.normalize('NFC') !== name))
    note(
      `${shownName(other)} is now called ${name}. The old one is kept as ${moveAside(options.path, join(records, other))}`,
    );
  const old = bytesIfAny(path);
  if (old && decodeRecord(old) === text) return;
  refuseInput(
    shownName(name),
    path,
    contentInputs().filter((input) => basename(input) === name),
  );
  if (
    old &&
    old.length > 0 &&
    !isSuperseded(id, old, record) &&
    !(isOwnWriting(path, old) && !isUnique(parseRecord(id, old).record))
  )
    note(
      `This ga-run could not make the old ${shownName(name)} again, so it is kept as ${copyAside(options.path, path)}`,
    );
  writeAtomically(path, bytesToWrite(text, old), cacheFolder(options.path));
  noteOwnWriting(path, Buffer.from(text));
}

/** Gives its text. */
export function writeRecord(id: string, record: RunRecord, trials: string | undefined): string {
  const text = printRecord(record);
  written.push(record);
  const path = join(records, `${id}.json`);
  made.add(`${id}.json`);
  requireRecordPlace(id);
  unwatched(() => {
    if (isWriting && !out) {
      replaceTrials(id, trials);
      replaceRecord(id, record, text);
    } else if (isWriting) {
      replaceOutput(path, text);
      if (trials === undefined) return;
      claimOutput(trialsPath(records, id), shownName(`trials/${id}.json`), `the trials of "${id}"`);
      replaceOutput(trialsPath(records, id), trials);
    }
  });
  noteWrite(path, false, dirname(records));
  return text;
}

/** A run may look whether a file exists, or list a folder, and then save there. */
export function warnOfOwnChanges(): void {
  const probed = written
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, was]) => aspectOf(was) !== 'content');
  const [change] = unwatched(() => changedInputs({ inputs: Object.fromEntries(probed), packages: {} }, folder));
  if (change && isWriting) warnOnce(`Since a call looked at it, ${change}, so that call's record is stale. Run again.`);
}

/** The records that the cells down to this one made in an earlier run, maybe under another title or name. */
function recordsDownTo(upTo: number): string[] {
  const stored = readRecords(records);
  const homes = homesOf(stored, program.cells);
  // A cell with a new title and new code is known only by its place.
  const isReplaced = ({ kind, cell }: RunRecord): boolean =>
    written.some((one) => one.kind === kind && one.cell.index === cell.index && one.cell.call === cell.call);
  return stored
    .filter(({ record }, i) => record && (homes[i] === undefined ? isReplaced(record) : homes[i] <= upTo))
    .map(({ id }) => `${id}.json`);
}

/** `upTo` is the last cell that has run, unless all have. Files that are no records are left alone. */
export function setOrphansAside(upTo?: number): void {
  if (!isWriting || out !== undefined) return;
  unwatched(() => {
    const inputs = contentInputs();
    for (const name of upTo === undefined ? jsonFiles() : recordsDownTo(upTo)) {
      if (made.has(name.normalize('NFC')) || inputs.includes(join(records, name)) || !isRecordText(textOf(name)))
        continue;
      const trials = trialsPath(records, basename(name, '.json'));
      if (existsSync(trials)) moveAside(options.path, trials);
      note(
        `No call makes ${shownName(name)} any more, so it was moved to ${moveAside(options.path, join(records, name))}`,
      );
    }
  });
}
