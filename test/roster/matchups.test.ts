import assert from 'node:assert/strict';
import {
  atLeast,
  atMost,
  between,
  check,
  evolve,
  gene,
  matchups,
  maximize,
  measure,
  optimizer,
  problem,
  replay,
  sweep,
} from 'ga-run';
import { casesTouchedBy } from '../../src/problem/roster/roster.ts';
import { resolveProblem } from '../../src/problem/resolved-problem.ts';
import { batchOfShares } from '../../src/trials/batch.ts';
import { jobOf, partTask, wholeTask } from '../../src/trials/job.ts';
import { openLedger, tallyBatch } from '../../src/trials/ledger.ts';
import { joinOutcomes } from '../../src/trials/outcomes.ts';
import { trialServer } from '../../src/trials/play.ts';
import { momentsOf, valueOf } from '../../src/trials/tally.ts';

const units = [
  { name: 'Orc', hp: 158, mana: null },
  { name: 'Elf', hp: 100, mana: 10 },
  { name: 'Imp', hp: 100, mana: 20 },
];
const chance = (a, b) => a.hp ** 2 / (a.hp ** 2 + b.hp ** 2);
const spec = {
  units,
  tune: { hp: gene.int(50, 200, { step: 5 }) },
  match: (a, b, { rng }) => rng.chance(chance(a, b)),
  goal: { overall: between(0.44, 0.56) },
};
const measured = async (given, trials = 4000) => {
  const roster = matchups({ ...spec, ...given });
  return (await measure(roster, [roster.baseline], { trials }))[0];
};
const near = (value, wanted, within = 0.025) => assert.ok(Math.abs(value - wanted) < within, `${value}, not ${wanted}`);

