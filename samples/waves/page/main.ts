// A person plays the notebook's game: the page's controls and its clock. `?seed=1` fixes the dice.
import { players, type PlayerName } from '../build.ts';
import { TICK } from '../fighter.ts';
import { startWave } from '../game.ts';
import { draw } from './draw.ts';
import { listen } from './keys.ts';
import { beginWave, createMatch, fallsIn, LAST_FALL, playTick, WAVES, type Match } from './match.ts';
import { changeIn, showEnemies, showWaves } from './tables.ts';

/** The most seconds that one frame may catch up on, so that a stutter costs the player little. */
const LONGEST_FRAME = 0.25;

const find = <E extends HTMLElement>(selector: string): E => document.querySelector(selector)!;
const pen = find<HTMLCanvasElement>('canvas').getContext('2d')!;
const choice = find<HTMLSelectElement>('select');
const [play, restart] = [find('#play'), find('#restart')];
const enemies = find<HTMLTableElement>('#enemies');
for (const [name, { attack, defence }] of Object.entries(players)) {
  choice.add(new Option(`${name}: ${attack}, ${defence}`, name));
}
find('#last-fall').textContent = String(LAST_FALL);

const newMatch = (): Match => createMatch(new URLSearchParams(location.search).get('seed') ?? Date.now());
const chosenBuild = (): (typeof players)[PlayerName] => players[choice.value as PlayerName];

let match = newMatch();
/** Seconds that have passed and are not played yet. */
let owed = 0;
let lastFrame = 0;
const isPlaying = (): boolean => match.state === 'playing';
const readKeys = listen(isPlaying);

function wording({ state, waves: { length: wave } }: Match): [status: string, button: string] {
  switch (state) {
    case 'waiting':
      return [
        wave === 0 ? 'Press Enter to start.' : `Wave ${wave} is over. Press Enter for the next.`,
        `Start wave ${wave + 1}`,
      ];
    case 'playing':
      return [`Wave ${wave} of ${WAVES}, ${wave === 1 ? 'drawn at random' : `bred from wave ${wave - 1}`}.`, 'Pause'];
    case 'paused':
      return ['Paused. Press Enter to go on.', 'Go on'];
    case 'won':
      return [`You won: all ${WAVES} waves are over. Press Enter for a new game.`, 'New game'];
    case 'lost':
      return [`You lost in wave ${wave}, after ${LAST_FALL} falls. Press Enter for a new game.`, 'New game'];
  }
}

function showArena(): void {
  const game = match.waves.at(-1)?.game ?? startWave(chosenBuild(), [], match.rng);
  draw(pen, game);
  const { player, waiting, fighting } = game;
  find('#score').textContent =
    `Health ${Math.ceil(player.health)}, falls ${fallsIn(match)} of ${LAST_FALL}, ` +
    `damage dealt ${Math.round(player.dealt)}, enemies left ${waiting.length + fighting.length}`;
}

function showAll(): void {
  const { state, waves } = match;
  document.body.dataset.state = state;
  [find('#status').textContent, play.textContent] = wording(match);
  choice.disabled = state === 'playing' || state === 'paused';
  showArena();
  find('#change').textContent = changeIn(waves);
  showWaves(find('#waves'), waves);
  enemies.hidden = waves.length === 0;
  enemies.caption!.textContent = `The enemies of wave ${waves.length}`;
  if (!enemies.hidden) showEnemies(enemies, waves.at(-1)!);
}

/** What Enter and the first button do. */
function proceed(): void {
  if (match.state === 'waiting') beginWave(match, chosenBuild());
  else if (match.state === 'playing') match.state = 'paused';
  else if (match.state === 'paused') match.state = 'playing';
  else match = newMatch();
  takeKeys();
}

/** A control that kept the focus would take Space, Enter and the arrows for itself. */
function takeKeys(): void {
  (document.activeElement as HTMLElement).blur();
  owed = 0;
  showAll();
  if (isPlaying()) find('#game').scrollIntoView({ block: 'nearest' });
}

function frame(now: number): void {
  if (isPlaying()) {
    owed += Math.min((now - lastFrame) / 1000, LONGEST_FRAME);
    for (; owed >= TICK && isPlaying(); owed -= TICK) playTick(match, readKeys());
    if (isPlaying()) showArena();
    else showAll();
  }
  lastFrame = now;
  requestAnimationFrame(frame);
}

addEventListener('keydown', (event) => {
  const isEnter = event.key === 'Enter' && !(event.target instanceof HTMLButtonElement);
  const isPause = ['KeyP', 'Escape'].includes(event.code) && ['playing', 'paused'].includes(match.state);
  if (event.repeat || event.ctrlKey || event.metaKey || !(isEnter || isPause)) return;
  event.preventDefault();
  proceed();
});
addEventListener('blur', () => isPlaying() && proceed());
play.addEventListener('click', proceed);
restart.addEventListener('click', () => {
  match = newMatch();
  takeKeys();
});
choice.addEventListener('change', showArena);
showAll();
requestAnimationFrame(frame);
