// What a sweep's output answers.
import assert from 'node:assert/strict';
import { createRng, gene, maximize, problem, sweep, target } from 'ga-run';
import { reportView } from '../../src/views/report-view.ts';
import { rankingOf } from '../../src/views/sweep/ranking.ts';
import { viewText } from '../../src/views/text.ts';
import { reported } from '../support/reported.ts';
import { assertShare } from '../support/tiers.ts';

const viewOf = async (work) => reportView(await reported(work), { name: 'It' });
const sentencesOf = ({ blocks }) => blocks.flatMap(({ type, text }) => (type === 'sentence' ? text : []));

/** Its level is at most 0.8, and takes many generations to hit. */
const dial = problem({
  genome: gene.array(gene.real(0, 0.8), 4),
  params: { ratio: 0.5 },
  deterministic: true,
  fitness: (values) => ({ level: Math.max(...values), spread: Math.max(...values) - Math.min(...values) }),
  goal: ({ ratio }) => ({ level: target(ratio, { within: 0.01 }), spread: target(0, { within: 0.02 }) }),
});

describe('the output of a sweep', () => {
  it('names one choice over all params, what makes no difference, and what is out of reach', async () => {
    const over = { generations: [2, 150], elitism: [1, 2], params: { ratio: [0.3, 0.6, 0.95] } };
    const view = await viewOf(() => sweep(dial, { algorithm: 'ga', population: 30, over }));
    const [first, ...rest] = sentencesOf(view);
    assert.equal(first, 'Set generations to 150. That does best over the 2 values of "ratio" that were met.');
    assert.match(rest[0], /^Out of reach: ratio 0.95\./);
    assert.ok(rest.includes('With generations 150, elitism makes no clear difference.'));
    const unmet = viewText(view)
      .split('\n')
      .filter((line) => / 0 of 5 /.test(line));
    assert.ok(unmet.length >= 8 && unmet.every((line) => line.includes('never met')));
  });

  it('says that settings make no difference where they make none', async () => {
    const easy = problem({ genome: gene.int(1, 3), deterministic: true, fitness: (x) => x });
    const view = await viewOf(() =>
      sweep(easy, { algorithm: 'ga', generations: 5, over: { population: [10, 20], mutation: [0.2, 0.5] } }),
    );
    assert.equal(sentencesOf(view)[0], 'population and mutation make no clear difference.');
  });

  it('takes a choice that happened never to be met for no finding', async () => {
    const coin = problem({
      genome: gene.real(1, 10),
      fitness: (x, { rng }) => ({ won: rng.normal(5, 2) > x }),
      goal: { won: target(0.5, { within: 0.05 }) },
    });
    const report = await reported(() => sweep(coin, { over: { population: [20, 21] }, seeds: 3, budget: 400 }));
    report.points.forEach(({ runs }, p) =>
      runs.forEach((run, seed) => (run.verdict = p === 1 && seed > 0 ? 'met' : 'unsure')),
    );
    const [first, , third] = sentencesOf(reportView(report, { name: 'It' }));
    assert.deepEqual(
      [first, third],
      ['population makes no clear difference.', 'population 20 seldom or never met the goals, which may be luck too.'],
    );
  });

  it('gives the whole range of the points that have a value', async () => {
    const game = problem({
      genome: gene.real(0, 1),
      params: { on: 1 },
      fitness: (_, { params }) => ({ t: params.on || undefined, u: 1 }),
      goal: { t: maximize() },
    });
    const view = await viewOf(() => sweep(game, { over: { params: { on: [3, 0, 1, 2] } }, seeds: 2, budget: 300 }));
    assert.equal(
      sentencesOf(view)[0],
      "The winners' t ranges from 1 for on 1 to 3 for on 3. It has no value at 1 point.",
    );
  });

  it('recommends nothing where no run met its goals', async () => {
    const view = await viewOf(() =>
      sweep(dial, { algorithm: 'ga', generations: 3, params: { ratio: 0.95 }, over: { population: [4, 8] } }),
    );
    assert.equal(sentencesOf(view)[0], 'No choice of settings met the goals.');
    assert.doesNotMatch(viewText(view), /Set |Use |may be as good/);
  });

  it('draws win ratios in two colours about an even match', async () => {
    const fight = problem({
      genome: gene.bool(),
      params: { ours: 1, theirs: 1 },
      fitness: (_, { params, rng }) => ({ won: rng.chance(params.ours / (params.ours + params.theirs)) }),
      goal: { won: maximize() },
    });
    const view = await viewOf(() =>
      sweep(fight, { budget: 400, seeds: 2, over: { params: { ours: [1, 3], theirs: [1, 3] } } }),
    );
    const [{ spec }] = view.blocks.find(({ type }) => type === 'charts').charts;
    const { field, scale } = spec.layer[0].encoding.color;
    assert.deepEqual(
      [field, scale.range[scale.domain.indexOf(0.5)], scale.range[0], scale.range.at(-1)],
      ['value', '#f4f4f4', '#e8833a', '#4a9bd4'],
    );
  });
});

describe("a sweep's ranking", () => {
  /** Three populations by two mutations by three ratios, whose runs differ by luck and by `effect`. */
  function madeUp(rng, seeds, effect) {
    const axes = Object.entries({ population: [0, 1, 2], mutation: [0, 1], 'params.ratio': [0, 1, 2] }).map(
      ([name, values]) => ({ name, values }),
    );
    const places = axes.reduce((all, { values }) => all.flatMap((at) => values.map((value) => [...at, value])), [[]]);
    const runOf = (at) => ({ standing: Math.abs(rng.normal(0, 1)) + effect(at), verdict: 'none' });
    const points = places.map((at) => ({ at, runs: Array.from({ length: seeds }, () => runOf(at)) }));
    return rankingOf({ axes, points, yardstick: { kind: 'goal', better: 'lower' } });
  }
  const rankings = (seeds, effect) => Array.from({ length: 100 }, (_, i) => madeUp(createRng(i), seeds, effect));

  for (const seeds of [3, 5, 12])
    it(`seldom finds a difference in luck alone, with ${seeds} seeds`, () => {
      const finds = ({ telling, exceptions, choices }) =>
        telling.length + exceptions.length > 0 || choices.some(({ rank }) => rank === 'worse');
      assertShare(rankings(seeds, () => 0).map(finds), { most: 0.07 });
    });

  it('finds the one setting that matters', () => {
    const isRight = ({ telling, choices }) => telling.join() === '0' && choices[0].points[0].at[0] === 1;
    assertShare(rankings(5, ([population]) => (population === 1 ? 0 : 1)).map(isRight), { least: 0.85 });
  });
});
