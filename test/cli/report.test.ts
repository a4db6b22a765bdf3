import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import Papa from 'papaparse';
import { launchChromium } from '../support/programs.ts';
import { notebook, project, ROOT, until } from '../support/project.ts';

const NAMES = ['=1+1', '<b>x</b>', '__proto__', `a"b'.c[0]`];
const LONG = 'A challenge for players who have finished the campaign on the hardest setting: ';
const DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>';

const EVERYTHING = notebook({
  '[markdown]':
    '// # A report\n// <script>alert(1)</script>\n//\n// ![Map](<art/a map.svg>) ![Lost](lost.png) ![Far](http://127.0.0.1:9/planted.png)',
  Traits: `const names = ${JSON.stringify(NAMES)};
const each = <T>(value: T) => Object.fromEntries(names.map((name) => [name, value]));
const genome = gene.object({ unit: gene.choice(names), curve: gene.curve({ keys: 3 }), points: gene.allocation(names, 9),
  order: gene.permutation([1, 2]), squad: gene.list(gene.bool(), { min: 0, max: 2 }) });
const game = problem({ genome, cases: each(1), params: { ratio: 0.5 }, fitness: (g, { rng }) => each(rng.chance(g.curve[0].y)),
  goal: ({ ratio }) => each(target(ratio, { within: 0.2 })) });
await evolve(game, { budget: 2000, name: names[1] });
show(names.map((name) => ({ name })));`,
  Sweep:
    'await sweep(game, { budget: 800, seeds: 3, over: { population: [4, 6], mutation: [0.1, 0.9], params: { ratio: [0.3, 0.7] } } });',
  Front: `await evolve(problem({ genome: gene.real(0, 1), deterministic: true, fitness: (x) => ({ fun: x, cost: x * x }),
  goal: { fun: maximize(), cost: minimize() } }), { algorithm: 'nsga2', budget: 400 });`,
  Duel: 'await evolve(duel({ genome: gene.real(0, 1), match: (a, b) => Number(a > b) }), { population: 4, generations: 3 });',
  Odd: `await evolve(problem({ deterministic: true, fitness: (g) => ({ constructor: -Math.abs(g.id - 123457) }), goal: { constructor: maximize() },
  genome: gene.object({ id: gene.int(123400, 123499), constructor: gene.real(0, 1), toString: gene.choice(['constructor', 'valueOf']),
    kind: gene.choice(['${LONG}fire', '${LONG}ice']), many: gene.array(gene.bool(), 150) }) }), { algorithm: 'ga', population: 40, generations: 60 });`,
  Steady: `await evolve(problem({ genome: gene.real(1, 9), fitness: (x, { rng }) => ({ time: rng.normal(10 * x, x) , fun: rng.normal(x, 0.1) }),
  goal: { time: minimize({ of: 'sd' }), fun: maximize({ of: 'p10' }) } }), { algorithm: 'nsga2', budget: 6000 });`,
  Seeds: `await sweep(problem({ genome: gene.real(0, 1), params: { ratio: 0.5 }, fitness: (x, { rng }) => ({ won: rng.chance(x) }),
  goal: ({ ratio }) => ({ won: target(ratio, { within: 0.02 }) }) }), { budget: 60, seeds: 2, over: { params: { ratio: [0.1, 0.5, 0.9] } } });`,
  Tables: `show(Array.from({ length: 60 }, (_, row) => Object.fromEntries(Array.from({ length: 14 }, (_, c) => ['measure_' + c, row]))));
console.log('printed');`,
  Own: `show({ title: 'Layers', layer: [{ mark: 'point', data: { values: [{ at: { x: 1 }, v: 2 }, { at: { x: 3 }, v: 4 }] },
  encoding: { x: { field: 'at.x' }, y: { field: 'v', title: 'Speed' } } }] });
show({ mark: 'bar', data: { values: [{ n: 1 }] }, encoding: { y: { field: 'n', type: 'quantitative', title: 'Mine' } } });
show({ mark: 'bar', data: { url: 'http://127.0.0.1:9/planted.json' } });`,
});

