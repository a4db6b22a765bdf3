import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { players, statsOf } from '../../samples/waves/build.ts';
import { launchChromium } from '../support/programs.ts';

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
    await page.goto(`${pathToFileURL(join(folder, 'index.html'))}?seed=1`);
  });
  afterEach(async () => {
    await page?.close();
    assert.deepEqual(errors ?? [], []);
  });

  const pass = (seconds) => page.evaluate(`passSeconds(${seconds})`);
  const status = () => page.textContent('#status');
  const dealt = async () => Number(/damage dealt (\d+)/.exec(await page.textContent('#score'))[1]);

  async function hold(key, seconds) {
    await page.keyboard.down(key);
    await pass(seconds);
    await page.keyboard.up(key);
  }

  async function enemies() {
    const rows = (await page.locator('tbody tr').allInnerTexts()).map((row) => row.split('\t'));
    return rows.map((cells) => ({ build: cells.slice(0, 7).join(' '), threat: parseFloat(cells[7]) }));
  }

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

  it('plays the build that was chosen by keyboard', async () => {
    for (const key of ['Tab', 'End', 'Enter']) await page.keyboard.press(key);
    await pass(0.25);
    const health = 9 * statsOf(players.brawler).health;
    assert.match(await page.textContent('#score'), new RegExp(`^Health ${Math.ceil(health)},`));
    await hold('Space', 30);
    assert.ok((await dealt()) > 0);
  });

  it('keeps the instructions in view in a small window', async () => {
    await page.setViewportSize({ width: 1024, height: 600 });
    const { y, height } = await page.locator('#status').boundingBox();
    assert.ok(y + height < 600);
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
    assert.equal(await status(), 'Wave 1, drawn at random.');
    await hold('Space', 120);
    assert.equal(await status(), 'Wave 1 is over. Press Enter for the next.');
    const first = (await enemies()).sort((a, b) => b.threat - a.threat);
    assert.equal(first.length, 9);
    assert.ok(first[0].threat > first[8].threat);

    await page.keyboard.press('Enter');
    assert.equal(await status(), 'Wave 2, bred from wave 1.');
    const second = (await enemies()).map((enemy) => enemy.build);
    assert.equal(second.length, 9);
    for (const { build: kept } of first.slice(0, 5)) assert.ok(second.includes(kept), `${kept} did not stay`);
    assert.ok(
      second.some((one) => first.every((enemy) => enemy.build !== one)),
      'no enemy is new',
    );

    await hold('Space', 120);
    assert.equal(await status(), 'Wave 2 is over. Press Enter for the next.');
  });
});
