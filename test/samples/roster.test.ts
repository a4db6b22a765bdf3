import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createRng, readTable } from 'ga-run';
import { columns, fight, TIME_LIMIT, type Unit } from '../../samples/roster/game.ts';
import { itInAll } from '../support/tiers.ts';

function winRatio(a: Unit, b: Unit, fights = 3000): number {
  const rng = createRng(1);
  return Array.from({ length: fights }, () => fight(a, b, rng)).filter(({ won }) => won).length / fights;
}

const pathOf = (name: string): string => fileURLToPath(new URL(`../../samples/roster/${name}`, import.meta.url));

describe('the roster sample', () => {
  let sheet: Record<string, Unit>;
  let balanced: Record<string, Unit>;
  before(async () => {
    const read = async (name) =>
      Object.fromEntries((await readTable(pathOf(name), columns)).map((row) => [row.name, row]));
    [sheet, balanced] = [await read('units.csv'), await read('units.balanced.csv')];
  });

  describe('a fight', () => {
    it('depends on its seed alone, and leaves the units as they were', () => {
      const [a, b] = [sheet.Mage, sheet.Militia].map((unit) => Object.freeze({ ...unit }));
      const play = (): unknown[] => Array.from({ length: 20 }, (_, seed) => fight(a, b, createRng(seed)));
      assert.deepEqual(play(), play());
    });

    it('favours neither side', () => {
      for (const [name, unit] of Object.entries(sheet)) assert.ok(Math.abs(winRatio(unit, unit) - 0.5) < 0.03, name);
    });

    for (const stat of ['hp', 'damage', 'armour', 'rate', 'range', 'speed', 'splash'] as const) {
      it(`rewards ${stat}`, () => {
        const unit = stat === 'splash' ? { ...sheet.Mage, splash: 2 } : sheet.Swordsman;
        const better = { ...unit, [stat]: unit[stat] * 2 };
        assert.ok(winRatio(better, sheet.Crossbowman) > winRatio(unit, sheet.Crossbowman) + 0.02);
      });
    }

    it('lets armour count more against light blows than against heavy ones', () => {
      const gain = (enemy: Unit): number =>
        winRatio(sheet.Swordsman, enemy) - winRatio({ ...sheet.Swordsman, armour: 0 }, enemy);
      assert.ok(gain(sheet.Archer) > gain(sheet.Crossbowman) + 0.05);
    });

    it('lets every coin of a price count', () => {
      const [cheap, dear] = [205, 290].map((cost) => winRatio({ ...sheet.Ogre, cost }, sheet.Swordsman));
      assert.ok(cheap > dear + 0.1);
    });

    it('ends when nobody can reach anybody', () => {
      const post = { ...sheet.Militia, speed: 0, range: 0 };
      assert.equal(fight(post, post, createRng(1)).seconds, TIME_LIMIT);
    });

    it('refuses a unit that is free or that no squad can afford', () => {
      for (const cost of [0, 601]) {
        assert.throws(() => fight({ ...sheet.Mage, cost }, sheet.Mage, createRng(1)), /must cost 1 to 600/);
      }
    });
  });

  describe('the saved patch', () => {
    const overall = (units: Record<string, Unit>): number[] => {
      const all = Object.values(units);
      return all.map((a) => all.reduce((sum, b) => sum + (a === b ? 0 : winRatio(a, b, 600)), 0) / (all.length - 1));
    };

    itInAll('balances the roster in fights of another seed', () => {
      assert.ok(overall(sheet).filter((rate) => Math.abs(rate - 0.5) > 0.05).length >= 5);
      for (const rate of overall(balanced)) assert.ok(Math.abs(rate - 0.5) < 0.05, String(rate));
      assert.ok(winRatio(sheet.Pikeman, sheet.Knight) < 0.65 && winRatio(balanced.Pikeman, balanced.Knight) > 0.65);
    });

    it('has a line in its notes for each changed cell, and no other', () => {
      const changed = Object.entries(sheet).flatMap(([name, unit]) =>
        Object.entries(unit).flatMap(([stat, was]) =>
          was === balanced[name][stat] ? [] : `- ${name}: ${stat} ${was} → ${balanced[name][stat]}.`,
        ),
      );
      assert.deepEqual(readFileSync(pathOf('patch-notes.md'), 'utf8').match(/^- .*→ \d+\./gm), changed);
    });
  });
});