describe('matchups', () => {
  it('names each pair in the order of the units, and scores the first of it', async () => {
    const { cases, metagame } = await measured({});
    assert.deepEqual(Object.keys(cases), ['Orc v Elf', 'Orc v Imp', 'Elf v Imp']);
    near(cases['Orc v Elf'].won.mean, chance(units[0], units[1]));
    near(metagame.won.Elf.Orc.mean, 1 - cases['Orc v Elf'].won.mean, 1e-12);
    near(metagame.overall.Elf.mean, (metagame.won.Elf.Orc.mean + metagame.won.Elf.Imp.mean) / 2, 1e-12);
    assert.deepEqual([metagame.won.Orc.Orc.mean, metagame.overall.Elf.trials], [0.5, 8000]);
  });

  it('gives the first turn evenly, by the seed alone, so that replay agrees', async () => {
    const roster = matchups({ ...spec, match: async () => 1 });
    const [{ cases, samples }] = await measure(roster, [roster.baseline], { trials: 4000 });
    for (const { won } of Object.values(cases)) near(won.mean, 0.5);
    for (const sample of samples.slice(0, 20))
      assert.deepEqual(await replay(roster, roster.baseline, sample), sample.outcome);
  });

  it('reads each goal from the side of its unit', async () => {
    const { goals } = await measured({
      goal: { overall: atMost(0.6), each: atMost(0.6), pairs: [['Imp', 'Orc', atMost(0.35)]] },
    });
    assert.deepEqual(
      goals.map((row) => [row.unit, row.against, row.case, row.verdict]),
      [
        ['Orc', undefined, undefined, 'missed'],
        ['Elf', undefined, undefined, 'met'],
        ['Imp', undefined, undefined, 'met'],
        ['Imp', 'Orc', 'Orc v Imp', 'met'],
        ['Orc', 'Elf', 'Orc v Elf', 'missed'],
        ['Elf', 'Imp', 'Elf v Imp', 'met'],
      ],
    );
    const { verdict } = await measured({ units: units.toReversed(), goal: { each: atMost(0.6) } });
    assert.equal(verdict, 'missed');
  });

  it('keeps locked and blank stats as shipped, and a shipped value off the steps', async () => {
    const tune = { ...spec.tune, mana: (mana) => gene.int(mana - 5, mana + 5) };
    const roster = matchups({ ...spec, tune, lock: ['Elf', 'Imp.mana'] });
    const { best, baseline, population } = await evolve(roster, { budget: 40_000 });
    assert.deepEqual(baseline.genome.Orc, { hp: 158, mana: null });
    for (const { Orc, Elf, Imp } of population)
      assert.deepEqual([Orc.mana, Elf, Imp.mana], [null, { hp: 100, mana: 10 }, 20]);
    assert.equal(best.verdict, 'met');
    near(best.genome.Orc.hp, 100, 16);
  });

  it('shows constraints the whole units, and works with sweep and check', async () => {
    const constraints = { tough: ({ Orc, Elf }) => Orc.name === 'Orc' && Orc.hp > Elf.hp };
    const roster = matchups({
      ...spec,
      constraints,
      params: { edge: 0.6 },
      goal: ({ edge }) => ({ each: atMost(edge) }),
    });
    const { points } = await sweep(roster, { over: { params: { edge: [0.6, 0.7] } }, budget: 6000, seeds: 1 });
    assert.equal(points.length, 2);
    await assert.rejects(check(roster, roster.baseline), /missed: Orc against Elf is 0\.7\d* .* should be 0.4 to 0.6/);
  });

  it('only measures without a tune or a goal', async () => {
    const roster = matchups({ units, match: spec.match });
    assert.equal((await measure(roster, [roster.baseline], { trials: 10 }))[0].verdict, 'none');
    await assert.rejects(evolve(roster), /no stat to change/);
    await assert.rejects(evolve(matchups({ ...spec, goal: undefined })), /nothing to aim for/);
  });

  const named = (...names) => ({ units: names.map((name) => ({ name, hp: 100 })) });
  for (const [given, message] of [
    [named('Orc'), /2 to 141 units/],
    [named('Orc', 'Orc'), /two units are named "Orc"/],
    [named('A v B', 'A', 'B v C', 'C'), /two pairs would both be named "A v B v C"/],
    [
      {
        units: [
          { name: 'A', 'b.c': 1 },
          { name: 'A.b', c: 1 },
        ],
        tune: { 'b.c': gene.int(0, 2), c: gene.int(0, 2) },
      },
      /two traits would both be named "A.b.c"/,
    ],
    [{ tune: { hq: gene.int(1, 2) } }, /"hq".*Did you mean "hp"/],
    [{ tune: { hp: (hp) => gene.int(hp / 3, hp) } }, /tune.hp for "Orc": gene.int: min must be a whole number/],
    [{ lock: ['Orc.hq'] }, /Did you mean "Orc.hp"/],
    [{ goal: { overall: between(45, 55) } }, /Write 55% as 0.55/],
    [{ goal: { overall: maximize() } }, /band that holds 0.5/],
    [{ goal: { each: atLeast(0.6) } }, /band that holds 0.5/],
    [{ goal: { pairs: [['Orc', 'Elk', atLeast(0.6)]] } }, /unknown unit "Elk". Did you mean "Elf"/],
    [
      {
        goal: {
          pairs: [
            ['Orc', 'Elf', atLeast(0.6)],
            ['Elf', 'Orc', atLeast(0.6)],
          ],
        },
      },
      /again/,
    ],
    [{ match: () => ({ won: true }) }, /match failed: it gave \{ won: true \}[^]*case "Orc v Elf"/],
  ])
    it(`refuses with ${message.source}`, () => assert.rejects(measured(given, 1), message));

  it('is refused by optimizer, and keeps its structure in a copy', async () => {
    const roster = matchups(spec);
    assert.throws(() => optimizer(roster), /cannot take matchups/);
    assert.throws(() => problem({ ...roster, fitness: () => 1 }), /must keep its fitness/);
    const [{ metagame }] = await measure(problem({ ...roster, start: [] }), [roster.baseline], { trials: 5 });
    assert.deepEqual(Object.keys(metagame.picks), ['Orc', 'Elf', 'Imp']);
  });

  describe('a batch of shares', () => {
    const roster = matchups({ ...spec, match: (a, b) => (a.hp === b.hp ? 0.5 : a.hp > b.hp) });
    const resolved = resolveProblem(roster);
    const batch = batchOfShares({ key: 1, generation: 0, genomes: [roster.baseline, roster.baseline] }, [
      { unit: 0, case: 0, trials: 10 },
      { unit: 0, case: 1, trials: 0 },
      { unit: 0, case: 2, trials: 90 },
      { unit: 1, case: 1, trials: 7 },
    ]);
    const [job, serve] = [jobOf(resolved, batch, {}), trialServer(roster)];

    it('knows which cases a trait touches', () => {
      assert.deepEqual(casesTouchedBy(resolved, 'Elf.hp'), [0, 2]);
      assert.equal(casesTouchedBy({}, 'hp'), undefined);
    });

    it('plays only those, however they are cut up', () => {
      const whole = serve(wholeTask(job));
      assert.equal(whole.rows, 107);
      assert.deepEqual(joinOutcomes([serve(partTask(job, 0, 33)), serve(partTask(job, 33, 107))]), whole);
    });

    it('counts each opponent evenly, and gives no mean where one was not played', () => {
      const [tally] = tallyBatch(resolved, openLedger(resolved), batch, serve(wholeTask(job)));
      const [orc, elf] = resolved.aims;
      near(valueOf(tally, elf), 0.25, 1e-12);
      near(momentsOf(tally, elf).n, 36, 1e-9);
      assert.deepEqual([momentsOf(tally, orc), momentsOf(tally, { column: 0 })], [null, null]);
    });
  });
});

describe("a baseline's own value", () => {
  const boss = (more) =>
    problem({
      genome: gene.object({
        hp: gene.int(10, 100, { step: 5 }),
        costs: gene.array(gene.int(0, 20, { step: 10 }), 2, { trend: 'rising' }),
      }),
      baseline: { hp: 58, costs: [3, 25] },
      fitness: ({ hp }) => -Math.abs(hp - 58),
      deterministic: true,
      ...more,
    });

  it('may stay, though its gene lacks it', async () => {
    assert.equal((await evolve(boss(), { budget: 500 })).best.genome.hp, 58);
  });

  it('makes no other value valid', async () => {
    await assert.rejects(evolve(boss({ start: [{ hp: 57, costs: [3, 25] }] })), /hp is 57, off the steps/);
    await assert.rejects(evolve(boss({ baseline: { hp: 58, costs: [20, 10] } })), /The baseline cannot join/);
    await assert.rejects(evolve(boss({ baseline: { hp: 58 } })), /costs is missing/);
  });
});
