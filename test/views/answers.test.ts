// What each output opens with, and what it shows before anything is unfolded.
import assert from 'node:assert/strict';
import {
  atLeast,
  atMost,
  between,
  duel,
  evolve,
  explain,
  explore,
  gene,
  matchups,
  maximize,
  measure,
  patch,
  perCase,
  problem,
  sweep,
  target,
} from 'ga-run';
import { panelOf } from '../../src/views/explain/panel.ts';
import { genomeAt, measureOptions } from '../../src/views/explain/what-if.ts';
import { reportView } from '../../src/views/report-view.ts';
import { viewText } from '../../src/views/text.ts';
import { reported } from '../support/reported.ts';

const viewOf = async (work) => reportView(await reported(work), { name: 'It' });
const blocksOf = ({ blocks }, wanted) => blocks.filter(({ type }) => type === wanted);
const chartsOf = (view) => blocksOf(view, 'charts').flatMap(({ charts }) => charts);
const answerOf = ({ blocks: [first] }) => first.isAnswer && first.text;

const boss = problem({
  genome: gene.object({ idle: gene.int(0, 9), hp: gene.int(0, 100) }),
  baseline: { idle: 0, hp: 10 },
  fitness: ({ hp }, { rng }) => ({ won: rng.chance(1 - hp / 100) }),
  goal: { won: target(0.4, { within: 0.05 }) },
});

