import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { players, statsOf } from '../../samples/waves/build.ts';
import { launchChromium } from '../support/programs.ts';
import { itInAll } from '../support/tiers.ts';

const folder = join(import.meta.dirname, '../../samples/waves/page');

describe('samples/waves/page', () => {
  let browser, script, page, errors;

  before(async function () {
    browser = await launchChromium(this);
    // Bundled here, so that the test never plays a stale main.js.
    script = (await build({ entryPoints: [join(folder, 'main.ts')], bundle: true, write: false })).outputFiles[0].text;
  });
  after(() => browser?.close());

  beforeEach(async () => {
    page = await browser.newPage();
    errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    await page.route('**/main.js', (route) => route.fulfill({ contentType: 'text/javascript', body: script }));
    // The test draws the frames, so that a wave takes no real time and goes the same way on any machine.
    await page.addInitScript(`{
      let next, now = 0;
      window.requestAnimationFrame = (callback) => (next = callback);
      window.passSeconds = (seconds) => { for (let i = 0; i < 4 * seconds; i++) next((now += 250)); };
    }`);
    // With these dice, a player who stands still and shoots outlasts the ten waves.
    await page.goto(`${pathToFileURL(join(folder, 'index.html'))}?seed=4`);
  });
  afterEach(async function () {
    const shots = process.env.GA_RUN_SHOTS;
    if (shots) await page.screenshot({ path: join(shots, `waves ${this.currentTest.title}.png`), fullPage: true });
    await page?.close();
    assert.deepEqual(errors ?? [], []);
  });

  const pass = (seconds) => page.evaluate(`passSeconds(${seconds})`);
  const status = () => page.textContent('#status');
  const score = () => page.textContent('#score');
  const dealt = async () => Number(/damage dealt (\d+)/.exec(await score())[1]);
  const click = (name) => page.getByRole('button', { name, exact: true }).click();

  async function hold(key, seconds) {
    await page.keyboard.down(key);
    await pass(seconds);
    await page.keyboard.up(key);
  }

  async function playWave() {
    await page.keyboard.press('Enter');
    await hold('Space', 120);
  }

  /** A table's columns, each as its cells by their rows' names. */
  async function columnsOf(table) {
    const rows = (await page.locator(`${table} tbody tr`).allInnerTexts()).map((row) => row.split('\t'));
    return rows[0].slice(1).map((_, i) => Object.fromEntries(rows.map((row) => [row[0], row[i + 1]])));
  }

  const enemies = async () =>
    (await columnsOf('#enemies')).map(({ Threat, ...build }) => ({ build: JSON.stringify(build), threat: +Threat }));

  /** The middle of the player's blue on the canvas. */
  const whereIsThePlayer = () =>
    page.evaluate(`{
      const { data, width } = document.querySelector('canvas').getContext('2d').getImageData(0, 0, 900, 900);
      let [x, y, n] = [0, 0, 0];
      for (let i = 0; i < data.length / 4; i++) {
        if (data[4 * i] === 0x56 && data[4 * i + 2] === 0xe9) [x, y, n] = [x + (i % width), y + i / width, n + 1];
      }
      ({ x: x / n, y: y / n });
    }`);

  it('moves the player by the arrows and by WASD', async () => {
    await page.keyboard.press('Enter');
    await pass(0.25);
    const start = await whereIsThePlayer();
    await hold('ArrowRight', 0.5);
    await hold('w', 0.5);
    const end = await whereIsThePlayer();
    assert.ok(end.x > start.x + 20 && end.y < start.y - 20, JSON.stringify({ start, end }));
  });

  itInAll('plays the build that was chosen by keyboard', async () => {
    for (const key of ['Tab', 'End', 'Enter']) await page.keyboard.press(key);
    await pass(0.25);
    const health = 9 * statsOf(players.brawler).health;
    assert.match(await score(), new RegExp(`^Health ${Math.ceil(health)},`));
    await hold('Space', 30);
    assert.ok((await dealt()) > 0);
  });

  it('deals damage only once Space is held', async () => {
    await page.keyboard.press('Enter');
    await pass(10);
    assert.equal(await dealt(), 0);
    await hold('Space', 10);
    assert.ok((await dealt()) > 0);
  });

  it('breeds a second wave from the enemies that threatened the player most', async () => {
    assert.equal(await status(), 'Press Enter to start.');
    await page.keyboard.press('Enter');
    assert.equal(await status(), 'Wave 1 of 10, drawn at random.');
    await hold('Space', 120);
    assert.equal(await status(), 'Wave 1 is over. Press Enter for the next.');
    const first = (await enemies()).sort((a, b) => b.threat - a.threat);
    assert.equal(first.length, 9);
    assert.ok(first[0].threat > first[8].threat);

    await page.keyboard.press('Enter');
    assert.equal(await status(), 'Wave 2 of 10, bred from wave 1.');
    const second = (await enemies()).map((enemy) => enemy.build);
    assert.equal(second.length, 9);
    // The table rounds threats, so it cannot tell the fifth from a sixth that is level with it.
    const best = first.slice(0, 5).filter(({ threat }) => threat > first[5].threat);
    assert.ok(best.length >= 4);
    for (const { build: kept } of best) assert.ok(second.includes(kept), `${kept} did not stay`);
    assert.ok(
      second.some((one) => first.every((enemy) => enemy.build !== one)),
      'no enemy is new',
    );

    await hold('Space', 120);
    assert.equal(await status(), 'Wave 2 is over. Press Enter for the next.');
  });

  itInAll('says what a fall is, and is lost at the twelfth', async () => {
    assert.match(
      await page.innerText('header'),
      /health runs out, you fall and get up .* After 12 falls you have lost/,
    );
    while (!/lost|won/.test(await status())) {
      await page.keyboard.press('Enter');
      await pass(120);
    }
    assert.match(await status(), /^You lost in wave [1-4], after 12 falls/);
    const last = await score();
    assert.match(last, /^Health 0, falls 12 of 12/);
    await hold('Space', 10);
    assert.equal(await score(), last);
  });

  itInAll('pauses by key, by button and when the window loses the focus', async () => {
    await click('Start wave 1');
    await hold('Space', 3);
    const press = (key) => () => page.keyboard.press(key);
    for (const [pause, goOn] of [
      [press('p'), press('p')],
      [press('Escape'), press('Enter')],
      [() => click('Pause'), () => click('Go on')],
      [() => page.evaluate(`dispatchEvent(new Event('blur'))`), press('Enter')],
    ]) {
      await pause();
      const before = await score();
      await hold('Space', 5);
      assert.deepEqual([await status(), await score()], ['Paused. Press Enter to go on.', before]);
      await goOn();
      await hold('Space', 5);
      assert.equal(await status(), 'Wave 1 of 10, drawn at random.');
      assert.notEqual(await score(), before);
    }
  });

  itInAll('restarts in mid-wave, with nothing left of the game before', async () => {
    const fresh = await page.innerText('body');
    await playWave();
    const first = await page.innerText('body');
    await page.keyboard.press('Enter');
    await pass(5);
    await click('Restart');
    assert.equal(await page.innerText('body'), fresh);
    await playWave();
    assert.equal(await page.innerText('body'), first);
  });

  itInAll('shows every wave beside the others, and is won after the tenth', async () => {
    const expected = [];
    for (let wave = 1; wave <= 10; wave++) {
      await playWave();
      const nine = await columnsOf('#enemies');
      const total = (row) => nine.reduce((sum, { [row]: cell }) => sum + ({ yes: 1, no: 0 }[cell] ?? +cell), 0);
      const { Threat, ...shown } = (await columnsOf('#waves'))[wave - 1];
      const cellOf = (row) => (/Shoot|Dash/.test(row) ? String(total(row)) : (total(row) / 9).toFixed(1));
      assert.deepEqual(shown, Object.fromEntries(Object.keys(shown).map((row) => [row, cellOf(row)])));
      assert.ok(Math.abs(Threat - total('Threat') / 9) <= 1);
      expected.push({ ...shown, Threat });
    }
    assert.deepEqual(await columnsOf('#waves'), expected);
    const [first, last] = [expected[0], expected[9]];
    const gain = (row) => last[row] - first[row];
    const [most] = ['Health', 'Damage', 'Attack speed', 'Range', 'Movement'].sort((a, b) => gain(b) - gain(a));
    assert.equal(
      await page.textContent('#change'),
      `Wave 10 has ${last.Shoot} shooting and ${last.Dash} dashing, where wave 1 had ${first.Shoot} and ${first.Dash}. ` +
        `${most} has gained most: from ${first[most]} points to ${last[most]}.`,
    );
    assert.equal(await status(), 'You won: all 10 waves are over. Press Enter for a new game.');
    await page.keyboard.press('Enter');
    assert.equal(await status(), 'Press Enter to start.');
  });

  itInAll('fits narrow and low windows', async () => {
    await playWave();
    for (const [width, height] of [
      [1024, 600],
      [880, 500],
      [700, 500],
      [320, 568],
      [390, 844],
    ]) {
      await page.setViewportSize({ width, height });
      await page.keyboard.press('Enter');
      const game = await page.locator('#game').boundingBox();
      assert.ok(game.y > -1 && game.y + game.height < height + 1, `the game is out of view at ${width}`);
      const table = await page.locator('#waves').boundingBox();
      assert.ok(width >= 880 ? table.x > game.x + game.width : table.y > game.y + game.height, `overlap at ${width}`);
      const cut = await page.evaluate(`[...document.querySelectorAll('body *')].filter((one) =>
        one.getBoundingClientRect().right > ${width} || one.scrollWidth > one.clientWidth + 1).map((one) => one.outerHTML)`);
      assert.deepEqual(cut, [], `at ${width}`);
      await page.keyboard.press('p');
    }
  });
});
