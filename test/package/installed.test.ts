// The package as a stranger gets it, outside the checkout.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import ts from 'typescript';
import { PAGES, parsePage } from '../manual/pages.ts';
import { needs } from '../support/programs.ts';
import { CERTIFICATES, newFolder, project, ROOT, sampleFiles } from '../support/project.ts';
import { itIf, itInAll } from '../support/tiers.ts';

const RUNTIME = `atLeast atMost between createRng curveAt duel each follows gene ladder maximize minimize optimizer perCase play problem
  target wave`;
const NODE_ONLY =
  'calibrate check evolve explain explore gameData matchups measure patch playtest readTable replay save saveTable show simulator stats sweep';
const TYPES = `Advice Bank Calibration Explanation GameData MatchupGoals Metagame Place Player Playtest Rules Step
  Candidate Curve Estimate Gene Generation Goal GoalOptions Goals Infer Keyframe Ladder MeasureOptions MetricName
  Operators Optimizer Outcome Problem Rng Run Sample Settings Space Statistic Sweep Trial Verdict`;
const words = (...lists) => lists.flatMap((list) => list.split(/\s+/)).sort();

/** `bins` go before the PATH. */
function callWith(bins, cwd, command, ...args) {
  const PATH = [...bins, process.env.PATH].join(delimiter);
  // These would hand the settings of the npm that runs the tests to another.
  const own = Object.entries(process.env).filter(
    ([name]) => bins.length === 0 || !/^npm_(?!config_(registry|cache)$)/.test(name),
  );
  const { status, stdout, stderr } = spawnSync(command, args, {
    cwd,
    encoding: 'utf8',
    env: { ...Object.fromEntries(own), PATH, ...(command === 'npm' && CERTIFICATES) },
  });
  assert.equal(status, 0, stdout + stderr);
  return { stdout, stderr };
}

const call = (...given) => callWith([], ...given);