describe('a report', () => {
  let browser, page, front, steady, foldedAtFirst, shownAtFirst, user;
  const [requests, errors] = [[], []];
  before(async function () {
    browser = await launchChromium(this);
    user = project({ 'a.ga-run': EVERYTHING, 'art/a map.svg': DOT });
    const { run, path, read, json } = user;
    // All that follows is what a clone would show.
    await json('a.ga-run');
    rmSync(path('a.runs/.cache'), { recursive: true });
    assert.equal((await run('report', 'a.ga-run', '-o', 'page.html')).stdout, 'Wrote page.html\n');
    front = JSON.parse(read('a.runs/front.json'))
      .result.finalists.map(({ genome }) => genome)
      .sort((a, b) => a - b);
    steady = JSON.parse(read('a.runs/steady.json')).result.finalists.sort(
      (a, b) => a.statistics[0].mean - b.statistics[0].mean,
    );
    page = await browser.newPage({ permissions: ['clipboard-read', 'clipboard-write'] });
    page.on('request', (request) => requests.push(request.url())).on('pageerror', (error) => errors.push(error));
    await page.goto(pathToFileURL(path('page.html')).href);
    foldedAtFirst = await page.locator('details.details:not([open])').count();
    shownAtFirst = (await output('Odd').locator('figcaption:visible > :first-child').allTextContents()).slice(0, 2);
    await page.locator('details.details').evaluateAll((all) => all.forEach((one) => (one.open = true)));
    await until(async () => (await page.locator('figure:not(:has(svg.marks))').count()) === 0);
  });
  after(() => browser?.close());

  const output = (name) =>
    page.locator('.ga-run', { has: page.locator('summary strong').getByText(name, { exact: true }) });
  async function saved(figure, format) {
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      figure.getByText(format, { exact: true }).click(),
    ]);
    const text = readFileSync(await download.path(), 'utf8');
    return format === 'CSV' ? Papa.parse(text.trim(), { dynamicTyping: true }).data : text;
  }
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  const overflowing = (selector) =>
    page.locator(selector).evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth + 1).length);

  it('draws every sort of chart, and loads nothing', async () => {
    const captions = (await page.locator('figcaption').allTextContents()).join('\n');
    for (const chart of [
      /unit: \d+%/,
      /^curveSVG/m,
      /Achieved against desired/,
      /distance from the goals \(lower is better/,
      /Convergence/,
      /Pareto front/,
      /strength against fixed opponents/,
    ])
      assert.match(captions, chart);
    assert.equal(await page.locator('svg text', { hasText: 'Mine' }).count(), 1);
    assert.deepEqual([requests.length, errors], [1, []]);
  });

  it("keeps users' text as text", async () => {
    for (const name of NAMES) {
      for (const place of ['td', 'svg text'])
        assert.ok((await page.locator(place).allTextContents()).includes(name), `${name} in ${place}`);
    }
    assert.equal(await page.locator('main b, main script').count(), 0);
  });

  it("sorts a sweep's table by keyboard", async () => {
    const table = output('Sweep').locator('table', { hasText: 'These settings, over all params' });
    for (const first of ['0.1', '0.9']) {
      await table.getByRole('button', { name: 'mutation' }).press('Enter');
      assert.equal(await table.locator('tbody td').nth(1).textContent(), first);
    }
  });

  it('calls a front a trade-off, and lets any point be chosen, seen, copied and explained', async () => {
    const view = output('Front');
    await view.getByText('This is a trade-off').waitFor();
    assert.doesNotMatch(await view.textContent(), /Winner/);
    // `best` is the point with the most fun less cost.
    const gains = front.map((x) => x - x * x);
    await view
      .getByText(`Point ${gains.indexOf(Math.max(...gains)) + 1}, on fresh trials`)
      .first()
      .waitFor();
    const list = view.getByRole('combobox', { name: 'Choose a point' });
    async function copied(button, wanted) {
      await view.getByRole('button', { name: button }).press('Enter');
      await until(async () => (await page.evaluate(() => navigator.clipboard.readText())) === wanted, wanted);
    }
    const last = front.length - 1;
    assert.ok(front.length > 6 && Math.abs(front[await list.inputValue()] - 0.6) < 0.1, 'it opens on a middling point');
    await list.press('End');
    await list.press('ArrowUp');
    await copied(`Copy the point ${last} as JSON`, JSON.stringify(front[last - 1]));
    await view.locator('.chooser svg .mark-symbol.role-mark').last().locator('path').last().click();
    await view
      .locator('.chosen th', { hasText: `Point ${last + 1}` })
      .first()
      .waitFor();
    await view.getByRole('button', { name: 'Make an explain cell' }).press('Enter');
    await until(async () => (await clipboard()).includes(`}), ${front[last]});`));
  });

  it('opens each output with its answer, and folds its details', async () => {
    assert.equal(foldedAtFirst, 7);
    const order = await output('Odd')
      .locator('p, table, figure')
      .evaluateAll((all) => all.map((one) => one.localName));
    assert.deepEqual(order.slice(0, 5), ['p', 'p', 'table', 'p', 'figure']);
    assert.deepEqual(shownAtFirst, ['constructor', 'id: median 123457']);
    assert.equal(await page.locator('.ga-run > details > div > p.answer:first-child').count(), 7);
  });

  it('says on the button that it has copied, and the next click is not lost', async () => {
    const tools = output('Odd').locator('.tools').first();
    await tools.scrollIntoViewIfNeeded();
    const next = await tools.getByText('Save', { exact: true }).boundingBox();
    await tools.getByText('Copy TypeScript').click();
    await tools.getByText('✓ Copied').waitFor();
    assert.deepEqual(await tools.getByText('Save', { exact: true }).boundingBox(), next);
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      tools.getByText('Save', { exact: true }).click(),
    ]);
    assert.deepEqual([download.suggestedFilename(), await tools.getByText('✓ Copied').count()], ['winner.json', 0]);
  });

  it('copies code that runs as it is pasted', async () => {
    await output(NAMES[1]).getByRole('button', { name: 'Make an explain cell' }).press('Enter');
    await until(async () => (await clipboard()).includes('explain(game'));
    const code = await clipboard();
    assert.match(code, /^import \{ explain \} from 'ga-run';\n\nawait explain\(game, /);
    const start = EVERYTHING.slice(0, EVERYTHING.indexOf('// %% Sweep'));
    user.write('b.ga-run', `${start}\n// %% Pasted\n${code}\n`);
    assert.deepEqual(
      (await user.json('b.ga-run')).results.map(({ kind }) => kind),
      ['evolve', 'explain'],
    );
  });

  it('draws a curve as a curve', async () => {
    const row = output(NAMES[1]).locator('tr', { has: page.getByText('curve', { exact: true }) });
    assert.equal((await row.locator('polyline').getAttribute('points')).split(' ').length, 33);
    assert.doesNotMatch(await output(NAMES[1]).textContent(), /slope|\[\]/);
  });

  it("names a chart's file after its title, or else its axes", async () => {
    const names = [];
    for (const figure of [
      output('Duel').locator('figure'),
      page.locator('figure.own', { hasText: 'Layers' }),
      page.locator('figure.own', { hasText: 'Mine' }),
    ]) {
      const [download] = await Promise.all([page.waitForEvent('download'), figure.first().getByText('CSV').click()]);
      names.push(download.suggestedFilename());
    }
    assert.deepEqual(names, [
      "The champion's strength against fixed opponents, from the first generation.csv",
      'Layers.csv',
      'Mine.csv',
    ]);
  });

  it('gives an objective on sd or a percentile its sentence, its value and its front', async () => {
    const view = output('Steady');
    await view
      .getByText(/range in the standard deviation of time from [\d.]+ to [\d.]+ and the 10th percentile of fun from/)
      .waitFor();
    const { genome } = steady[await view.getByRole('combobox').inputValue()];
    const sd = await view.locator('.chosen tr', { hasText: 'deviation of time' }).locator('td').nth(2).textContent();
    assert.ok(Math.abs(parseFloat(sd) / genome - 1) < 0.35, `${sd} for ${genome}`);
    const [names, ...lines] = await saved(view.locator('.chooser figure'), 'CSV');
    assert.deepEqual(names.slice(0, 5), [
      'Genome',
      ...['', ', from', ', to'].map((end) => `the standard deviation of time${end}`),
      'the 10th percentile of fun',
    ]);
    assert.equal(lines.length, steady.length);
    lines.forEach((line, i) => assert.ok(Math.abs(line[4] - (steady[i].genome - 0.128)) < 0.1));
  });

  it("saves what a chart's tooltips say, and a picture with its title", async () => {
    await output('Odd').locator('vscode-text-field input').fill('toString');
    const [names, ...lines] = await saved(output('Odd').locator('figure', { hasText: 'toString: ' }), 'CSV');
    assert.deepEqual(
      [names, lines[0].slice(0, 2)],
      [
        ['Generation', 'toString', 'Share'],
        [0, 'constructor'],
      ],
    );
    assert.deepEqual([lines[0][2] + lines[1][2], lines.at(-1)[0]], [1, 59]);
    assert.deepEqual(await saved(page.locator('figure.own', { hasText: 'Layers' }), 'CSV'), [
      ['at.x', 'Speed'],
      [1, 2],
      [3, 4],
    ]);
    assert.match(
      await saved(output('Front').locator('.chooser figure'), 'SVG'),
      /^<svg.*>Trade-offs \(Pareto front\)<\/text>/s,
    );
  });

  it('draws every trait, whatever its name and however many its digits', async () => {
    const view = output('Odd');
    const filter = (text) => view.locator('vscode-text-field input').fill(text);
    await filter('');
    await view.locator('figcaption', { hasText: 'id: median 123457' }).waitFor();
    await filter('kind');
    await view.locator('.role-legend-label', { hasText: 'fire' }).waitFor();
    const legend = await view.locator('figure', { hasText: 'kind: ' }).locator('.role-legend-label').allTextContents();
    assert.deepEqual(legend, ['A challenge for pla…fire', 'A challenge for pla…ice']);
    await filter('constructor');
    await view
      .locator('figure', { hasText: 'constructor: median' })
      .locator('.mark-line path')
      .first()
      .waitFor({ state: 'attached' });
    await filter('[149]');
    await view.locator('figcaption', { hasText: 'many[149]' }).waitFor();
  });

  it('keeps the axis of a win ratio from 0 to 100%, with two seeds', async () => {
    const labels = await output('Seeds').locator('figure').first().locator('.role-axis-label text').allTextContents();
    assert.ok(labels.length > 4 && labels.every((label) => /^(\d?\d|100)%$/.test(label)), String(labels));
  });

  it('gives a verdict in a table a sign and a colour', async () => {
    const cell = output(NAMES[1]).locator('td:has(.met), td:has(.missed), td:has(.unsure)').first();
    const [sign, colour] = await cell.evaluate((one) => [
      getComputedStyle(one.firstChild, '::before').content,
      getComputedStyle(one).backgroundColor,
    ]);
    assert.match(sign, /[✓✗?]/);
    assert.notEqual(colour, 'rgba(0, 0, 0, 0)');
  });

  it('holds its images, and marks whatever it leaves out', async () => {
    assert.equal(await page.getByAltText('Map').evaluate((image) => image.naturalWidth), 7);
    await page.getByText('The image lost.png is left out: there is no such file.').waitFor();
    await page.getByText('planted.png is left out: a report loads nothing from elsewhere.').waitFor();
    assert.deepEqual(await page.getByText('Not recorded').allTextContents(), [
      "Not recorded: this cell's printed text. Run it to see all.",
    ]);
  });

  it('hides no column in a wide window, and no row or column in print', async () => {
    await page.setViewportSize({ width: 2200, height: 800 });
    const table = page.locator('table', { hasText: 'measure_13' });
    await until(() => table.evaluate((one) => one.className === '' && one.offsetWidth > 960));
    assert.equal(await overflowing('.scroll'), 0);
    const isCut = () => table.evaluate(({ parentElement: box }) => box.scrollHeight > box.clientHeight + 1);
    assert.equal(await isCut(), true);
    await page.emulateMedia({ media: 'print' });
    await page.evaluate(() => dispatchEvent(new Event('beforeprint')));
    assert.deepEqual([await isCut(), await table.getAttribute('class')], [false, 'stacked']);
    await page.emulateMedia({ media: 'screen' });
  });

  it('fits a window of 390 px, verdicts and all', async () => {
    await page.setViewportSize({ width: 390, height: 800 });
    await until(async () => (await overflowing('html, figure:not(.own) .canvas, .scroll')) === 0);
  });

  describe("in the editor's renderer", () => {
    let bare;
    const asked = [];
    const draw = (...blocks) =>
      bare.evaluate(
        (view) =>
          window.renderer.renderOutputItem({ id: 'one', json: view.valueOf.bind(view) }, document.querySelector('div')),
        { blocks },
      );
    before(async () => {
      bare = await browser.newPage();
      await bare.goto(pathToFileURL(project({ 'bare.html': '<div></div>' }).path('bare.html')).href);
      await bare.evaluate(
        async (source) => {
          const { activate } = await import(URL.createObjectURL(new Blob([source], { type: 'text/javascript' })));
          window.renderer = activate({});
        },
        readFileSync(`${ROOT}/dist/renderer.js`, 'utf8'),
      );
      bare.on('request', (request) => asked.push(request.url()));
    });

    it('keeps what was chosen while an output is updated', async () => {
      const chooser = (step, ...keys) => ({
        type: 'chooser',
        title: 'Cells',
        charts: [
          {
            title: 'Map',
            spec: { data: { name: 'rows' }, mark: 'bar', encoding: { x: { field: 'pick' } } },
            rows: keys.map((pick) => ({ pick })),
          },
        ],
        groups: keys.map((key) => ({ key, name: key, blocks: [{ type: 'text', text: `${key} at ${step}` }] })),
      });
      await draw(chooser(1, 'b', 'c'));
      await bare.locator('path[aria-label="pick: c"]').click();
      await draw(chooser(2, 'a', 'b', 'c'));
      assert.deepEqual(
        [await bare.locator('pre').textContent(), await bare.getByRole('combobox').inputValue()],
        ['c at 2', 'c'],
      );
    });

    it('lets a recorded spec load, link to and run nothing', async () => {
      const url = 'http://127.0.0.1:9/planted';
      const layer = [
        { mark: { type: 'image', width: 9, height: 9 }, encoding: { url: { field: 'image' } } },
        {
          mark: { type: 'point', size: 900, tooltip: { content: 'data' }, cursor: `url(${url}), auto` },
          encoding: { href: { field: 'image' } },
        },
      ];
      const params = [
        { name: 'a', bind: { input: 'image', src: url } },
        { name: 'b', value: 1, bind: { input: 'range', onfocus: 'window.ran = 1', style: `background: url(${url})` } },
      ];
      await draw({ type: 'spec', spec: { data: { values: [{ image: url }] }, params, layer } });
      await bare.locator('.own .mark-symbol path').click({ force: true });
      await bare.locator('#vg-tooltip-element.visible', { hasText: url }).waitFor();
      await bare.getByRole('slider').focus();
      assert.deepEqual(
        [asked, await bare.evaluate(() => window.ran), await bare.locator('img, a').count()],
        [[], undefined, 0],
      );
    });
  });
});

describe('the code that a report copies', () => {
  it('names no problem where the notebook does not show which it is', async () => {
    const { json, run, read } = project({
      'a.ga-run': notebook({
        Games:
          'const [easy, hard] = [1, 2].map((n) => problem({ genome: gene.bool(), deterministic: true, fitness: () => n }));',
        Plain: 'await measure(easy, [true]);\nawait measure(hard, [true]);',
        Loop: 'for (const game of [easy, hard]) await measure(game, [false]);',
        Mixed: 'const later = () => evolve(hard, { budget: 50 });\nawait evolve(easy, { budget: 50 });\nawait later();',
      }),
    });
    await json('a.ga-run');
    await run('report', 'a.ga-run');
    const origins = [...read('a.report.html').matchAll(/&quot;origin&quot;:\{(?:&quot;problem&quot;:&quot;(\w+))?/g)];
    assert.deepEqual(
      origins.map(([, name]) => name),
      ['easy', 'hard', undefined, undefined, undefined, undefined],
    );
  });
});
