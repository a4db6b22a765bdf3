// Writes a run's records. What it finds in their place and could not make again, it refuses or sets aside.
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ENGINE } from '../../calls/digest.ts';
import { bytesIfAny, bytesToWrite, refuseInput, writeAtomically } from '../../host/files.ts';
import { decodeRecord, isRecordText, parseRecord } from '../../records/read.ts';
import { keyOfName, recordsFolder } from '../../records/record.ts';
import { copyAside, moveAside } from '../../records/set-aside.ts';
import { cacheFolder } from '../cache.ts';
import { noteWrite, unwatched } from '../thread/reads.ts';
import { cellNow, options, post } from '../thread/thread.ts';
import { claimOutput, contentInputs, isWriting, replaceOutput } from './saved-files.ts';

const { out } = options;
const records = out ?? recordsFolder(options.path);

/** The file names of this run's records. */
const made = new Set<string>();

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

function replaceRecord(id: string, text: string): void {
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
  if (old && old.length > 0 && parseRecord(id, old).record?.engine !== ENGINE)
    note(
      `This ga-run could not make the old ${shownName(name)} again, so it is kept as ${copyAside(options.path, path)}`,
    );
  writeAtomically(path, bytesToWrite(text, old), cacheFolder(options.path));
}

export function writeRecord(id: string, text: string): void {
  const path = join(records, `${id}.json`);
  made.add(`${id}.json`);
  requireRecordPlace(id);
  if (isWriting) unwatched(() => (out ? replaceOutput(path, text) : replaceRecord(id, text)));
  noteWrite(path, false, dirname(records));
}

/** After a whole run. Files that are no records are left alone. */
export function setOrphansAside(): void {
  if (!isWriting || out !== undefined) return;
  unwatched(() => {
    const inputs = contentInputs();
    for (const name of jsonFiles()) {
      if (made.has(name.normalize('NFC')) || inputs.includes(join(records, name)) || !isRecordText(textOf(name)))
        continue;
      note(
        `No call makes ${shownName(name)} any more, so it was moved to ${moveAside(options.path, join(records, name))}`,
      );
    }
  });
}
