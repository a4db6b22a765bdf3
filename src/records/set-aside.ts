// `NAME.runs/.removed`: where files go that ga-run would otherwise destroy and could not make again. Git ignores the
// folder, and nothing in it is ever pruned or overwritten.
import { constants, copyFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, parse } from 'node:path';
import { causeOf, ignoredFolder } from '../host/files.ts';
import { recordsFolder } from './record.ts';

const REMOVED = '.removed';

/** Leaves the file where it is. Gives the copy's path from the notebook. */
export function copyAside(notebook: string, path: string): string {
  const folder = ignoredFolder(join(recordsFolder(notebook), REMOVED));
  const { name: own, ext, dir } = parse(path);
  // A record's trials have the same name as it has.
  const name = dir === join(recordsFolder(notebook), 'trials') ? `${own}.trials` : own;
  for (let n = 1; ; n++) {
    const copy = join(folder, `${name}${n > 1 ? `.${n}` : ''}${ext}`);
    const shown = `${basename(dirname(folder))}/${REMOVED}/${basename(copy)}`;
    try {
      copyFileSync(path, copy, constants.COPYFILE_EXCL);
      return shown;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST')
        throw new Error(`Cannot keep a copy of ${path}: ${causeOf(error)}. It is unchanged.`, { cause: error });
      if (readFileSync(copy).equals(readFileSync(path))) return shown;
    }
  }
}

export function moveAside(notebook: string, path: string): string {
  const shown = copyAside(notebook, path);
  rmSync(path, { force: true });
  return shown;
}

/** Empties a folder of records that is in the way of a notebook's own, and removes it. Gives what was set aside. */
export function moveFolderAside(notebook: string, folder: string): string[] {
  const moved = (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const path = join(folder, name);
    if (name === '.cache' || (name === '.gitignore' && basename(folder) === REMOVED)) return [];
    return statSync(path).isDirectory() ? moveFolderAside(notebook, path) : [moveAside(notebook, path)];
  });
  rmSync(folder, { recursive: true, force: true });
  return moved;
}
