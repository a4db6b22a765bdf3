// `gameData`: numbers that live in a game's own files.
import { isAbsolute, posix, relative, resolve, sep } from 'node:path';
import { host } from '../../host/current-host.ts';
import { withValues } from '../../host/places.ts';
import { fieldsBeside, requireSpelt } from '../../input/fields.ts';
import { isPlainObject, listed, quote, requireKnown } from '../../input/messages.ts';
import { formatOf, FORMATS } from '../formats/formats.ts';
import { requirePath } from '../read-input.ts';
import { readDataFile, type Wanted } from './data-file.ts';
import { folders, valuesFor, type DataFolder } from './data-folder.ts';
import { unifiedDiff } from './diff.ts';
import type { Place } from './place.ts';

/** What `gameData` found. It is also a simulator's `data`. */
export interface GameData<K extends string> {
  /** What the files hold today. It fits `baseline`. */
  shipped: Record<K, number>;
  /**
   * A unified diff that changes those values and no other byte, with paths relative to the folder.
   * `save('x.patch', diff)` writes it, and `git apply` takes it.
   */
  diff(values: Partial<Record<K, number>>): string;
}

const isStep = (step: unknown): boolean =>
  typeof step === 'string' ||
  Number.isInteger(step) ||
  (isPlainObject(step) &&
    Object.keys(step).length > 0 &&
    Object.values(step).every((field) => ['string', 'boolean'].includes(typeof field) || Number.isFinite(field)));

function checked(name: string, place: Place): Wanted & { file: string } {
  const where = `gameData: the place ${quote(name)}`;
  requireKnown(where, 'field', place, ['file', 'at', 'format']);
  requirePath(`${where}: file`, place.file);
  const [file, { at, format = formatOf(file) }] = [posix.normalize(place.file.replaceAll('\\', '/')), place];
  if (isAbsolute(file) || file.startsWith('../'))
    throw new Error(`${where}: file must lie within the folder, and be given from there, but is ${quote(place.file)}.`);
  if (at instanceof RegExp) return { name, file, at };
  if (!Array.isArray(at) || at.length === 0 || !at.every(isStep))
    throw new Error(
      `${where}: at must be steps such as ['units', { name: 'Ogre' }, 'hp'], or a pattern such as /hp=(\\d+)/, but is ${quote(at, 120)}.`,
    );
  if (format && FORMATS.includes(format)) return { name, file, at: structuredClone(at), format };
  const cause = format ? `there is no format ${quote(format, 40)}` : `the ending of ${file} does not say its format`;
  throw new Error(`${where}: ${cause}. Give format as one of ${listed(FORMATS, 10)}, or give a pattern as at.`);
}

function diffOf(data: DataFolder, given: unknown): string {
  if (!isPlainObject(given))
    throw new Error(`diff needs values by their places, such as run.best.genome, but got ${quote(given, 120)}.`);
  const [values, others] = [valuesFor(data, given, 'diff'), fieldsBeside(given, data.names)];
  requireSpelt(
    'diff',
    others,
    data.names.filter((name) => !values.has(name)),
  );
  const unplaced = `the game's data has no place for ${listed(others.map((name) => quote(name)))}`;
  if (others.length > 0 && values.size === 0)
    throw new Error(`diff: ${unplaced}. Its places are ${listed(data.names, 30)}.`);
  if (others.length > 0) host().warn(`The diff is not the whole design: ${unplaced}.`);
  return data.files
    .map(({ file, bytes, places }) =>
      unifiedDiff(
        file,
        bytes,
        withValues(bytes, places, ({ name }) => values.get(name)),
      ),
    )
    .join('');
}

/**
 * Numbers that live in a game's own files, in quotes or not. A place that is missing, ambiguous or no number is an error
 * that names the file and what was found there.
 */
export async function gameData<K extends string>(folder: string, places: Record<K, Place>): Promise<GameData<K>> {
  if (typeof folder !== 'string' || folder === '')
    throw new Error(
      `gameData needs the folder of the game's data first, such as 'game', but got ${quote(folder, 80)}.`,
    );
  if (!isPlainObject(places) || Object.keys(places).length === 0)
    throw new Error(
      `gameData needs places, such as { hp: { file: 'units.json', at: ['ogre', 'hp'] } }, but got ${quote(places, 120)}.`,
    );
  const home = host().directory();
  const data: DataFolder = {
    folder: relative(home, resolve(home, folder)).replaceAll(sep, '/') || '.',
    files: [],
    names: Object.keys(places),
  };
  const byFile = new Map<string, Wanted[]>();
  for (const { file, ...wanted } of Object.entries<Place>(places).map(([name, place]) => checked(name, place)))
    (byFile.get(file) ?? byFile.set(file, []).get(file)!).push(wanted);
  for (const [file, wanted] of byFile) data.files.push(await readDataFile(posix.join(data.folder, file), file, wanted));
  const found = new Map(data.files.flatMap((file) => file.places).map((place) => [place.name, place]));
  host().usePlaces({ folder: data.folder, places: data.names.map((name) => found.get(name)!) });
  const shipped = Object.fromEntries(data.names.map((name) => [name, found.get(name)!.value])) as Record<K, number>;
  const result: GameData<K> = { shipped: Object.freeze(shipped), diff: (values) => diffOf(data, values) };
  folders.set(result, data);
  return result;
}
