// What the game's files must hold for one of a record's designs.
import { resolve } from 'node:path';
import { bytesIfAny } from '../host/files.ts';
import { withValues, type FoundData } from '../host/places.ts';
import { fieldAt } from '../input/fields.ts';
import { appliedOf, pathOfPlace, placesByFile, positionOf } from '../records/applied.ts';
import { hashOfText } from '../records/fingerprint.ts';
import { folderOf } from '../records/inputs.ts';
import { readRecords } from '../records/read.ts';
import { recordsFolder } from '../records/record.ts';

export interface FileChange {
  full: string;
  now: Buffer;
  wanted: Buffer;
}

/** One way to apply a design. It has several where two `gameData` have places of one name. */
export interface Application {
  /** The folders and files, in words. */
  label: string;
  /** It throws if a file is no longer the one that the result is about. */
  changes(): FileChange[];
}

export function applicationsOf(notebook: string, digest: string, genome: unknown): Application[] {
  const folder = folderOf(notebook);
  const records = readRecords(recordsFolder(notebook)).flatMap(({ record }) => record ?? []);
  const record = records.find(({ result, data }) => data && result!.digest === digest);
  if (!record)
    throw new Error('This result has no record beside the notebook. Run its cell, and apply the new result.');
  const named = record
    .data!.map((data) => ({
      ...data,
      places: data.places.filter(({ name }) => Number.isFinite(fieldAt(genome, name))),
    }))
    .filter(({ places }) => places.length > 0);

  function changesOf(all: FoundData[]): FileChange[] {
    const { files } = appliedOf(records, folder);
    return [...placesByFile([{ ...record!, data: all }])].flatMap(([path, own]) => {
      const [full, was] = [resolve(folder, path), record!.inputs[path]];
      const now = bytesIfAny(full);
      const before = files.get(path)?.before ?? now;
      if (!now || hashOfText(before!) !== was)
        throw new Error(
          `${path} ${now ? 'has changed' : 'is missing'} since this result was found, so nothing was applied. Run the cell again.`,
        );
      // What another result has changed in the file stays.
      const others = placesByFile(records.filter(({ inputs }) => inputs[path] === was)).get(path)!;
      const wanted = withValues(before!, [...others.values()], (place) => {
        const name = own.get(positionOf(place))?.name;
        return name === undefined ? files.get(path)?.values.get(positionOf(place)) : (fieldAt(genome, name) as number);
      });
      return wanted.equals(now) ? [] : [{ full, now, wanted }];
    });
  }

  const names = named.flatMap(({ places }) => places.map(({ name }) => name));
  return (new Set(names).size < names.length ? named.map((data) => [data]) : [named]).map((all) => ({
    label: [...new Set(all.flatMap((data) => data.places.map((place) => pathOfPlace(data, place))))].join(', '),
    changes: () => changesOf(all),
  }));
}
