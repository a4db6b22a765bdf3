import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import { countedGame } from '../support/counted-game.ts';
import { useEditor } from '../support/editor.ts';
import { closedGate, GATE, WAIT } from '../support/gates.ts';
import { isRunning } from '../support/processes.ts';
import { needs } from '../support/programs.ts';
import { notebook, until } from '../support/project.ts';
import { startRedis } from '../support/redis.ts';
import { OTHER_NODES } from '../support/tiers.ts';

// Its trials crawl while the gate is closed, so that a test can watch for as long as it needs.
const live = (gate) =>
  notebook({
    Live: `
${WAIT}
${GATE}
let isSlow = true;
const crawl = () => (isSlow &&= isClosed(${gate.id})) && wait(10);
await evolve(problem({
  genome: gene.array(gene.real(0, 1), 100), deterministic: true,
  fitness: (x) => (crawl(), x.reduce((a, b) => a + b)),
}), { algorithm: 'ga', population: 10, generations: 5000 });`,
  });

const stuck = (code) =>
  notebook({
    Stuck: `import { writeFileSync } from 'node:fs';\nconsole.log('pid ' + process.pid + '.');\n${code}`,
    After: `console.log('the end');`,
  });

describe('running in the editor', () => {
  const editor = useEditor(() => {});
  const closeAll = () => editor.command('View: Close All Editors');

  it('goes from an empty folder to a confirmed result, and stays clean', async () => {
    await editor.command('ga-run: New Notebook');
    await editor.toolbar('Run All');
    assert.match(await (await editor.shows(/won is .*fresh trials/)).textContent(), /wanted 32% to 38%: met$/);
    await until(async () => (await editor.page.locator('.codicon-notebook-state-success').count()) >= 2);
    await until(() => existsSync(editor.path('balance.runs/explain-the-winner.json')));
    await editor.page.locator('.notebook-toolbar-container:visible').getByText('Run All', { exact: true }).waitFor();
    assert.equal(await editor.isDirty(), false);
    assert.deepEqual(Object.keys(editor.records('balance')), ['explain-the-winner.json', 'tune-the-boss.json']);
  });

  it('leaves git clean after Run Fresh, and verifies', async () => {
    editor.commit();
    const record = editor.path('balance.runs/tune-the-boss.json');
    rmSync(record);
    await editor.toolbar('Run Fresh');
    await until(() => existsSync(record));
    await editor.toolbar('Verify');
    await editor.notice('Verified: 2 records, the same to the bit.');
    assert.equal(editor.git('status', '--porcelain'), '');
  });

  for (const node of OTHER_NODES) {
    it(`makes records that ${node} verifies with 1 and 8 workers`, async function () {
      for (const workers of ['1', '8']) {
        const args = ['verify', 'balance.ga-run', '--workers', workers];
        const { code, stdout } = await editor.start(args, { node: needs(this, node) }).ended;
        assert.match(stdout, /tune-the-boss: same/);
        assert.equal(code, 0);
      }
    });
  }

  it('exports a report, and compares with HEAD', async () => {
    await editor.toolbar('Export Report');
    await editor.notice('Wrote balance.report.html');
    assert.match(editor.read('balance.report.html'), /wanted 32% to 38%: met/);
    editor.edit('balance.ga-run', 'evolve(encounter)', 'evolve(encounter, { seed: 2 })');
    await editor.json('balance.ga-run');
    await editor.command('ga-run: Compare with HEAD');
    const changes = await editor.frameWith('main td:text("settings.seed")');
    const row = changes.locator('tr', { hasText: 'settings.seed' }).first();
    assert.deepEqual(await row.locator('td').allTextContents(), ['settings.seed', '1', '2']);
    await closeAll();
  });

  it('grows a chart while the run lasts, takes typing meanwhile, and resumes after Stop', async () => {
    const gate = closedGate();
    editor.write('live.ga-run', live(gate));
    await editor.open('live.ga-run');
    await editor.toolbar('Run All');
    const frame = await editor.frameWith('svg.marks .mark-line path');
    const length = async () =>
      (await frame.locator('svg.marks .mark-line path').first().getAttribute('d'))?.split('L').length ?? 0;
    const first = await length();
    await until(async () => (await length()) > first + 3);
    await editor.page.locator('.cell-statusbar-container', { hasText: /%, .*about .* left/ }).waitFor();
    await editor.enter('Atomics');
    await editor.page.keyboard.type(' // typed');
    await editor.cells.filter({ hasText: 'typed' }).waitFor();
    await editor.page.keyboard.press('Control+s');
    await editor.toolbar('Interrupt');
    await editor.shows('Stopped.');
    await editor.shows('unfinished, at');
    assert.equal(existsSync(editor.path('live.runs/live.json')), false);
    await gate.open();
    await editor.toolbar('Run All');
    await editor.shows('5,000 generations');
  });

  it('picks among many traits, and slides over the generations by keyboard', async () => {
    const frame = await editor.outputs();
    await editor.command('Notebook: Collapse All Cell Inputs');
    await frame.getByText('1 to 6 of 100').waitFor();
    await frame.locator('vscode-text-field input').fill('item 42');
    await frame.locator('figcaption', { hasText: 'item 42: median' }).waitFor();
    await frame.getByText('1 to 1 of 1').waitFor();
    await frame.locator('input[type=range]').press('Home');
    await frame.locator('output', { hasText: /^Generation 0$/ }).waitFor();
    await closeAll();
  });

  it("shows a slow game's pace, and after Stop its best genome so far", async () => {
    const source = countedGame("process.env.SLOW_FROM = '0';\nprocess.env.SLOW_MS = '40';\nawait evolve(fight);");
    editor.write('game.mjs', source.read('game.mjs'));
    editor.write('slow.ga-run', source.read('a.ga-run'));
    await editor.open('slow.ga-run');
    await editor.toolbar('Run All');
    await editor.page.locator('.cell-statusbar-container', { hasText: /%, .*s a trial, about .* left/ }).waitFor();
    await editor.shows(/generation [1-9]/);
    await editor.shot('slow-running');
    await editor.toolbar('Interrupt');
    await editor.shows('The best genome so far is unconfirmed.');
    await editor.shows('Running again goes on from where it stopped.');
    const frame = await editor.outputs();
    await frame.getByText('Copy TypeScript').click();
    const copied = await until(() => editor.page.evaluate(() => navigator.clipboard.readText()));
    assert.match(copied, /^const unconfirmed = [\d.]+ as const;$/);
    assert.equal(existsSync(editor.path('slow.runs/run.json')), false);
    await editor.shot('slow-stopped-light');
    await editor.setSettings({ 'workbench.colorTheme': 'Default Dark Modern' });
    await frame.locator('body.vscode-dark').waitFor({ state: 'attached' });
    await editor.shot('slow-stopped-dark');
    await editor.setSettings({});
    await closeAll();
  });

  const troubles = {
    'an endless loop': ["writeFileSync('looping', ''); for (;;);", 'Stopped.'],
    // A trial is named only once it has lasted half a second.
    'an endless trial': [
      "await evolve(problem({ genome: gene.int(7, 7), fitness() { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 900); writeFileSync('looping', ''); for (;;); } }));",
      'Stopped in a trial',
    ],
  };
  for (const [name, [code, message]] of Object.entries(troubles)) {
    it(`stops ${name}, leaves no process, and runs again`, async () => {
      const file = `${name.slice(-4)}.ga-run`;
      editor.write(file, stuck(code));
      await editor.open(file);
      await editor.toolbar('Run All');
      const pid = Number(/\d+/.exec(await (await editor.shows(/pid \d+\./)).textContent()));
      await until(() => existsSync(editor.path('looping')));
      rmSync(editor.path('looping'));
      await editor.toolbar('Interrupt');
      await editor.shows(message);
      await until(() => !isRunning(pid));
      editor.edit(file, code, '// mended');
      await editor.cells.filter({ hasText: 'mended' }).waitFor();
      await editor.toolbar('Run All');
      await editor.shows('the end');
      await closeAll();
    });
  }

  it('outlives a huge allocation, within the memory setting', async () => {
    await editor.setSettings({ 'ga-run.memoryMb': 300, 'ga-run.workers': 1 });
    editor.write(
      'huge.ga-run',
      stuck('const all = []; while (all.length < 60) all.push(new Float64Array(1e6).fill(1)); for (;;) all[0][0]++;'),
    );
    await editor.open('huge.ga-run');
    await editor.toolbar('Run All');
    await editor.shows('ran out of memory (the limit is 300 MB)');
    await editor.setSettings({});
    await closeAll();
  });

  it('points at the cell and line of an error', async () => {
    editor.write(
      'wrong.ga-run',
      notebook({ Game: `const fine = 1;\nfunction play() { throw new Error('no dice'); }`, Run: 'play();' }),
    );
    await editor.open('wrong.ga-run');
    await editor.toolbar('Run All');
    await editor.shows('at cell 2 "Game", line 2');
    await editor.cells.filter({ hasText: 'no dice' }).locator('.squiggly-error').first().waitFor({ state: 'attached' });
    await closeAll();
  });

  it('sends a run to the Redis of its setting, with a password from the secret store', async function () {
    const redis = await startRedis(needs(this, 'redis-server'), (port) => ['--port', port, '--requirepass', 'pa55']);
    let worker;
    try {
      await editor.setSettings({ 'ga-run.redis': redis.url });
      await editor.command('ga-run: Set Redis Password');
      const password = editor.page.locator('.quick-input-widget input[type=password]');
      await password.fill('pa55');
      await password.press('Enter');
      editor.write(
        'far.ga-run',
        notebook({
          Far: 'await measure(problem({ genome: gene.bool(), fitness: () => 42 }), [true], { trials: 9 });',
        }),
      );
      await editor.open('far.ga-run');
      await editor.toolbar('Run All');
      await editor.shows('Waiting for a worker');
      worker = editor.start(['worker', '--redis', redis.url], { env: { GA_RUN_REDIS_PASSWORD: 'pa55' } });
      await editor.shows('fitness is 42');
    } finally {
      worker?.child.kill('SIGINT');
      await worker?.ended;
      await redis.stop();
      await editor.setSettings({});
    }
    await closeAll();
  });

  it('opens a sample with its records, offers a new file, and has a walkthrough', async () => {
    await editor.command('ga-run: Open Sample');
    await editor.pick('boss');
    await editor.shows('from its record');
    await editor.command('Create: New File...');
    await editor.pick('ga-run', 'ga-run Notebook');
    await editor.page.locator('.tab.active', { hasText: 'balance-2.ga-run' }).waitFor();
    await editor.command('Welcome: Open Walkthrough...');
    await editor.pick('Balance a game with ga-run');
    await editor.page.locator('.getting-started-step', { hasText: 'Commit and verify' }).waitFor();
  });
});
