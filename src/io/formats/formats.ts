// The formats of data files, and the endings that say them. A reader is loaded only when a file needs it.
import { extname } from 'node:path';
import type { Reader } from './tree.ts';

export type Format = 'json' | 'yaml' | 'toml' | 'xml' | 'ini' | 'csv';

const ENDINGS: Record<Format, string[]> = {
  json: ['.json', '.jsonc', '.cdb'],
  yaml: ['.yaml', '.yml', '.asset', '.prefab'],
  toml: ['.toml'],
  xml: ['.xml'],
  ini: ['.ini', '.cfg', '.conf', '.properties', '.tres', '.tscn', '.godot'],
  csv: ['.csv', '.tsv'],
};

export const FORMATS = Object.keys(ENDINGS) as Format[];

export const formatOf = (path: string): Format | undefined =>
  FORMATS.find((format) => ENDINGS[format].includes(extname(path).toLowerCase()));

export const READERS: Record<Exclude<Format, 'csv'>, () => Promise<{ read: Reader }>> = {
  json: () => import('./json.ts'),
  yaml: () => import('./yaml.ts'),
  toml: () => import('./toml.ts'),
  xml: () => import('./xml.ts'),
  ini: () => import('./ini.ts'),
};
