// What an edit plays again: all that it can affect, and little else.
import assert from 'node:assert/strict';
import { parse } from 'acorn';
import { analyze } from 'eslint-scope';
import fc from 'fast-check';
import { installHost } from '../../src/host/current-host.ts';
import { plainHost } from '../../src/host/plain-host.ts';
import * as library from '../../src/index.ts';
import { createKeyMaker } from '../../src/kernel/keys/keys.ts';
import { createRng } from '../../src/numeric/rng.ts';
import { notebook, project } from '../support/project.ts';
import { isAll, itInAll } from '../support/tiers.ts';
import { editedNotebooks, FILES } from './generated-notebooks.ts';
import { requireSameAsFresh } from './real-runs.ts';

function keysOf(text) {
  const keysOfCell = createKeyMaker();
  return text.split(/^\/\/ %%.*\n/m).map((code, cell) => {
    const options = { ecmaVersion: 2022, sourceType: 'module' };
    const tree = parse(code, { ...options, ranges: true });
    return { code, ...keysOfCell({ cell, code, tree, scopes: analyze(tree, options) }) };
  });
}

/** Runs a notebook on this thread with no cache, and gives each call's result by its key. */
async function resultsByKey(text) {
  const cells = keysOf(text);
  const [made, results] = [[], new Map()];
  let [cell, site] = [0, undefined];
  // A site notes itself once its arguments have been worked out.
  const marked = cells.map(({ code, sites }, i) => {
    const mark = (rest, { offset, id }) => `${rest.slice(0, offset)}at(${id}, ${rest.slice(offset).replace('(', ')(')}`;
    return `enter(${i});${sites.reduceRight(mark, code)}`;
  });
  const files = Object.keys(FILES).filter((name) => text.includes(name));
  const body = [...files.map((name) => FILES[name].replaceAll('export ', '')), ...marked]
    .join('\n')
    .replace(/(?<=^|;)import .*/gm, '');
  const at =
    (id, call) =>
    (...given) => {
      site = cells[cell].sites.find((one) => one.id === id);
      const result = call(...given);
      site = undefined;
      return result;
    };
  installHost({
    ...plainHost,
    show: (value) => void JSON.stringify(value),
    async call(call) {
      const [own, key] = [site, site ?? cells[cell].key];
      const value = await plainHost.call(call);
      const needed = made.filter(({ id }) => !key || id === undefined || key.needs.includes(id)).map((one) => one.json);
      const code = key?.hash ?? cells.slice(0, cell + 1).map((one) => one.code);
      made.push({ id: own?.id, json: JSON.stringify(value) });
      // Unlike the kernel's key, this leaves out the options, as the test for a stale record does.
      results.set(JSON.stringify([code, needed, files]), made.at(-1).json);
      return value;
    },
  });
  const { random } = Math;
  const rng = createRng(1);
  Math.random = () => rng.float();
  const names = { ...library, at, enter: (i) => (cell = i) };
  const run = new (async () => {}).constructor(...Object.keys(names), `'use strict';${body}`);
  await run(...Object.values(names)).finally(() => ((Math.random = random), installHost(plainHost)));
  return results;
}

