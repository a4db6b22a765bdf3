// Quick, seeded versions of the benchmarks.
import assert from 'node:assert/strict';
import { between, evolve, gene, maximize, minimize, perCase, problem, target } from 'ga-run';
import {
  knapsack,
  lowest,
  NOISY,
  OFFSETS,
  rastrigin,
  rosenbrock,
  shiftOf,
  sphere,
  stairs,
  tour,
  zdt1,
} from '../bench/problems.ts';
import { median, overSeeds } from '../bench/support.ts';
import { chanceOf, noisy, total, warningsOf, watched } from '../support/problems.ts';
import { assertShare, study } from '../support/tiers.ts';

describe('the default search under noise', () => {
  for (const [name, { make, required }] of Object.entries(NOISY)) {
    study(`hits the win ratio of "${name}"`, { few: 3, many: 16 }, async (seeds) => {
      const runs = await overSeeds(seeds, async (seed) => {
        const { problem: subject, budget, truths, targets } = make(seed % 2 ? OFFSETS.easy : OFFSETS.hard);
        const { best } = await evolve(subject, { seed, budget });
        return [Math.max(...truths(best.genome).map((truth, i) => Math.abs(truth - targets[i]))), best.verdict];
      });
      assert.ok(median(runs.map(([error]) => error)) <= 1.4 * required[0]);
      assertShare(
        runs.map(([, verdict]) => verdict === 'met'),
        { least: required[2] - 0.07 },
      );
    });
  }

  study('prints intervals that hold the truth', { few: 40, many: 300 }, async (seeds) => {
    const held = await overSeeds(seeds, async (seed) => {
      const { best } = await evolve(noisy(), { seed, budget: 1500, algorithm: 'ga' });
      return best.goals[0].low <= chanceOf(best.genome) && chanceOf(best.genome) <= best.goals[0].high;
    });
    assertShare(held, { least: 0.92, most: 0.98 });
  });

  it('counts every trial, and keeps to every budget', async () => {
    const more = [{}, { cases: [1, 2, 3] }, { baseline: { a: 0, b: 0 } }];
    const settings = [{}, { keep: 3 }, { algorithm: 'ga' }, { algorithm: 'random' }, { trials: 5 }, { generations: 7 }];
    for (const budget of [499, 4001])
      for (const fields of more)
        for (const set of settings) {
          const [subject, tried] = watched(noisy(fields));
          const [run] = await warningsOf(() => evolve(subject, { budget, ...set }));
          assert.equal(run.trials, tried.length);
          assert.ok(run.trials <= budget, JSON.stringify([budget, fields, set]));
        }
  });

  it('confirms on trials that took no part in the search', async () => {
    const seeds = [];
    const subject = noisy({
      fitness: (genome, { rng, seed }) => (seeds.push(seed), { won: rng.chance(chanceOf(genome)) }),
    });
    const { best } = await evolve(subject, { budget: 4000, confirm: 1000 });
    assert.equal(best.metrics.won.trials, 1000);
    const earlier = new Set(seeds.slice(0, -1000));
    assert.equal(seeds.slice(-1000).filter((seed) => earlier.has(seed)).length, 0);
  });

  study("ends an unreachable target as 'missed', with the nearest genome", { few: 3, many: 20 }, async (seeds) => {
    const genome = gene.object({ a: gene.real(0, 0.4), b: gene.real(0, 0.4) });
    const gaps = await overSeeds(seeds, async (seed) => {
      const { best } = await evolve(noisy({ genome }), { seed });
      assert.equal(best.verdict, 'missed');
      return chanceOf({ a: 0.4, b: 0.4 }) - chanceOf(best.genome);
    });
    assert.ok(median(gaps) < 0.005, `${gaps}`);
    assertShare(
      gaps.map((gap) => gap < 0.025),
      { least: 0.9 },
    );
  });

  study('gets off a plateau on which the player always wins', { few: 3, many: 20 }, async (seeds) => {
    const chance = (x) => Math.min(1, 0.2 + 0.8 * (Math.hypot(...x.map((value) => value - 0.7)) / 0.22) ** 2);
    const subject = problem({
      genome: gene.array(gene.real(0, 1), 4),
      fitness: (x, { rng }) => rng.chance(chance(x)),
      goal: target(0.6, { within: 0.05 }),
    });
    const chances = await overSeeds(seeds, async (seed) => chance((await evolve(subject, { seed })).best.genome));
    assert.deepEqual(
      chances.filter((one) => Math.abs(one - 0.6) > 0.1),
      [],
    );
  });

  study('ends inside the band where only whole blows count', { few: 4, many: 30 }, async (seeds) => {
    const inside = await overSeeds(seeds, async (seed) => {
      const { best } = await evolve(stairs.problem, { seed, budget: stairs.budget });
      return Math.abs(stairs.truths(best.genome)[0] - 0.6) < 0.03;
    });
    assertShare(inside, { least: 0.9 });
  });

  it('meets three skill bands and a 90th-percentile fight length', async () => {
    const boss = problem({
      genome: gene.object({ hp: gene.int(500, 6000), damage: gene.real(5, 80), heavy: gene.real(0, 0.5) }),
      cases: { novice: 0.55, regular: 0.62, expert: 0.7 },
      fitness({ hp, damage, heavy }, { rng, case: skill }) {
        let [health, seconds] = [500, 0];
        for (; health > 0 && hp > 0; seconds++) {
          if (rng.chance(skill)) hp -= 60;
          else health -= damage * (rng.chance(heavy) ? 3 : 1);
        }
        return { won: health > 0, seconds };
      },
      goal: {
        won: perCase({ novice: between(0.15, 0.35), regular: between(0.4, 0.6), expert: between(0.65, 0.9) }),
        seconds: between(30, 60, { of: 'p90' }),
      },
    });
    const { best } = await evolve(boss);
    assert.deepEqual(
      best.goals.map(({ verdict }) => verdict),
      ['met', 'met', 'met', 'met'],
    );
  });

  it('steers lists and allocations, and keeps different winners', async () => {
    const unit = gene.object({ kind: gene.choice([1, 2]), points: gene.allocation(['attack', 'armour'], 30) });
    const power = (squad) => total(squad.map(({ kind, points }) => kind * points.attack)) / 250;
    const subject = problem({
      genome: gene.list(unit, { min: 2, max: 4 }),
      fitness: (squad, { rng }) => rng.chance(power(squad)),
      goal: target(0.6, { within: 0.05 }),
    });
    const { finalists } = await evolve(subject, { keep: 3 });
    assert.equal(new Set(finalists.map(({ genome }) => JSON.stringify(genome))).size, 3);
    for (const { genome } of finalists) assert.ok(Math.abs(power(genome) - 0.6) < 0.03);
  });

  it('takes goals on a spread, and metrics that only some trials have', async () => {
    const subject = problem({
      genome: gene.real(0, 10),
      fitness: (sd, { rng }) => ({ loot: rng.chance(0.5) ? rng.normal(50, sd) : undefined }),
      goal: { loot: target(4, { within: 0.4, of: 'sd' }) },
    });
    const { best } = await evolve(subject);
    assert.ok(Math.abs(best.genome - 4) < 0.2 && best.verdict === 'met');
    assert.ok(Math.abs(best.metrics.loot.trials - 2500) < 150);
  });

  study('maximizes without flattering its winner', { few: 3, many: 9 }, async (seeds) => {
    const truth = (x) => -total(x.map((value) => (value - 0.3) ** 2));
    const subject = problem({
      genome: gene.array(gene.real(0, 1), 4),
      fitness: (x, { rng }) => rng.normal(truth(x), 0.5),
    });
    const runs = await overSeeds(seeds, async (seed) => (await evolve(subject, { seed })).best);
    assert.ok(median(runs.map(({ genome }) => truth(genome))) > -0.02);
    assert.ok(
      Math.abs(median(runs.map(({ genome, metrics }) => metrics.fitness.mean - truth(genome)))) <
        0.024 / Math.sqrt(seeds),
    );
  });

  it('warns of a band that the budget cannot confirm, and of a game that never varies', async () => {
    const narrow = noisy({ goal: { won: target(0.35, { within: 0.01 }) } });
    assert.match(
      (await warningsOf(() => evolve(narrow, { budget: 4000 })))[1],
      /cannot confirm.*about 50,000 fresh trials/,
    );
    const steady = problem({ genome: gene.real(0, 1), fitness: (x) => x });
    assert.match((await warningsOf(() => evolve(steady, { budget: 2000 })))[1], /set deterministic: true/);
  });
});

