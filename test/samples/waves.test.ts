import assert from 'node:assert/strict';
import { createRng } from 'ga-run/runtime';
import { fly, shoot, swing } from '../../samples/waves/attacks.ts';
import { attributes, players, statsOf, type Build, type Points } from '../../samples/waves/build.ts';
import { enemyOf, firstWave } from '../../samples/waves/enemy.ts';
import { act, ARENA, createFighter, distance, length, TICK, type Fighter } from '../../samples/waves/fighter.ts';
import {
  autopilot,
  isOver,
  LONGEST_STAY,
  playWave,
  reports,
  SPAWN_DISTANCE,
  startWave,
  step,
} from '../../samples/waves/game.ts';
import { report } from '../../samples/waves/threat.ts';
import { itInAll } from '../support/tiers.ts';

const none: Points = { health: 0, damage: 0, attackSpeed: 0, range: 0, movement: 0 };
const even: Points = { health: 2, damage: 2, attackSpeed: 2, range: 2, movement: 2 };
const swordsman: Build = { ...players.balanced, attack: 'melee', defence: 'block' };
const archer: Build = players.balanced;
const idle = { x: 0, y: 0, attack: false, defend: false };

const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);
const at = (build: Build, x: number): Fighter => ({ ...createFighter(build), x });
const someWave = (seed: number): Build[] => firstWave(12, createRng(seed));

function meanThreat(player: Build, enemy: Build): number {
  const rng = createRng(1);
  const waves = Array.from({ length: 12 }, () => playWave(player, Array<Build>(9).fill(enemy), rng));
  return sum(waves.flat().map(({ threat }) => threat)) / waves.flat().length;
}

