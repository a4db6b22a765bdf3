// The page's controls and its clock. `?seed=1` fixes the dice.
import { TICK } from '../fighter.ts';
import { colours, draw } from './draw.ts';
import { listen } from './keys.ts';
import { createMatch, playTick, takeWeapon, WAVES, type Match } from './match.ts';
import { newsOf, showWaves } from './tables.ts';
import { HEALTH, weaponNames, type Weapon } from './weapons.ts';

/** The most seconds that one frame may catch up on, so that a stutter costs the player little. */
const LONGEST_FRAME = 0.25;
const weaponKeys: Record<Weapon, string[]> = {
  sword: ['Digit1', 'KeyJ'],
  sling: ['Digit2', 'KeyK'],
  bow: ['Digit3', 'KeyL'],
};

const find = <E extends HTMLElement>(selector: string): E => document.querySelector(selector)!;
const pen = find<HTMLCanvasElement>('canvas').getContext('2d')!;
const adapts = find<HTMLInputElement>('#adapts');
const play = find('#play');

const newMatch = (): Match =>
  createMatch(new URLSearchParams(location.search).get('seed') ?? Date.now(), adapts.checked);

let match = newMatch();
/** Seconds that have passed and are not played yet. */
let owed = 0;
let lastFrame = 0;
const isPlaying = (): boolean => match.state === 'playing';
const readKeys = listen(isPlaying);

function wording({ state, waves: { length: wave } }: Match): [status: string, button: string] {
  switch (state) {
    case 'waiting':
      return [`Press Enter for wave ${wave} of ${WAVES}.`, `Start wave ${wave}`];
    case 'playing':
      return [`Wave ${wave} of ${WAVES}`, 'Pause'];
    case 'paused':
      return ['Paused. Press Enter to go on.', 'Go on'];
    case 'won':
      return [`You won: all ${WAVES} waves are over. Press Enter for a new game.`, 'New game'];
    case 'lost':
      return [`You lost in wave ${wave}. Press Enter for a new game.`, 'New game'];
  }
}

function showArena(): void {
  const game = match.waves.at(-1)!;
  draw(pen, game, match.weapon);
  const { player, waiting, fighting } = game;
  find<HTMLMeterElement>('meter').value = player.health / HEALTH;
  find('#score').textContent = `Health ${Math.ceil(player.health)}, enemies left ${waiting.length + fighting.length}`;
}

function showAll(): void {
  document.body.dataset.state = match.state;
  [find('#status').textContent, play.textContent] = wording(match);
  find('#news').textContent = newsOf(match);
  for (const weapon of weaponNames) find(`#${weapon}`).ariaPressed = String(weapon === match.weapon);
  showArena();
  showWaves(find('#waves'), match.waves);
}

/** What Enter and the first button do. */
function proceed(): void {
  if (match.state === 'won' || match.state === 'lost') match = newMatch();
  else match.state = isPlaying() ? 'paused' : 'playing';
  takeKeys();
}

function restart(): void {
  match = newMatch();
  takeKeys();
}

function choose(weapon: Weapon): void {
  takeWeapon(match, weapon);
  takeKeys();
}

/** A control that kept the focus would take Space, Enter and the arrows for itself. */
function takeKeys(): void {
  (document.activeElement as HTMLElement).blur();
  showAll();
  if (isPlaying()) find('#game').scrollIntoView({ block: 'nearest' });
}

function frame(now: number): void {
  if (isPlaying()) {
    owed += Math.min((now - lastFrame) / 1000, LONGEST_FRAME);
    for (; owed >= TICK && isPlaying(); owed -= TICK) playTick(match, readKeys());
    if (isPlaying()) showArena();
    else showAll();
  } else owed = 0;
  lastFrame = now;
  requestAnimationFrame(frame);
}

addEventListener('keydown', (event) => {
  const isEnter = event.key === 'Enter' && !(event.target instanceof HTMLButtonElement);
  const isPause = ['KeyP', 'Escape'].includes(event.code) && ['playing', 'paused'].includes(match.state);
  const weapon = weaponNames.find((name) => weaponKeys[name].includes(event.code));
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || !(isEnter || isPause || weapon)) return;
  event.preventDefault();
  if (weapon) choose(weapon);
  else proceed();
});
addEventListener('blur', () => isPlaying() && proceed());
play.addEventListener('click', proceed);
find('#restart').addEventListener('click', restart);
adapts.addEventListener('change', restart);
for (const weapon of weaponNames) {
  find(`#${weapon}`).style.setProperty('--colour', colours[weapon]);
  find(`#${weapon}`).addEventListener('click', () => choose(weapon));
}
showAll();
requestAnimationFrame(frame);
