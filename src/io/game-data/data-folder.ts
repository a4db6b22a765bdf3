// What stands behind a `GameData`. It is kept apart, since the public types must not lead to Node's own.
import { fieldAt } from '../../input/fields.ts';
import { quote, requireNumber } from '../../input/messages.ts';
import type { DataFile } from './data-file.ts';

export interface DataFolder {
  /** From the notebook, with `/`. */
  folder: string;
  files: DataFile[];
  names: string[];
}

export const folders = new WeakMap<object, DataFolder>();

export const folderOfData = (data: unknown): DataFolder | undefined => folders.get(data as object);

/** The values that these fields give to places. `where` starts a message. */
export function valuesFor({ names }: DataFolder, fields: unknown, where: string): Map<string, number> {
  const values = names.map((name) => [name, fieldAt(fields, name)] as const).filter(([, value]) => value !== undefined);
  for (const [name, value] of values) requireNumber(`${where}: the value for the place ${quote(name)}`, value);
  return new Map(values as [string, number][]);
}
