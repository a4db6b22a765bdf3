import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { asOfRelease2 } from '../support/earlier.ts';
import { killedAt, PACE, startPaced } from '../support/gates.ts';
import { launchChromium } from '../support/programs.ts';
import { notebook, project, until } from '../support/project.ts';
import { itInAll } from '../support/tiers.ts';

const GAME = notebook({
  Game: `import { explain, perCase } from 'ga-run';
${PACE}
const game = problem({
  genome: gene.object({ '<b>hp</b>': gene.int(0, 200, { step: 5 }), speed: gene.real(0, 1), style: gene.choice(['a', 'b']) }),
  cases: { new: 0, old: 0.1 },
  fitness: (g, trial) => (pace(), { won: trial.rng.chance(g['<b>hp</b>'] / 250 + g.speed / 10 + trial.case) }),
  goal: { won: perCase(between(0.3, 0.7)) },
});
const design = { '<b>hp</b>': 100, speed: 0.5, style: 'a' };`,
  Short: 'const short = await explain(game, design, { budget: 400 });',
  Long: 'await explain(game, design, { budget: 8000, after: short });',
});

describe('explain in a notebook', () => {
  const whole = project({ 'a.ga-run': GAME });
  before(async () => {
    await whole.json('a.ga-run', '--workers', '1');
    whole.commit();
  });

  it('verifies on other workers', async () => {
    const { code, stdout } = await whole.run('verify', 'a.ga-run', '--workers', '3');
    assert.equal(code, 0);
    assert.match(stdout, /long: same/);
  });

  it('goes on after a kill, on several workers, to the same records', async () => {
    const broken = project({ 'a.ga-run': GAME });
    assert.equal((await killedAt(broken, 6000, 3)).code, null);
    const { ended, taken } = startPaced(broken, ['run', 'a.ga-run']);
    await ended;
    assert.ok(taken() < 6000);
    assert.deepEqual(broken.records(), whole.records());
  });

  it('shows changed effects and ranges in a diff', async () => {
    const edited = project({ 'a.ga-run': GAME });
    for (const [name, text] of Object.entries(whole.records())) edited.write(`a.runs/${name}`, text);
    edited.commit();
    edited.edit('a.ga-run', '/ 250', '/ 220');
    await edited.json('a.ga-run');
    const { stdout } = await edited.run('diff', 'a.ga-run');
    assert.match(stdout, /ranges\.<b>hp<\/b> +\d+ to \d+ +\d+ to \d+/);
    assert.match(stdout, /effects\.<b>hp<\/b> to 110, on won \(new\) +\+\d/);
  });

  it("is checked by its genome's trials if an earlier engine made it, and refused if its model is damaged", async () => {
    const copy = project({ 'a.ga-run': GAME });
    for (const [name, text] of Object.entries(whole.records())) copy.write(`a.runs/${name}`, asOfRelease2(text));
    assert.match((await copy.run('verify', 'a.ga-run')).stdout, /long: same.*earlier engine/);
    copy.edit('a.runs/long.json', '"stops":[', '"stops":[-1,');
    const { code, stdout } = await copy.run('verify', 'a.ga-run');
    assert.deepEqual([code, /long: same/.test(stdout)], [1, false]);
  });

  itInAll('has sliders in its report that work by keyboard, copy a measure call and fit 390 px', async function () {
    const browser = await launchChromium(this);
    try {
      await whole.run('report', 'a.ga-run', '-o', 'page.html');
      const page = await browser.newPage({ permissions: ['clipboard-read', 'clipboard-write'] });
      const errors = [];
      page.on('pageerror', (error) => errors.push(error));
      await page.goto(pathToFileURL(whole.path('page.html')).href);
      await until(async () => (await page.locator('figure:not(:has(svg.marks))').count()) === 0);
      assert.match(
        (await page.locator('figcaption').allTextContents()).join(),
        /What moves won.*won by case.*<b>hp<\/b>/,
      );
      const [short, long] = await page.locator('.what-if').all();
      const estimate = (panel) => panel.locator('tbody tr').first().innerText();
      const slider = (panel) => panel.getByRole('slider', { name: '<b>hp</b>' });
      assert.match(await estimate(long), /won \(new\)\s+4\d% \(.*\)\s+30% to 70%\s+in its band/);
      await slider(long).press('PageUp');
      await slider(long).press('ArrowRight');
      await slider(long).press('End');
      // The truth there is 85%.
      const [, low, high] = /[78]\d% \((\S+) to (\S+)\)/.exec(await estimate(long));
      assert.ok(Number(low) <= 85 && 85 <= Number(high), `${low} to ${high}`);
      assert.match(await estimate(long), Number(low) > 70 ? /outside its band/ : /near an edge/);
      await slider(long).press('ArrowLeft');
      await long.getByRole('button', { name: 'Make a measure cell' }).press('Enter');
      assert.match(
        await page.evaluate(() => navigator.clipboard.readText()),
        /^await measure\(game, \[\{ '<b>hp<\/b>': 195, speed: 0.5/,
      );
      await slider(short).press('End');
      assert.match(await short.innerText(), /not tried.*Outside what was tried: no trial moved <b>hp<\/b> this far/s);
      await page.setViewportSize({ width: 390, height: 800 });
      const linesOfNames = await long.locator('.slider > :first-child').evaluateAll((names) =>
        names.map((name) => {
          const range = new Range();
          range.selectNodeContents(name);
          return range.getClientRects().length;
        }),
      );
      assert.deepEqual(linesOfNames, [1, 1]);
      assert.deepEqual([errors, await page.locator('main b').count()], [[], 0]);
    } finally {
      await browser.close();
    }
  });
});
