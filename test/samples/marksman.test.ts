import assert from 'node:assert/strict';
import { createRng, type Rng } from 'ga-run/runtime';
import { atSkill, PERFECT, type Aim } from '../../samples/marksman/aim.ts';
import { deathmatch, KILLS_TO_WIN, TIME_LIMIT } from '../../samples/marksman/deathmatch.ts';
import { playDrill, shoot, sitDrills, timesOf, type Sitting } from '../../samples/marksman/drills.ts';
import {
  act,
  bot,
  CLIP,
  MOST_SPARE,
  newLife,
  PERFECT_BOT,
  player,
  type Fighter,
  type Style,
} from '../../samples/marksman/fighter.ts';
import * as level from '../../samples/marksman/level.ts';
import { findRoute, stepToward } from '../../samples/marksman/routes.ts';
import { DRILLS, targetsOf, type Target } from '../../samples/marksman/stages.ts';

const AVERAGE: Aim = Object.freeze({
  reaction: 0.25,
  inattention: 0.25,
  lapse: 1.2,
  flick: 0.15,
  care: 0.05,
  scatter: 0.17,
  rethink: 0.15,
  switching: 0.1,
});
const YOU = Object.freeze(player(AVERAGE, 0.5));

const at = (column: number, row: number): number => row * level.WIDTH + column;

function meanOver(seeds: number, trial: (rng: Rng) => number | boolean | undefined): number {
  const values = Array.from({ length: seeds }, (_, seed) => trial(createRng(seed))).filter((v) => v !== undefined);
  return values.reduce<number>((total, value) => total + Number(value), 0) / values.length;
}

describe('marksman: the drills', () => {
  const figure = (aim: Aim, name: keyof Sitting): number => meanOver(60, (rng) => sitDrills(aim, rng)[name]);
  const target = (appears: number, x: number): Target => ({ appears, vanishes: appears + 5, inches: 0.4, x, y: 0 });
  const steady = { ...PERFECT, reaction: 0.3, flick: 0.3 };
  const order = (aim: Aim, targets: Target[]): number[] =>
    shoot(aim, targets, createRng(1)).hits.map((h) => h.target.x);

  it('repeats a sitting from its seed', () => {
    assert.deepEqual(sitDrills(AVERAGE, createRng(1)), sitDrills(AVERAGE, createRng(1)));
    assert.notDeepEqual(sitDrills(AVERAGE, createRng(1)), sitDrills(AVERAGE, createRng(2)));
  });

  it('lets perfect aim hit every target with one shot, within a frame', () => {
    for (const stage of Object.values(DRILLS).flat()) {
      const targets = targetsOf(stage, createRng(1));
      const { hits, shots } = shoot(PERFECT, targets, createRng(1));
      assert.deepEqual([hits.length, shots], [targets.length, targets.length]);
      assert.ok(hits.every((hit) => hit.seconds < 0.017));
    }
  });

  it('never hits a target that has vanished, and has no figures without hits', () => {
    const [brief] = playDrill(AVERAGE, DRILLS.single.slice(-1), createRng(1));
    assert.ok(brief.hits.length > 0 && timesOf([brief]).every((seconds) => seconds < 0.5));
    const asleep = sitDrills({ ...AVERAGE, reaction: 100 }, createRng(1));
    assert.deepEqual(new Set(Object.values(asleep)), new Set([undefined]));
  });

  it('takes the oldest target first, and clusters before loners', () => {
    assert.deepEqual(order(steady, [target(0, 9), target(0.1, 1), target(0.2, 2)]), [9, 1, 2]);
    assert.deepEqual(order(steady, [target(0, 9), target(0, 1), target(0, 2)])[0], 1);
  });

  it('may switch to a new target', () => {
    assert.deepEqual(order({ ...steady, switching: 1 }, [target(0, 9), target(0.5, 1)]), [1, 9]);
  });

  it('follows a miss with shots quicker than it can aim', () => {
    const { shots } = shoot({ ...steady, scatter: Infinity }, [target(0, 0)], createRng(1));
    assert.ok(shots > 5 / steady.flick);
  });

  for (const [trait, name] of [
    ['reaction', 'single'],
    ['inattention', 'singleSd'],
    ['flick', 'single'],
    ['care', 'smallExtra'],
    ['scatter', 'smallExtra'],
    ['rethink', 'rising'],
  ] as const) {
    it(`raises ${name} with ${trait}`, () => {
      assert.ok(figure(AVERAGE, name) > figure({ ...AVERAGE, [trait]: AVERAGE[trait] / 4 }, name) + 0.04);
    });
  }

  it('gets quicker and more accurate with skill', () => {
    assert.deepEqual(atSkill(AVERAGE, 0.5), AVERAGE);
    const [novice, expert] = [atSkill(AVERAGE, 0), atSkill(AVERAGE, 1)];
    assert.ok(figure(expert, 'single') < figure(novice, 'single') - 0.2);
    assert.ok(figure(expert, 'accuracy') > figure(novice, 'accuracy') + 0.1);
  });
});

describe('marksman: the level', () => {
  const floor = Array.from({ length: level.TILES }, (_, tile) => tile).filter((tile) => !level.isWall(tile));

  it('joins every tile to the reception, one step at a time', () => {
    const reception = at(15, 9);
    for (const start of floor) {
      let here = start;
      for (const next of findRoute(start, reception)) {
        assert.ok(!level.isWall(next) && [1, level.WIDTH].includes(Math.abs(next - here)));
        here = next;
      }
      assert.equal(here, reception);
    }
  });

  it('leaves the wall on a long walk, and refuses to walk into one', () => {
    assert.ok(findRoute(at(7, 12), at(23, 12)).some((tile) => level.row(tile) < 12));
    assert.equal(stepToward(at(3, 3), at(3, 3)), at(3, 3));
    assert.throws(() => findRoute(at(3, 3), at(0, 0)), /No route/);
  });

  it('sees through doors but not walls', () => {
    assert.ok(level.inSight(at(11, 2), at(11, 7)));
    assert.ok(!level.inSight(at(13, 2), at(13, 7)));
  });
});

