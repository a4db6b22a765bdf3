// Where `--out` puts a saved file.
import nativePaths from 'node:path';

/**
 * Where `--out` puts a file that would be saved at `full`. One from outside the notebook's folder keeps only its name.
 */
export function pathInOut(out: string, folder: string, full: string, paths = nativePaths): string {
  const inside = paths.relative(folder, full);
  // On Windows, the way to another drive is an absolute path.
  const isOutside = paths.isAbsolute(inside) || inside.split(paths.sep)[0] === '..';
  return paths.join(out, isOutside ? paths.basename(full) : inside);
}
