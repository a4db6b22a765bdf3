import js from '@eslint/js';
import ts from 'typescript-eslint';

const library = ['numeric', 'genome', 'search', 'study', 'io'];
const belowHosts = [
  ...library,
  'index',
  'runtime',
  'notebook',
  'records',
  'charts',
  'kernel',
  'cluster',
  'language',
  'actions',
];

/** What each part of src/ may import. docs/architecture.md gives each part's job. */
const layers = {
  numeric: { uses: [], portable: true },
  genome: { uses: ['numeric'], portable: true },
  search: { uses: ['genome', 'numeric'], portable: true },
  study: { uses: ['search', 'genome', 'numeric'] },
  io: { uses: ['study', 'genome'] },
  notebook: { uses: [] },
  records: { uses: ['study', 'search'] },
  charts: { uses: [], types: ['study', 'records'], portable: true },
  kernel: { uses: [...library, 'index', 'runtime', 'notebook', 'records'] },
  cluster: { uses: ['kernel', 'study', 'records', 'genome'] },
  language: { uses: ['notebook'] },
  actions: { uses: [...library, 'notebook', 'records', 'charts', 'kernel'] },
  cli: { uses: belowHosts },
  extension: { uses: belowHosts, editor: true },
};

const noNode = { regex: '^node:', message: 'This code also runs in a browser.' };
const noEditor = { regex: '^vscode$', message: 'Only src/extension talks to VS Code.' };
const restrict = (files, patterns) => ({
  files,
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
});
const anyOf = (names) => `(${names.join('|')})(/|\\.ts$)`;
const parts = ['index', 'runtime', ...Object.keys(layers)];

const importTable = Object.entries(layers).map(([name, { uses, types = [], portable, editor }]) =>
  restrict(
    [`src/${name}/**`],
    [
      {
        regex: `^(\\.\\./)+${anyOf(parts.filter((part) => ![name, ...uses, ...types].includes(part)))}`,
        message: `src/${name} may import only: ${[...uses, ...types].join(', ') || 'its own files'}.`,
      },
      ...types.map((part) => ({ regex: `^(\\.\\./)+${part}/`, allowTypeImports: true, message: 'Types only.' })),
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
  importTable,
  restrict(['src/index.ts'], [noEditor, { regex: `^\\./(?!${anyOf([...library, 'runtime'])})` }]),
  restrict(['src/runtime.ts'], [noNode, noEditor, { regex: `^\\./(?!${anyOf(['numeric', 'genome', 'search'])})` }]),
  restrict(['webview/**'], [noNode, noEditor, { regex: '/src/(?!charts/)', message: 'Only src/charts.' }]),
  restrict(
    ['samples/**/*.ts'],
    [{ regex: '^(?!ga-run(/runtime)?$|\\./|\\.\\./[^./]+\\.ts$)', message: 'Only ga-run.' }],
  ),
  {
    files: ['src/{numeric,genome,search,study}/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...inexact.split(' ').map((property) => ({ object: 'Math', property, message })),
      ],
      'no-restricted-syntax': ['error', { selector: '[operator=/^\\*\\*=?$/]', message }],
    },
  },
);
