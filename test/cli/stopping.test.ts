import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { progressLine } from '../../src/cli/terminal.ts';
import { createPaceMeter } from '../../src/kernel/lead/pace.ts';
import { progressOf } from '../../src/views/figures.ts';
import { countedGame } from '../support/counted-game.ts';
import { notebook, project, until } from '../support/project.ts';
import { itIf, itInAll } from '../support/tiers.ts';

/** Sends Ctrl+C once `isDue` holds of the output. */
async function interrupted(home, isDue, { flags = [], env = {} } = {}) {
  const { child, output, ended } = home.start(['run', 'a.ga-run', '--workers', '2', ...flags], { env });
  await until(() => isDue(output)).finally(() => child.kill('SIGINT'));
  const result = await ended;
  assert.equal(result.code, 130);
  return result;
}

const slowly = (ms) => ({ SLOW_FROM: '0', SLOW_MS: String(ms) });

describe('Ctrl+C', () => {
  itInAll('shows the best genome so far as unconfirmed, writes no record, and changes no result', async () => {
    const code = 'await evolve(fight, { budget: 1500 });';
    const [home, unbroken] = [countedGame(code), countedGame(code)];
    const { stdout, stderr } = await interrupted(home, () => home.games().length > 300, {
      flags: ['--json'],
      env: { ...slowly(10), HOLD_AFTER: '300' },
    });
    const { status, results, unfinished } = JSON.parse(stdout);
    assert.deepEqual([status, results, unfinished.id], ['stopped', [], 'run']);
    assert.ok(home.games().some((line) => line.includes(`"x":${unfinished.unconfirmed},`)));
    assert.match(stderr, /Run: unfinished, at \d+%\n +The best genome so far is unconfirmed/);
    assert.match(stderr, /won seems to be about [\d.]+%, wanted 50% to 70%\n/);
    const [, shown] = /Trait +Unconfirmed\n.*\n +genome +([\d.]+)/.exec(stderr);
    assert.ok(Math.abs(shown - unfinished.unconfirmed) < 1e-3);
    assert.match(stderr, /No record was written. Running again goes on from where it stopped./);
    assert.equal(existsSync(home.path('a.runs/run.json')), false);
    await Promise.all([home.play(), unbroken.play()]);
    assert.deepEqual(home.records(), unbroken.records());
  });

  it('shows the best of all generations where the problem is deterministic', async () => {
    // The first generation's are the best, and a random search does not keep them.
    const Run = `const seen = new Set();
await evolve(problem({ genome: gene.int(1, 1e6), deterministic: true, async fitness(x) {
  console.log(x);
  await new Promise((resolve) => setTimeout(resolve, 10));
  return x === [...seen.add(x)][2] ? 7 : 0;
} }), { algorithm: 'random', population: 5, generations: 10_000 });`;
    const home = project({ 'a.ga-run': notebook({ Run }) });
    const { stdout, stderr } = await interrupted(home, (output) => output.stdout.split('\n').length > 100, {
      flags: ['--workers', '1'],
    });
    assert.match(stderr, /may find a better one.\n +fitness is 7\n/);
    assert.equal(/genome +(\d+)\n/.exec(stderr)[1], stdout.split('\n')[2]);
    assert.match(stderr, /Running again goes on from/);
  });

  itInAll('shows nothing of a call that had finished', async () => {
    const home = countedGame("await evolve(fight, { budget: 200 });\nconsole.log('after');\nfor (;;);");
    const { stderr } = await interrupted(home, ({ stdout }) => stdout.includes('after'));
    assert.doesNotMatch(stderr, /unconfirmed|unfinished/);
  });
});

describe("a slow run's pace", () => {
  const CALLS = {
    evolve: 'await evolve(fight);',
    measure: 'await measure(fight, [0.5], { trials: 5000 });',
    check: 'await check(fight, 0.5);',
    sweep: "await sweep(fight, { budget: 1000, over: { algorithm: ['ga', 'random'] } });",
  };
  for (const [name, code] of Object.entries(CALLS)) {
    itIf(name === 'evolve')(`shows with the time left before the first step of ${name} has ended`, async () => {
      const { stderr } = await interrupted(countedGame(code), (output) => / left/.test(output.stderr), {
        env: slowly(1500),
      });
      const [, seconds] = /^Run: .*0%, ([\d.]+) s a trial, about [\d.]+ (min|h) left$/m.exec(stderr);
      assert.ok(seconds >= 1.5);
      assert.match(stderr, /Run: unfinished, at 0%/);
      if (name === 'evolve') assert.match(stderr, /No genome had been judged yet/);
    });
  }

  it('counts the threads at first, then what they get done, and never a cached trial', () => {
    const meter = createPaceMeter();
    meter.add({ trials: 500, cached: 500, ms: 10 }, 10);
    assert.equal(meter.paceOf(400, 4), undefined);
    meter.add({ trials: 1, cached: 0, ms: 3500 }, 3510);
    assert.deepEqual(meter.paceOf(400, 4), { trial: 3.5, left: 350 });
    // The four threads turn out to get no more done than two.
    for (let i = 1; i <= 400; i++) meter.add({ trials: 1, cached: 0, ms: 3500 }, 3510 + 1750 * i);
    assert.ok(Math.abs(meter.paceOf(400, 4).left - 700) < 10);
  });

  it('keeps the time left in sight in a narrow terminal', () => {
    const brief = progressOf(0.29, { trial: 3.5, left: 720 });
    assert.equal(brief, '29%, 3.5 s a trial, about 12 min left');
    for (const width of [45, 60, 79, 200]) {
      const line = progressLine(0.29, [`Tune the boss: generation 12, 1,200 trials, ${brief}`, brief], width);
      assert.ok(line.endsWith(brief) && line.length <= width, line);
    }
  });
});

describe('a loop that is stopped', () => {
  const SPIN = `function spin() {
  console.log('spinning');
  for (let n = 0; n >= 0; n = (n + 1) % 7);
  return 1;
}`;
  const search = (options) => `await evolve(problem({ genome: gene.bool(), fitness: spin }), ${options});`;
  const LINE = /^ +at cell 2 "Spin", line 3 \(a.ga-run:7:\d+\)$/m;

  for (const [where, Run] of Object.entries({ 'a cell': 'spin();', 'a trial': search('{}') }))
    it(`in ${where} names its line`, async () => {
      let since;
      const isDue = ({ stdout }) => stdout.includes('spinning') && Date.now() - (since ??= Date.now()) > 1500;
      const { stderr } = await interrupted(project({ 'a.ga-run': notebook({ Spin: SPIN, Run }) }), isDue);
      assert.match(stderr, LINE);
    });

  it('by a timeout names its line', async () => {
    const { stderr } = await project({ 'a.ga-run': notebook({ Spin: SPIN, Run: search('{ timeout: 0.3 }') }) }).run(
      'run',
      'a.ga-run',
    );
    assert.match(stderr, /longer than the timeout/);
    assert.match(stderr, LINE);
  });
});
