import assert from 'node:assert/strict';
import { createRng, curveAt, type Curve } from 'ga-run';
import { ACTIONS, choose, utility, type Action, type Brain, type Senses } from '../../samples/fighter/brain.ts';
import { designed } from '../../samples/fighter/designed.ts';
import { fight } from '../../samples/fighter/fight.ts';
import { begin, blowOf, enter, land, type Contender, type Fighter } from '../../samples/fighter/fighter.ts';
import { statsAt } from '../../samples/fighter/levels.ts';
import { ATTACKS, PARRY } from '../../samples/fighter/moves.ts';
import { SIDE } from '../../samples/fighter/ring.ts';

const stats = statsAt(50);
const contender = (brain: Brain): Contender => ({ brain, stats });
const flat = (y: number): Curve => [{ x: 0, y, slope: 0 }];

/** The designed fighter with no wish for the given actions. */
function without(...actions: Action[]): Brain {
  const unwanted = actions.map((action) => [
    action,
    Object.fromEntries(Object.keys(designed[action]).map((input) => [input, flat(0)])),
  ]);
  return { ...designed, ...Object.fromEntries(unwanted) };
}

function winShare(a: Contender, b: Contender, fights = 300): number {
  const rng = createRng(1);
  let total = 0;
  for (let i = 0; i < fights; i++) total += fight(a, b, rng).score;
  return total / fights;
}

/** Two fighters with no luck, who begin the given actions at the given ticks and do nothing else. */
function exchange(distance: number, ...plans: [Action, number][][]): Fighter[] {
  const pair = [5, 5 + distance].map((x) => enter({ brain: designed, stats: { ...stats, luck: 0 } }, { x, y: 6 }));
  for (const fighter of pair) fighter.power = 0.5;
  for (let now = 0; now < 20; now++) {
    plans.forEach((plan, i) => plan.forEach(([action, at]) => at === now && begin(pair[i], action, now)));
    const blows = pair.map((fighter, i) => blowOf(fighter, pair[1 - i], now));
    blows.forEach((blow, i) => blow && land(blow, pair[i], pair[1 - i], now, createRng(1)));
  }
  return pair;
}
const lost = (fighter: Fighter): number => stats.health - fighter.health;
const hurt = (pair: Fighter[]): boolean[] => pair.map((fighter) => lost(fighter) > 0);

