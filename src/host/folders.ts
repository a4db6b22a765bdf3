// Looks at paths, and at what a folder holds of a project's own.
import { readdirSync, statSync, type BigIntStats } from 'node:fs';

/** What git, engines, the system and ga-run write into a project. */
const GENERATED = /^(\.(git|godot|import|DS_Store)|__pycache__|.*\.runs|.*\.report\.html|\..*\.draft)$/;
/** Installed packages differ between machines, so only the cache goes by them. */
export const INSTALLED = /^(node_modules|\.venv)$/;

export const DEEPEST = 32;

/** Undefined for whatever cannot be reached. */
export function statsOf(path: string): BigIntStats | undefined {
  try {
    return statSync(path, { bigint: true, throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const namesIn = (folder: string): string[] =>
  readdirSync(folder)
    .filter((name) => !GENERATED.test(name))
    .sort();