describe('samples/waves', () => {
  describe('builds', () => {
    it('gives every player twelve points and nine times the health', () => {
      for (const player of Object.values(players)) {
        assert.equal(sum(Object.values(player.points)), 12);
        assert.equal(startWave(player, [], createRng(1)).player.health, 9 * statsOf(player).health);
      }
    });

    it('makes each of three points worth four of twelve', () => {
      assert.deepEqual(
        statsOf({ ...archer, points: { ...none, damage: 2, range: 1 } }),
        statsOf({ ...archer, points: { ...none, damage: 8, range: 4 } }),
      );
    });

    it('opens with each pair of features twice, and one more enemy', () => {
      const pairs = someWave(1).map(({ attack, defence }) => `${attack} ${defence}`);
      assert.equal(pairs.length, 9);
      for (const pair of ['melee block', 'melee dash', 'ranged block', 'ranged dash']) {
        assert.ok(pairs.filter((other) => other === pair).length >= 2, pair);
      }
    });

    it('moves one point in a mutation, and only hands points down in a crossover', () => {
      const rng = createRng(1);
      for (const total of [3, 12]) {
        const enemy = enemyOf(total);
        const moved = new Set<number>();
        for (let i = 0; i < 100; i++) {
          const [a, b] = [enemy.sample(rng), enemy.sample(rng)];
          const { points } = enemy.mutate(a, rng);
          moved.add(sum(attributes.map((name) => Math.max(0, points[name] - a.points[name]))));
          const [c, d] = enemy.cross(a, b, rng);
          assert.equal(sum(Object.values(c.points)), total);
          for (const name of attributes) assert.equal(c.points[name] + d.points[name], a.points[name] + b.points[name]);
        }
        assert.deepEqual(moved, new Set([0, 1]));
      }
    });
  });

  describe('fighting', () => {
    it('tells a hit from a near miss and from a clear miss', () => {
      const { range, damage } = statsOf(swordsman);
      const results = [0, 1, 3].map((beyond) => {
        const attacker = at(swordsman, 0);
        swing(attacker, at(archer, range + beyond));
        return [attacker.dealt, attacker.nearlyDealt];
      });
      assert.deepEqual(results.flat(), [damage, 0, 0, damage, 0, 0]);
    });

    it('counts a shot that is sidestepped as one near miss', () => {
      const { damage } = statsOf(archer);
      const results = [0, 1, 3].map((aside) => {
        const [attacker, foe] = [at(archer, 0), at(archer, 4)];
        const shots = [shoot(attacker, foe, createRng(1))];
        foe.y = aside;
        while (shots.length > 0) fly(shots, [foe]);
        return [attacker.dealt, attacker.nearlyDealt];
      });
      assert.deepEqual(results.flat(), [damage, 0, 0, damage, 0, 0]);
    });

    it('lets a quarter of a hit through a block', () => {
      const [attacker, foe] = [at(swordsman, 0), at(swordsman, 1)];
      act(foe, { ...idle, defend: true });
      swing(attacker, foe);
      assert.equal(attacker.dealt, attacker.stats.damage / 4);
    });

    it('dashes faster than it walks, but not all the time', () => {
      const dasher = at(archer, -10);
      const strides = Array.from({ length: 30 }, () => {
        const from = dasher.x;
        act(dasher, { ...idle, x: 1, defend: true });
        return (dasher.x - from) / TICK / dasher.stats.movement;
      });
      assert.ok(strides[0] > 3);
      assert.ok(Math.abs(strides[29] - 1) < 1e-9);
    });

    it('rewards melee for closing in and ranged for staying away, against the other kind only', () => {
      const position = (build: Build, metres: number, player: Build): number =>
        report({ ...createFighter(build), seconds: 1, metreSeconds: metres }, player).position;
      assert.ok(position(swordsman, 2, archer) > position(swordsman, 5, archer));
      assert.ok(position(archer, 5, swordsman) > position(archer, 2, swordsman));
      assert.equal(position(archer, 20, swordsman), position(archer, statsOf(archer).range, swordsman));
      assert.equal(position(archer, 2, archer), position(archer, 5, archer));
    });
  });

  describe('a wave', () => {
    it('is decided by its seed', () => {
      const play = (seed: number): unknown => playWave(archer, someWave(1), createRng(seed));
      assert.deepEqual(play(1), play(1));
      assert.notDeepEqual(play(1), play(2));
    });

    it('spawns enemies one by one at one distance, and keeps everyone in the arena', () => {
      const game = startWave(players.lopsided, someWave(2), createRng(2));
      let spawned = 0;
      while (!isOver(game)) {
        step(game, autopilot(game));
        const fresh = game.fighting.filter(({ seconds }) => seconds === 0);
        assert.ok(fresh.length <= 1);
        assert.ok(fresh.every((enemy) => Math.abs(distance(enemy, game.player) - SPAWN_DISTANCE) < 1e-9));
        assert.ok([game.player, ...game.fighting].every(({ x, y }) => length(x, y) < ARENA));
        spawned += fresh.length;
      }
      assert.equal(spawned, 9);
    });

    it('gives every enemy its turn against a player who does nothing', () => {
      const game = startWave(archer, someWave(3), createRng(3));
      while (!isOver(game)) step(game, idle);
      assert.ok(game.falls > 0);
      assert.ok(reports(game).every(({ damage, seconds }) => damage > 0 && seconds >= LONGEST_STAY));
    });

    it('reports in the order given, whatever the order of spawning', () => {
      const wave = someWave(4).with(6, { ...swordsman, points: { ...none, damage: 12 } });
      const game = startWave(archer, wave, createRng(4));
      while (!isOver(game)) step(game, idle);
      const hits = reports(game)[6].damage / statsOf(wave[6]).damage;
      assert.ok(hits > 0 && Math.abs(hits - Math.round(hits)) < 1e-9);
    });
  });

  describe('balance', () => {
    const turret: Build = { ...players.brawler, attack: 'ranged' };
    const leaning = (name: keyof Points): Points => ({ ...even, [name]: 4 });

    itInAll('has a use for every attribute', () => {
      for (const name of attributes) {
        const spread = Object.fromEntries(attributes.map((other) => [other, other === name ? 0 : 3])) as Points;
        const helps = [archer, swordsman].some((enemy) =>
          [turret, players.brawler, players.lopsided].some(
            (player) =>
              meanThreat(player, { ...enemy, points: leaning(name) }) >
              1.1 * meanThreat(player, { ...enemy, points: spread }),
          ),
        );
        assert.ok(helps, name);
      }
    });

    it('has no enemy that is best against every player', () => {
      const tank: Build = { ...swordsman, points: { ...none, health: 5, damage: 3, attackSpeed: 2, movement: 2 } };
      const skirmisher: Build = { ...archer, points: { ...none, damage: 3, attackSpeed: 4, movement: 5 } };
      assert.ok(meanThreat(players.lopsided, tank) > meanThreat(players.lopsided, skirmisher));
      assert.ok(meanThreat(players.brawler, skirmisher) > meanThreat(players.brawler, tank));
    });
  });
});
