import js from '@eslint/js';
import ts from 'typescript-eslint';
import { noImportCircles } from './test/support/no-import-circles.mjs';

const base = ['numeric', 'input', 'genome', 'problem', 'trials'];
const core = [...base, 'players', 'model', 'estimates', 'search'];
const library = [...core, 'runtime', 'host', 'calls', 'io'];
const all = [...library, 'index', 'notebook', 'records', 'views', 'kernel', 'cluster', 'language', 'actions'];

/** What each part of src/ may import: only parts above it. docs/architecture.md gives each part's job. */
const layers = {
  numeric: { uses: [], portable: true },
  input: { uses: [], portable: true },
  genome: { uses: ['numeric', 'input'], portable: true },
  problem: { uses: ['numeric', 'input', 'genome'], portable: true },
  trials: { uses: base, portable: true },
  players: { uses: ['numeric', 'input'], portable: true },
  model: { uses: ['numeric', 'genome'], portable: true },
  estimates: { uses: [...base, 'model'], portable: true },
  search: { uses: core, portable: true },
  runtime: { uses: core, portable: true },
  host: { uses: base },
  calls: { uses: [...core, 'host'] },
  io: { uses: ['numeric', 'input', 'genome', 'host'] },
  notebook: { uses: ['host'] },
  records: { uses: ['input', 'host', 'calls'] },
  views: { uses: ['input', 'numeric', 'genome'], types: ['estimates', 'calls'], portable: true },
  kernel: { uses: [...library, 'index', 'notebook', 'records'] },
  cluster: { uses: ['input', 'host', 'calls', 'records', 'kernel'] },
  language: { uses: ['notebook'] },
  actions: { uses: [...library, 'notebook', 'records', 'views', 'kernel'] },
  cli: { uses: all },
  extension: { uses: all, editor: true },
};

const noNode = { regex: '^node:', message: 'This code also runs in a browser.' };
const noEditor = { regex: '^vscode$', message: 'Only src/extension talks to VS Code.' };
const restrict = (files, patterns) => ({
  files,
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
});
const anyOf = (names) => `(${names.join('|')})(/|\\.ts$)`;
const parts = ['index', ...Object.keys(layers)];

const importTable = Object.entries(layers).map(([name, { uses, types = [], portable, editor }]) =>
  restrict(
    [`src/${name}/**`],
    [
      {
        regex: `^(\\.\\./)+${anyOf(parts.filter((part) => ![name, ...uses, ...types].includes(part)))}`,
        message: `src/${name} may import only: ${[...uses, ...types].join(', ') || 'its own files'}.`,
      },
      // calls/report.ts, calls/goal-groups.ts and the patch notes have the wording that messages and views share.
      ...types.map((part) => ({
        regex: `^(\\.\\./)+${part}/(?!report\\.ts|goal-groups\\.ts|patch/notes\\.ts)`,
        allowTypeImports: true,
        message: 'Types only.',
      })),
      ...(portable ? [noNode] : []),
      ...(editor ? [] : [noEditor]),
    ],
  ),
);

const inexact =
  'acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp expm1 hypot log log10 log1p log2 pow sin sinh tan tanh random';
const message = 'This differs between machines: use src/numeric.';

export default ts.config(
  { ignores: ['dist', 'samples/waves/page/main.js', 'out', '.tools', '**/*.runs', 'test/bench/peers/node_modules'] },
  js.configs.recommended,
  ts.configs.strict,
  { rules: { 'no-undef': 'off', '@typescript-eslint/no-non-null-assertion': 'off' } },
  {
    files: ['src/**', 'webview/**', 'samples/**/*.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    plugins: { local: { rules: { 'no-import-circles': noImportCircles } } },
    rules: { 'local/no-import-circles': 'error' },
  },
  importTable,
  restrict(['src/index.ts'], [noEditor, { regex: `^\\./(?!${anyOf(library)})` }]),
  restrict(['src/runtime.ts'], [noNode, noEditor, { regex: `^\\./(?!${anyOf([...core, 'runtime'])})` }]),
  restrict(
    ['webview/**'],
    [noNode, noEditor, { regex: '/src/(?!views/|input/)', message: 'Only src/views and src/input.' }],
  ),
  restrict(
    ['samples/**/*.ts'],
    [{ regex: '^(?!ga-run(/runtime)?$|\\./|\\.\\./[^./]+\\.ts$)', message: 'Only ga-run.' }],
  ),
  {
    files: ['src/{numeric,genome,problem,trials,players,estimates,model,search,runtime,calls}/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...inexact.split(' ').map((property) => ({ object: 'Math', property, message })),
      ],
      'no-restricted-syntax': ['error', { selector: '[operator=/^\\*\\*=?$/]', message }],
    },
  },
);
