// The waves page: its rules under scripted players, and what a person sees of it in a browser.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { length, nearest, TICK } from '../../samples/waves/fighter.ts';
import { autopilot } from '../../samples/waves/game.ts';
import { createMatch, playTick, takeWeapon, WAVES } from '../../samples/waves/page/match.ts';
import { newsOf } from '../../samples/waves/page/tables.ts';
import { armourOf, HEALTH, weaponNames, weapons } from '../../samples/waves/page/weapons.ts';
import { launchChromium } from '../support/programs.ts';
import { itInAll } from '../support/tiers.ts';

const folder = join(import.meta.dirname, '../../samples/waves/page');

describe('the rules of samples/waves/page', () => {
  const seeds = Array.from({ length: 30 }, (_, i) => 1001 + i);
  const mean = (values) => values.reduce((a, b) => a + b) / values.length;

  const stand = () => ({ x: 0, y: 0, attack: true, defend: false });
  /** Eight metres from the middle, with Space held. */
  function circle({ player: { x, y } }) {
    const outward = 8 - length(x, y);
    return { x: outward * (x || 1) - y, y: outward * y + x, attack: true, defend: false };
  }
  const flee = (game) => ({ ...circle(game), attack: false, defend: true });

  const keep = (weapon) => () => weapon;
  const cycle = (_, tick) => weaponNames[Math.floor((tick * TICK) / 3) % 3];
  /** Looks once a second, and changes weapon if the nearest enemy resists it. */
  function read({ waves, weapon }, tick) {
    const foe = nearest(waves.at(-1).player, waves.at(-1).fighting);
    if (tick % Math.round(1 / TICK) > 0 || !foe || armourOf(foe) !== weapon) return weapon;
    return weapon === 'sling' ? 'bow' : 'sling';
  }

  function playWave(match, move, choose) {
    match.state = 'playing';
    for (let tick = 0; match.state === 'playing'; tick++) {
      takeWeapon(match, choose(match, tick));
      playTick(match, move(match.waves.at(-1)));
    }
  }

  const play = (move, choose, adapts = true) =>
    seeds.map((seed) => {
      const match = createMatch(seed, adapts);
      while (match.state === 'waiting') playWave(match, move, choose);
      return match;
    });
  const outlasted = (matches) => mean(matches.map(({ waves, state }) => waves.length - Number(state === 'lost')));
  const won = (matches) => mean(matches.map(({ state }) => Number(state === 'won')));

  it('lets a player who only holds Space through the first waves, and no further', () => {
    const matches = play(stand, keep('sling'));
    assert.equal(won(matches), 0);
    assert.ok(outlasted(matches) >= 2 && outlasted(matches) < 4, `${outlasted(matches)} waves`);
  });

  it('is not won by running away', () => assert.equal(won(play(flee, keep('sling'))), 0));

  for (const [weapon, move] of [
    ['sling', stand],
    ...weaponNames.flatMap((one) => [
      [one, circle],
      [one, autopilot],
    ]),
  ]) {
    it(`ends a habit sooner with enemies that adapt than with random ones: ${weapon}, ${move.name}`, () => {
      const [bred, random] = [true, false].map((adapts) => play(move, keep(weapon), adapts));
      assert.ok(won(bred) <= 0.1, `${won(bred)} won`);
      assert.ok(outlasted(bred) + 2 < outlasted(random), `${outlasted(bred)} and ${outlasted(random)} waves`);
      const resisting = mean(bred.map(({ waves }) => mean(waves.at(-1).enemies.map((e) => +(armourOf(e) === weapon)))));
      assert.ok(resisting > 0.5, `${resisting} of the last wave resist`);
    });
  }

  it('lets a player who reads the enemies outlast a habit, even one that meets random waves', () => {
    for (const [move, weapon] of [
      [stand, 'sling'],
      [circle, 'sword'],
      [circle, 'bow'],
    ]) {
      const [reader, habit] = [play(move, read), play(move, keep(weapon), false)].map(outlasted);
      assert.ok(reader > habit + 1.5, `${reader} and ${habit} waves, for ${weapon}, ${move.name}`);
    }
  });

  it('rewards reading the enemies above changing weapon blindly', () => {
    const [reader, blind] = [read, cycle].map((choose) => won(play(circle, choose)));
    assert.ok(reader > 0.8 && blind < 0.5, `${reader} and ${blind} won`);
  });

  it('lets a quarter of a hit through the armour against its weapon, and all of it through another', () => {
    for (const weapon of weaponNames) {
      for (const armour of weaponNames) {
        const match = createMatch(1, true);
        takeWeapon(match, weapon);
        const [game] = match.waves;
        const enemy = game.enemies.find((one) => armourOf(one) === armour);
        Object.assign(game, { fighting: [enemy], waiting: [] });
        Object.assign(enemy, { x: 1, health: 100, defenceWait: Infinity });
        while (enemy.health === 100 && game.fighting.length > 0) playTick(match, stand());
        assert.equal(100 - enemy.health, weapons[weapon].damage / (armour === weapon ? 4 : 1));
      }
    }
  });

  it('says that the enemies have adapted only where most of a bred wave resist one weapon', () => {
    const matches = play(circle, read).flatMap((match) =>
      match.waves.slice(1).map((_, i) => ({ ...match, waves: match.waves.slice(0, i + 2) })),
    );
    const said = matches.map((match) => {
      const armour = match.waves.at(-1).enemies.map(armourOf);
      const counts = weaponNames.map((weapon) => [armour.filter((one) => one === weapon).length, weapon]);
      const most = counts.find(([count]) => count >= 5);
      const words = most ? `adapted: ${most[0]} of 9 resist the ${most[1]}. Try` : 'not settled on one armour';
      assert.ok(newsOf(match).includes(words), newsOf(match));
      return Boolean(most);
    });
    assert.ok(said.includes(true) && said.includes(false));
    for (const match of play(stand, keep('sling'), false)) assert.match(newsOf(match), /drawn at random/);
  });
});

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
  const news = () => page.innerText('#news');
  const inHand = () => page.getAttribute('[aria-pressed=true]', 'id');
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

  /** The middle of the player's white on the canvas. */
  const whereIsThePlayer = () =>
    page.evaluate(`{
      const { data, width } = document.querySelector('canvas').getContext('2d').getImageData(0, 0, 900, 900);
      let [x, y, n] = [0, 0, 0];
      for (let i = 0; i < data.length / 4; i++) {
        if (data[4 * i] === 255 && data[4 * i + 2] === 255) [x, y, n] = [x + (i % width), y + i / width, n + 1];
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

  it('takes a weapon by either key or by its button', async () => {
    await page.keyboard.press('Enter');
    for (const keys of ['123', 'jkl']) {
      for (const [i, key] of [...keys].entries()) {
        await page.keyboard.press(key);
        assert.equal(await inHand(), weaponNames[i]);
      }
    }
    await page.click('#sword');
    await page.keyboard.press('Enter');
    assert.deepEqual([await inHand(), await status()], ['sword', 'Paused. Press Enter to go on.']);
  });

  it('tells a player who only holds Space what the enemies have adapted to, and beats that player', async () => {
    assert.equal(
      await news(),
      'These enemies are drawn at random: 3 resist the sword, 3 resist the sling, 3 resist the bow.',
    );
    assert.equal(await score(), `Health ${HEALTH}, enemies left 9`);
    await playWave();
    assert.equal(await status(), 'Press Enter for wave 2 of 10.');
    while (!/lost|won/.test(await status())) await playWave();
    assert.match(await status(), /^You lost in wave \d\./);
    const last = (await columnsOf('#waves')).findLast((wave) => wave.Shoot);
    assert.ok(await page.isVisible('#news'));
    assert.match(
      await news(),
      new RegExp(`^The enemies have adapted: ${last['Resist sling']} of 9 resist the sling. Try the (sword|bow)`),
    );
    const end = await score();
    assert.match(end, /^Health 0,/);
    await hold('Space', 10);
    assert.equal(await score(), end);
  });

  itInAll('is won by a player who reads the labels in the arena and changes weapon', async () => {
    await page.evaluate(`{
      const pen = document.querySelector('canvas').getContext('2d');
      const press = (code, type = 'keydown') => dispatchEvent(new KeyboardEvent(type, { code }));
      const [arc, fillText, way] = [pen.arc, pen.fillText, ['KeyD', 'KeyS', 'KeyA', 'KeyW']];
      let target, label, seconds = 0;
      // A thin white ring marks the enemy that an attack would go for, and its label is just below.
      pen.arc = (x, y, radius, ...rest) => { if (radius === 0.85) target = y; arc.call(pen, x, y, radius, ...rest); };
      pen.fillText = (text, x, y) => { if (Math.abs(y - 1.35 - target) < 1e-9) label = text; fillText.call(pen, text, x, y); };
      window.readAndFight = () => {
        while (document.body.dataset.state === 'playing') {
          const key = way[Math.floor(seconds++ / 2) % 4];
          press(key);
          passSeconds(1);
          press(key, 'keyup');
          if (label === 'resists sling!') press('Digit3');
          if (label === 'resists bow!') press('Digit2');
        }
      };
    }`);
    while (!/lost|won/.test(await status())) {
      await page.keyboard.press('Enter');
      await page.keyboard.down('Space');
      await page.evaluate('readAndFight()');
    }
    assert.equal(await status(), 'You won: all 10 waves are over. Press Enter for a new game.');
    const waves = await columnsOf('#waves');
    assert.deepEqual(
      waves.map((wave) => weaponNames.reduce((sum, one) => sum + +wave[`Resist ${one}`], 0)),
      Array(WAVES).fill(9),
    );
    await page.keyboard.press('Enter');
    assert.equal(await status(), 'Press Enter for wave 1 of 10.');
  });

  itInAll('starts a game of random waves when "Enemies adapt" is unticked', async () => {
    await playWave();
    assert.match(await news(), /^The enemies have/);
    await page.getByLabel('Enemies adapt').uncheck();
    await playWave();
    assert.equal(await status(), 'Press Enter for wave 2 of 10.');
    assert.match(await news(), /^These enemies are drawn at random/);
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
      await pass(4);
      assert.equal(await status(), 'Wave 1 of 10');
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
