import assert from 'node:assert/strict';
import { createRng } from 'ga-run/runtime';
import { battle, TIME_LIMIT } from '../../samples/arena/battle.ts';
import { likeness } from '../../samples/arena/likeness.ts';
import { mutateMany, mutateOne, switchGenes } from '../../samples/arena/operators.ts';
import { lastFiveSetups } from '../../samples/arena/players.ts';
import { mend, mendBudgets, randomSetup, rules, tileOf, type Setup, type Unit } from '../../samples/arena/setup.ts';
import { bases, unitTypes } from '../../samples/arena/units.ts';

const unit = (type: string, traits: Partial<Unit> = {}): Unit => ({
  type,
  amount: 30,
  row: unitTypes[type].base === 'navy' ? 0 : 3,
  column: 4,
  strategy: 'default',
  ...traits,
});

function randomSetups(count: number, seed = 1): Setup[] {
  const rng = createRng(seed);
  return Array.from({ length: count }, () => Object.freeze(randomSetup(rng).map((one) => Object.freeze(one))));
}

function winRatio(player: Setup, challenge: Setup, battles = 400): number {
  const rng = createRng(7);
  return Array.from({ length: battles }, () => battle(player, challenge, rng)).filter((b) => b.won).length / battles;
}

const broken = (setup: Setup): string[] => Object.entries(rules).flatMap(([name, rule]) => (rule(setup) ? [] : name));
const typesOf = (setup: Setup): string[] => setup.map(({ type }) => type).sort();

function assertLegal(setup: Setup): void {
  assert.deepEqual(broken(setup), []);
  assert.ok(setup.length >= 3 && setup.length <= 5);
  assert.equal(new Set(typesOf(setup)).size, setup.length);
  assert.equal(new Set(setup.map(tileOf)).size, setup.length);
  assert.ok(setup.every(({ amount }) => Number.isInteger(amount) && amount >= 1));
}

