// Small games on which a release gave a wrong answer, each with the right one.
import assert from 'node:assert/strict';
import {
  atMost,
  between,
  createRng,
  evolve,
  explain,
  explore,
  gene,
  matchups,
  maximize,
  measure,
  minimize,
  patch,
  perCase,
  problem,
  target,
} from 'ga-run';
import { panelOf } from '../../src/views/explain/panel.ts';
import { guessesAt, untriedAt } from '../../src/views/explain/what-if.ts';
import { overSeeds } from '../bench/support.ts';
import { warningsOf } from '../support/problems.ts';
import { reported } from '../support/reported.ts';
import { assertShare, study } from '../support/tiers.ts';
import { isWithin, logistic } from './games.ts';

const quietly = async (work) => (await warningsOf(work))[0];
const kindsOf = ({ advice }) => advice.map(({ kind }) => kind);
const n = gene.int(0, 100);

describe("a verdict of 'met'", () => {
  study(
    'is not given where a deck of one card, or all points in one stat, always wins',
    { few: 2, many: 20 },
    async (seeds) => {
      const hunted = (cases, isExploit, seed) =>
        measure(
          problem({
            genome: gene.int(0, 1),
            cases,
            goal: { won: perCase(atMost(0.6)) },
            fitness: (_, { case: build, rng }) => ({ won: isExploit(build) || rng.chance(0.5) }),
          }),
          [0],
          { seed },
        );
      for (const [cases, isExploit] of [
        [gene.list(gene.choice([...'abcdefghijkl']), { min: 5, max: 5 }), (deck) => deck.every((card) => card === 'g')],
        [gene.allocation(['str', 'dex', 'con', 'int', 'wis', 'luck'], 30), ({ dex }) => dex === 30],
      ])
        for (const [{ verdict, worst }] of await overSeeds(seeds, (seed) => hunted(cases, isExploit, seed)))
          assert.ok(verdict === 'missed' && isExploit(worst[0].input));
    },
  );

  const dropping = (chance, worth) => {
    const usual = ({ gold, size }) => gold + 2 * size;
    return {
      truthOf: (genome) => (1 - chance) * usual(genome) + chance * worth,
      game: problem({
        genome: gene.object({ gold: gene.int(20, 200), size: gene.int(1, 6), kind: gene.choice([...'abcdefgh']) }),
        fitness: (g, { rng }) => ({
          loot: rng.chance(chance) ? worth : usual(g) * (0.75 + rng.float() / 2),
          size: g.size,
        }),
        goal: { loot: between(90, 110) },
      }),
    };
  };

  study(
    'is not given to the members of a bank that happened to miss a rare drop',
    { few: 3, many: 20 },
    async (seeds) => {
      const { game, truthOf } = dropping(0.01, 2000);
      const options = { across: { size: [1, 3, 5, 7] }, each: 4 };
      for (const bank of await quietly(() => overSeeds(seeds, (seed) => explore(game, { ...options, seed })))) {
        const truths = bank.niches.flatMap(({ members }) => members.map(({ genome }) => truthOf(genome)));
        assert.deepEqual(
          truths.filter((truth) => truth < 90 || truth > 110),
          [],
        );
        assert.ok(truths.length === 12 || kindsOf(bank).includes('tail'));
      }
    },
  );

  study('is not given to a winner that missed a drop which the search saw', { few: 12, many: 100 }, async (seeds) => {
    const { game, truthOf } = dropping(1 / 4000, 80_000);
    const runs = await quietly(() => overSeeds(seeds, (seed) => evolve(game, { seed })));
    assertShare(
      runs.map(({ best }) => isWithin(truthOf(best.genome), best.goals[0])),
      { least: 0.93 },
    );
  });

  study(
    'allows for a drop that a short search met, playing each genome once',
    { few: 12, many: 100 },
    async (seeds) => {
      const { game, truthOf } = dropping(0.02, 1500);
      const runs = await quietly(() => overSeeds(seeds, (seed) => evolve(game, { seed, budget: 300 })));
      assertShare(
        runs.map(({ best }) => isWithin(truthOf(best.genome), best.goals[0])),
        { least: 0.93 },
      );
    },
  );

  study('holds whichever way the failed games would have gone', { few: 3, many: 20 }, async (seeds) => {
    const game = problem({
      genome: gene.object({ hp: gene.int(1, 99) }),
      fitness({ hp }, { rng }) {
        const roll = rng.float();
        if (roll < 0.09) throw new Error('stalemate');
        return { won: roll > hp / 100 };
      },
      goal: { won: target(0.5, { within: 0.03 }) },
    });
    for (const { best, advice } of await quietly(() =>
      overSeeds(seeds, (seed) => evolve(game, { seed, onError: 'skip' })),
    )) {
      assert.equal(best.verdict, 'unsure');
      assert.ok(best.goals[0].high - best.goals[0].low > 0.09 && isWithin(1 - best.genome.hp / 100, best.goals[0]));
      assert.match(advice[0].text, /trials failed/);
    }
  });
});

