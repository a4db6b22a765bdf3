// Variants, trends, log scales and one-ended bands, from the problem to the verdict.
import assert from 'node:assert/strict';
import { atLeast, atMost, check, createRng, evolve, gene, measure, minimize, optimizer, problem } from 'ga-run';
import { notebook, project } from '../support/project.ts';
import { itInAll } from '../support/tiers.ts';

const weapon = gene.oneOf({
  bow: gene.object({ range: gene.real(5, 30), style: gene.choice(['long', 'short']) }),
  axe: gene.object({ range: gene.int(1, 2), style: gene.choice(['light', 'heavy']), edge: gene.real(0, 1) }),
  spell: gene.allocation(['fire', 'ice'], 10),
});
const isWeapon = ({ kind, ...own }) =>
  ({
    bow: Object.keys(own).join() === 'range,style' && own.range >= 5 && ['long', 'short'].includes(own.style),
    axe: Object.keys(own).join() === 'range,style,edge' && own.range <= 2 && ['light', 'heavy'].includes(own.style),
    spell: Object.keys(own).join() === 'fire,ice' && own.fire + own.ice === 10,
  })[kind];

describe('gene.oneOf', () => {
  const duels = problem({
    genome: gene.object({ weapon }),
    fitness({ weapon: held }, { rng }) {
      assert.ok(isWeapon(held), JSON.stringify(held));
      return { won: rng.chance(held.kind === 'bow' ? held.range / 40 : 0.1) };
    },
    goal: { won: atLeast(0.6) },
  });

  it('lets a noisy search find the variant that can meet the goal, and tune it', async () => {
    for (const seed of [1, 2, 3]) {
      const { best } = await evolve(duels, { seed });
      assert.deepEqual([best.verdict, best.genome.weapon.kind], ['met', 'bow']);
      assert.ok(best.genome.weapon.range > 24);
    }
  });

  it("lets a search without noise polish a variant's numbers", async () => {
    const fitness = (held) => (held.kind === 'axe' ? (held.edge - 0.3) ** 2 + held.range : 9);
    const { best } = await evolve(problem({ genome: weapon, fitness, goal: minimize(), deterministic: true }));
    assert.ok(best.genome.range === 1 && Math.abs(best.genome.edge - 0.3) < 1e-3, JSON.stringify(best.genome));
  });

  it("covers every variant, and gives none another's choices", () => {
    for (let seed = 1; seed <= 20; seed++) {
      const first = optimizer({ genome: weapon }, { algorithm: 'ga', population: 6, fill: 'cover', seed }).ask();
      assert.ok(first.every(isWeapon), JSON.stringify(first));
      assert.equal(new Set(first.map(({ kind }) => kind)).size, 3);
    }
  });

  it('measures any variant outside its ranges, and names what is wrong with one', async () => {
    const [{ metrics }] = await measure(duels, [{ weapon: { kind: 'bow', range: 40, style: 'long' } }]);
    assert.equal(metrics.won.mean, 1);
    await measure(duels, [{ weapon: { kind: 'spell', fire: 3, ice: 7 } }]);
    await assert.rejects(measure(duels, [{ weapon: { kind: 'club' } }]), /weapon.kind is "club", not one of/);
    await assert.rejects(measure(duels, [{ weapon: { kind: 'bow', range: 9 } }]), /weapon.style is missing/);
  });
});

describe('an array with a trend', () => {
  const genome = gene.array(gene.int(1, 1000, { log: true }), 5, { trend: 'rising' });
  const wanted = [10, 30, 20, 300, 900];
  function fitness(table) {
    assert.ok(table.every((price, i) => i === 0 || price >= table[i - 1]));
    return table.reduce((all, price, i) => all + (price - wanted[i]) ** 2, 0);
  }
  const prices = { genome, fitness, goal: minimize(), deterministic: true };

  it('gives the nearest table that never falls', async () =>
    assert.deepEqual((await evolve(problem(prices))).best.genome, [10, 25, 25, 300, 900]));

  it('refuses a baseline against the trend', () =>
    assert.rejects(
      async () => evolve(problem({ ...prices, baseline: wanted })),
      /\[2\] is 20 after 30, but the trend is rising/,
    ));
});

describe('an integer on a log scale', () => {
  it('falls as often in each power of ten', () => {
    const [gold, rng, counts] = [gene.int(100, 99_999, { log: true }), createRng(1), [0, 0, 0]];
    for (let i = 0; i < 3000; i++) counts[String(gold.sample(rng)).length - 3]++;
    for (const count of counts) assert.ok(Math.abs(count - 1000) < 100, String(counts));
  });
});

describe('atLeast and atMost', () => {
  const game = (goal) =>
    problem({ genome: gene.real(0, 1), fitness: (x, { rng }) => ({ won: rng.chance(x) }), goal: { won: goal } });

  it('pass on their own side, however far, and fail on the other', async () => {
    await check(game(atLeast(0.6)), 1);
    await check(game(atMost(0.2)), 0);
    await assert.rejects(check(game(atLeast(0.6)), 0.5), /should be at least 0.6$/);
    await assert.rejects(check(game(atMost(0.2)), 0.3), /should be at most 0.2$/);
  });

  it('name themselves in an error', () => {
    assert.throws(() => atLeast('0.5'), /atLeast: the value must be/);
    assert.throws(() => atMost(1, { wieght: 2 }), /atMost has no option "wieght"/);
  });

  itInAll('are printed in words, and their records verify and report', async () => {
    const { json, run, records } = project({
      'a.ga-run': notebook({
        Tune: `import { atLeast, atMost } from 'ga-run';
await evolve(problem({
  genome: gene.oneOf({ bow: gene.object({ range: gene.real(0, 1) }), axe: gene.object({ range: gene.real(0, 0.1) }) }),
  fitness: ({ range }, { rng }) => ({ won: rng.chance(range), seconds: 100 * range + rng.float() }),
  goal: { won: atLeast(0.6), seconds: atMost(80, { of: 'p90' }) },
}));`,
      }),
    });
    const { stderr } = await json('a.ga-run');
    assert.match(stderr, /wanted at least 60%: met[^]*wanted at most 80: met/);
    assert.match(records()['tune.json'], /"bow\.range"/);
    for (const command of ['verify', 'report']) assert.equal((await run(command, 'a.ga-run')).code, 0);
  });
});
