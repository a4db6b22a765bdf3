// `calibrate`, against players whose truth is a formula.
import assert from 'node:assert/strict';
import {
  atLeast,
  atMost,
  between,
  calibrate,
  check,
  createRng,
  duel,
  evolve,
  explain,
  gene,
  maximize,
  measure,
  optimizer,
  patch,
  perCase,
  problem,
  readTable,
  sweep,
  target,
} from 'ga-run';
import { chartData } from '../../src/views/chart-data.ts';
import { reportView } from '../../src/views/report-view.ts';
import { viewText } from '../../src/views/text.ts';
import { near } from '../support/numbers.ts';
import { project } from '../support/project.ts';
import { reported } from '../support/reported.ts';

const logistic = (x) => 1 / (1 + Math.exp(-x));
const holds = ({ low, high }, truth) =>
  assert.ok(low <= truth && truth <= high, `${truth} is not in ${low} to ${high}`);
const textOf = async (work) => viewText(reportView(await reported(work), { name: 'It' }));

const genome = gene.object({ hp: gene.int(0, 100), speed: gene.real(0, 1) });
const botOdds = ({ hp, speed }, skill = 0) => skill + 3 - hp / 20 - speed;
/** People are worse than the bot, and mind speed more. */
const truthOf = (design) => logistic(0.8 * botOdds(design) - 0.3 - 1.2 * design.speed);
let played = 0;
const boss = problem({
  genome,
  params: { skill: 0 },
  baseline: { hp: 45, speed: 0.6 },
  fitness: (design, { rng, params }) => (
    played++,
    { won: rng.chance(logistic(botOdds(design, params.skill))), cost: design.hp }
  ),
  goal: { won: target(0.5, { within: 0.07 }) },
});

/** Their hp runs from 10 to 70, and their speed from 0.1 to 0.9. */
function rowsOf(chanceOf, count = 30, players = 600) {
  const rng = createRng('rows');
  return Array.from({ length: count }, (_, i) => {
    const design = { hp: 10 + Math.round((60 * i) / (count - 1)), speed: [0.1, 0.9][i] ?? rng.int(10, 90) / 100 };
    const wins = Array.from({ length: players }, () => rng.chance(chanceOf(design))).filter(Boolean).length;
    return { genome: design, players, observed: { won: wins / players } };
  });
}
const data = rowsOf(truthOf);