describe('an interval', () => {
  it('allows for a rare 1 among numbers that were all 0', async () => {
    const game = problem({ genome: n, fitness: (_, { rng }) => ({ crits: Number(rng.chance(0.002)) }) });
    const measured = await quietly(() =>
      overSeeds(
        200,
        async (seed) => (await measure(problem({ ...game, goal: { crits: minimize() } }), [0], { seed }))[0],
      ),
    );
    assertShare(
      measured.map(({ metrics }) => isWithin(0.002, metrics.crits)),
      { least: 0.95 },
    );
  });

  it('is right for huge and tiny values, up to a stated limit', async () => {
    const scaled = (scale) =>
      problem({ genome: n, fitness: (x, { rng }) => scale * rng.normal(x, 5), goal: between(45 * scale, 55 * scale) });
    const { best } = await evolve(scaled(1e97), { budget: 1000 });
    assert.ok(best.verdict === 'met' && Math.abs(best.genome - 50) < 5);
    const [{ metrics }] = await measure(scaled(1e-170), [50]);
    assert.ok(metrics.fitness.low < 50e-170 && metrics.fitness.high > 50e-170);
    await assert.rejects(evolve(scaled(1e160)), /for "fitness", and the limit is 1e\+100. Give it in a larger unit/);
  });

  study('of a slider holds wherever one is shown', { few: 4, many: 30 }, async (seeds) => {
    const hits = (g) => logistic(0.9 * (Math.ceil((100 + g.a) / (16 + g.b / 5)) - 6) + (g.c - 50) / 100);
    const either = (g) => 0.5 + 0.006 * (Math.max(g.a, g.b) - 50) + 0.002 * (g.c - 50);
    for (const truth of [hits, either]) {
      const game = problem({
        genome: gene.object({ a: n, b: n, c: n }),
        fitness: (g, { rng }) => ({ won: rng.chance(truth(g)) }),
        goal: { won: between(0.45, 0.55) },
      });
      const held = await overSeeds(seeds, async (seed) => {
        const panel = JSON.parse(
          JSON.stringify(panelOf(await reported(() => explain(game, { a: 50, b: 50, c: 50 }, { seed })))),
        );
        const rng = createRng(seed);
        return Array.from({ length: 100 }, (_, i) => {
          const values = panel.sliders.map(({ safe, value }) =>
            rng.chance(0.3) ? value : rng.int(...(i % 2 ? safe : [0, 100])),
          );
          const [guess] = guessesAt(panel, values);
          const genome = Object.fromEntries(panel.sliders.map(({ trait }, at) => [trait, values[at]]));
          return untriedAt(panel, values) ? [] : isWithin(truth(genome), guess);
        }).flat();
      });
      assertShare(held.flat(), { least: 0.93 });
    }
  });
});

describe('a claim', () => {
  it('of dominance is not made in a true cycle', async () => {
    const edge = { rock: { scissors: 0.58 }, scissors: { paper: 0.52 }, paper: { rock: 0.52 } };
    const hands = matchups({
      units: Object.keys(edge).map((name) => ({ name })),
      match: (a, b, { rng }) => rng.chance(edge[a.name][b.name] ?? 1 - edge[b.name][a.name]),
    });
    const named = await overSeeds(20, async (seed) =>
      Object.values((await measure(hands, [hands.baseline], { seed }))[0].metagame.dominatedBy).flat(),
    );
    assert.ok(named.filter(({ length }) => length > 0).length <= 1);
  });

  study('is that no trait moves a metric, where none does', { few: 3, many: 20 }, async (seeds) => {
    const boss = problem({
      genome: gene.object({ a: n, b: n, c: n }),
      baseline: { a: 50, b: 50, c: 50 },
      fitness: (_, { rng }) => ({ won: rng.chance(0.3) }),
      goal: { won: target(0.5, { within: 0.05 }) },
    });
    const runs = await overSeeds(seeds, (seed) => evolve(boss, { seed, budget: 3000 }));
    assertShare(
      runs.map(
        (run) => run.best.genome.a === 50 && run.best.genome.b === 50 && kindsOf(run).join() === 'flat,baseline',
      ),
      { least: 0.9 },
    );
    assert.match(runs.find((run) => kindsOf(run)[0] === 'flat').advice[0].text, /^No trait was seen to move "won"/);
  });

  study('that an edit is needed is made only of a trait that the game reads', { few: 3, many: 30 }, async (seeds) => {
    const game = problem({
      genome: gene.object({ range: n, price: n, hp: n }),
      baseline: { range: 20, price: 50, hp: 50 },
      fitness: ({ range }, { rng }) => ({ won: rng.chance(0.2 + 0.32 * Math.exp(-(((range - 65) / 8) ** 2))) }),
      goal: { won: between(0.45, 0.55) },
    });
    for (const { edits, best } of await overSeeds(seeds, (seed) => patch(game, { seed }))) {
      assert.deepEqual(
        [edits.map(({ trait, needed }) => [trait, needed.length]), best.verdict],
        [[['range', 1]], 'met'],
      );
      assert.ok(Math.abs(best.genome.range - 65) <= 4);
    }
  });
});

