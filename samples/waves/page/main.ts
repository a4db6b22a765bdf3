// A person plays the notebook's game, and `ga-run/runtime` breeds each wave from the last. `?seed=1` fixes the dice.
import { createRng, optimizer } from 'ga-run/runtime';
import { breeding } from '../breeding.ts';
import { attributes, players, type PlayerName } from '../build.ts';
import { enemyOf, firstWave } from '../enemy.ts';
import { TICK } from '../fighter.ts';
import { isOver, reports, startWave, step, type Game } from '../game.ts';
import { draw } from './draw.ts';
import { listen } from './keys.ts';

const POINTS = 12;
/** The most seconds that one frame may catch up on, so that a hidden tab pauses the game. */
const LONGEST_FRAME = 0.25;

const pen = document.querySelector('canvas')!.getContext('2d')!;
const choice = document.querySelector('select')!;
const table = document.querySelector('table')!;
const status = document.querySelector('#status')!;
const score = document.querySelector('#score')!;
for (const [name, { attack, defence }] of Object.entries(players)) {
  choice.add(new Option(`${name}: ${attack}, ${defence}`, name));
}

const rng = createRng(new URLSearchParams(location.search).get('seed') ?? Date.now());
const director = optimizer(
  { genome: enemyOf(POINTS), start: ({ rng }) => firstWave(POINTS, rng) },
  { ...breeding, seed: rng.int(1, 1e9) },
);

let game: Game | undefined;
/** Seconds that have passed and are not played yet. */
let owed = 0;
let lastFrame = 0;
const readKeys = listen(() => game !== undefined);

function begin(): void {
  const number = director.history.length + 1;
  game = startWave(players[choice.value as PlayerName], director.ask(), rng);
  choice.disabled = true;
  status.textContent = number === 1 ? 'Wave 1, drawn at random.' : `Wave ${number}, bred from wave ${number - 1}.`;
  table.caption!.textContent = `The enemies of wave ${number}`;
  list(game, []);
}

function finish(finished: Game): void {
  const threats = reports(finished).map(({ threat }) => threat);
  director.tell(threats);
  game = undefined;
  choice.disabled = false;
  status.textContent = `Wave ${director.history.length} is over. Press Enter for the next.`;
  list(finished, threats);
}

function list({ enemies }: Game, threats: readonly number[]): void {
  table.tBodies[0].replaceChildren();
  enemies.forEach(({ build: { attack, defence, points } }, i) => {
    const row = table.tBodies[0].insertRow();
    for (const value of [attack, defence, ...attributes.map((name) => points[name]), threats[i]?.toFixed(1) ?? '']) {
      row.insertCell().textContent = String(value);
    }
  });
}

function advance(playing: Game, seconds: number): void {
  for (owed += seconds; owed >= TICK && !isOver(playing); owed -= TICK) step(playing, readKeys());
  draw(pen, playing);
  const { player, waiting, fighting, falls } = playing;
  score.textContent =
    `Health ${Math.ceil(player.health)}, falls ${falls}, ` +
    `damage dealt ${Math.round(player.dealt)}, enemies left ${waiting.length + fighting.length}`;
  if (isOver(playing)) finish(playing);
}

function frame(now: number): void {
  if (game) advance(game, Math.min((now - lastFrame) / 1000, LONGEST_FRAME));
  lastFrame = now;
  requestAnimationFrame(frame);
}

addEventListener('keydown', (event) => {
  if (event.key !== 'Enter' || game) return;
  // With the focus on the list of builds, Enter would open it, and it would keep the keys.
  event.preventDefault();
  choice.blur();
  begin();
});
status.textContent = 'Press Enter to start.';
draw(pen, startWave(players.balanced, [], rng));
requestAnimationFrame(frame);
