// The package as a stranger gets it, outside the checkout.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { strFromU8, unzipSync } from 'fflate';
import ts from 'typescript';
import { packaged } from '../support/editor.ts';
import { onlyInFullRun } from '../support/programs.ts';
import { CERTIFICATES, newFolder, project, ROOT } from '../support/project.ts';

const RUNTIME = `atLeast atMost between createRng curveAt duel gene ladder maximize minimize optimizer perCase problem
  target wave`;
const NODE_ONLY = 'check evolve measure readTable replay save saveTable show simulator stats sweep';
const TYPES = `Candidate Curve Estimate Gene Generation Goal GoalOptions Goals Infer Keyframe Ladder MeasureOptions MetricName
  Operators Optimizer Outcome Problem Rng Run Sample Settings Space Statistic Sweep Trial Verdict`;
const words = (...lists) => lists.flatMap((list) => list.split(/\s+/)).sort();

function call(cwd, command, ...args) {
  const { status, stdout, stderr } = spawnSync(command, args, {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, ...(command === 'npm' && CERTIFICATES) },
  });
  assert.equal(status, 0, stdout + stderr);
  return { stdout, stderr };
}

function install(source) {
  const user = project({ 'package.json': '{ "type": "module", "private": true }' });
  call(user.folder, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', source);
  return { ...user, gaRun: (...args) => call(user.folder, 'npx', '--no', 'ga-run', ...args) };
}

function assertStarts({ gaRun }) {
  gaRun('new');
  assert.match(gaRun('run', 'balance.ga-run').stderr, /won is .*: met/);
}

const programOf = (paths) =>
  ts.createProgram(paths, {
    strict: true,
    noEmit: true,
    allowImportingTsExtensions: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2023,
    types: ['node'],
    typeRoots: [join(ROOT, 'node_modules/@types')],
  });

function assertTyped(paths) {
  const faults = ts.getPreEmitDiagnostics(programOf(paths));
  assert.equal(ts.formatDiagnostics(faults, ts.createCompilerHost({})), '');
}

describe('the npm package', function () {
  this.timeout(900_000);
  let user;
  before(() => {
    const folder = newFolder();
    call(ROOT, 'npm', 'pack', '--ignore-scripts', '--pack-destination', folder);
    user = install(join(folder, readdirSync(folder)[0]));
  });

  it('makes and runs a notebook', () => assertStarts(user));

  it('holds the same licences as the build', () =>
    assert.equal(
      user.read('node_modules/ga-run/dist/licences.txt'),
      readFileSync(join(ROOT, 'dist/licences.txt'), 'utf8'),
    ));

  it('installs from a git URL too', function () {
    onlyInFullRun(this, 'downloads and builds everything again');
    const copy = project();
    const files = call(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').stdout.split('\0');
    for (const file of files) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), copy.path(file));
    copy.commit();
    assertStarts(install(`git+${pathToFileURL(copy.folder)}`));
  });

  it('serves a plain script, with types', () => {
    const script = `import { evolve, problem } from 'ga-run';
      import { gene } from 'ga-run/runtime';
      const { best } = await evolve(problem({ genome: gene.int(1, 10), fitness: (n) => n, deterministic: true }));
      console.log(best.genome.toFixed(1));`;
    user.write('script.js', script);
    assert.equal(call(user.folder, process.execPath, 'script.js').stdout, '10.0\n');
    user.write('script.ts', `${script}\n// @ts-expect-error: no such metric\nbest.metrics.won;`);
    assertTyped([user.path('script.ts')]);
  });

  it('exports the promised names and no more', () => {
    const valuesOf = (name) =>
      call(
        user.folder,
        process.execPath,
        '-e',
        `import('${name}').then((all) => console.log(...Object.keys(all)))`,
      ).stdout.trim();
    assert.deepEqual(words(valuesOf('ga-run/runtime')), words(RUNTIME));
    assert.deepEqual(words(valuesOf('ga-run')), words(RUNTIME, NODE_ONLY));
    const path = user.path('node_modules/ga-run/dist/types/index.d.ts');
    const program = programOf([path]);
    const checker = program.getTypeChecker();
    const names = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path)));
    assert.deepEqual(names.map(({ name }) => name).sort(), words(RUNTIME, NODE_ONLY, TYPES));
  });

  it('holds samples whose notebooks type-check', () => {
    const paths = readdirSync(join(ROOT, 'samples')).map((name) => {
      cpSync(user.path(`node_modules/ga-run/samples/${name}`), user.path(name), { recursive: true });
      user.write(`${name}/notebook.ts`, user.read(`${name}/${name}.ga-run`));
      return user.path(`${name}/notebook.ts`);
    });
    assertTyped(paths);
  });

  describe('with the examples of the manual', () => {
    // A page's blocks that start with a cell marker are one notebook. Any other block is a module.
    const pages = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].map((page) => {
      const text = readFileSync(join(ROOT, page), 'utf8');
      const blocks = [...text.matchAll(/^```ts\n([^]*?)^```/gm)].map(([, code]) => code);
      const isCell = (code) => code.startsWith('// %%');
      return {
        page,
        text,
        notebook: blocks.filter(isCell).join('\n'),
        modules: blocks.filter((code) => !isCell(code)),
      };
    });

    it('type-checks them all', () => {
      const files = pages.flatMap(({ page, notebook, modules }) =>
        [notebook, ...modules].map((code, i) => (user.write(`${page}-${i}.ts`, code), user.path(`${page}-${i}.ts`))),
      );
      assertTyped(files);
    });

    for (const { page, notebook } of pages.filter((one) => one.notebook)) {
      it(`runs the notebook of ${page}`, () => {
        user.write(`${page}.ga-run`, notebook);
        assert.doesNotMatch(user.gaRun('run', `${page}.ga-run`).stderr, /Warning|: (missed|unsure)/);
      });
    }

    it('links only to files that exist', () => {
      for (const { page, text } of pages)
        for (const [, path] of text.matchAll(/\]\((?!https?:)([^)#]+)/g))
          assert.ok(existsSync(join(ROOT, page, '..', path)), `${page} links to ${path}`);
    });
  });
});

describe('the .vsix', () => {
  it("holds the bundled libraries' licences and notices whole", () => {
    const shipped = strFromU8(unzipSync(readFileSync(packaged()))['extension/dist/licences.txt']);
    const TEXTS = ['vega/LICENSE', '@stdlib/math-base-special-exp/NOTICE', 'typescript/ThirdPartyNoticeText.txt'];
    for (const path of TEXTS) assert.ok(shipped.includes(readFileSync(join(ROOT, 'node_modules', path), 'utf8')), path);
    for (const entry of shipped.split('\n\n----\n\n')) assert.match(entry, /copyright|licen[cs]e/i);
  });

  it('is under 10 MB, and holds only what it needs', () => {
    assert.ok(statSync(packaged()).size < 10e6);
    const names = Object.keys(unzipSync(readFileSync(packaged()))).filter((name) => name.startsWith('extension/'));
    const needed = /^extension\/(package\.json|readme\.md|license\.txt|(dist|media|samples)\/.*)$/i;
    assert.deepEqual(
      names.filter((name) => !needed.test(name) || /\.cache\/|\.map$|\.report\.html$/.test(name)),
      [],
    );
  });
});