function install(words, bins = []) {
  const user = project({ 'package.json': '{ "type": "module", "private": true }' });
  callWith(bins, user.folder, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', ...words);
  return { ...user, gaRun: (...args) => callWith(bins, user.folder, 'npx', '--no', 'ga-run', ...args) };
}

/** The README's own line, with `source` in the place of its last word. */
function installLine(lastWord, source) {
  const line = new RegExp(`npm install ((?:--\\S+ )*)\\S*${lastWord}`).exec(
    readFileSync(join(ROOT, 'README.md'), 'utf8'),
  );
  return [...line[1].split(' ').filter(Boolean), source];
}

const gitLine = ({ folder }) => installLine('GIT_URL', `git+${pathToFileURL(folder)}`);

/** The folders that hold each npm and a Node for it. */
const NPMS = { 10: ['node22'], 11: ['node24'], 12: ['npm12', 'node26'] };

function npmOf(context, version) {
  const bins = NPMS[version].map((name) => dirname(needs(context, name)));
  assert.equal(parseInt(callWith(bins, ROOT, 'npm', '--version').stdout), Number(version));
  return bins;
}

function assertStarts({ gaRun }) {
  gaRun('new');
  assert.match(gaRun('run', 'balance.ga-run').stderr, /won is .*: met/);
}

const programOf = (paths, types = ['node']) =>
  ts.createProgram(paths, {
    strict: true,
    noEmit: true,
    allowImportingTsExtensions: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2023,
    types,
    typeRoots: [join(ROOT, 'node_modules/@types')],
  });

function assertTyped(paths, types = undefined) {
  const program = programOf(paths, types);
  // TypeScript's own declarations and Node's would take most of the time.
  const ours = program.getSourceFiles().filter(({ fileName }) => !fileName.startsWith(join(ROOT, 'node_modules')));
  const faults = ours.flatMap((file) => ts.getPreEmitDiagnostics(program, file));
  assert.equal(ts.formatDiagnostics(faults, ts.createCompilerHost({})), '');
}

describe('the npm package', function () {
  this.timeout(900_000);
  let user, tarballLine;
  before(() => {
    const folder = newFolder();
    call(ROOT, 'npm', 'pack', '--ignore-scripts', '--pack-destination', folder);
    tarballLine = installLine('\\.tgz', join(folder, readdirSync(folder)[0]));
    user = install(tarballLine);
  });

  itInAll('makes and runs a notebook', () => assertStarts(user));

  it('makes a notebook', () => assert.match(user.gaRun('new', 'starter', 'mine').stdout, /^Wrote mine.balance.ga-run/));

  it('holds the samples whole', () =>
    assert.deepEqual(
      sampleFiles().filter((path) => !existsSync(user.path(`node_modules/ga-run/${path}`))),
      [],
    ));

  it('holds the upgrade steps', () => assert.match(user.read('node_modules/ga-run/CHANGELOG.md'), /To upgrade/));

  it('holds the same licences as the build', () =>
    assert.equal(
      user.read('node_modules/ga-run/dist/licences.txt'),
      readFileSync(join(ROOT, 'dist/licences.txt'), 'utf8'),
    ));

  for (const version of Object.keys(NPMS))
    itInAll(`is installed by the README's lines on npm ${version}`, function () {
      const bins = npmOf(this, version);
      // With no script, npm has nothing to build. The next test builds.
      const built = project();
      cpSync(user.path('node_modules/ga-run'), built.folder, { recursive: true });
      built.write('package.json', JSON.stringify({ ...JSON.parse(built.read('package.json')), scripts: {} }));
      built.commit();
      for (const line of [tarballLine, gitLine(built)])
        assert.match(install(line, bins).gaRun('new').stdout, /Wrote balance.ga-run/);
    });

  itInAll('is built from a git URL by npm 12, which blocks the scripts of other packages', function () {
    const copy = project();
    const files = call(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').stdout.split('\0');
    for (const file of files) if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), copy.path(file));
    copy.commit();
    assertStarts(install(gitLine(copy), npmOf(this, 12)));
  });

  it('serves a plain script, with types', () => {
    const script = `import { evolve, problem } from 'ga-run';
      import { gene } from 'ga-run/runtime';
      const { best } = await evolve(problem({ genome: gene.int(1, 10), fitness: (n) => n, deterministic: true }));
      console.log(best.genome.toFixed(1));`;
    user.write('script.js', script);
    assert.equal(call(user.folder, process.execPath, 'script.js').stdout, '10.0\n');
    user.write('script.ts', `${script}\n// @ts-expect-error: no such metric\nbest.metrics.won;`);
    // Without Node's types, as in a game for the browser.
    assertTyped([user.path('script.ts')], []);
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

  itInAll('holds samples whose notebooks type-check', () => {
    const paths = readdirSync(join(ROOT, 'samples')).map((name) => {
      cpSync(user.path(`node_modules/ga-run/samples/${name}`), user.path(name), { recursive: true });
      user.write(`${name}/notebook.ts`, user.read(`${name}/${name}.ga-run`));
      return user.path(`${name}/notebook.ts`);
    });
    assertTyped(paths);
  });

  describe('with the examples of the manual', () => {
    const pages = ['README.md', ...PAGES].map((page) => {
      const text = readFileSync(join(ROOT, page), 'utf8');
      return { page, text, ...parsePage(text) };
    });

    it('type-checks them all', () => {
      const files = pages.flatMap(({ page, notebook, modules }) =>
        [notebook, ...modules].map((code, i) => (user.write(`${page}-${i}.ts`, code), user.path(`${page}-${i}.ts`))),
      );
      assertTyped(files);
    });

    for (const { page, text, notebook } of pages.filter((one) => one.notebook)) {
      itIf(page === 'README.md')(`runs the notebook of ${page}`, async function () {
        for (const [, name, csv] of text.matchAll(/^```csv (\S+)\n([^]*?)^```/gm)) user.write(`docs/${name}`, csv);
        if (page.endsWith('engines.md')) {
          needs(this, 'python3');
          user.gaRun('new', 'python', 'docs');
        }
        if (page.endsWith('your-game.md')) {
          needs(this, 'wesnoth');
          user.gaRun('new', 'wesnoth', 'docs');
        }
        user.write(`${page}.ga-run`, notebook);
        // A few hundred games cannot confirm a band, and a fault is measured before it is patched.
        const faults =
          {
            'docs/slow-games.md': /: missed/,
            'docs/your-game.md': /never sees|not the whole design|restarted/,
            'docs/rosters.md': /Warning/,
            'docs/exploits.md': /Warning|: unsure|guard: missed/,
          }[page] ?? /Warning|: (missed|unsure)/;
        const { code, stderr } = await user.start(['run', `${page}.ga-run`], {
          cli: user.path('node_modules/ga-run/dist/cli.js'),
        }).ended;
        assert.equal(code, 0, stderr);
        assert.doesNotMatch(stderr, faults);
      });
    }
  });
});
