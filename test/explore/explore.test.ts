import assert from 'node:assert/strict';
import { atMost, duel, evolve, explore, gene, ladder, matchups, maximize, between, problem, target } from 'ga-run';
import { squadChance, squads } from '../support/squads.ts';

const membersOf = ({ niches }) => niches.flatMap(({ members }) => members);
const chance = ({ hp, damage }) => 1 / (1 + ((hp * damage) / 2500) ** 3);

describe('explore', () => {
  let trials = 0;
  const boss = problem({
    genome: gene.object({ hp: gene.int(10, 100), damage: gene.int(10, 100) }),
    fitness: (own, { rng }) => (
      trials++,
      { won: rng.chance(chance(own)), hp: own.hp, seconds: own.hp + rng.normal(0, 5) }
    ),
    goal: { won: target(0.5, { within: 0.1 }) },
  });

  it('fills each niche, the last metric fastest, with members whose fresh means lie in it', async () => {
    trials = 0;
    const bank = await explore(boss, { across: { won: [0.2, 0.5, 0.8], hp: [40, 70, 100] }, each: 2 });
    assert.deepEqual(
      bank.niches.map(({ bins }) => `${bins.won} ${bins.hp}`),
      ['0.2,0.5 40,70', '0.2,0.5 70,100', '0.5,0.8 40,70', '0.5,0.8 70,100'],
    );
    assert.deepEqual([bank.trials, bank.advice], [trials, []]);
    for (const { bins, members } of bank.niches) {
      assert.equal(members.length, 2);
      for (const { metrics, goals, genome } of members) {
        // The bins have taken the place of the goal.
        assert.deepEqual(goals, []);
        for (const name in bins) assert.ok(metrics[name].mean >= bins[name][0] && metrics[name].mean <= bins[name][1]);
        assert.ok(Math.abs(metrics.won.mean - chance(genome)) < 0.12 && Object.isFrozen(genome));
      }
    }
    const served = ladder(
      membersOf(bank).map(({ genome, metrics }) => ({ genome, winRatio: metrics.won.mean })),
      { winRatio: 0.65, within: 0.15 },
    );
    assert.ok(chance(served.next('a player').genome) > 0.45);
  });

  it("confirms each member on `confirm` fresh trials, and takes only those whose bands are 'met'", async () => {
    const bank = await explore(boss, { across: { seconds: [30, 60, 100] }, each: 3, confirm: 500 });
    assert.equal(membersOf(bank).length, 6);
    for (const { verdict, metrics, genome } of membersOf(bank))
      assert.ok(verdict === 'met' && metrics.won.trials === 500 && Math.abs(chance(genome) - 0.5) <= 0.1);
  });

  it('puts a value on an edge into the bin above, and one on the last edge into the last', async () => {
    const exact = problem({ genome: gene.choice([0, 1, 3, 6, 7]), deterministic: true, fitness: (size) => ({ size }) });
    const bank = await explore(exact, { across: { size: [1, 3, 6] }, each: 3 });
    assert.deepEqual(
      bank.niches.map(({ members }) => members.map(({ genome }) => genome).sort()),
      [[1], [3, 6]],
    );
    assert.equal(bank.trials, 5);
    assert.match(bank.advice[0].text, /2 niches are only partly full/);
  });

  it('says which niches look out of reach, and which only lacked trials', async () => {
    const far = await explore(boss, { across: { hp: [10, 15, 60, 100] }, budget: 20_000 });
    assert.deepEqual(
      far.niches.map(({ members }) => members.length),
      [0, 1, 1],
    );
    assert.deepEqual([far.advice.map(({ kind }) => kind), far.trials <= 20_000], [['bound'], true]);
    assert.match(far.advice[0].text, /One niche looks out of reach: \(hp 10 to 15\)/);
    const short = await explore(boss, { across: { hp: [30, 40, 50, 60, 70, 80, 90, 100] }, budget: 800 });
    assert.deepEqual(
      short.advice.map(({ kind }) => kind),
      ['budget'],
    );
  });

  it('gives squads that differ in kind, and do not lean on one unit', async () => {
    const wide = problem({ ...squads, goal: { won: target(0.7, { within: 0.1 }) } });
    const members = membersOf(await explore(wide, { across: { size: [3, 6] }, each: 30 })).map(({ genome }) => genome);
    assert.equal(members.length, 30);
    assert.ok(members.filter((squad) => Math.abs(squadChance(squad) - 0.7) <= 0.1).length >= 29);
    for (const [i, squad] of members.entries()) {
      for (const other of members.slice(i + 1))
        assert.ok(squad.filter((unit) => other.includes(unit)).length < 0.67 * Math.max(squad.length, other.length));
      for (const unit of squad) assert.ok(members.filter((own) => own.includes(unit)).length <= 4);
    }
  });

  it('takes no design that differs in a last digit, even to fill a niche', async () => {
    const narrow = problem({ genome: gene.real(0, 1), deterministic: true, fitness: (x) => ({ x }) });
    const bank = await explore(narrow, { across: { x: [0.5, 0.505] }, each: 5, budget: 2000 });
    assert.deepEqual([membersOf(bank).length, bank.advice[0].kind], [1, 'conflict']);
  });

  it('lets every member have a choice that the goal needs, and says so', async () => {
    const keyed = problem({
      genome: gene.object({ key: gene.choice([...'abcdefghij']), rooms: gene.array(gene.real(0, 1), 4) }),
      deterministic: true,
      fitness: ({ key }) => ({ opens: key === 'c' }),
    });
    const bank = await explore(keyed, { across: { opens: [0.5, 1] }, each: 12 });
    assert.equal(membersOf(bank).length, 12);
    assert.match(bank.advice[0].text, /Nearly all of the 12 members have "c"/);
  });

  for (const noise of [0, 0.5]) {
    it(`keeps each niche's best, with a noise of ${noise}, and does not flatter it`, async () => {
      const fun = ([x, y, z]) => -4 * ((y - x) ** 2 + (z - 0.3) ** 2);
      const game = problem({
        genome: gene.array(gene.real(0, 1), 3),
        deterministic: noise === 0,
        fitness: (own, { rng }) => ({ x: own[0], fun: fun(own) + rng.normal(0, noise) }),
        goal: { fun: maximize() },
      });
      const members = membersOf(
        await explore(game, { across: { x: [0, 0.25, 0.5, 0.75, 1] }, budget: noise ? 20_000 : 4000 }),
      );
      assert.equal(members.length, 4);
      for (const { genome, metrics } of members) {
        assert.ok(fun(genome) > (noise ? -0.15 : -0.002), `${fun(genome)}`);
        assert.ok(Math.abs(metrics.fun.mean - fun(genome)) <= metrics.fun.high - metrics.fun.low);
      }
    });
  }

  it('keeps to constraints, spreads its trials over the cases, and skips designs that fail', async () => {
    const game = problem({
      ...boss,
      cases: { weak: 0.8, strong: 1.2 },
      constraints: { 'hp is even': ({ hp }) => hp % 2 === 0 },
      fitness: (own, { rng, case: skill }) => ({
        won: own.damage > 80 ? NaN : rng.chance(skill * chance(own)),
        hp: own.hp,
      }),
    });
    const members = membersOf(await explore(game, { across: { hp: [30, 60, 100] }, each: 2, onError: 'skip' }));
    assert.equal(members.length, 4);
    for (const { genome, cases } of members)
      assert.ok(genome.hp % 2 === 0 && genome.damage <= 80 && cases.weak.won.trials === cases.strong.won.trials);
  });

  it('builds on an earlier bank, and lets a search build on it', async () => {
    const rare = problem({
      genome: gene.array(gene.real(0, 1), 12),
      fitness: (all, { rng }) => ({ sum: all.reduce((a, b) => a + b) + rng.normal(0, 0.3) }),
    });
    const first = await explore(rare, { across: { sum: [10, 10.5] } });
    const second = await explore(rare, { across: { sum: [10, 10.5] }, after: first });
    assert.ok(membersOf(second).length === 1 && second.trials < first.trials / 2, `${second.trials} ${first.trials}`);
    const { best } = await evolve(problem({ ...rare, goal: { sum: between(10, 10.5) } }), {
      budget: 300,
      after: first,
    });
    assert.ok(Math.abs(best.metrics.sum.mean - 10.25) < 0.3);
  });

  it("keeps a roster's goals", async () => {
    const roster = matchups({
      units: [
        { name: 'Orc', hp: 180 },
        { name: 'Elf', hp: 100 },
      ],
      tune: { hp: gene.int(50, 200) },
      match: (a, b, { rng }) => rng.chance(a.hp ** 2 / (a.hp ** 2 + b.hp ** 2)),
      goal: { each: between(0.4, 0.6) },
    });
    const members = membersOf(await explore(roster, { across: { won: [0, 1] }, each: 3 }));
    assert.deepEqual(
      members.map(({ verdict }) => verdict),
      ['met', 'met', 'met'],
    );
  });

  it('refuses bad options by name, and a missing metric soon', async () => {
    const refuses = (options, message, game = boss) => assert.rejects(explore(game, options), message);
    await refuses(undefined, /across must name one to 3 metrics/);
    await refuses({ across: { a: [0, 1], b: [0, 1], c: [0, 1], d: [0, 1] } }, /one to 3 metrics/);
    for (const hp of [[1], [2, 1], [1, 1], [0, NaN], ['0', '1'], 5])
      await refuses({ across: { hp } }, /across.hp must be two or more rising numbers/);
    await refuses({ across: { hp: [0, 1] }, each: 0 }, /each must be a whole number/);
    await refuses({ across: { hp: [0, 1, 2] }, each: 1500 }, /too many/);
    await refuses({ across: { hp: [0, 1] }, keep: 2 }, /no setting "keep"/);
    await refuses({ across: { hp: [0, 1] }, confirm: 20 }, /no design could be confirmed.*at least 97/);
    await refuses({ across: { won: [0, 1] }, budget: 5 }, /too small/);
    await refuses({ across: { rating: [0, 1] } }, /not a duel/, duel({ genome: gene.bool(), match: () => 1 }));
    trials = 0;
    await refuses(
      { across: { second: [0, 1] } },
      /across names the metric "second", which no trial gave. Did you mean "seconds"/,
    );
    assert.ok(trials < 100);
    await refuses(
      { across: { hp: [0, 1] } },
      /The goal names the metric "lost"/,
      problem({ ...boss, goal: { lost: atMost(0.5) } }),
    );
    await refuses(
      { across: { hp: [0, 1] }, onError: 'skip' },
      /No genome could be judged/,
      problem({ ...boss, fitness: () => NaN }),
    );
  });
});
