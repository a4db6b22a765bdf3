// A simulator's `data`: which files it stands for, and the values that an input writes into its copy.
import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import { host } from '../../host/current-host.ts';
import { isAmong } from '../../host/files.ts';
import type { Game } from '../../host/host.ts';
import { swapped } from '../../host/places.ts';
import { valuesFor, type DataFolder } from '../game-data/data-folder.ts';
import { PrivateCopy } from '../game-data/private-copy.ts';

export interface PlayedData extends Required<Pick<Game, 'blanked'>> {
  names: string[];
  /** To add to `files`. */
  entries: string[];
  copy: PrivateCopy;
  /** Of every place: the input's, or else the one that is shipped. */
  valuesOf(input: unknown): Map<string, number>;
  play<T>(input: unknown, game: (dir: string) => Promise<T>): Promise<T>;
}

/** What lies beside a notebook and is no part of its game. */
const NOTEBOOKS_OWN = ['!*.ga-run', '!*.patch', '!*.diff', '!*.log'];

export function playedData(data: DataFolder): PlayedData {
  const [home, copy] = [host().directory(), new PrivateCopy(data)];
  // The cache knows a value by its position in this list, which the order of the notebook's lines must not change.
  const places = data.files.toSorted((a, b) => (a.file < b.file ? -1 : 1)).flatMap((file) => file.places);
  function valuesOf(input: unknown): Map<string, number> {
    const given = valuesFor(data, input, 'simulator');
    return new Map(places.map(({ name, value }) => [name, given.get(name) ?? value]));
  }
  const holdsNotebook = host().unwatched(() => isAmong(home, [resolve(home, data.folder)]));
  return {
    names: data.names,
    entries: [data.folder, ...(holdsNotebook ? NOTEBOOKS_OWN : [])],
    blanked: data.files.map(({ file, bytes, places }) => [
      resolve(home, data.folder, file),
      createHash('sha256')
        .update(swapped(bytes, places, ({ text }) => [text, '\0']))
        .digest('hex'),
    ]),
    copy,
    valuesOf,
    play: (input, game) => copy.play(valuesOf(input), game),
  };
}