describe('the output of a search', () => {
  it('answers in a sentence, and shows its fitness and its traits, the one that matters first', async () => {
    const view = await viewOf(() => evolve(boss, { budget: 10_000 }));
    assert.match(answerOf(view), /^The winner, with idle \d and hp (5[5-9]|6[0-5]), meets its goal\.$/);
    assert.match(viewText(view), /The baseline misses its goal: won is (8|9)\d/);
    assert.deepEqual(
      chartsOf(view).map(({ title }) => title),
      ['won'],
    );
    assert.deepEqual(
      blocksOf(view, 'traits')[0].traits.map(({ name }) => name),
      ['hp', 'idle'],
    );
  });

  it("names a list's traits in words", async () => {
    const genome = gene.list(gene.object({ damage: gene.int(1, 9) }), { min: 1, max: 4 });
    const squad = problem({ genome, deterministic: true, fitness: ({ length }) => length });
    const [{ traits }] = blocksOf(await viewOf(() => evolve(squad, { budget: 300 })), 'traits');
    assert.deepEqual(
      traits.map(({ name }) => name),
      ['number of items', 'damage of each item'],
    );
  });

  it("draws a duel's champions as getting stronger when they do", async () => {
    const genome = gene.array(gene.real(0, 1), 12);
    const power = (values) => values.reduce((a, b) => a + b);
    const league = duel({ genome, match: (a, b, { rng }) => Number(rng.normal(power(a) - power(b), 3) > 0) });
    const view = await viewOf(() => evolve(league, { population: 16, generations: 25, trials: 4 }));
    const [{ title, rows }] = chartsOf(view);
    const winsOf = (some) => power(some.map(({ value }) => value)) / some.length;
    assert.match(title, /against fixed opponents/);
    assert.ok(winsOf(rows.slice(-6)) > winsOf(rows.slice(0, 3)) + 0.1);
    assert.match(answerOf(view), /^Against fixed opponents, the champion's wins went from \d+% .* It got stronger\.$/);
  });

  it('gives one count of the trials that a verdict would take, the same as it warned of at first', async () => {
    const [warn, warned] = [console.warn, []];
    console.warn = (text) => warned.push(text);
    const view = await viewOf(() => evolve(boss, { budget: 300 })).finally(() => (console.warn = warn));
    const countsIn = (text) =>
      [...text.matchAll(/(?:about|at least) ([\d,]+) (?:fresh )?trials/g)].map(([, count]) => count);
    assert.deepEqual([countsIn(viewText(view)), countsIn(warned.join())], [['2,100'], ['2,100']]);
  });
});

describe('a band with an open end', () => {
  it('is seen in the chart of a figure that misses it, within what a share can be', async () => {
    for (const [won, hp, ends] of [
      [atMost(0.6), 20, [0.54, 0.6]],
      [atMost(0.05), 20, [0, 0.05]],
      [atLeast(0.95), 80, [0.95, 1]],
    ]) {
      const game = problem({ ...boss, goal: { won } });
      const [{ rows }] = chartsOf(await viewOf(() => measure(game, [{ idle: 0, hp }], { trials: 2000 })));
      const { from, to } = rows.find(({ part }) => part === 'band');
      assert.ok(Math.abs(from - ends[0]) < 0.01 && to === ends[1], `${from} to ${to}`);
    }
  });
});

describe('a metric that only some trials report', () => {
  const seconds = (_, { rng }) => ({ seconds: rng.chance(1 / 7) ? rng.normal(40, 2) : undefined });
  const game = problem({ genome: gene.bool(), fitness: seconds, goal: { seconds: between(30, 50, { of: 'p50' }) } });

  it('says so beside its verdict, also where it is the only one', async () => {
    for (const work of [
      () => measure(game, [true], { trials: 1400 }),
      () => evolve(game, { budget: 4000, confirm: 1400 }),
    ])
      assert.match(
        viewText(await viewOf(work)),
        /the median of seconds is [\d.]+ \(.*, from only the \d{3} of 1,400 trials that report it\), wanted 30 to 50: met/,
      );
  });

  it('says so in a sweep, and among many goals', async () => {
    assert.match(
      viewText(await viewOf(() => sweep(game, { over: {}, seeds: 2, budget: 2000 }))),
      /Only about 1\d% of the trials report seconds/,
    );
    const goal = { seconds: perCase(between(30, 50)) };
    const many = problem({ genome: gene.bool(), cases: [1, 2, 3, 4, 5, 6, 7], fitness: seconds, goal });
    const { blocks } = await viewOf(() => measure(many, [true]));
    assert.ok(blocks.some(({ text }) => /from only the \d+ of 1,000 trials/.test(text)));
  });

  it('does not say so of trials that failed', async () => {
    const fitness = (_, { rng }) => (rng.chance(0.05) ? assert.fail() : { won: rng.chance(0.5) });
    const frail = problem({ genome: gene.bool(), fitness, goal: { won: between(0.2, 0.8) } });
    assert.doesNotMatch(viewText(await viewOf(() => evolve(frail, { budget: 2000, onError: 'skip' }))), /report it/);
  });

  it('does not say so where all report it', async () =>
    assert.doesNotMatch(viewText(await viewOf(() => measure(boss, [{ idle: 0, hp: 60 }]))), /only/));
});

describe('the output of measure', () => {
  const genomes = [10, 60].map((hp) => ({ idle: 0, hp }));

  it('says which genome meets the goal, and draws them against it', async () => {
    const view = await viewOf(() => measure(boss, genomes, { trials: 5000, labels: ['Old', 'New'] }));
    assert.equal(answerOf(view), 'New meets the goal, and no other does.');
    assert.deepEqual(
      chartsOf(view)[0].rows.map(({ part, name }) => `${part} ${name}`),
      ['band Old', 'figure Old', 'band New', 'figure New'],
    );
  });

  it('picks the best by an objective only among those that meet their bands', async () => {
    const game = problem({
      genome: gene.int(1, 9),
      deterministic: true,
      fitness: (x) => ({ x, gold: 10 * x }),
      goal: { x: between(1, 5), gold: maximize() },
    });
    assert.match(
      viewText(await viewOf(() => measure(game, [2, 4, 9]))),
      /Of those that meet the goal, gold is highest for Genome 4,/,
    );
  });

  it('calls no genome clearly ahead of its twin', async () => {
    const most = { ...boss, goal: { won: maximize() } };
    assert.match(answerOf(await viewOf(() => measure(most, genomes))), /highest for Genome 1, at \d.* clearly ahead/);
    assert.match(
      answerOf(await viewOf(() => measure(most, [genomes[0], { idle: 1, hp: 10 }]))),
      /Genome 2 may do as well/,
    );
  });
});

describe('patch notes', () => {
  it('never print a change as none', async () => {
    const fitness = (hp, { rng }) => ({ time: rng.normal(1000 + hp / 5, 0.1) });
    const { notes } = await patch(
      problem({ genome: gene.int(0, 20), baseline: 1, fitness, goal: { time: atLeast(1000.5) } }),
    );
    assert.match(notes, /time was 1,000, and is now 1,00[1-4]\./);
  });

  it('tell players what changed and how the unit fares, and stand in the output', async () => {
    const units = [120, 100, 100, 100].map((health, i) => ({ name: ['Ogre', 'Elf', 'Imp', 'Ent'][i], health }));
    const roster = matchups({
      units,
      tune: { health: gene.int(50, 200) },
      match: (a, b, { rng }) => rng.chance(1 / (1 + (b.health / a.health) ** 3.2)),
      goal: { overall: between(0.45, 0.55) },
    });
    let notes;
    const view = await viewOf(async () => ({ notes } = await patch(roster, { budget: 60_000 })));
    assert.match(
      notes,
      /^# Patch notes\n\n- Ogre: health 120 → 10\d\. It was winning 6[2-6]% of its fights, and now wins 5[0-4]%\.\n/,
    );
    assert.doesNotMatch(notes, /band|goal|trial/);
    assert.equal(answerOf(view), 'With 1 edit, the roster meets all 4 goals.');
    assert.equal(blocksOf(view, 'notes')[0].markdown, notes);
  });
});

describe("a bank's map", () => {
  it('says in each square what it holds, with no legend', async () => {
    const game = problem({ genome: gene.real(0, 1), deterministic: true, fitness: (x) => ({ size: x }) });
    const view = await viewOf(() => explore(game, { across: { size: [0, 1 / 3, 1, 2, 3] }, budget: 2000 }));
    const [{ rows, spec }] = blocksOf(view, 'chooser')[0].charts;
    assert.deepEqual([rows[0].column, rows[0].label, rows[3].label], ['0 to under 0.3333', '✓ 1 of 1', 'out of reach']);
    assert.equal(spec.layer[0].encoding.color.legend, null);
  });
});

describe("the sliders' Measure cell", () => {
  const narrow = { ...boss, goal: { won: target(0.4, { within: 0.02 }) } };
  const lengthy = problem({
    genome: boss.genome,
    fitness: ({ hp }, { rng }) => ({ seconds: rng.normal(hp, 30) }),
    goal: { seconds: atLeast(59) },
  });

  for (const [name, game] of Object.entries({ 'a narrow band': narrow, 'a noisy number': lengthy }))
    it(`asks for enough trials to settle ${name}, where the default does not`, async () => {
      const panel = JSON.parse(
        JSON.stringify(panelOf(await reported(() => explain(game, { idle: 0, hp: 60 }, { budget: 60_000 })))),
      );
      const values = panel.sliders.map(({ value }) => value);
      const verdicts = (options) =>
        Promise.all(
          [1, 2, 3, 4, 5, 6].map(
            async (seed) => (await measure(game, [genomeAt(panel, values)], { ...options, seed }))[0].verdict,
          ),
        );
      const met = async (options) => (await verdicts(options)).filter((verdict) => verdict === 'met').length;
      assert.ok((await met(measureOptions(panel, values))) >= 5);
      assert.ok((await met({})) <= 3);
    });
});
