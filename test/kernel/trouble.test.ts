import assert from 'node:assert/strict';
import { totalmem } from 'node:os';
import { mock } from 'node:test';
import { outOfMemory, usualMemoryMb } from '../../src/kernel/process/memory.ts';
import { isRunning } from '../support/processes.ts';
import { notebook, project, until } from '../support/project.ts';
import { itIf } from '../support/tiers.ts';

const PLACES = {
  'at top level': (code) => code,
  'in a trial': (code) => `await evolve(problem({ genome: gene.int(7, 7), fitness() { ${code} return 1; } }));`,
};
const TROUBLES = {
  'an endless loop': ["console.log('looping'); for (;;);", /Stopped/, 130],
  'process.exit': ['process.exit(0);', /called process.exit\(0\)/, 1],
  'many objects': ['const all = []; for (;;) all.push({ n: all.length });', /out of memory/, 1],
  // Only the watchdog's look limits these, so they stop at 480 MB by themselves, however late that is.
  'typed arrays': [
    'const all = []; while (all.length < 60) all.push(new Float64Array(1e6).fill(1)); for (;;) all[0][0]++;',
    /out of memory/,
    1,
  ],
  'one huge array': ['new Array(2e8).fill(0.5);', /out of memory/, 1],
};

describe('a notebook in trouble', () => {
  for (const [name, [code, cause, exit]] of Object.entries(TROUBLES)) {
    for (const [where, place] of Object.entries(PLACES)) {
      itIf(where === 'in a trial')(`by ${name} ${where} ends with the cause, and leaves no process`, async () => {
        const { start } = project({ 'a.ga-run': notebook({ Bad: `console.log(process.pid);\n${place(code)}` }) });
        const { child, output, ended } = start(['run', 'a.ga-run', '--memory', '300']);
        const pid = parseInt(await until(() => output.stdout));
        if (exit === 130) await until(() => output.stdout.includes('looping')).then(() => child.kill('SIGINT'));
        const result = await ended;
        assert.match(result.stderr, cause);
        assert.match(result.stderr, /at cell 2 "Bad"/);
        assert.equal(result.code, exit);
        await until(() => !isRunning(pid));
      });
    }
  }

  it('leaves no process when the command itself is killed', async () => {
    const { child, output } = project({ 'a.ga-run': 'console.log(process.pid); for (;;);' }).start(['run', 'a.ga-run']);
    const pid = Number(await until(() => output.stdout));
    assert.ok(isRunning(pid));
    child.kill('SIGKILL');
    await until(() => !isRunning(pid));
  });

  const MISTAKES = {
    'a syntax error': [{ One: 'const a = 1;\nconst b = ;' }, /at cell 2 "One", line 2 \(a.ga-run:6:11\)/],
    'a wrong regular expression': [
      { One: 'const a = 1;\n\nconst b = /(/;' },
      /^Invalid regular expression: \/\(\/: Unterminated group\n +at cell 2 "One", line 3 /,
    ],
    'code that is too deep to read': [
      { One: `let x = 1;\nconst b = ${'x + '.repeat(2500)}x;` },
      /stack (size|space).*\n +at cell 2 "One"/,
    ],
    'a name from a later cell': [
      { One: 'later();', Two: 'function later() {}' },
      /"later" comes from a later cell, cell 3 "Two"/,
    ],
    'a missing file': [{ One: "import './nowhere.ts';" }, /Cannot find the file ".\/nowhere.ts"/],
    'a missing package': [{ One: "import 'nowhere';" }, /Cannot find the package "nowhere"/],
    'an error in a local file': [
      { One: "import { fail } from './game.ts';\nawait evolve(problem({ genome: gene.bool(), fitness: fail }));" },
      /fitness failed: no dice.\nGenome: \w+\nTrial: seed \d+\n +at game.ts:2:\d+\n +at cell 2 "One", line 2/,
    ],
    'a fitness that assigns to its genome': [
      { One: 'await evolve(problem({ genome: gene.object({ a: gene.bool() }), fitness: (g) => (g.a = true) }));' },
      /tried to change its genome/,
    ],
    'a metric that is no number, at the fitness': [
      { One: "import { lose } from './game.ts';\nawait evolve(problem({ genome: gene.bool(), fitness: lose }));" },
      /gave NaN for "won".*\n.*\n.*\n +at game.ts:4:\d+\n +at cell 2 "One", line 2/,
    ],
    'a misspelt metric, at the fitness that only workers play': [
      {
        One: 'const p = problem({\n  genome: gene.bool(),\n  fitness: () => ({ won: 1 }),\n  goal: { wno: maximize() },\n});',
        Two: 'await evolve(p, { timeout: 60 });',
      },
      /metric "wno".*\n +at cell 2 "One", line 3 .*\n +at cell 3 "Two", line 1/,
    ],
    "a sweep's misspelt metric, at the fitness": [
      {
        One: 'const p = problem({ genome: gene.bool(), goal: { wno: maximize() },\n  fitness() { return { won: 1 }; } });',
        Two: 'await sweep(p, { over: { population: [4, 6] } });',
      },
      /metric "wno".*\n +at cell 2 "One", line 2 /,
    ],
    "a roster's score that is none, at the match": [
      {
        One: "import { matchups } from 'ga-run';\nconst p = matchups({ units: [{ name: 'a' }, { name: 'b' }],\n  match: () => 7 });",
        Two: 'await measure(p, [p.baseline]);',
      },
      /match failed: it gave 7.*\n.*\n.*\n +at cell 2 "One", line 3 /,
    ],
    'a promise that never settles': [{ One: 'await new Promise(() => {});' }, /nothing will settle/],
    'a call that nobody awaited': [
      { One: 'evolve(problem({ genome: gene.bool(), fitness: () => NaN }));' },
      /it gave NaN/,
    ],
    'an error in a timer': [
      { One: "await new Promise(() => setTimeout(() => { throw new Error('too late'); }));" },
      /^too late/,
    ],
    'showing too much': [{ One: "show('x'.repeat(21e6));" }, /limit of 20 MB/],
  };
  for (const [name, [cells, message]] of Object.entries(MISTAKES)) {
    itIf(['a syntax error', 'an error in a local file', 'a call that nobody awaited'].includes(name))(
      `is told of ${name}`,
      async () => {
        const files = {
          'a.ga-run': notebook(cells),
          'game.ts':
            "export function fail(): number {\n  throw new Error('no dice');\n}\nexport const lose = () => ({ won: NaN });",
        };
        const { code, stderr } = await project(files).run('run', 'a.ga-run');
        assert.match(stderr, message);
        assert.equal(code, 1);
      },
    );
  }

  it("is not blamed for more memory than VS Code's own Node allows", () => {
    assert.match(outOfMemory(8192, true), /the limit is 8192 MB/);
    Object.assign(process.versions, { electron: '39.0.0' });
    try {
      assert.ok(usualMemoryMb() <= 4096);
      assert.match(outOfMemory(8192, true), /VS Code allows 4096 MB at most; ga-run run in a terminal/);
      assert.match(outOfMemory(300, true), /the limit is 300 MB/);
    } finally {
      delete process.versions.electron;
    }
  });

  it("has half of a container's memory, where that is less than the machine's", () => {
    const usualIn = (bytes) => {
      const limit = mock.method(process, 'constrainedMemory', () => bytes);
      return [usualMemoryMb(), limit.mock.restore()][0];
    };
    assert.deepEqual([usualIn(2 ** 30), usualIn(300 * 2 ** 20)], [512, 256]);
    for (const none of [undefined, 0, 2 ** 64])
      assert.equal(usualIn(none), Math.min(8192, Math.round(totalmem() / 2 ** 21)));
  });

  it("has each trial's log shown once, also in a check, which plays past the cache", async () => {
    const { stdout } = await project({
      'a.ga-run': notebook({
        Run: `const fitness = (x, { rng }) => (console.log('played'), rng.chance(x));
const coin = problem({ genome: gene.real(0, 1), fitness, goal: between(0.499, 0.501) });
await measure(coin, [0.5], { trials: 30 });
await check(coin, 0.5, { budget: 20, unsure: 'pass' });`,
      }),
    }).run('run', 'a.ga-run');
    assert.equal(stdout.match(/^played$/gm).length, 50);
  });

  it('has its log cut off at the limit', async () => {
    const { code, stdout, stderr } = await project({
      'a.ga-run': "for (let i = 0; i < 300; i++) console.log('x'.repeat(1e5));",
    }).run('run', 'a.ga-run');
    assert.match(stderr, /log has reached its limit/);
    assert.deepEqual([code, stdout.length], [0, 10_000_001]);
  });
});
