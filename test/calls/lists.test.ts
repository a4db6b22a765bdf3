// Goals for lists and records, in every call.
import assert from 'node:assert/strict';
import {
  atLeast,
  atMost,
  between,
  check,
  each,
  evolve,
  explain,
  explore,
  follows,
  gene,
  maximize,
  measure,
  optimizer,
  patch,
  perCase,
  problem,
  sweep,
  target,
  wave,
} from 'ga-run';
import { chartData } from '../../src/views/chart-data.ts';
import { reportView } from '../../src/views/report-view.ts';
import { viewText } from '../../src/views/text.ts';
import { near } from '../support/numbers.ts';
import { reported } from '../support/reported.ts';

const line = (length, start, slope) => Array.from({ length }, (_, step) => start + slope * step);
const genome = gene.object({ start: gene.int(0, 100), wage: gene.int(0, 20), bow: gene.int(0, 100) });
const right = { start: 40, wage: 5, bow: 50 };
let played = 0;
function fitness({ start, wage, bow }, { rng, case: bonus = 0 }) {
  played++;
  const Bow = rng.chance(bow / 100);
  return {
    gold: line(12, start + bonus, wage).map((gold) => gold + rng.normal(0, 4)),
    picked: { Bow, Axe: !Bow },
    log: ['a note'],
  };
}
const goal = { gold: follows(line(12, 40, 5), { within: 4 }), picked: each(between(0.4, 0.6)) };
const shop = problem({ genome, baseline: { start: 40, wage: 9, bow: 90 }, fitness, goal });
const giving = (outcome, goal, more) =>
  problem({ genome: gene.int(0, 9), fitness: (x, { rng }) => outcome(rng, x), goal, ...more });
const measured = async (...given) => (await measure(giving(...given), [1]))[0];
const viewOf = async (work) => reportView(await reported(work), { name: 'It' });
const chartsOf = ({ blocks }) => blocks.flatMap((block) => block.charts ?? []);

function assertRight({ verdict, genome: { start, wage, bow }, goals }) {
  assert.equal(verdict, 'met');
  for (const step of [0, 11]) near(start + step * wage, 40 + step * 5, 4);
  near(bow, 50, 10);
  assert.equal(goals.length, 14);
}

