import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { simulator, type Curve } from 'ga-run';
import { needs } from '../support/programs.ts';

interface Boss {
  hp: number;
  damage: number;
  fury: Curve;
}
interface Fight {
  won: boolean;
  seconds: number;
  bossLeft?: number;
}

const game = fileURLToPath(new URL('../../samples/godot/game', import.meta.url));
const args = ['--fixed-fps', '60', '--path', game, '--ga-run={port}:{token}'];
const ramp = (from: number, to: number): Curve => [from, to].map((y, x) => ({ x, y, slope: to - from }));
const boss: Boss = { hp: 1000, damage: 24, fury: ramp(1, 1.25) };
const wins = (fights: Fight[]): number => fights.filter(({ won }) => won).length;

describe('the godot sample', () => {
  let godot: (input: unknown) => Promise<Fight>;
  before(function () {
    needs(this, 'godot3-server');
    godot = simulator<Fight>({ command: 'godot3-server', args, protocol: 'socket', files: [game] });
  });

  async function play(enemy: Boss, fights: number): Promise<Fight[]> {
    const results = [];
    for (let seed = 0; seed < fights; seed++) results.push(await godot({ boss: enemy, seed }));
    return results;
  }

  it('carries nothing from one trial to the next', async () => {
    const first = await play(boss, 10);
    assert.deepEqual(await play(boss, 10), first);
    assert.ok(new Set(first.map(({ seconds }) => seconds)).size > 5);
  });

  it("reports the boss's health for lost fights alone", async () => {
    const fights = await play(boss, 60);
    assert.ok(wins(fights) > 0 && wins(fights) < 60);
    for (const { won, bossLeft } of fights) assert.ok(won ? bossLeft === undefined : bossLeft! > 0 && bossLeft! < 1);
  });

  it('has a notebook that saves the same boss with one Godot as with two', () => {
    const folder = mkdtempSync(join(tmpdir(), 'godot-sample-'));
    const notebook = join(folder, 'godot.ga-run');
    function tuned(workers: string): string[] {
      const out = join(folder, workers);
      const options = ['--set', 'budget=400', '--set', 'confirm=40', '--fresh', '--workers', workers, '--out', out];
      execFileSync(process.execPath, [join(game, '../../../dist/cli.js'), 'run', notebook, ...options], {
        stdio: 'pipe',
      });
      return ['boss.json', 'fury.tres'].map((name) => readFileSync(join(out, name), 'utf8'));
    }
    try {
      cpSync(game, join(folder, 'game'), { recursive: true });
      cpSync(join(game, '../godot.ga-run'), notebook);
      assert.deepEqual(tuned('2'), tuned('1'));
    } finally {
      rmSync(folder, { recursive: true });
    }
  });

  it('gets harder with each trait', async () => {
    const before = wins(await play(boss, 60));
    for (const harder of [{ hp: 1400 }, { damage: 36 }, { fury: ramp(1, 2) }]) {
      assert.ok(wins(await play({ ...boss, ...harder }, 60)) < before - 10, Object.keys(harder)[0]);
    }
  });
});
