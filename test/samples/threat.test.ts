import assert from 'node:assert/strict';
import { createRng, evolve, gene, problem, target } from 'ga-run';
import { algorithm1 } from '../../samples/threat/algorithm1.ts';
import { difficultyOf, threatOf } from '../../samples/threat/platform.ts';
import { itInAll } from '../support/tiers.ts';

// The notebook's genome and problem.
const caps = { damage: 20, frequency: 2, health: 200, speed: 8 };
const enemies = gene.list(
  gene.object({
    damage: gene.int(1, caps.damage),
    frequency: gene.real(0.2, caps.frequency, { step: 0.1 }),
    health: gene.int(10, caps.health),
    speed: gene.real(1, caps.speed, { step: 0.1 }),
  }),
  { min: 1, max: 5 },
);
const platform = problem({
  genome: enemies,
  params: { wanted: 0.5 },
  fitness: (genome) => ({ threat: threatOf(genome) }),
  goal: ({ wanted }) => ({ threat: target(wanted, { within: 0.001 }) }),
  deterministic: true,
});

const grunt = { damage: 5, frequency: 1, health: 50, speed: 3 };
const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 1e-12, `${actual} is not ${expected}`);

describe('samples/threat', () => {
  describe('threat', () => {
    it('is the mean of the three scaled sums', () => {
      const brute = { damage: 20, frequency: 0.5, health: 150, speed: 1 };
      near(threatOf([grunt, brute]), (0.15 / 2 + 2 / 10 + 0.8 / 8) / 3);
    });

    it('runs from 0 with no enemy to 1 at the caps, and no further', () => {
      assert.equal(threatOf([]), 0);
      near(threatOf(Array(5).fill(caps)), 1);
      assert.equal(threatOf(Array(9).fill(caps)), 1);
    });

    it('halves for a player with twice the health and speed', () => {
      near(threatOf([grunt], { health: 200, speed: 10 }), threatOf([grunt]) / 2);
    });

    it("falls in the paper's bands", () => {
      const bands = [0.3, 0.3004, 0.31, 0.6, 0.61].map(difficultyOf);
      assert.deepEqual(bands, ['easy', 'easy', 'medium', 'medium', 'hard']);
    });
  });

  describe('Algorithm 1', () => {
    // A mutation adds one, and a cross adds the other parent. The best is 0.5, so its children show.
    const counter = gene.custom({ sample: () => 0, mutate: (n) => n + 1, cross: (a, b) => [a + b, b] });
    const { start, breed } = algorithm1(counter, 7);
    const context = (population) => ({ rng: createRng(1), params: {}, population });

    it('starts with the sample and a chain of its clones', () => {
      assert.deepEqual(start(context(4)), [7, 8, 9, 10]);
    });

    it('clones the better half, then crosses with the best and mutates one member in twenty', () => {
      const ranked = Array.from({ length: 4001 }, (_, i) => ({ genome: i === 0 ? 0.5 : 10 * i, score: -i }));
      const next = breed(ranked, context(ranked.length));
      assert.equal(next.length, ranked.length);

      const changes = [
        ...next.slice(1, 2001).map((n, i) => n - 10 * (i + 1)),
        ...next.slice(2002).map((n, i) => n - 10 * (i + 1) - 1),
      ];
      assert.deepEqual(new Set(changes), new Set([0, 0.5, 1, 1.5]));
      const shareOf = (counts) => changes.filter(counts).length / changes.length;
      assert.ok(Math.abs(shareOf((change) => change % 1 === 0.5) - 0.05) < 0.015);
      assert.ok(Math.abs(shareOf((change) => change >= 1) - 0.05) < 0.015);
    });

    it("climbs from one weak enemy to the boss's threat", async () => {
      const classical = problem({ ...platform, ...algorithm1(enemies, [grunt]) });
      const run = await evolve(classical, {
        algorithm: 'ga',
        population: 100,
        generations: 100,
        params: { wanted: 0.9 },
      });
      assert.ok(Math.abs(threatOf(run.best.genome) - 0.9) < 0.005);
    });
  });

  describe('the default search', () => {
    itInAll('gives Table 1 with a mean error under 0.1% and none over 0.5%, within the caps', async () => {
      const errors = [];
      for (const wanted of [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]) {
        const { genome } = (await evolve(platform, { params: { wanted }, budget: 100 * 100 })).best;
        assert.ok(genome.length >= 1 && genome.length <= 5);
        for (const [stat, cap] of Object.entries(caps)) assert.ok(genome.every((enemy) => enemy[stat] <= cap));
        errors.push(Math.abs(threatOf(genome) - wanted));
      }
      assert.ok(errors.reduce((a, b) => a + b) / errors.length < 0.001, `errors: ${errors}`);
      assert.ok(Math.max(...errors) <= 0.005, `errors: ${errors}`);
    });
  });
});
