// A notebook with a real outside game that counts the games it plays.
import { existsSync } from 'node:fs';
import { notebook, project } from './project.ts';

/**
 * It adds up the `add` of all its inputs so far. The environment can change it in ways that no file shows. After
 * HOLD_AFTER games, it waits for a file named `go`.
 */
const GAME = `
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const { BONUS = 0, HOLD_AFTER, SHARED_FROM, SLOW_FROM, SLOW_MS, TROUBLE, TROUBLE_AT = 0.5 } = process.env;
const [input, output] = process.argv.slice(2);
let total = 0;

const games = () => readFileSync('games.log', 'utf8').split('\\n').slice(0, -1);

/** It has played over ten such games, and no other process has. */
function isAlone() {
  const shared = games().filter((line) => Number(/"x":([^,]+)/.exec(line)?.[1]) >= SHARED_FROM);
  const own = shared.filter((line) => line.startsWith(process.pid + ' ')).length;
  return own > 10 && shared.length - own <= 10;
}

async function play(text) {
  const { x = 0, seed = 0, add = 0, reads, writes } = JSON.parse(text);
  appendFileSync('games.log', process.pid + ' ' + text + '\\n');
  if (HOLD_AFTER && games().length > HOLD_AFTER) while (!existsSync('go')) await sleep(10);
  if (x >= SHARED_FROM && isAlone()) await sleep(300);
  if (x >= SLOW_FROM) await sleep(Number(SLOW_MS));
  const luck = ((Math.imul(seed, 2654435761) >>> 0) % 1000) / 1000;
  const trouble = luck < TROUBLE_AT && TROUBLE;
  if (trouble === 'dies') process.exit(1);
  if (trouble === 'hangs') await sleep(100_000);
  if (trouble === 'babbles') return 'oops';
  if (trouble === 'complains') return '{"error": "no licence"}';
  total += add;
  if (writes) writeFileSync(writes, String(luck));
  const more = Number(BONUS) + (reads && existsSync(reads) ? Number(readFileSync(reads, 'utf8')) : 0);
  return JSON.stringify({ won: luck < x, score: x + luck + total + more }, null, output ? 1 : 0);
}

if (output) writeFileSync(output, await play(readFileSync(input, 'utf8')));
else for await (const line of createInterface({ input: process.stdin })) console.log('ga-run:' + (await play(line)));
`;

export function countedGame(
  code,
  { protocol = 'lines', fitness = '(x, { seed }) => game({ x, seed })', timeout = 60 } = {},
) {
  const args = ['game.mjs', ...(protocol === 'files' ? ['{input}', '{output}'] : [])];
  const options = { command: process.execPath, args, protocol, files: ['game.mjs'], timeout };
  const Game = `import * as fs from 'node:fs';
const game = simulator(${JSON.stringify(options)});
const fight = problem({ genome: gene.real(0, 1), goal: { won: target(0.6, { within: 0.1 }) }, fitness: ${fitness} });`;
  const home = project({ 'game.mjs': GAME, 'a.ga-run': notebook({ Game, Run: code }) });
  /** Each as the game's process id and its input. */
  const games = () => (existsSync(home.path('games.log')) ? home.read('games.log').split('\n').slice(0, -1) : []);
  let edits = 0;
  return {
    ...home,
    games,
    /** An edit that makes every call run again, and changes none of its games. */
    touch: () => home.edit('a.ga-run', 'const game', `globalThis.edits = ${++edits};\nconst game`),
    /** Runs the notebook, which must succeed, and gives its JSON with the games that it took. */
    async play(flags = [], env = {}) {
      const before = games().length;
      const workers = flags.includes('--workers') ? [] : ['--workers', '2'];
      const { code, stdout, stderr } = await home.start(['run', 'a.ga-run', '--json', ...workers, ...flags], { env })
        .ended;
      if (code !== 0) throw new Error(stderr);
      const json = JSON.parse(stdout);
      const played = games().slice(before);
      return { ...json, stderr, played, digests: json.results.map(({ result }) => result.digest) };
    },
  };
}
