// Windows Node, under Wine.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { needs } from './programs.ts';
import { newFolder } from './project.ts';

export const windowsPath = (path) => `Z:${path.replaceAll('/', '\\')}`;

/** Makes a Windows of its own. Call `close` when done. */
export function openWine(context) {
  const [wine, node] = [needs(context, 'wine'), needs(context, 'node-windows')];
  const env = {
    PATH: process.env.PATH,
    HOME: newFolder(),
    LC_ALL: 'C.UTF-8',
    WINEPREFIX: newFolder(),
    WINEDEBUG: '-all',
    // Wine would offer to download its own .NET and browser.
    WINEDLLOVERRIDES: 'mscoree,mshtml=',
    WINEPATH: windowsPath(join(node, '..')),
  };
  const call = (command, ...args) => execFileSync(command, args, { env, stdio: 'ignore' });
  call('wineserver', '--persistent=600');
  call(wine, 'wineboot', '--init');
  call(wine, 'winecfg', '-v', 'win10');

  /** Node cannot use a Unix pipe there, so it gets files. */
  function start(cwd, ...args) {
    const paths = ['stdin', 'stdout', 'stderr'].map((name) => join(newFolder(), name));
    const stdio = paths.map((path) => openSync(path, 'w+'));
    const child = spawn(wine, [node, ...args], { cwd, env, stdio });
    stdio.forEach((file) => closeSync(file));
    const output = () => ({ stdout: readFileSync(paths[1], 'utf8'), stderr: readFileSync(paths[2], 'utf8') });
    return { child, output, ended: once(child, 'close').then(([code]) => ({ code, ...output() })) };
  }
  return { start, close: () => (call('wineserver', '--kill'), call('wineserver', '--wait')) };
}