describe('follows and each', () => {
  it('are met by evolve, whose trials count those that found the keys, within its budget', async () => {
    played = 0;
    const run = await evolve(shop, { budget: 6000 });
    assertRight(run.best);
    assert.ok(run.trials === played && played <= 6000, `${run.trials} and ${played}`);
    assertRight((await evolve(shop, { budget: 6000, after: run })).best);
  });

  it('are met by a patch of just the traits that are wrong', async () => {
    const { best, edits } = await patch(shop, { budget: 12_000 });
    assertRight(best);
    assert.deepEqual(
      edits.map(({ trait }) => trait),
      ['wage', 'bow'],
    );
    assert.ok(edits[1].needed.some(({ metric }) => metric === 'picked.Bow'));
  });

  it('are met on a list of 250 steps', async () => {
    const wanted = line(250, 40, 5);
    const long = problem({
      genome,
      fitness: ({ start, wage }, { rng }) => ({ gold: line(250, start, wage).map((gold) => gold + rng.normal(0, 9)) }),
      goal: { gold: follows(wanted, { within: 6 }) },
    });
    const { genome: found } = (await evolve(long, { budget: 1000 })).best;
    assert.equal(found.wage, 5);
    near(found.start, 40, 6);
  });

  it('are met without noise', async () => {
    const exact = problem({
      genome,
      deterministic: true,
      fitness: ({ start, wage, bow }) => ({
        gold: line(12, start, wage),
        picked: { Bow: bow / 100, Axe: 1 - bow / 100 },
      }),
      goal,
    });
    assertRight((await evolve(exact, { budget: 2000 })).best);
  });

  it('name each metric by its path, and play no more than measure was asked to', async () => {
    played = 0;
    const [{ metrics, samples }] = await measure(shop, [right], { trials: 500 });
    assert.deepEqual(Object.keys(metrics), [
      ...line(12, 0, 1).map((step) => `gold.${step}`),
      'picked.Bow',
      'picked.Axe',
    ]);
    near(metrics['gold.3'].mean, samples.reduce((all, { outcome }) => all + outcome.gold[3], 0) / 500, 1e-9);
    assert.equal(played, 500);
  });

  it('fail a check by the steps and keys that miss', async () => {
    assertRight(await check(shop, right));
    await assert.rejects(check(shop, { start: 28, wage: 7, bow: 90 }), ({ message }) => {
      assert.match(
        message,
        /gold is too low at steps 0 to 3; too high at steps 9 to 11; unsure at steps 4 and 8\. At its worst, gold\.0 /,
      );
      assert.match(message, /picked is too low for Axe; too high for Bow\./);
      return message.split('\n').length === 3;
    });
  });

  it('hold in each case, on any statistic, whichever is outside', async () => {
    const cases = { poor: 0, rich: 20 };
    const [{ goals }] = await measure(
      problem({
        genome,
        fitness,
        cases,
        goal: {
          gold: perCase({
            rich: follows([60, 65], { within: [1, 2], of: 'median' }),
            poor: follows([60], { within: 1 }),
          }),
          picked: each(perCase(atLeast(0.4))),
        },
      }),
      [right],
    );
    assert.deepEqual(
      goals.map((row) => [row.metric, row.case, row.of, row.verdict].join(' ')),
      [
        'gold.0 rich median met',
        'gold.1 rich median met',
        'gold.0 poor mean missed',
        'picked.Bow poor mean met',
        'picked.Bow rich mean met',
        'picked.Axe poor mean met',
        'picked.Axe rich mean met',
      ],
    );
  });

  it('are hunted where the cases are a gene', async () => {
    const builds = problem({
      genome: gene.int(0, 30),
      cases: gene.int(0, 50),
      fitness: (cap, { rng, case: build }) => ({
        damage: { Axe: rng.float(), Bow: (build === 50 ? cap : 1) + rng.float() },
      }),
      goal: { damage: perCase(each(atMost(10))) },
    });
    const [{ verdict, worst }] = await measure(builds, [20], { trials: 10_000 });
    assert.deepEqual([verdict, worst[0].input, worst[0].metric], ['missed', 50, 'damage.Bow']);
    const { best } = await evolve(builds, { budget: 40_000 });
    assert.deepEqual([best.verdict, best.genome < 10], ['met', true]);
  });

  it('are explained, and a path can be the bins of a bank', async () => {
    const { effects, ranges } = await explain(shop, right, { budget: 6000 });
    const { change } = effects.find(({ trait, to, metric }) => trait === 'wage' && to === 6 && metric === 'gold.7');
    near(change.mean, 7, 0.01);
    near(ranges.find(({ trait }) => trait === 'bow').high, 60, 4);
    const { niches } = await explore(
      { ...shop, goal: { picked: goal.picked } },
      { across: { 'gold.0': [0, 50, 100] } },
    );
    assert.deepEqual(
      niches.map(({ members: [{ genome }] }) => [genome.start >= 50, Math.abs(genome.bow - 50) <= 10]),
      [
        [false, true],
        [true, true],
      ],
    );
  });

  it('give a sweep the runs that evolve gives, and the worst key', async () => {
    let result;
    const { goals, points } = await reported(
      async () => (result = await sweep(shop, { over: { budget: [3000] }, seeds: 1 })),
    );
    const { digest, trials, best } = await evolve(shop, { budget: 3000 });
    assert.deepEqual([result.points[0].runs[0].digest, result.points[0].runs[0].trials], [digest, trials]);
    assert.equal(goals.at(-1).metric, 'picked.*');
    near(Math.abs(points[0].achieved.at(-1).mean - 0.5), Math.abs(best.metrics['picked.Bow'].mean - 0.5), 1e-9);
  });

  it('steer a wave, and an optimizer whose keys are named', async () => {
    const waves = wave({
      genome,
      play: (all, trial) => all.map((one) => fitness(one, trial)),
      goal: { picked: each(atLeast(0.3)) },
    });
    assert.equal((await evolve(waves, { trials: 20 })).best.goals.length, 2);
    assert.throws(() => optimizer(waves), /must know the keys/);
    const loop = optimizer({ genome: gene.int(0, 99), goal: { hp: each({ Ogre: maximize() }) } });
    for (let i = 0; i < 10; i++) loop.tell(loop.ask().map((Ogre) => ({ hp: { Ogre } })));
    assert.ok(loop.history.at(-1).champion > 95);
  });
});