describe('calibrate', () => {
  let calibration;
  before(async () => (calibration = await calibrate(boss, { data })));

  it('predicts left-out rows far better than the bare bot, whose error it gives rightly', () => {
    const { error, uncalibrated, margin } = calibration.metrics.won;
    near(
      uncalibrated,
      data.reduce((all, row) => all + Math.abs(logistic(botOdds(row.genome)) - row.observed.won), 0) / 30,
      0.01,
    );
    assert.ok(error > 0.005 && error < 0.03 && margin > error && margin < 0.06, `${error} and ${margin}`);
    assert.deepEqual(Object.keys(calibration), ['name', 'params', 'metrics', 'advice', 'trials', 'digest', 'problem']);
  });

  it("gives evolve a design that is right for players, where the bot's own is wrong", async () => {
    const [{ best }, bare] = [await evolve(calibration.problem), await evolve(boss)];
    assert.deepEqual(
      [best.verdict, bare.best.verdict, best.forPlayers],
      ['met', 'met', { metrics: ['won'], outside: [] }],
    );
    near(truthOf(best.genome), 0.5, 0.04);
    holds(best.metrics.won, truthOf(best.genome));
    assert.ok(Math.abs(truthOf(bare.best.genome) - 0.5) > 0.1);
  });

  it('steers the GA too, and a search that builds on an uncalibrated one', async () => {
    for (const options of [{ algorithm: 'ga' }, { budget: 4000, after: await evolve(boss, { budget: 3000 }) }])
      near(truthOf((await evolve(calibration.problem, options)).best.genome), 0.5, 0.05);
  });

  it('leaves room for its doubt where an objective pulls to the edge of a band', async () => {
    const { best } = await evolve({ ...calibration.problem, goal: { won: atLeast(0.4), cost: maximize() } });
    assert.equal(best.verdict, 'met');
    near(truthOf(best.genome), 0.47, 0.07);
  });

  it('gives patch and check the same', async () => {
    const { best, edits, notes } = await patch(calibration.problem);
    assert.deepEqual([best.verdict, edits.length], ['met', 1]);
    holds(best.metrics.won, truthOf(best.genome));
    assert.match(notes, /by estimate for players/);
    assert.equal((await check(calibration.problem, best.genome)).verdict, 'met');
    await assert.rejects(check(calibration.problem, boss.baseline), /missed: won \(estimated for players\) is 0\.[23]/);
  });

  it('has intervals that more trials do not shrink below its margin, and says so', async () => {
    const { margin } = calibration.metrics.won;
    const [{ metrics }] = await measure(calibration.problem, [{ hp: 28, speed: 0.5 }], { trials: 200_000 });
    near((metrics.won.high - metrics.won.low) / 2, margin, margin / 3);
    const { best, advice } = await evolve(
      problem({ ...calibration.problem, goal: { won: target(0.5, { within: margin / 2 }) } }),
      { budget: 40_000 },
    );
    assert.deepEqual([best.verdict, advice.map(({ kind }) => kind)], ['unsure', ['calibration']]);
  });

  it("keeps a search in the data's range, and never meets a design outside it", async () => {
    const seen = [];
    const watched = problem({
      ...boss,
      baseline: undefined,
      fitness: (design, trial) => (seen.push(design), boss.fitness(design, trial)),
    });
    const { problem: own } = await calibrate(watched, { data, budget: 6000 });
    const { best, advice } = await evolve({ ...own, goal: { won: atMost(0.02) } }, { budget: 3000 });
    assert.ok(seen.every(({ hp, speed }) => hp >= 10 && hp <= 70 && speed >= 0.1 && speed <= 0.9));
    assert.deepEqual(
      [best.verdict === 'met', advice[0].kind, advice[0].traits.includes('hp')],
      [false, 'outside', true],
    );

    const lax = { ...own, goal: { won: between(0, 1) } };
    const [inside, outside] = await measure(lax, [
      { hp: 70, speed: 0.5 },
      { hp: 71, speed: 0.5 },
    ]);
    assert.deepEqual([inside.verdict, outside.verdict, outside.forPlayers.outside], ['met', 'unsure', ['hp']]);
    await assert.rejects(check(lax, outside.genome), /outside what people played, in hp/);
    const { edits } = await patch({ ...lax, baseline: outside.genome });
    assert.deepEqual(
      edits.map(({ trait, now }) => [trait, now <= 70]),
      [['hp', true]],
    );
    for (const algorithm of ['auto', 'ga'])
      assert.equal(
        (await evolve({ ...lax, baseline: outside.genome }, { budget: 2000, algorithm })).best.verdict,
        'met',
      );
  });

  it('keeps to the choices, variants and list lengths that people played', async () => {
    const mixed = gene.object({
      map: gene.choice(['cave', 'dune', 'reef']),
      squad: gene.list(gene.int(1, 9), { min: 1, max: 6 }),
      boss: gene.oneOf({ ogre: gene.object({ hp: gene.int(0, 9) }), imp: gene.object({ fire: gene.int(0, 9) }) }),
    });
    const threatOf = ({ squad }) => squad.reduce((a, b) => a + b);
    const isPlayed = ({ map, squad, boss }) => map !== 'reef' && squad.length <= 3 && boss.kind === 'ogre';
    const rng = createRng(1);
    const designs = Array.from({ length: 200 }, () => mixed.sample(rng))
      .filter(isPlayed)
      .slice(0, 20);
    const squads = problem({
      genome: mixed,
      deterministic: true,
      fitness: (design) => (assert.ok(isPlayed(design)), { seconds: threatOf(design) }),
      goal: { seconds: target(60, { within: 8 }) },
    });
    const rows = designs.map((design) => ({
      genome: design,
      players: 50,
      observed: { seconds: 4 * threatOf(design) * rng.normal(1, 0.02) },
    }));
    const { best } = await evolve((await calibrate(squads, { data: rows })).problem, { budget: 1000 });
    assert.deepEqual([best.verdict, threatOf(best.genome)], ['met', 15]);
    assert.ok(best.metrics.seconds.low < best.metrics.seconds.high);
  });

  it('is surer of a design that people have played', async () => {
    const whimsical = (design) => logistic(botOdds(design) + createRng(JSON.stringify(design)).normal(0, 0.4));
    const rows = rowsOf(whimsical, 30, 3000);
    const { genome: shipped } = rows[20];
    const own = (await calibrate(boss, { data: rows, budget: 200_000 })).problem;
    const [known, fresh] = (await measure(own, [shipped, { ...shipped, hp: shipped.hp + 1 }], { trials: 20_000 })).map(
      ({ metrics }) => metrics.won,
    );
    holds(known, whimsical(shipped));
    assert.ok(3 * (known.high - known.low) < fresh.high - fresh.low);
  });

  it('takes the average of a few games for no more than it is, where nothing says how much people scatter', async () => {
    const gold = problem({ genome: gene.real(0, 1), deterministic: true, fitness: (x) => ({ gold: 20 * x - 10 }) });
    const rng = createRng(3);
    const rows = Array.from({ length: 12 }, (_, i) => ({
      genome: i / 11,
      players: 100,
      gold: (20 * i) / 11 - 10 + rng.normal(0, 1),
    }));
    // Five games that scatter by 10 may well be 6 off.
    const { problem: own } = await calibrate(gold, { data: [...rows, { genome: 0.5, players: 5, gold: 6 }] });
    holds((await measure(own, [0.5]))[0].metrics.gold, 0);
  });

  it("gives no estimate where the bot's figure is off the scale that the data suggest", async () => {
    const pair = gene.array(gene.real(0, 1), 2);
    for (const [valueOf, goal, design] of [
      [([x, y]) => 3 + 10 * (x - y), atLeast(0), [0.2, 0.8]],
      [([x, y]) => 0.5 + 2 * (x - y), atMost(1), [0.8, 0.2]],
    ]) {
      const designs = Array.from({ length: 20 }, (_, i) => [0.1 + i / 24, 0.1 + i / 24 + (i % 2 ? 0.1 : -0.1)]);
      const rows = designs.map((one, i) => ({
        genome: one,
        players: 500,
        observed: { gain: valueOf(one) + Math.sin(i) / 200 },
      }));
      const game = problem({
        genome: pair,
        fitness: (one, { rng }) => ({ gain: valueOf(one) + rng.normal(0, 0.02) }),
        goal: { gain: goal },
      });
      const { problem: own } = await calibrate(game, { data: rows, budget: 2000 });
      const text = await textOf(() => measure(own, [design]));
      assert.match(text, /^It: unsure[^]*at best a guess/);
    }
  });

  it('fails a check on a goal of the bot alone, also outside the range', () =>
    assert.rejects(
      check({ ...calibration.problem, goal: { cost: atMost(50) } }, { hp: 90, speed: 0.5 }, { unsure: 'pass' }),
      /missed: cost \(bot only\)/,
    ));

  it('fits the skill of people who are like the bot, within its budget', async () => {
    played = 0;
    const {
      params,
      trials,
      problem: own,
    } = await calibrate(boss, {
      data: rowsOf((design) => logistic(botOdds(design, -0.9))),
      fit: { skill: [-3, 3] },
      budget: 30_000,
    });
    near(params.skill, -0.9, 0.15);
    assert.deepEqual([own.params, trials], [params, played]);
    assert.ok(trials <= 30_000 && trials > 29_000);
  });

  it('converts a positive amount over cases, and leaves it out of their figures', async () => {
    const secondsOf = ({ hp, speed }) => (20 + hp) * (1 + speed / 2);
    const timed = problem({
      genome,
      cases: [1, 3],
      fitness: ({ hp }, { rng, case: pace }) => ({ time: pace * (20 + hp) * rng.normal(10, 1), won: rng.chance(0.5) }),
      goal: { time: target(75, { within: 6 }) },
    });
    const rng = createRng(2);
    const rows = data.map((row) => ({ ...row, observed: { time: secondsOf(row.genome) * rng.normal(1, 0.02) } }));
    const { best } = await evolve((await calibrate(timed, { data: rows })).problem);
    assert.deepEqual([best.verdict, Object.keys(best.cases[0])], ['met', ['won']]);
    holds(best.metrics.time, secondsOf(best.genome));
  });

  it('takes the rows of a sheet as they are, with blanks, twins and other columns', async () => {
    const lines = data.map(({ genome: { hp, speed }, observed }, i) => `L${i};${i};${hp};${speed};300;${observed.won}`);
    const user = project({
      'a.csv': ['level;id;hp;speed;players;won', ...lines, 'New;99;5;0.5;0;', ...lines].join('\n'),
    });
    const columns = { level: 'string', id: 'number', hp: 'number', speed: 'number', players: 'number', won: 'number?' };
    const rows = await readTable(user.path('a.csv'), columns);
    assert.equal((await calibrate(boss, { data: rows })).digest, calibration.digest);
    const marked = rows.map(({ hp, speed, players, won }) => ({
      'genome.hp': hp,
      'genome.speed': speed,
      players,
      'observed.won': won,
    }));
    assert.equal((await calibrate(boss, { data: marked })).digest, calibration.digest);
  });

  it('shows left-out predictions, the narrowest band and a design to playtest', async () => {
    const view = reportView(await reported(() => calibrate(boss, { data })), { name: 'It' });
    assert.match(
      viewText(view),
      /won for players is off by [\d.]+ points on average\. The bot alone is off by \d+ points\.\n.*narrowest band/,
    );
    const [head, ...lines] = chartData(view.blocks.find(({ charts }) => charts).charts[0]);
    assert.deepEqual(
      lines.map((line) => line[head.indexOf('What players did')]),
      data.map(({ observed }) => observed.won),
    );
    const { winner: next } = view.blocks.find(({ winner }) => winner);
    near(truthOf(next), 0.5, 0.2);
  });

  it('marks whose each figure is', async () => {
    const text = await textOf(() => measure(calibration.problem, [boss.baseline]));
    assert.match(text, /cost \(bot only\)/);
    assert.deepEqual(
      text.match(/\bwon\b.{0,24}/g).filter((line) => line !== 'won (estimated for players)'),
      [],
    );
  });

  const withRow = (row) => ({ data: [{ ...data[0], ...row }, ...data.slice(1)] });
  const REFUSED = [
    [{ data: data.slice(0, 7) }, /too few rows: it needs at least 8 .* data has 7/],
    [{ data: new Array(20).fill(data[0]) }, /too few rows/],
    [
      { data: rowsOf((design) => createRng(design.hp).float()) },
      /does not predict "won" for players: .* no more than luck/,
    ],
    [{ data: rowsOf((design) => 1 - truthOf(design)) }, /goes down where theirs goes up/],
    [{ data: data.map((row) => ({ ...row, observed: { won: 100 * row.observed.won } })) }, /Write 55% as 0\.55/],
    [{ data: data.map((row) => ({ ...row, observed: { win: 0.5 } })) }, /"win".*Did you mean "won"/],
    [
      { data: data.map(({ genome }) => ({ ...genome, players: 9, rate: 0.5 })) },
      /no column that is named as one of the bot's metrics, "won" and "cost"/,
    ],
    [{ data: [{ HP: 1, speed: 0, players: 9, won: 1 }] }, /data\[0\] has no genome, and no column "hp"/],
    [withRow({ players: '9' }), /data\[0\]\.players must be/],
    [withRow({ observed: { won: NaN } }), /data\[0\]: "won" must be/],
    [withRow({ genome: { hp: 1 } }), /data\[0\]\.genome/],
    [{ data: rowsOf(truthOf, 700, 1) }, /limit of 500 designs/],
    [{ data, fit: { skil: [0, 1] } }, /Did you mean "skill"/],
    [{ data, fit: { skill: [1, 0] } }, /fit\.skill must be a range/],
    [{ data, budget: 50 }, /too small for 30 designs/],
  ];
  for (const [options, message] of REFUSED)
    it(`refuses with ${message}`, () => assert.rejects(calibrate(boss, options), message));

  it('refuses what averages of one game cannot speak for', async () => {
    const { problem: own } = calibration;
    await assert.rejects(calibrate(duel({ genome, match: () => 1 }), { data }), /not a duel/);
    await assert.rejects(
      calibrate(problem({ ...boss, cases: [1, 2], goal: { won: perCase(atMost(0.5)) } }), { data }),
      /cannot be perCase/,
    );
    await assert.rejects(evolve({ ...own, goal: { won: atMost(0.5, { of: 'sd' }) } }), /cannot have of: 'sd'/);
    await assert.rejects(evolve(own, { params: { skill: 1 } }), /calibrated with the param "skill" at 0/);
    await assert.rejects(evolve(problem({ ...own, fitness: () => ({ won: true }) })), /must keep its fitness/);
    for (const call of [
      () => explain(own, boss.baseline),
      () => sweep(own, { over: {} }),
      async () => optimizer(own),
      () => calibrate(own, { data }),
    ])
      await assert.rejects(call, /cannot give estimates for players/);
  });
});
