import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { createRng, readTable } from 'ga-run';
import {
  changeFrom,
  columns,
  genomeOf,
  LEEWAY,
  matchupsOf,
  rosterOf,
  TUNABLE,
  type Roster,
  type Row,
} from '../../samples/roster/balance.ts';
import { fight, TIME_LIMIT, type Unit } from '../../samples/roster/game.ts';

function winRatio(a: Unit, b: Unit, fights = 3000): number {
  const rng = createRng(1);
  return Array.from({ length: fights }, () => fight(a, b, rng)).filter(({ won }) => won).length / fights;
}

describe('the roster sample', () => {
  let rows: Row[];
  let sheet: Roster;
  before(async () => {
    rows = await readTable(fileURLToPath(new URL('../../samples/roster/units.csv', import.meta.url)), columns);
    sheet = rosterOf(rows);
  });
  const ratios = (roster: Roster): number[] =>
    Object.values(matchupsOf(rows)).map(([a, b]) => winRatio(roster[a], roster[b]));

  describe('a fight', () => {
    it('depends on its seed alone, and leaves the units as they were', () => {
      const [a, b] = [sheet.Mage, sheet.Militia].map((unit) => Object.freeze({ ...unit }));
      const play = (): unknown[] => Array.from({ length: 20 }, (_, seed) => fight(a, b, createRng(seed)));
      assert.deepEqual(play(), play());
    });

    it('favours neither side', () => {
      for (const [name, unit] of Object.entries(sheet)) assert.ok(Math.abs(winRatio(unit, unit) - 0.5) < 0.03, name);
    });

    for (const stat of [...TUNABLE, 'splash'] as const) {
      it(`rewards ${stat}`, () => {
        const unit = stat === 'splash' ? sheet.Mage : sheet.Knight;
        const better = { ...unit, [stat]: unit[stat] * 2 };
        assert.ok(winRatio(better, sheet.Crossbowman) > winRatio(unit, sheet.Crossbowman) + 0.02);
      });
    }

    it('lets armour count more against light blows than against heavy ones', () => {
      const gain = (enemy: Unit): number =>
        winRatio(sheet.Swordsman, enemy) - winRatio({ ...sheet.Swordsman, armour: 0 }, enemy);
      assert.ok(gain(sheet.Archer) > gain(sheet.Crossbowman) + 0.05);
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

  describe('the sheet', () => {
    it('has 28 matchups, some as far out as 20/80', () => {
      const before = ratios(sheet);
      assert.equal(before.length, 28);
      assert.ok(before.some((ratio) => ratio < 0.2) && before.some((ratio) => ratio > 0.78));
    });

    it('can be balanced within its ranges, and keeps a circle of counters', () => {
      const balanced: Roster = {
        Militia: { ...sheet.Militia, hp: 86, damage: 17 },
        Pikeman: { ...sheet.Pikeman, hp: 96 },
        Swordsman: { ...sheet.Swordsman, hp: 128, damage: 23, rate: 55 },
        Knight: { ...sheet.Knight, hp: 154 },
        Raider: { ...sheet.Raider, hp: 115, damage: 29 },
        Archer: { ...sheet.Archer, hp: 57, damage: 18 },
        Crossbowman: { ...sheet.Crossbowman, damage: 34.5 },
        Mage: { ...sheet.Mage, damage: 44.5, range: 16 },
      };
      assertAllowed(balanced);
      for (const ratio of ratios(balanced)) assert.ok(ratio > 0.41 && ratio < 0.59, String(ratio));
      const { Militia, Raider, Archer } = balanced;
      assert.ok(Math.min(winRatio(Militia, Raider), winRatio(Raider, Archer), winRatio(Archer, Militia)) > 0.515);
    });
  });

  describe('the genome', () => {
    it('keeps locked stats, and the others within their leeway', () => {
      const rng = createRng(1);
      const genome = genomeOf(rows);
      for (let i = 0; i < 200; i++) assertAllowed(genome.sample(rng));
    });

    it('refuses a lock on a stat that does not exist', () => {
      assert.throws(() => genomeOf([{ ...rows[0], locked: 'hp sped' }]), /Militia locks "sped"/);
    });

    it('takes locks as people type them', () => {
      const { Militia } = genomeOf([{ ...rows[0], locked: 'HP, damage; Rate range,speed' }]).sample(createRng(1));
      assert.deepEqual(Militia, sheet.Militia);
    });

    it('refuses two units of one name', () => {
      assert.throws(() => genomeOf([...rows, rows[1]]), /two units named Pikeman/);
    });

    it('counts change as the sum of relative moves', () => {
      assert.equal(changeFrom(rows, sheet), 0);
      assert.equal(changeFrom(rows, { ...sheet, Knight: { ...sheet.Knight, hp: 150, damage: 50 } }), 0.5);
    });
  });

  function assertAllowed(roster: Roster): void {
    for (const row of rows) {
      for (const stat of [...TUNABLE, 'cost', 'splash'] as const) {
        const locked = `cost splash ${row.locked}`.split(' ').includes(stat);
        const moved = Math.abs(roster[row.name][stat] - row[stat]);
        assert.ok(moved <= (locked ? 0 : row[stat] * LEEWAY + 1e-9), `${row.name} ${stat}`);
      }
    }
  }
});
