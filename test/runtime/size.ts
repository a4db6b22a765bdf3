import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import * as runtime from 'ga-run/runtime';
import { ROOT } from '../support/project.ts';

/** What `ga-run/runtime` adds to a browser's game that uses all of it but `without`: KB, minified and gzipped. */
export function runtimeSize(...without) {
  const names = Object.keys(runtime).filter((name) => !without.includes(name));
  const { outputFiles } = buildSync({
    stdin: { contents: `export { ${names} } from './dist/runtime.js'`, resolveDir: ROOT },
    bundle: true,
    minify: true,
    write: false,
    format: 'esm',
  });
  return gzipSync(outputFiles[0].contents).length / 1000;
}
