// Finds the program that a command names, and the environment to start it in.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, delimiter, extname, join, resolve } from 'node:path';
import { statsOf } from './folders.ts';

export type Variables = Readonly<Record<string, string>>;

const isWindows = process.platform === 'win32';

/** Windows takes Path for PATH, but a copy of its environment does not, and a thread has only a copy. */
const keyOf = (name: string): string => (isWindows ? name.toUpperCase() : name);

export const isPath = (command: string): boolean => /[\\/]/.test(command);

/**
 * An editor runs ga-run with ELECTRON_RUN_AS_NODE, under which a game that is built on Electron would start as a bare
 * Node. Only the editor's own program, as `process.execPath`, needs it.
 */
export function environmentOf(command: string, own: Variables): NodeJS.ProcessEnv {
  const isEditor = command === process.execPath && process.versions.electron !== undefined;
  const dropped = new Set([...Object.keys(own).map(keyOf), ...(isEditor ? [] : ['ELECTRON_RUN_AS_NODE'])]);
  return { ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !dropped.has(keyOf(name)))), ...own };
}

/** A macOS application is a folder. Its Info.plist names the program in it, unless there is only one. */
function programInApp(app: string): string | undefined {
  const [folder, info] = [join(app, 'Contents/MacOS'), join(app, 'Contents/Info.plist')];
  if (extname(app) !== '.app' || !statsOf(folder)?.isDirectory()) return undefined;
  const names = readdirSync(folder).filter((name) => !name.startsWith('.'));
  const text = statsOf(info)?.isFile() ? readFileSync(info, 'utf8') : '';
  const named = /<key>CFBundleExecutable<\/key>\s*<string>([^<]+)/.exec(text)?.[1] ?? basename(app, '.app');
  const name = names.length === 1 ? names[0] : names.find((one) => one === named);
  return name && join(folder, name);
}

/** The file that would be started from this folder, if there is one. */
export function programAt(command: string, folder: string, own: Variables): string | undefined {
  const [, path = ''] = Object.entries(environmentOf(command, own)).find(([name]) => keyOf(name) === 'PATH') ?? [];
  const places = isPath(command) ? ['.'] : path.split(delimiter);
  const names = isWindows && extname(command).toLowerCase() !== '.exe' ? [`${command}.exe`, command] : [command];
  return places
    .flatMap((place) => names.map((name) => resolve(folder, place, name)))
    .map((full) => programInApp(full) ?? full)
    .find((full) => statsOf(full)?.isFile());
}
