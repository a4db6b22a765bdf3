// Whether a game's files differ from what the records were made from only in that they now hold a result's values.
import { readFileSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { callRowOf } from '../calls/table.ts';
import { statsOf } from '../host/folders.ts';
import { spelled, swapped, type FoundData, type FoundPlace } from '../host/places.ts';
import { fieldAt } from '../input/fields.ts';
import { fingerprintOf, fingerprintWith, hashOfText } from './fingerprint.ts';
import type { RunRecord } from './record.ts';

export interface Applied {
  /** By the path from the notebook of each file that has changed: its bytes as they were, and its places' values now. */
  files: Map<string, { before: Buffer; values: Map<string, number> }>;
  /** The records whose result is in the files, each with the values that it has changed. */
  results: Map<RunRecord, Record<string, number>>;
  /** Takes those files as they were. */
  fingerprint: typeof fingerprintOf;
}

const NOTHING: Applied = { files: new Map(), results: new Map(), fingerprint: fingerprintOf };

export const pathOfPlace = ({ folder }: FoundData, { file }: FoundPlace): string => posix.join(folder, file);

/** Several `gameData` may name one number. */
export const positionOf = ({ line, column }: FoundPlace): string => `${line}:${column}`;

/** Values for the places of one `gameData`, as a genome of the record's result gives them. */
interface Design {
  record: RunRecord;
  values: { path: string; place: FoundPlace; value: number }[];
}

function designsOf(record: RunRecord): Design[] {
  const row = callRowOf(record.kind)!;
  const genomes =
    record.kind === 'sweep'
      ? record.points.map(({ winner }) => winner)
      : row.resultOf
        ? row.genomesIn(row.resultOf(record, record.name))
        : [];
  return record.data!.flatMap((data) =>
    genomes.map((genome) => ({
      record,
      values: data.places.flatMap((place) => {
        const value = fieldAt(genome, place.name);
        return Number.isFinite(value) ? [{ path: pathOfPlace(data, place), place, value: value as number }] : [];
      }),
    })),
  );
}

/** Every place that these records have in each file, by its position. */
export function placesByFile(records: readonly RunRecord[]): Map<string, Map<string, FoundPlace>> {
  const files = new Map<string, Map<string, FoundPlace>>();
  for (const { data: all = [], inputs } of records)
    for (const data of all)
      for (const place of data.places) {
        const path = pathOfPlace(data, place);
        if (Object.hasOwn(inputs, path))
          (files.get(path) ?? files.set(path, new Map()).get(path)!).set(positionOf(place), place);
      }
  return files;
}

/** Puts the old text back at each place that holds one of the `offered` values. Of 2 and 25, the longer counts. */
function takenBack(
  bytes: Buffer,
  places: FoundPlace[],
  offered: (place: FoundPlace) => number[],
): { before: Buffer; values: Map<string, number> } {
  const values = new Map<string, number>();
  const before = swapped(bytes, places, (place, rest) => {
    const [found] = [place.value, ...offered(place)]
      .map((value) => ({ value, text: spelled(place, value) }))
      .filter(({ text }) => rest.toString('utf8', 0, Buffer.byteLength(text)) === text)
      .sort((a, b) => b.text.length - a.text.length);
    values.set(positionOf(place), found?.value ?? NaN);
    return [found?.text ?? place.text, place.text];
  });
  return { before, values };
}

/** It looks at no file that is not among a record's `inputs`. */
export function appliedOf(all: readonly RunRecord[], folder: string): Applied {
  const records = all.filter(({ data }) => data);
  const changed = [...placesByFile(records)].filter(([path]) => {
    const now = fingerprintOf(resolve(folder, path));
    return (
      statsOf(resolve(folder, path))?.isFile() &&
      now !== 'unreadable' &&
      !records.some(({ inputs }) => inputs[path] === now)
    );
  });
  if (changed.length === 0) return NOTHING;

  const designs = records.flatMap(designsOf);
  const offers = new Map<string, Set<number>>();
  const keyOf = (path: string, place: FoundPlace): string => `${positionOf(place)} ${path}`;
  for (const { path, place, value } of designs.flatMap(({ values }) => values))
    offers.set(keyOf(path, place), (offers.get(keyOf(path, place)) ?? new Set<number>()).add(value));
  const files: Applied['files'] = new Map();
  for (const [path, places] of changed) {
    const file = takenBack(readFileSync(resolve(folder, path)), [...places.values()], (place) => [
      ...(offers.get(keyOf(path, place)) ?? []),
    ]);
    const hash = hashOfText(file.before);
    if (records.some(({ inputs }) => inputs[path] === hash)) files.set(path, file);
  }

  const valueNow = (path: string, place: FoundPlace): number =>
    files.get(path)?.values.get(positionOf(place)) ?? place.value;
  const [results, explained]: [Applied['results'], Set<string>] = [new Map(), new Set()];
  for (const { record, values } of designs) {
    const edits = values.filter(({ place, value }) => value !== place.value);
    if (edits.length === 0 || values.some(({ path, place, value }) => valueNow(path, place) !== value)) continue;
    for (const { path, place } of edits) explained.add(keyOf(path, place));
    results.set(record, {
      ...results.get(record),
      ...Object.fromEntries(edits.map(({ place, value }) => [place.name, value])),
    });
  }
  // A part of a design, or a mix of two, is a design that nobody has measured.
  const isExplained = changed.every(([path, places]) =>
    [...places.values()].every((place) => valueNow(path, place) === place.value || explained.has(keyOf(path, place))),
  );
  if (!isExplained) return NOTHING;
  const hashes = new Map([...files].map(([path, { before }]) => [resolve(folder, path), hashOfText(before)]));
  return { files, results, fingerprint: fingerprintWith(hashes) };
}