describe('the search without noise', () => {
  const shift = shiftOf(10, 7);
  const FUNCTIONS = {
    Rastrigin: [lowest((x) => rastrigin(x, shift), 10, -5.12, 5.12), 20_000, 1e-6],
    Rosenbrock: [lowest(rosenbrock, 10, -5, 10), 20_000, 1e-8],
    Sphere: [lowest((x) => sphere(x, shift), 10, -5.12, 5.12), 5000, 1e-8],
  };
  for (const [name, [subject, budget, required]] of Object.entries(FUNCTIONS)) {
    study(`solves ${name}`, { few: 3, many: 5 }, async (seeds) => {
      const bests = await overSeeds(seeds, async (seed) => (await evolve(subject, { seed, budget })).best);
      assert.ok(median(bests.map(({ metrics }) => metrics.fitness.mean)) <= required);
    });
  }

  it('finds the shortest tour of a ring', async () => {
    const cities = Array.from({ length: 20 }, (_, i) => [1000 * Math.cos(i * 0.3142), 1000 * Math.sin(i * 0.3142)]);
    const { best } = await evolve(tour(cities), { budget: 20_000 });
    assert.ok(best.genome.every((city, i) => [1, 19].includes(Math.abs(city - best.genome[(i + 1) % 20]))));
  });

  it('fills a knapsack as well as trying every load does', async () => {
    const items = Array.from({ length: 14 }, (_, i) => [((i * 37) % 23) + 5, ((i * 53) % 19) + 3]);
    const loads = items.reduce(
      (all, [v, w]) => [...all, ...all.map(([value, weight]) => [value + v, weight + w])],
      [[0, 0]],
    );
    const { best } = await evolve(knapsack(items, 50), { budget: 4000 });
    assert.equal(
      best.metrics.value.mean,
      Math.max(...loads.filter(([, weight]) => weight <= 50).map(([value]) => value)),
    );
  });

  it("gives the Pareto front as nsga2's finalists", async () => {
    const { finalists } = await evolve(zdt1, { algorithm: 'nsga2', population: 30, budget: 25_000 });
    const points = finalists
      .map(({ metrics }) => [metrics.first.mean, metrics.second.mean])
      .sort((a, b) => a[0] - b[0]);
    assert.ok(points.length >= 25);
    assert.ok(points.every(([x, y], i) => y - (1 - Math.sqrt(x)) < 0.05 && (i === 0 || y < points[i - 1][1])));
    assert.ok(points[0][0] < 0.02 && points.at(-1)[0] > 0.95);
  });

  it("gives no place on nsga2's front to twins of its ends", async () => {
    const subject = problem({
      ...zdt1,
      genome: gene.array(gene.real(0, 1), 3),
      fitness: ([a, b, c]) => ({ first: a + b, second: 1 - a + c }),
    });
    const { finalists } = await evolve(subject, { algorithm: 'nsga2', population: 12, generations: 200 });
    assert.equal(finalists.length, 12);
  });

  it('puts bands before objectives', async () => {
    const subject = problem({
      genome: gene.real(0, 10),
      deterministic: true,
      fitness: (x) => ({ power: x, cost: x * x }),
      goal: { power: [between(3, 6), maximize({ weight: 0.01 })], cost: minimize() },
    });
    assert.ok(Math.abs((await evolve(subject, { budget: 2000 })).best.genome - 3) < 1e-3);
  });
});