describe('a list that ends early', () => {
  const dying = (rng) => ({ gold: line(rng.chance(0.25) ? 2 : 4, 10, 1).map((gold) => gold + rng.float()) });

  it('leaves its game out of the later steps, and says how many', async () => {
    const wanted = { gold: follows(line(4, 10.5, 1), { within: 0.2 }) };
    const { metrics, verdict } = await measured(dying, wanted);
    assert.deepEqual([verdict, metrics['gold.1'].trials], ['met', 1000]);
    near(metrics['gold.3'].trials, 750, 45);
    const text = viewText(await viewOf(() => measured(dying, wanted)));
    assert.ok(
      text.includes(
        `${1000 - metrics['gold.3'].trials} of 1,000 games ended before step 3, the earliest before step 2.`,
      ),
    );
  });

  it('is to be cut, and not played more, where it has no fixed end', async () => {
    const endless = (rng) => ({ gold: Array.from({ length: 1 - Math.log2(rng.float()) }, () => rng.float()) });
    const { advice } = await evolve(giving(endless, { gold: each(atMost(2)) }), { budget: 4000 });
    assert.ok(advice.length > 0 && advice.every(({ text }) => /cut the list/i.test(text)), JSON.stringify(advice));
  });

  it('is never met at a step that no game reaches', async () => {
    const wanted = { gold: follows(line(7, 10.5, 1), { within: 0.2 }) };
    assert.equal((await measured(dying, wanted)).verdict, 'unsure');
    assert.match(viewText(await viewOf(() => measured(dying, wanted))), /gold is given by no game at steps 4 to 6\./);
  });
});

describe('keys that come and go', () => {
  const picks = (missing) => (rng) => ({
    picks: { Axe: 1 + rng.float(), ...(rng.chance(0.05) ? { Bow: 1 + rng.float() } : missing) },
  });
  const wanted = { picks: each(atLeast(0.5)) };

  it('are not met where a missing key may mean none', async () => {
    const { verdict, goals, metrics } = await measured(picks({}), wanted);
    assert.deepEqual([verdict, goals[1].low < 0.1, metrics['picks.Bow'].mean > 1], ['unsure', true, true]);
    const { warnings } = await reported(() => measured(picks({}), wanted));
    assert.match(warnings[0], /Some games give no "Bow" in "picks"/);
  });

  it('are each judged by what the game gives for that very key', async () => {
    const others = [{ Ogre: undefined }, { Bow: 0 }];
    for (const other of others) {
      const sometimes = (rng) => picks(rng.chance(0.005) ? other : {})(rng);
      assert.equal((await measured(sometimes, { picks: each({ Bow: atLeast(0.5) }) })).verdict, 'unsure');
    }
  });

  it('are brought back by a patch whose baseline lacks one', async () => {
    const bought = (rng, x) => ({ picks: { Axe: 1 + rng.float(), ...(x > 5 && { Bow: 1 + rng.float() }) } });
    const { best } = await patch(giving(bought, wanted, { baseline: 2 }));
    assert.deepEqual([best.verdict, best.genome > 5], ['met', true]);
  });

  it('are not met by a hunt where some cases lack one', async () => {
    const fitness = (_, { rng, case: x }) => ({
      picks: { Axe: 1 + rng.float(), ...(x < 0.5 && { Bow: 1 + rng.float() }) },
    });
    const builds = problem({
      genome: gene.int(0, 1),
      cases: gene.real(0, 1),
      fitness,
      goal: { picks: perCase(wanted.picks) },
    });
    assert.notEqual((await measure(builds, [0], { trials: 10_000 }))[0].verdict, 'met');
  });

  it('are met where the goal holds either way', async () =>
    assert.equal((await measured(picks({}), { picks: each(atMost(3)) })).verdict, 'met'));

  it('count as the game says, with 0 or undefined', async () => {
    assert.equal((await measured(picks({ Bow: 0 }), wanted)).verdict, 'missed');
    assert.equal((await measured(picks({ Bow: undefined }), wanted)).verdict, 'met');
  });

  it('are judged though they first come after a search has begun', async () => {
    let calls = 0;
    const late = giving((rng) => ({ hp: { Imp: rng.float(), ...(++calls > 500 && { Ogre: 9 + rng.float() }) } }), {
      hp: each(atMost(2, { of: 'median' })),
    });
    const { result, goals } = await reported(() => evolve(late, { budget: 2000 }));
    assert.deepEqual(
      result.finalists[0].goals.map(({ metric, verdict }) => `${metric} ${verdict}`),
      ['hp.Imp met', 'hp.Ogre missed'],
    );
    assert.equal(goals.length, 2);
  });

  it('may come in a Map, and have any name', async () => {
    const { metrics } = await measured(
      () => ({
        hp: new Map([
          ['a.b', 1],
          ['__proto__', 2],
          ['constructor', 3],
        ]),
      }),
      { hp: each(atMost(5)) },
    );
    assert.deepEqual(
      Object.entries(metrics).map(([name, { mean }]) => `${name} ${mean}`),
      ['hp.a.b 1', 'hp.__proto__ 2', 'hp.constructor 3'],
    );
  });
});