describe('the arena sample', () => {
  describe('rules', () => {
    it('give each base a counter to every base, in both classes', () => {
      const roles = Object.values(unitTypes).map(
        ({ base, supreme, strength }) => `${base} ${supreme} ${bases[strength.indexOf(Math.max(...strength))]}`,
      );
      assert.equal(new Set(roles).size, 4 * 4 * 2);
    });

    const faults: [keyof typeof rules, Setup][] = [
      ['normal units are within their budget', [unit('soldier', { amount: 60 }), unit('gunboat', { amount: 41 })]],
      ['supreme units are within their budget', [unit('supreme soldier', { amount: 41 })]],
      ['the navy is at sea, and nothing else is', [unit('gunboat', { row: 1 })]],
      ['the navy is at sea, and nothing else is', [unit('gunship', { row: 6 })]],
      ['only a unit that can move lies in ambush', [unit('coastal gun', { strategy: 'ambush' })]],
      ['only an ambush starts in the far half', [unit('soldier', { column: 5 })]],
    ];
    for (const [rule, setup] of faults) {
      it(`catch and mend a ${setup[0].type} that breaks "${rule}"`, () => {
        assert.deepEqual(broken(setup), [rule]);
        assert.deepEqual(broken(mend(setup, createRng(1))), []);
      });
    }

    it('hold for random setups, which mending leaves alone', () => {
      for (const setup of randomSetups(500)) {
        assertLegal(setup);
        assert.deepEqual(mend(setup, createRng(1)), setup);
      }
    });

    it('never shrink a unit to nothing', () => {
      const amounts = { 'supreme soldier': 1, 'supreme bazooka': 60, 'supreme stinger': 60 };
      const mended = mendBudgets(Object.entries(amounts).map(([type, amount]) => unit(type, { amount })));
      assert.deepEqual(
        mended.map(({ amount }) => amount),
        [1, 19, 19],
      );
    });
  });

  describe('a battle', () => {
    it('repeats from its seed, ends in time, and has a result from -1 to 1', () => {
      const challenges = randomSetups(300, 2);
      randomSetups(300).forEach((player, i) => {
        const outcome = battle(player, challenges[i], createRng(i));
        assert.deepEqual(battle(player, challenges[i], createRng(i)), outcome);
        assert.ok(Math.abs(outcome.result) <= 1 && outcome.seconds <= TIME_LIMIT);
        assert.equal(outcome.won, outcome.result > 0);
      });
    });

    it('favours neither side', () => {
      const rng = createRng(3);
      const results = randomSetups(4000).map((setup) => battle(setup, setup, rng).result);
      assert.ok(Math.abs(results.reduce((sum, result) => sum + result) / results.length) < 0.02);
    });

    it('gives 1 for a win without loss, and 0 when neither side can reach the other', () => {
      assert.equal(battle([unit('gunship')], [unit('bazooka')], createRng(1)).result, 1);
      const guard = [unit('soldier', { column: 0, strategy: 'guard' })];
      assert.equal(battle(guard, guard, createRng(1)).result, 0);
    });

    it('goes to the counter, to the larger amount, and to the supreme class', () => {
      assert.ok(winRatio([unit('bazooka')], [unit('battle tank')]) > 0.9);
      assert.ok(winRatio([unit('battle tank')], [unit('flak truck')]) > 0.9);
      assert.ok(winRatio([unit('flak truck')], [unit('gunship')]) > 0.9);
      assert.ok(winRatio([unit('soldier', { amount: 45 })], [unit('soldier')]) > 0.7);
      assert.ok(winRatio([unit('supreme soldier')], [unit('soldier')]) > 0.8);
    });

    it('punishes a long walk under fire, which an ambush avoids', () => {
      const gun = [unit('coastal gun', { column: 0 })];
      const tank = (traits: Partial<Unit>): number => winRatio([unit('flame tank', traits)], gun);
      assert.ok(tank({ column: 4 }) > tank({ column: 0 }) + 0.1);
      assert.ok(tank({ column: 8, strategy: 'ambush' }) > tank({ column: 4 }) + 0.1);
    });

    it('keeps a guard within one tile of its post', () => {
      const gun = [unit('coastal gun')];
      assert.ok(battle([unit('soldier', { column: 3, strategy: 'guard' })], gun, createRng(1)).result > 0.5);
      assert.ok(battle([unit('soldier', { column: 2, strategy: 'guard' })], gun, createRng(1)).result < 0);
    });

    it('has no setup that beats every other', () => {
      const field = Array.from({ length: 20 }, (_, i) => lastFiveSetups(`player ${i}`, 1)).flat();
      for (const setup of field) assert.ok(field.some((rival) => rival !== setup && winRatio(setup, rival, 30) < 0.5));
    });
  });

  describe("the thesis's operators", () => {
    const setups = randomSetups(500);

    it('switch genes without making or losing a unit', () => {
      const rng = createRng(1);
      const crossed = setups.slice(1).filter((b, i) => {
        const [first, second] = switchGenes(setups[i], b, rng);
        [first, second].forEach(assertLegal);
        assert.deepEqual(typesOf([...first, ...second]), typesOf([...setups[i], ...b]));
        return typesOf(second).join() !== typesOf(b).join();
      });
      assert.ok(crossed.length > 450);
    });

    it('change one trait of one unit, never its type, in a single-dimensional mutation', () => {
      const rng = createRng(1);
      const seen = new Set<string>();
      for (const setup of setups) {
        const mutant = mutateOne(setup, rng);
        assertLegal(mutant);
        assert.deepEqual(typesOf(mutant), typesOf(setup));
        const changes = mutant.flatMap((after, i) => [
          ...(tileOf(after) === tileOf(setup[i]) ? [] : ['position']),
          ...(after.strategy === setup[i].strategy ? [] : ['strategy']),
        ]);
        // Mending a budget may shrink several units, so amounts count as one change.
        if (mutant.some(({ amount }, i) => amount !== setup[i].amount)) changes.push('amount');
        assert.ok(changes.length <= 1);
        changes.forEach((change) => seen.add(change));
      }
      assert.equal(seen.size, 3);
    });

    it('may change the type in a multi-dimensional mutation', () => {
      const rng = createRng(1);
      const mutants = setups.map((setup) => mutateMany(setup, rng));
      mutants.forEach(assertLegal);
      assert.ok(mutants.filter((mutant, i) => typesOf(mutant).join() !== typesOf(setups[i]).join()).length > 150);
    });
  });

  it('scores likeness as 1 for the hidden setup in any order, and lower for any change', () => {
    const hidden = [unit('soldier'), unit('gunboat'), unit('gunship', { row: 2 })];
    assert.equal(likeness(hidden.toReversed(), hidden), 1);
    for (const change of [{ type: 'bazooka' }, { amount: 29 }, { row: 4 }, { strategy: 'guard' as const }]) {
      assert.ok(likeness(hidden.with(0, unit('soldier', change)), hidden) < 1);
    }
    assert.equal(likeness([...hidden, unit('stinger')], hidden), 0.75);
    assert.equal(likeness([unit('stinger')], hidden), 0);
  });

  it('gives players legal setups that win more as their skill grows', () => {
    const challenges = randomSetups(100);
    const [low, middle, high] = [0.5, 0.75, 1].map((skill) => {
      const setups = lastFiveSetups('player', skill);
      setups.forEach(assertLegal);
      return challenges.reduce((sum, challenge, i) => sum + winRatio(setups[i % 5], challenge, 10), 0) / 100;
    });
    assert.ok(low + 0.1 < middle && middle + 0.1 < high);
  });
});