describe('the key of a call', () => {
  it('is the same after an edit only if its result is, on thousands of generated notebooks', async function () {
    this.timeout(600_000);
    const seen = { same: 0, changed: 0 };
    const property = fc.asyncProperty(editedNotebooks, async ([before, after]) => {
      const [was, now] = [await resultsByKey(before), await resultsByKey(after)];
      for (const [key, result] of now) {
        if (was.has(key)) assert.equal(result, was.get(key));
        seen.same += Number(before !== after && was.has(key));
        seen.changed += Number(![...was.values()].includes(result));
      }
    });
    const numRuns = isAll ? 20_000 : 2000;
    await fc.assert(property, { seed: 1, numRuns, includeErrorInReport: true });
    assert.ok(seen.same > numRuns && seen.changed > numRuns / 10, JSON.stringify(seen));
  });

  it('gives a run from the cache, or from records, what --fresh gives', async function () {
    this.timeout(600_000);
    const pairs = fc.sample(editedNotebooks, { seed: 2, numRuns: isAll ? 30 : 4 });
    let reused = 0;
    for (const [i, pair] of pairs.entries()) reused += (await requireSameAsFresh(pair, i % 2 === 1)).reused;
    assert.ok(reused > 0);
  });

  const HEAD = `import { evolve, gene, measure, problem, show, target } from 'ga-run';
import { fight, units } from './game.js';
const usual = { seed: 2 };
const boss = (ratio) => problem({ genome: gene.int(1, 9), fitness: (hp) => fight(hp), goal: target(ratio, { within: 0.1 }) });
const game = problem({ genome: gene.int(1, 9), fitness: (hp) => fight(hp) });
`;
  const lastKey = (above) => keysOf(`${HEAD}${above}\nawait evolve(game, { ...usual });`)[0].sites.at(-1)?.hash;

  for (const harmless of [
    'const n = 3, table = { a: [1, n * 2] }, twice = table.a.map((x) => 2 * x);',
    'function helper() { return fight(1); }',
    "import { sweep } from 'ga-run';",
    'const other = problem({ ...game, cases: units, genome: gene.object({ hp: gene.int(1, 5) }) });',
    'await evolve(boss(0.6), { ...usual, budget: 300 });',
    'const run = await evolve(game); show([run.best.genome]); console.log(`${run.trials.toFixed(1)}`);',
    'const { best } = await evolve(game); await measure(game, [best.genome]);',
    'const fixed = Object.freeze({ a: 1 }), sorted = [2, 1].map((x) => x.toString()).sort();',
    'try { await measure(game, [1]); } catch (error) { console.log(error.message); }',
    'await evolve(problem({ genome: gene.bool(), fitness() { const own = { ...usual }; return own.seed++; } }));',
    'for (const seed of [1, 2]) await evolve(game, { seed });',
  ])
    it(`is blind to: ${harmless}`, () => assert.equal(lastKey(harmless), lastKey('')));

  it("is blind to another search's budget, even where that search is given what cannot be seen into", () => {
    const above = (trials) => `await measure(game, units, { trials: ${trials} });`;
    assert.equal(lastKey(above(1)), lastKey(above(2)));
    assert.notEqual(lastKey(above(1)), lastKey(''));
  });

  it('is the same once its result has a name', () => {
    const [bare, named] = ['', 'const run = '].map(
      (start) => keysOf(`${HEAD}${start}await evolve(game);`)[0].sites[0].hash,
    );
    assert.equal(bare, named);
  });

  for (const change of [
    'usual.seed = hp',
    'Object.assign(usual, { hp })',
    'const own = usual; own.seed++',
    'for (const one of units) one.hp = hp',
    'set(usual, hp)',
  ])
    it(`changes with another search's options, where that one's trials do: ${change}`, () => {
      const above = (budget) => `function set(one, to) { one.seed = to; }
await evolve(problem({ genome: gene.int(1, 9), fitness(hp) { ${change}; return hp; } }), { budget: ${budget} });`;
      assert.notEqual(lastKey(above(100)), lastKey(above(200)));
    });

  for (const doubtful of ['const n = units.length;', 'fight(1);', 'const r = Math.random();', 'eval("1");'])
    it(`changes with: ${doubtful}`, () => assert.notEqual(lastKey(doubtful), lastKey('')));
});

describe('an edit', () => {
  const GAME = 'const game = problem({ genome: gene.real(0, 1), fitness: (x, { rng }) => rng.normal(x, 1) });';

  it('of one search, or a new constant, leaves the others current and unplayed', async () => {
    const { json, edit, run } = project({
      'a.ga-run': notebook({
        One: `${GAME}\nconst run = await evolve(game, { budget: 200 });\nshow([run.best.genome]);\nawait measure(game, [0.5], { name: 'Beside', trials: 9 });`,
        Two: 'await measure(game, [run.best.genome], { trials: 9 });',
        Three: "await evolve(game, { budget: 100 }); show('done');",
      }),
    });
    await json('a.ga-run');
    edit('a.ga-run', '// %% One', '// %% New\nconst unused = 3;\n// %% One');
    assert.equal((await run('verify', 'a.ga-run')).code, 0);
    edit('a.ga-run', 'budget: 200', 'budget: 300');
    const { notebooks } = JSON.parse((await run('verify', 'a.ga-run', '--json')).stdout);
    assert.deepEqual(
      notebooks[0].records.map(({ status }) => status),
      ['stale', 'same', 'stale', 'same'],
    );
    assert.deepEqual(
      (await json('a.ga-run')).results.map(({ from }) => from),
      [undefined, 'cache', undefined, 'cache'],
    );
  });

  itInAll('that adds a call which reads a file leaves records that verify', async () => {
    const { json, edit, run } = project({
      'k.txt': '1',
      'a.ga-run': notebook({
        One: `import { readFileSync } from 'node:fs'; ${GAME}`,
        Two: 'await measure(game, [0], { trials: 9 });',
      }),
    });
    await json('a.ga-run');
    const reading =
      "await measure(problem({ genome: gene.bool(), fitness: () => +readFileSync('k.txt') }), [true], { trials: 2 });";
    edit('a.ga-run', '// %% Two', `${reading}\n// %% Two`);
    assert.equal((await json('a.ga-run')).results[1].cached, true);
    assert.equal((await run('verify', 'a.ga-run')).code, 0);
  });

  it('plays again where an import has replaced a function of the language', async () => {
    const { json, edit } = project({
      'count.js':
        'export let calls = 0; const { max } = Math; Math.max = (...all) => (calls += all[0] === 777, max(...all));',
      'a.ga-run': notebook({
        Game: "import { calls } from './count.js'; const game = problem({ genome: gene.bool(), deterministic: true, fitness: () => calls });",
        Use: 'show((await measure(game, [true]))[0].metrics.fitness.mean);',
      }),
    });
    await json('a.ga-run');
    edit('a.ga-run', '// %% Use', 'const most = Math.max(777, 1);\n// %% Use');
    assert.deepEqual((await json('a.ga-run')).shown, [1]);
  });
});