describe('a wrong goal for a list or a record', () => {
  const outcome = (rng) => ({
    gold: [1, rng.float()],
    picks: { Fireball: 1 },
    won: true,
    empty: {},
    words: ['a'],
    ids: { [rng.float()]: 1 },
  });
  const REFUSED = [
    [{ gold: target(1, { within: 1 }) }, /a list for "gold".*Use follows.*each/],
    [{ picks: maximize() }, /a record for "picks".*Use each/],
    [{ won: each(atLeast(1)) }, /true for "won", where each needs a record or a list/],
    [{ picks: follows([1], { within: 1 }) }, /"picks", where follows needs a list/],
    [{ words: each(atLeast(1)) }, /"a" for "words.0", not a number/],
    [{ pick: each(atLeast(1)) }, /list or record "pick", which no trial gave\. Did you mean "picks"/],
    [{ picks: each({ Firebal: atLeast(1) }) }, /"picks.Firebal", which no trial gave\. Did you mean "Fireball"/],
    [{ empty: each(atLeast(1)) }, /"empty", which no trial gave\. It was always empty/],
    [{ ids: each(atLeast(1)) }, /limit of 1,000 metrics, at "ids\./],
    [{ picks: each(follows([1], { within: 1 })) }, /within another/],
    [follows([1], { within: 1 }), /follows is for a field/],
  ];
  for (const [goal, message] of REFUSED)
    it(`is refused with ${message}`, async () => {
      await assert.rejects(measure(giving(outcome, goal), [1], { trials: 1100 }), message);
      await assert.rejects(evolve(giving(outcome, goal), { budget: 4000 }), message);
    });

  it('is refused where it is written', () => {
    assert.throws(() => follows([1, 2], { within: [1] }), /2 values, but within has 1/);
    assert.throws(() => follows([1, NaN], { within: 1 }), /values\[1\] must be a finite number/);
    assert.throws(() => follows([1]), /within, as in/);
    assert.throws(() => each({}), /each needs a goal/);
  });

  it('names a tracked field that no trial gives', () =>
    assert.rejects(measured(outcome, undefined, { track: ['golds'] }), /"golds".*Did you mean "gold"/));
});

describe('the output for lists and records', () => {
  it('has a fan with the band and the baseline, and sorted bars', async () => {
    const view = await viewOf(() => evolve(shop, { budget: 6000 }));
    const [fan, bars] = chartsOf(view);
    const [head, first] = chartData(fan);
    const at = (name) => first[head.indexOf(name)];
    assert.deepEqual([at('Step'), at('Wanted, from'), at('Wanted, to')], [0, 36, 44]);
    near(at('Baseline'), 40, 1);
    near(at('8 in 10 of its games, to') - at('8 in 10 of its games, from'), 2 * 1.2816 * 4, 1);
    const [, upper, lower] = chartData(bars);
    assert.ok(upper[1] >= lower[1]);
    assert.match(viewText(view), /meets both goals\.\n +gold is as wanted at all 12 steps/);
  });

  it('is as short for a sweep, an explanation and patch notes as for one goal', async () => {
    const ending = problem({
      ...shop,
      fitness: (design, trial) => {
        const outcome = fitness(design, trial);
        return { ...outcome, gold: outcome.gold.slice(0, trial.rng.int(6, 14)) };
      },
    });
    const swept = viewText(await viewOf(() => sweep(ending, { over: { budget: [500] }, seeds: 1 })));
    assert.deepEqual(swept.replace(/Warning: .*/g, '').match(/(gold|picked)\.[\w*]+/g), ['gold.11']);
    const explained = await viewOf(() => explain(ending, right, { budget: 3000 }));
    assert.match(
      chartsOf(explained)
        .map(({ title }) => title)
        .join(),
      /^What moves gold\.11,What moves picked\./,
    );
    const { blocks } = explained.blocks.at(-1);
    assert.ok(blocks.find(({ title }) => title === 'Effects').rows.length <= 3 * 2 * 2);
    assert.equal((await patch(shop, { budget: 6000 })).notes.match(/ was /g).length, 2);
  });

  it('draws what is only tracked, in a few lines of text however long it is', async () => {
    const view = await viewOf(() =>
      measured((rng) => ({ won: rng.chance(0.5), hp: Float64Array.from(line(500, rng.float(), 1)) }), undefined, {
        track: ['hp'],
      }),
    );
    assert.equal(chartData(chartsOf(view)[0]).length, 501);
    assert.ok(viewText(view).split('\n').length < 25);
  });

  it('leaves a list that nothing names a note, also beside a metric that was flattened by hand', async () => {
    const { metrics } = await measured(() => ({ gold: [5, 6], 'gold.1': 7, other: [1] }), { 'gold.1': atLeast(0) });
    assert.deepEqual(
      Object.entries(metrics).map(([name, { mean }]) => [name, mean]),
      [['gold.1', 7]],
    );
  });
});
