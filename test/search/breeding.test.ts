import assert from 'node:assert/strict';
import { createRng, evolve, gene, problem } from 'ga-run';

const near = (actual, expected, by) => assert.ok(Math.abs(actual - expected) <= by, `${actual} is not ${expected}`);
const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));
const shareOf = (items, holds) => items.filter(holds).length / items.length;

/** The children of a first generation that holds only `parents`. */
async function childrenOf(genome, parents, settings) {
  const start = times(4000, (i) => parents[i % parents.length]);
  const subject = problem({ genome, start, deterministic: true, fitness: (x) => JSON.stringify(x).length });
  const plan = { algorithm: 'ga', population: start.length, generations: 2, elitism: 0, tournamentSize: 1 };
  return (await evolve(subject, { ...plan, ...settings })).population;
}

describe('breeding', () => {
  it('keeps, swaps or blends each item of a long array, with the same odds at every place', () => {
    const [array, rng] = [gene.array(gene.real(-10, 10), 65), createRng(1)];
    const pairs = times(4000, () => array.cross(Array(65).fill(1), Array(65).fill(2), rng));
    for (let i = 0; i < 65; i++) {
      for (const value of [1, 2])
        near(
          shareOf(pairs, ([first]) => first[i] === value),
          3 / 8,
          0.03,
        );
      for (const [first, second] of pairs) near(first[i] + second[i], 3, 1e-12);
    }
  });

  it('blends a whole array or none of it, so that the children lie on the line through their parents', () => {
    const [array, rng] = [gene.array(gene.real(-100, 100), 3), createRng(1)];
    const children = times(4000, () => array.cross([0, 0, 0], [1, 2, 4], rng)[0]);
    const blends = children.filter((child) => !child.every(Number.isInteger));
    near(blends.length / children.length, 1 / 4, 0.03);
    for (const [x, y, z] of blends) assert.deepEqual([y, z], [2 * x, 4 * x]);
  });

  const SHAPES = {
    'an array': [gene.array(gene.bool(), 6), Array(6).fill(false)],
    'arrays in an array': [gene.array(gene.array(gene.bool(), 2), 3), times(3, () => [false, false])],
  };
  for (const [name, [genome, parent]] of Object.entries(SHAPES)) {
    for (const mutationSize of [0, 0.05, 0.4, 1]) {
      it(`changes each trait of ${name} with the chance ${mutationSize}, and at least one`, async () => {
        const children = await childrenOf(genome, [parent], { mutation: 1, mutationSize, crossover: 0.5 });
        const flips = children.map((child) => child.flat());
        assert.ok(flips.every((child) => child.includes(true)));
        const expected = mutationSize + (1 - mutationSize) ** 6 / 6;
        for (let i = 0; i < 6; i++)
          near(
            shareOf(flips, (child) => child[i]),
            expected,
            0.025,
          );
      });
    }
  }

  it("freezes every child, changes no parent, and uses an array's own operators", async () => {
    const [parents, plain] = [
      [
        [0, 0, 0],
        [10, 10, 10],
      ],
      gene.array(gene.int(0, 99), 3),
    ];
    const mixed = await childrenOf(plain, parents, { mutation: 0.5, crossover: 0.5, elitism: 2 });
    assert.ok(mixed.every(Object.isFrozen));
    for (const parent of parents) assert.ok(shareOf(mixed, (child) => `${child}` === `${parent}`) > 0.1);
    for (const own of [{ mutate: () => [77, 77, 77] }, { cross: () => times(2, () => [77, 77, 77]) }]) {
      const children = await childrenOf(plain.with(own), parents, { mutation: own.mutate ? 1 : 0, crossover: 1 });
      assert.deepEqual(new Set(children.flat()), new Set([77]));
    }
  });

  it('draws one genome a member where there is no choice to cover', async () => {
    let drawn = 0;
    const genome = gene.real(0, 1).with({ sample: (rng) => (drawn++, rng.float()) });
    await evolve(problem({ genome, deterministic: true, fitness: (x) => x }), {
      algorithm: 'ga',
      population: 20,
      generations: 1,
    });
    assert.equal(drawn, 20);
  });
});