describe('marksman: a fighter', () => {
  const fighter = (style: Style, tile: number, state: Partial<Fighter> = {}): Fighter => ({
    ...newLife(tile),
    style,
    kills: 0,
    shots: 0,
    hits: 0,
    ...state,
  });
  function run(self: Fighter, others: Fighter[], seconds: number): number[] {
    const rng = createRng(1);
    return Array.from({ length: seconds * 16 }, (_, tick) => {
      act(self, [self, ...others], tick / 16, rng);
      return self.tile;
    });
  }

  it('roams to every point of interest', () => {
    const trail = run(fighter(YOU, at(15, 9)), [], 120);
    assert.ok(level.POINTS_OF_INTEREST.every((point) => trail.includes(point)));
  });

  it('fetches health below half, and ammunition when it has none to spare', () => {
    const end = (state: Partial<Fighter>): number => run(fighter(YOU, at(15, 9), state), [], 20).at(-1)!;
    assert.ok(level.HEALTH_PACKS.includes(end({ health: 49 })));
    assert.ok(!level.HEALTH_PACKS.includes(end({ health: 50 })));
    assert.ok(level.AMMO_PACKS.includes(end({ spare: 0 })));
  });

  it('closes to its range before it fires', () => {
    const self = fighter({ ...PERFECT_BOT, range: 6 }, at(7, 9));
    const enemy = fighter(YOU, at(23, 9));
    run(self, [enemy], 6);
    assert.equal(level.metresBetween(self.tile, enemy.tile), 6);
    assert.ok(self.shots > 0);
  });

  it('does not see behind itself', () => {
    const self = fighter(PERFECT_BOT, at(15, 9), { behind: at(14, 9), stepAt: Infinity });
    run(self, [fighter(YOU, at(12, 9))], 1);
    assert.equal(self.shots, 0);
    run(self, [fighter(YOU, at(18, 9))], 1);
    assert.ok(self.shots > 0);
  });

  it('holds its fire while it reloads', () => {
    const shotsIn = (seconds: number): number => {
      const self = fighter(PERFECT_BOT, at(15, 9), { clip: 1 });
      run(self, [fighter(YOU, at(18, 9))], seconds);
      return self.shots;
    };
    assert.equal(shotsIn(2), 1);
    assert.ok(shotsIn(3) > 1);
  });
});

describe('marksman: the deathmatch', () => {
  const winRatio = (you: Style, bots: Style, seeds = 150): number =>
    meanOver(seeds, (rng) => deathmatch(you, bots, rng).won);
  const middling = { reflexes: 0.5, precision: 0.5, range: 15, healBelow: 0.5 };

  it('repeats a match from its seed, whatever was played before', () => {
    const first = deathmatch(YOU, YOU, createRng(1));
    assert.notDeepEqual(deathmatch(YOU, YOU, createRng(2)), first);
    assert.deepEqual(deathmatch(YOU, YOU, createRng(1)), first);
  });

  it('keeps to the rules until one fighter has five kills', () => {
    let packsTaken = 0;
    for (let seed = 0; seed < 20; seed++) {
      let last: Readonly<Fighter>[] = [];
      const match = deathmatch(YOU, YOU, createRng(seed), (fighters) => {
        fighters.forEach(({ tile, health, clip, spare }, i) => {
          assert.ok(!level.isWall(tile) && health > 0 && health <= 100);
          assert.ok(clip >= 0 && clip <= CLIP && spare >= 0 && spare <= MOST_SPARE);
          if (level.HEALTH_PACKS.includes(tile) && health > last[i]?.health) packsTaken++;
        });
        last = fighters.map((fighter) => ({ ...fighter }));
      });
      assert.equal(last.filter((fighter) => fighter.kills >= KILLS_TO_WIN).length, 1);
      assert.equal(match.won, match.kills === KILLS_TO_WIN);
    }
    assert.ok(packsTaken > 0);
  });

  it('ends unwon when no one can hit', () => {
    const hopeless = { ...YOU, aim: { ...AVERAGE, scatter: Infinity } };
    const match = deathmatch(hopeless, hopeless, createRng(1));
    assert.deepEqual(match, { won: false, kills: 0, seconds: TIME_LIMIT, botAccuracy: 0 });
  });

  it('gives each of three equals a third of the wins', () => {
    assert.ok(Math.abs(winRatio(YOU, YOU, 600) - 1 / 3) < 0.06);
  });

  for (const [trait, weak, strong] of [
    ['reflexes', 0, 1],
    ['precision', 0, 1],
    ['range', 5, 15],
  ] as const) {
    it(`gets harder with the bots' ${trait}`, () => {
      const against = (value: number): number => winRatio(YOU, bot(AVERAGE, { ...middling, [trait]: value }));
      assert.ok(against(weak) > against(strong) + 0.15);
    });
  }

  it('is all but lost against perfect bots, even by the best player', () => {
    assert.equal(deathmatch(YOU, PERFECT_BOT, createRng(1)).botAccuracy, 1);
    assert.ok(winRatio(player(AVERAGE, 1), PERFECT_BOT) < 0.08);
  });
});
