import assert from 'node:assert/strict';
import {
  atLeast,
  atMost,
  between,
  duel,
  evolve,
  gene,
  matchups,
  maximize,
  patch,
  perCase,
  problem,
  target,
} from 'ga-run';
import MarkdownIt from 'markdown-it';
import { crowd, loneChance, loneUnits } from '../support/rosters.ts';
import { itInAll } from '../support/tiers.ts';

const traitsOf = ({ edits }) => edits.map(({ trait }) => trait);
const exact = (spec, options) => patch(problem({ deterministic: true, ...spec }), options);
const hp = gene.int(50, 200);

const squad = (more = {}, strengths = { Orc: 150, Elf: 100, Imp: 100, Ent: 100 }) =>
  matchups({
    units: Object.entries(strengths).map(([name, hp]) => ({ name, hp, hat: 3 })),
    tune: { hp, hat: gene.int(1, 5) },
    match: (a, b, { rng }) => rng.chance(a.hp ** 3 / (a.hp ** 3 + b.hp ** 3)),
    goal: { each: between(0.42, 0.58) },
    ...more,
  });

describe('patch', () => {
  it('learns which trait touches which case, and edits only what is off', async () => {
    const { edits, best, baseline, trials } = await patch(loneUnits(5, [1, 3]), { budget: 100_000 });
    assert.deepEqual(
      edits.map(({ trait, needed }) => [trait.split('.')[0], needed]),
      ['U1', 'U3'].map((name) => [name, [{ metric: 'won', case: name }]]),
    );
    for (const unit of Object.values(best.genome)) assert.ok(Math.abs(loneChance(unit) - 0.5) < 0.05);
    assert.deepEqual([best.verdict, baseline.verdict], ['met', 'missed']);
    assert.ok(trials <= 100_000);
  });

  it('makes one round edit to a roster, and counts its games', async () => {
    let played = 0;
    const match = (a, b, { rng }) => (played++, rng.chance(a.hp ** 3 / (a.hp ** 3 + b.hp ** 3)));
    const { edits, best, trials } = await patch(squad({ match }), { budget: 60_000 });
    assert.deepEqual(
      edits.map(({ trait, was, now }) => [trait, was, now]),
      [['Orc.hp', 150, 100]],
    );
    assert.deepEqual(edits[0].needed.map(({ case: name }) => name).sort(), ['Orc v Elf', 'Orc v Ent', 'Orc v Imp']);
    assert.deepEqual([best.verdict, trials], ['met', played]);
  });

  it('gives more games to a pair near an edge than to one in the middle, in the search and the confirmation', async () => {
    const played = { 'Elf v Ent': 0, 'Elf v Imp': 0 };
    const match = (a, b, { rng }) => {
      played[[a.name, b.name].sort().join(' v ')]++;
      return rng.chance(a.hp ** 3 / (a.hp ** 3 + b.hp ** 3));
    };
    const roster = squad({ match, lock: ['Elf', 'Imp', 'Ent'] }, { Orc: 150, Elf: 100, Imp: 100, Ent: 107 });
    const { best } = await patch(roster, { budget: 100_000 });
    const [near, far] = ['Elf v Ent', 'Elf v Imp'].map((name) => best.cases[name].won.trials);
    assert.ok(near > 2 * far, `${near} and ${far}`);
    assert.ok(played['Elf v Ent'] - near > 1.5 * (played['Elf v Imp'] - far), JSON.stringify(played));
  });

  it('confirms on as many trials as asked, whose seeds the search never met', async () => {
    const seeds = [];
    const boss = problem({
      genome: hp,
      baseline: 150,
      goal: between(0.4, 0.6),
      fitness: (x, { rng, seed }) => (seeds.push(seed), rng.chance(x / 200)),
    });
    const { best } = await patch(boss, { budget: 6000, confirm: 1501 });
    assert.equal(best.metrics.fitness.trials, 1501);
    assert.equal(new Set(seeds).size, seeds.length);
  });

  it('leaves a baseline that is met alone, and stops early', async () => {
    const { edits, best, baseline, advice, trials, notes } = await patch(squad({}, { Orc: 103, Elf: 100, Imp: 98 }), {
      budget: 60_000,
    });
    assert.deepEqual([edits, best.verdict, best, advice[0].kind], [[], 'met', baseline, 'baseline']);
    assert.ok(trials < 20_000);
    assert.match(notes, /Nothing has changed/);
  });

  it('finds the one edit that a counter needs', async () => {
    const goal = { pairs: [['Imp', 'Elf', atLeast(0.7)]] };
    const { edits, best } = await patch(squad({ goal, lock: ['Elf'] }), { budget: 20_000 });
    assert.deepEqual(
      edits.map(({ trait, needed }) => [trait, needed]),
      [['Imp.hp', [{ metric: 'won', case: 'Elf v Imp', unit: 'Imp', against: 'Elf' }]]],
    );
    assert.equal(best.verdict, 'met');
    assert.ok(edits[0].now <= 160);
  });

  itInAll('balances a larger roster by its overall rates', async () => {
    const run = await patch(crowd(14, { overall: between(0.45, 0.55) }).roster, { budget: 120_000 });
    assert.deepEqual(
      traitsOf(run).map((trait) => trait.split('.')[0]),
      ['Unit 1', 'Unit 7', 'Unit 13'],
    );
    assert.equal(run.best.verdict, 'met');
  });

  it('meets bands on a noisy number and on a percentile over all cases, and ignores maximize', async () => {
    const run = await patch(
      problem({
        genome: gene.object({ hp: gene.int(100, 3000), dps: gene.real(5, 60), gold: gene.int(0, 100) }),
        baseline: { hp: 2000, dps: 20, gold: 10 },
        cases: [0.9, 1.1],
        fitness: ({ hp, dps, gold }, { rng, case: skill }) => ({
          seconds: (hp / dps / skill) * Math.exp(rng.normal(0, 0.2)),
          gold,
        }),
        goal: { seconds: [target(60, { within: 5 }), atMost(85, { of: 'p90' })], gold: maximize() },
      }),
    );
    assert.deepEqual([run.edits.length, run.best.verdict, run.best.genome.gold], [1, 'met', 10]);
  });

  it('finds its way out of a baseline that never wins', async () => {
    const run = await patch(
      problem({
        genome: gene.object({ hp: gene.int(10, 5000), hat: gene.int(1, 9) }),
        baseline: { hp: 3000, hat: 4 },
        fitness: ({ hp }, { rng }) => rng.chance(1 / (1 + (hp / 300) ** 6)),
        goal: between(0.4, 0.6),
      }),
    );
    assert.deepEqual([traitsOf(run), run.best.verdict], [['hp'], 'met']);
  });

  it('makes many edits where each does too little to be seen alone', async () => {
    // At its largest, a perk adds 4 points.
    const chance = (perks) => 0.2 + perks.reduce((all, perk) => all + perk - 20, 0) / 2000;
    const hero = problem({
      genome: gene.array(gene.int(0, 100), 12),
      baseline: new Array(12).fill(20),
      fitness: (perks, { rng }) => rng.chance(chance(perks)),
      goal: between(0.45, 0.55),
    });
    const { best, edits } = await patch(hero);
    assert.ok(chance(best.genome) >= 0.45 && edits.length <= 8, `${best.genome}`);
  });

  describe('without noise', () => {
    const stats = { genome: gene.object({ x: gene.int(0, 100), y: gene.int(0, 100) }), baseline: { x: 10, y: 10 } };

    it('makes no larger edit than it takes', async () => {
      const { best } = await exact({
        ...stats,
        cases: [1, 2, 3, 4],
        fitness: ({ x, y }, { case: level }) => x * level + y,
        goal: [atMost(2, { of: 'sd' }), atLeast(50, { of: 'p10' })],
      });
      assert.deepEqual(best.genome, { x: 1, y: 50 });
    });

    it('says that an edit is needed where the metric never comes without it', async () => {
      const fitness = ({ x, y }) => ({ gold: x > 30 ? x + y : undefined });
      const { edits } = await exact({ ...stats, fitness, goal: { gold: between(80, 85) } });
      assert.deepEqual(edits, [{ trait: 'x', was: 10, now: 70, needed: [{ metric: 'gold' }] }]);
    });

    it('asks for no larger budget where it left most of its own', async () => {
      const { advice } = await exact({ ...stats, fitness: ({ x }) => x - (x % 10), goal: between(52, 55) });
      assert.match(advice[0].text, /into band. Run it again with this result/);
    });

    it('prefers one edit to two, and a round one, and keeps a value that is off its steps', async () => {
      const { edits, best } = await exact({
        genome: gene.object({ a: gene.real(0, 100), b: gene.int(0, 100, { step: 5 }), c: gene.real(0, 100) }),
        baseline: { a: 10, b: 58, c: 10 },
        fitness: ({ a, b, c }) => ({ x: a + c, y: b + c }),
        goal: { x: between(49, 53), y: between(95, 102) },
      });
      assert.deepEqual(edits, [{ trait: 'c', was: 10, now: 40, needed: edits[0].needed }]);
      assert.deepEqual([edits[0].needed.length, best.genome.b, best.verdict], [2, 58, 'met']);
    });

    it('hits a narrow target', async () => {
      const run = await exact({
        genome: gene.array(gene.real(1, 9), 3),
        baseline: [2, 3, 4],
        fitness: ([a, b, c]) => a * b * b + Math.sqrt(c),
        goal: target(31.4159, { within: 0.002 }),
      });
      assert.deepEqual([run.edits.length, run.best.verdict], [1, 'met']);
    });

    const total = (values) => values.reduce((a, b) => a + b, 0);
    for (const [name, part, was, read, goal] of [
      ['choice', gene.choice(['bow', 'axe', 'pike']), 'bow', (value) => value.length, atLeast(4)],
      ['list', gene.list(gene.int(1, 9), { min: 1, max: 6 }), [1, 2], total, between(20, 22)],
      ['permutation', gene.permutation([1, 2, 3, 4, 5]), [1, 2, 3, 4, 5], ([a, b]) => a + b, atLeast(9)],
      [
        'allocation',
        gene.allocation(['a', 'b', 'c'], 30),
        { a: 10, b: 10, c: 10 },
        ({ a, b }) => a - b,
        between(12, 14),
      ],
      ['trended array', gene.array(gene.int(1, 50), 4, { trend: 'rising' }), [1, 2, 3, 4], total, between(100, 104)],
      [
        'variant',
        gene.oneOf({ bow: gene.object({ far: gene.int(1, 5) }), axe: gene.object({ cut: gene.int(1, 40) }) }),
        { kind: 'bow', far: 2 },
        (value) => value.cut ?? value.far,
        between(30, 32),
      ],
    ]) {
      it(`counts a changed ${name} as one edit`, async () => {
        const run = await exact({
          genome: gene.object({ part, hp }),
          baseline: { part: was, hp: 100 },
          fitness: ({ part }) => read(part),
          goal,
        });
        assert.deepEqual([traitsOf(run), run.edits[0].was, run.best.verdict], [['part'], was, 'met']);
      });
    }

    it("edits a variant's own field without changing the variant", async () => {
      const genome = gene.oneOf({
        bow: gene.object({ far: gene.int(1, 9) }),
        axe: gene.object({ cut: gene.int(1, 3) }),
      });
      const run = await exact({
        genome,
        baseline: { kind: 'bow', far: 2 },
        fitness: (one) => one.far ?? one.cut,
        goal: between(7, 7),
      });
      assert.deepEqual([traitsOf(run), run.best.genome], [['bow.far'], { kind: 'bow', far: 7 }]);
    });

    it('never plays what the constraints forbid, and counts what a repair changes', async () => {
      const spec = {
        genome: gene.object({ low: hp, high: hp }),
        baseline: { low: 60, high: 80 },
        goal: between(100, 110),
      };
      const fitness = ({ low, high }) => (assert.ok(low <= high), low);
      const repaired = await exact({
        ...spec,
        fitness,
        repair: ({ low, high }) => ({ low, high: Math.max(low, high) }),
      });
      const ruled = await exact({ ...spec, fitness, constraints: { order: ({ low, high }) => low <= high } });
      for (const run of [repaired, ruled])
        assert.deepEqual([traitsOf(run), run.best.verdict], [['low', 'high'], 'met']);
    });
  });

  describe('that cannot meet its goals', () => {
    it('edits no stat of a roster that the game never reads', async () => {
      const roster = matchups({
        units: [10, 14, 20, 30, 40].map((damage) => ({ name: `u${damage}`, damage, hp: 100, cost: 100 })),
        tune: { hp, cost: hp },
        match: (a, b, { rng }) => a.damage * rng.float() > b.damage * rng.float(),
        goal: { overall: between(0.45, 0.55) },
      });
      for (const seed of [1, 2, 3]) {
        const { edits, advice } = await patch(roster, { seed, budget: 20_000 });
        assert.deepEqual([edits, advice.filter(({ kind }) => kind === 'bound')], [[], []]);
      }
    });

    it('names the bound', async () => {
      const { best, advice, notes } = await patch(
        squad({ tune: { hp: gene.int(130, 200) }, lock: ['Elf', 'Imp', 'Ent'] }),
        { budget: 30_000 },
      );
      assert.equal(best.verdict, 'missed');
      assert.deepEqual([advice[0].kind, advice[0].traits], ['bound', ['Orc.hp']]);
      assert.match(advice[0].text, /Orc.hp is at its lower bound of 130/);
      assert.match(notes, /A draft: the trials do not show[^]*- Orc: hp 150 → 130/);
    });

    it('names the goals that pull against each other', async () => {
      const goal = {
        pairs: [
          ['Orc', 'Elf', atLeast(0.7)],
          ['Elf', 'Imp', atLeast(0.7)],
          ['Imp', 'Orc', atLeast(0.7)],
        ],
      };
      const { best, advice } = await patch(squad({ goal }), { budget: 30_000 });
      assert.deepEqual([best.verdict, advice[0].kind], ['missed', 'conflict']);
      assert.match(advice[0].text, /"\w+ against \w+" and "\w+ against \w+" seem to pull against each other/);
    });

    it('asks for trials where too few were allowed, and makes no edits by luck', async () => {
      const { best, advice, edits } = await patch(loneUnits(4, []), { budget: 3000 });
      assert.deepEqual([best.verdict, advice[0].kind, edits], ['unsure', 'budget', []]);
    });
  });

  it('avoids designs whose trials fail, where those are skipped', async () => {
    const fitness = ({ a, b }, { rng }) => (
      assert.ok(a > 90, 'too low'),
      rng.chance(1 / (1 + ((a * b) / 10_000) ** 4))
    );
    const spec = {
      genome: gene.object({ a: hp, b: hp }),
      baseline: { a: 100, b: 150 },
      fitness,
      goal: between(0.4, 0.6),
    };
    const run = await patch(problem(spec), { onError: 'skip' });
    assert.deepEqual([traitsOf(run), run.best.verdict], [['b'], 'met']);
    assert.match(run.warnings[0], /trials failed and were skipped/);
  });

  it('avoids the stats of a roster at which its matches fail', async () => {
    const match = (a, b, { rng }) => (
      assert.ok(a.hp >= 100 && b.hp >= 100),
      rng.chance((a.hp * a.hat) ** 3 / ((a.hp * a.hat) ** 3 + (b.hp * b.hat) ** 3))
    );
    const roster = squad({ match, lock: ['Elf', 'Imp'] }, { Orc: 150, Elf: 100, Imp: 100 });
    const { best } = await patch(roster, { onError: 'skip', budget: 30_000 });
    assert.equal(best.verdict, 'met');
  });

  itInAll('builds on earlier results, on other seeds, and lets evolve build on it', async () => {
    const first = await patch(squad(), { budget: 20_000 });
    const second = await patch(squad(), { budget: 20_000, after: first });
    assert.notEqual(second.digest, first.digest);
    assert.deepEqual([traitsOf(second), second.best.verdict], [['Orc.hp'], 'met']);
    const { Orc, Elf } = (await evolve(squad(), { budget: 3000, after: second })).best.genome;
    assert.ok(Math.abs(Orc.hp / Elf.hp - 1) < 0.15);
    await assert.rejects(patch(loneUnits(), { after: first }), /other traits/);
  });

  it("keeps a unit's name as text in its notes", async () => {
    const name = '<b>|[x](http://a.invalid) *y*\n# z';
    const { notes } = await patch(squad({}, { [name]: 150, Elf: 100, Imp: 100 }), { budget: 10_000 });
    const html = new MarkdownIt({ html: true, linkify: true }).render(notes);
    assert.ok(html.includes('<li>&lt;b&gt;|[x](http://a.invalid) *y* # z: hp 150 → '));
    assert.doesNotMatch(html, /<(a|b|em)[ >]/);
  });

  const lone = { genome: hp, baseline: 100, fitness: () => 1, goal: between(0, 2) };
  for (const [given, options, message] of [
    [problem({ ...lone, baseline: undefined }), {}, /needs a problem with a baseline/],
    [problem({ ...lone, goal: maximize() }), {}, /needs a goal with a band/],
    [problem({ ...lone, genome: gene.fixed(100) }), {}, /no trait to change/],
    [
      problem({ ...lone, cases: [1, 2], goal: perCase(between(0, 2)) }),
      { budget: 30 },
      /budget of 30 trials is too small/,
    ],
    [problem(lone), { population: 5 }, /no setting "population"/],
    [duel({ genome: hp, baseline: 100, match: () => 1 }), {}, /not a duel/],
    [squad({ tune: undefined }), {}, /no stat to change/],
  ])
    it(`refuses with ${message.source}`, () => assert.rejects(patch(given, options), message));
});
