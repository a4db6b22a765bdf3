// Builds dist/, unless it is built from these sources already. Every library is bundled, so the package needs none.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { build } from 'esbuild';

process.chdir(import.meta.dirname);

const filesIn = (folder, pattern) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => pattern.test(name))
    .sort()
    .map((name) => join(folder, name));

const hashOf = (paths) =>
  paths.reduce((hash, path) => hash.update(readFileSync(path)), createHash('sha256')).digest('hex');

const sources = ['esbuild.mjs', 'package.json', 'package-lock.json', ...filesIn('src', /\.ts$/)].filter(existsSync);
const stamp = hashOf([...sources, ...filesIn('webview', /\.(ts|css)$/), ...filesIn('samples/waves', /\.ts$/)]);
if (existsSync('dist/stamp') && readFileSync('dist/stamp', 'utf8') === stamp) process.exit();

// Never minifySyntax where results are computed: it folds `**` with this machine's own maths.
const common = {
  bundle: true,
  outdir: 'dist',
  target: 'es2023',
  logLevel: 'warning',
  metafile: true,
  minifyWhitespace: true,
};
const library = await build({
  ...common,
  entryPoints: ['src/index.ts'],
  format: 'esm',
  platform: 'node',
  write: false,
});
const define = {
  BUILD: JSON.stringify(hashOf(sources)),
  EXPORTS: JSON.stringify(library.metafile.outputs['dist/index.js'].exports),
};
const node = { ...common, platform: 'node', define };
const browser = { ...common, minifyIdentifiers: true, loader: { '.css': 'text' } };

const required = {
  js: "import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url);",
};

rmSync('dist', { recursive: true, force: true });
const results = await Promise.all([
  build({
    ...node,
    entryPoints: {
      index: 'src/index.ts',
      cli: 'src/cli/main.ts',
      watchdog: 'src/kernel/process/watchdog.ts',
      thread: 'src/kernel/thread/main.ts',
      compiler: 'src/kernel/compile/main.ts',
    },
    format: 'esm',
    splitting: true,
    banner: required,
  }),
  build({
    ...node,
    entryPoints: { language: 'src/language/main.ts' },
    format: 'esm',
    minify: true,
    banner: required,
    define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
  }),
  build({
    ...node,
    entryPoints: ['src/extension/extension.ts'],
    outExtension: { '.js': '.cjs' },
    external: ['vscode'],
    minify: true,
    define: { ...define, 'import.meta.url': 'ownUrl' },
    banner: { js: "'use strict'; const ownUrl = require('node:url').pathToFileURL(__filename).href;" },
  }),
  build({ ...node, entryPoints: ['src/language/server-plugin.ts'], outExtension: { '.js': '.cjs' } }),
  build({ ...browser, entryPoints: { 'fault-renderer': 'webview/fault/renderer.ts' }, format: 'esm' }),
  build({ ...common, entryPoints: ['src/runtime.ts'], format: 'esm' }),
  build({ ...browser, entryPoints: ['webview/renderer.ts'], format: 'esm', minify: true }),
  build({
    ...browser,
    entryPoints: { report: 'webview/report.ts', 'sweep-panel': 'webview/sweep/panel.ts' },
    minify: true,
  }),
  build({ ...browser, entryPoints: ['samples/waves/page/main.ts'], outdir: 'samples/waves/page' }),
]);
copyFileSync('node_modules/esbuild-wasm/esbuild.wasm', 'dist/esbuild.wasm');
copyFileSync('node_modules/@ironcalc/wasm/wasm_bg.wasm', 'dist/ironcalc.wasm');
copyFileSync('webview/page.css', 'dist/page.css');
copyFileSync('webview/sweep/panel.css', 'dist/sweep-panel.css');

// The types that cells are checked against.
const typings = { 'typescript/lib': '.', '@types/node': 'node', 'undici-types': 'undici-types' };
for (const [from, to] of Object.entries(typings)) {
  const wanted = to === '.' ? /^lib\.(es|decorators).*(?<!full)\.d\.ts$/ : /^(?!ts5).*\.d\.ts$|^LICENSE$/;
  for (const path of filesIn(join('node_modules', from), wanted))
    cpSync(path, join('dist/lib', to, relative(join('node_modules', from), path)));
}

const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(
  inputs.flatMap((path) => /^node_modules\/(.*node_modules\/)?(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
);

/** Every licence and notice file of a package, whole. Three publish none, and a build fails on any other that does not. */
function legalTextsOf(folder) {
  const read = (...path) => readFileSync(join(...path), 'utf8');
  const names = readdirSync(folder).filter(
    (name) => /licen[cs]e|notice|copying/i.test(name) && !/\.[cm]?[jt]s$/.test(name),
  );
  if (names.length > 0) return names.sort().map((name) => read(folder, name));
  if (folder.endsWith('/esrecurse')) return [/\/\*([^]*?)\*\//.exec(read(folder, 'esrecurse.js'))[1]];
  // The toolkit that they come with has the same owner and licence.
  if (folder.includes('/@microsoft/fast-')) return [read('node_modules/@vscode/webview-ui-toolkit/LICENSE')];
  // It offers the MIT or the Apache 2.0 licence. TypeScript's file is the plain text of the second.
  if (folder.endsWith('/@ironcalc/wasm')) return [read('node_modules/typescript/LICENSE.txt')];
  throw new Error(`${folder} is bundled, and has no licence file.`);
}

const owners = new Map();
for (const folder of [...packages].sort())
  for (const text of legalTextsOf(folder))
    owners.set(text, [...(owners.get(text) ?? []), folder.replace(/.*node_modules\//, '')]);
writeFileSync(
  'dist/licences.txt',
  [...owners].map(([text, names]) => `${names.join(', ')}\n\n${text}`).join('\n\n----\n\n'),
);

execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'src/tsconfig.types.json'], {
  stdio: 'inherit',
});
// Only what the public types lead to is shipped. The rest mentions Node's own types, which a user may not have.
const reached = new Set(['index', 'runtime'].map((name) => join('dist/types', `${name}.d.ts`)));
for (const path of reached)
  for (const [, other] of readFileSync(path, 'utf8').matchAll(/["'](\.\.?\/[^"']+)\.ts["']/g))
    reached.add(join(dirname(path), `${other}.d.ts`));
for (const path of filesIn('dist/types', /\.d\.ts$/)) if (!reached.has(path)) rmSync(path);
writeFileSync('dist/stamp', stamp);
