import assert from 'node:assert/strict';
import { join } from 'node:path';
import { simulator } from 'ga-run';
import { needs } from '../support/programs.ts';
import { file, root, textOf } from './support.ts';

const page = textOf(join(root, 'docs/engines.md'));
const block = (language) => new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``).exec(page)[1];

/** The page's game: the hero wins by a draw from 100 to 2,000 that beats the boss's health. */
async function assertPlays(options, seeds) {
  const game = simulator({ ...options, files: [] });
  const wins = (hp) => Promise.all(seeds.map(async (seed) => (await game({ boss: { hp }, seed })).won));
  assert.deepEqual(new Set(await wins(99)), new Set([true]));
  assert.deepEqual(new Set(await wins(2001)), new Set([false]));
  return wins;
}

async function assertPlaysBySeed(options) {
  const wins = await assertPlays(options, [...Array(20).keys(), 2 ** 32 - 1]);
  const first = await wins(1000);
  assert.equal(new Set(first).size, 2);
  assert.deepEqual(await wins(1000), first);
}

describe('the simulators in docs/engines.md', () => {
  it("Python speaks 'lines'", function () {
    return assertPlaysBySeed({ command: needs(this, 'python3'), args: [file('game.py', block('python'))] });
  });

  it("Python speaks 'files'", async function () {
    const args = [file('game.py', block('python')), '{input}', '{output}'];
    await assertPlays({ command: needs(this, 'python3'), args, protocol: 'files' }, [1]);
  });
});