describe('a search', () => {
  study('comes near its target among three choices that interact', { few: 6, many: 40 }, async (seeds) => {
    const errors = await overSeeds(seeds, async (seed) => {
      const truth = (picks) => createRng(`${seed} ${picks}`).float();
      const draft = problem({
        genome: gene.array(gene.choice([...'abcde']), 3),
        fitness: (picks, { rng }) => rng.chance(truth(picks)),
        goal: target(0.35, { within: 0.05 }),
      });
      return Math.abs(truth((await evolve(draft, { seed, budget: 3000 })).best.genome) - 0.35);
    });
    assertShare(
      errors.map((error) => error <= 0.05),
      { least: 0.7 },
    );
  });

  study('comes near its target on one trait with a straight response', { few: 6, many: 60 }, async (seeds) => {
    const line = problem({
      genome: gene.real(0, 1),
      fitness: (chance, { rng }) => rng.chance(chance),
      goal: target(0.35, { within: 0.05 }),
    });
    const runs = await overSeeds(seeds, (seed) => evolve(line, { seed, budget: 6000 }));
    assertShare(
      runs.map(({ best }) => Math.abs(best.genome - 0.35) <= 0.02),
      { least: 0.93 },
    );
  });

  study('is not held by a flat choice that is nearly right', { few: 5, many: 30 }, async (seeds) => {
    const truth = ({ mode, gap }) => (mode === 'flat' ? 0.42 : 0.7 * logistic(3 * (1.5 - gap)));
    const boss = problem({
      genome: gene.object({ mode: gene.choice(['flat', 'steep']), gap: gene.real(0, 10), idle: gene.real(0, 1) }),
      fitness: (g, { rng }) => ({ won: rng.chance(truth(g)) }),
      goal: { won: target(0.6, { within: 0.05 }) },
    });
    const truths = await overSeeds(seeds, async (seed) => truth((await evolve(boss, { seed })).best.genome));
    assert.deepEqual(
      truths.filter((one) => Math.abs(one - 0.6) > 0.05),
      [],
    );
  });

  study(
    'gives a front that reaches its far end, with nothing on it that only costs more',
    { few: 3, many: 20 },
    async (seeds) => {
      const powerOf = ({ damage, rate, kind }) => damage * rate * (kind === 'wand' ? 1.2 : 1);
      const weapons = problem({
        genome: gene.object({
          damage: gene.int(5, 60),
          rate: gene.real(0.5, 4, { step: 0.1 }),
          kind: gene.choice(['sword', 'bow', 'wand']),
        }),
        fitness(weapon, { rng }) {
          const [dps, { damage, rate, kind }] = [powerOf(weapon) * (rng.int(80, 120) / 100), weapon];
          return {
            won: rng.chance(dps / (dps + 60)),
            cost: damage * 3 + rate * rate * 10 + { sword: 0, bow: 10, wand: 40 }[kind],
          };
        },
        goal: { won: maximize(), cost: minimize() },
      });
      for (const { finalists } of await overSeeds(seeds, (seed) =>
        evolve(weapons, { seed, algorithm: 'nsga2', budget: 20_000 }),
      )) {
        const best = Math.max(...finalists.map(({ genome }) => powerOf(genome)));
        assert.ok(best / (best + 60) >= 0.79, `${best}`);
        assert.deepEqual(
          finalists.filter(({ genome }) => genome.kind === 'bow'),
          [],
        );
      }
    },
  );
});
