// `node --import` this to run the tests and the source as they are. The usual loaders keep every function's name by a
// call each time a closure is made, which nearly doubles the time of a search.
import { readFile } from 'node:fs/promises';
import { createRequire, register } from 'node:module';
import { fileURLToPath } from 'node:url';
import { isMainThread } from 'node:worker_threads';
import { transform } from 'esbuild';

// Node loads this file again on a thread of its own, for the hooks below.
if (isMainThread) register(import.meta.url);
process.setSourceMapsEnabled(true);
// Mocha tries `require` first. That skips the hooks, so a test without types would get the built 'ga-run', not the source.
createRequire(import.meta.url).extensions['.ts'] = (_, path) => {
  throw new Error(`${path} did not load. For the cause, run node --import ./test/support/typescript.mjs on it.`);
};

const at = (path) => new URL(`../../${path}`, import.meta.url).href;
const ALIASES = new Map([
  ['ga-run', at('src/index.ts')],
  ['ga-run/runtime', at('src/runtime.ts')],
  // Only a bundler can load that build.
  ['jsonc-parser/lib/esm/main.js', 'jsonc-parser'],
]);

export const resolve = (specifier, context, next) => next(ALIASES.get(specifier) ?? specifier, context);

export async function load(url, context, next) {
  const loader = url.endsWith('.ts') ? 'ts' : url === at('package.json') && 'json';
  if (!loader) return next(url, context);
  const sourcefile = fileURLToPath(url);
  const options = { loader, sourcefile, format: 'esm', target: 'es2023', sourcemap: 'inline', sourcesContent: false };
  const { code } = await transform(await readFile(sourcefile, 'utf8'), options);
  return { format: 'module', source: code, shortCircuit: true };
}