describe('samples/fighter', () => {
  describe('levels', () => {
    it("follows the paper's health and caps", () => {
      assert.deepEqual([statsAt(1).health, statsAt(2).health], [159, 163]);
      assert.deepEqual(statsAt(100), { health: 555, strength: 74, endurance: 63, speed: 65, luck: 60 });
    });

    it('refuses a level that the game does not have', () => {
      for (const level of [0, 101, 1.5, NaN]) assert.throws(() => statsAt(level), /from 1 to 100/);
    });

    for (const stat of ['health', 'strength', 'endurance', 'speed', 'luck'] as const) {
      it(`rewards ${stat}`, () => {
        const [high, low] = [100, 1].map((level) => ({
          brain: designed,
          stats: { ...stats, [stat]: statsAt(level)[stat] },
        }));
        assert.ok(winShare(high, low) > 0.6);
      });
    }
  });

  describe('choosing', () => {
    const calm: Senses = { distance: 1, sinceAttack: 1, health: 1, enemyHealth: 1, itemDistance: 0.5, power: 0 };

    it('scores an action by the mean of its curves', () => {
      const brain = { ...designed, heal: { health: flat(0.25), enemyHealth: flat(0.5), itemDistance: flat(0.75) } };
      assert.equal(utility(brain, 'heal', calm), 0.5);
    });

    it('gives each action of the designed fighter its moment', () => {
      const moments: Record<Action, Partial<Senses>> = {
        chase: {},
        strong: { distance: 0.3 },
        normal: { distance: 0.15 },
        parry: { distance: 0.2, sinceAttack: 0.15 },
        heal: { health: 0.2 },
        ultimate: { distance: 0.3, power: 1 },
      };
      for (const action of ACTIONS) assert.equal(choose(designed, { ...calm, ...moments[action] }), action);
    });

    it('never picks a locked ultimate or an absent item', () => {
      const eager: Brain = {
        ...designed,
        heal: { health: flat(1), enemyHealth: flat(1), itemDistance: flat(1) },
        ultimate: { distance: flat(1), power: flat(1) },
      };
      assert.equal(choose(eager, { ...calm, itemDistance: undefined, power: 0.49 }), 'chase');
      assert.equal(choose(eager, { ...calm, itemDistance: undefined, power: 0.5 }), 'ultimate');
      assert.equal(choose(eager, calm), 'heal');
    });
  });

  describe('moves', () => {
    it('lets a normal attack break off a strong one, and a strong one outreach it', () => {
      assert.deepEqual(hurt(exchange(1.5, [['normal', 0]], [['strong', 0]])), [false, true]);
      assert.deepEqual(hurt(exchange(2.5, [['normal', 0]], [['strong', 0]])), [true, false]);
    });

    it('lands both of two blows that fall together', () => {
      const [a, b] = exchange(ATTACKS.strong.reach - 0.1, [['strong', 0]], [['strong', 0]]);
      assert.ok(lost(a) > 0);
      assert.equal(lost(a), lost(b));
    });

    it('staggers an attacker whose blow meets the guard, but not after the guard has dropped', () => {
      const { windUp } = ATTACKS.strong;
      const parried = exchange(1.5, [['strong', 0]], [['parry', windUp - PARRY.guard]]);
      assert.deepEqual(hurt(parried), [false, false]);
      assert.equal(parried[0].busyUntil, windUp + PARRY.stagger);
      assert.deepEqual(hurt(exchange(1.5, [['strong', 0]], [['parry', windUp - PARRY.guard - 1]])), [false, true]);
    });

    it('lets nothing stop an ultimate, which spends all power', () => {
      const guarded = exchange(1.5, [['ultimate', 0]], [['parry', 6]]);
      assert.deepEqual(hurt(guarded), [false, true]);
      assert.equal(guarded[0].power, 0);
      assert.deepEqual(hurt(exchange(1.5, [['ultimate', 0]], [['normal', 0]])), [true, true]);
    });

    it('builds power and damage along a chain', () => {
      const first: [Action, number] = ['normal', 0];
      const once = exchange(1, [first], []);
      const twice = exchange(1, [first, ['normal', 7]], []);
      assert.ok(lost(twice[1]) > 2.1 * lost(once[1]));
      assert.ok(twice[0].power > once[0].power && once[0].power > 0.5);
    });
  });

  describe('fights', () => {
    const model = contender(designed);

    it('repeats for a seed, and varies between seeds', () => {
      assert.deepEqual(fight(model, model, createRng(1)), fight(model, model, createRng(1)));
      assert.notDeepEqual(fight(model, model, createRng(1)), fight(model, model, createRng(2)));
    });

    it('favours neither side', () => {
      assert.ok(Math.abs(winShare(model, model, 2000) - 0.5) < 0.035);
    });

    it('is drawn after 120 s if no one strikes', () => {
      const peaceful = contender(without('strong', 'normal', 'ultimate'));
      assert.deepEqual(fight(peaceful, peaceful, createRng(1)), { score: 0.5, seconds: 120 });
    });

    it('keeps fighters inside the ring, and health and power inside their bars', () => {
      const rng = createRng(1);
      const seen = new Set<Action | undefined>();
      for (let i = 0; i < 50; i++) {
        fight(model, model, rng, ({ x, y, health, power, action }) => {
          assert.ok(Math.min(x, y, power) >= 0 && Math.max(x, y) <= SIDE && health <= stats.health && power <= 1);
          seen.add(action);
        });
      }
      assert.ok(ACTIONS.every((action) => seen.has(action)));
    });
  });

  describe('the designed fighter', () => {
    it('has curves that stay between 0 and 1', () => {
      for (const curve of Object.values(designed).flatMap((inputs) => Object.values<Curve>(inputs))) {
        for (let i = 0; i <= 100; i++) assert.ok(Math.abs(curveAt(curve, i / 100) - 0.5) <= 0.5 + 1e-9);
      }
    });

    for (const action of ['strong', 'normal', 'chase', 'heal', 'ultimate'] as const) {
      it(`beats a copy of itself with no wish for '${action}'`, () => {
        assert.ok(winShare(contender(designed), contender(without(action))) > 0.58);
      });
    }
  });
});
