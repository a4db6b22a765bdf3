// What the enemies are made of, wave by wave: as a table, and in words.
import { attributes, type Attribute } from '../build.ts';
import type { Fighter } from '../fighter.ts';
import { WAVE_SIZE, type Game } from '../game.ts';
import { WAVES, type Match } from './match.ts';
import { armourOf, weaponNames, type Weapon } from './weapons.ts';

const names: Record<Attribute, string> = {
  health: 'Health',
  damage: 'Damage',
  attackSpeed: 'Attack speed',
  range: 'Range',
  movement: 'Movement',
};
/** The points that fill a cell. */
const MANY_POINTS = 6;

const count = ({ enemies }: Game, has: (enemy: Fighter) => boolean): number => enemies.filter(has).length;
const resisting = (wave: Game, weapon: Weapon): number => count(wave, (enemy) => armourOf(enemy) === weapon);
const shooting = (wave: Game): number => count(wave, ({ build }) => build.attack === 'ranged');
const dashing = (wave: Game): number => count(wave, ({ build }) => build.defence === 'dash');
const meanPoints = ({ enemies }: Game, name: Attribute): number =>
  enemies.reduce((total, { build }) => total + build.points[name], 0) / enemies.length;

/** Each cell is a bar with its number on it, so that a row reads as a small chart. */
export function showWaves(table: HTMLTableElement, waves: readonly Game[]): void {
  const heading = (textContent: string, scope: string): HTMLElement =>
    Object.assign(document.createElement('th'), { textContent, scope });
  const numbers = Array.from({ length: WAVES }, (_, i) => String(i + 1));
  table.replaceChildren(table.caption!);
  const head = table.createTHead().insertRow();
  head.append(...['Wave', ...numbers].map((text) => heading(text, 'col')));
  const body = table.createTBody();

  function addRow(name: string, valueOf: (wave: Game) => number, full = WAVE_SIZE, decimals = 0): void {
    const row = body.insertRow();
    row.append(heading(name, 'row'));
    const cells = numbers.map(() => row.insertCell());
    waves.map(valueOf).forEach((value, i) => {
      cells[i].textContent = value.toFixed(decimals);
      cells[i].style.setProperty('--bar', `${(100 * value) / full}%`);
    });
  }
  for (const weapon of weaponNames) addRow(`Resist ${weapon}`, (wave) => resisting(wave, weapon));
  addRow('Shoot', shooting);
  addRow('Dash', dashing);
  for (const name of attributes) addRow(names[name], (wave) => meanPoints(wave, name), MANY_POINTS, 1);
}

/** What the latest wave has adapted to. */
export function newsOf({ waves, adapts }: Match): string {
  const [first, last] = [waves[0], waves.at(-1)!];
  const [most, , least] = weaponNames.toSorted((a, b) => resisting(last, b) - resisting(last, a));
  const armour = weaponNames.map((weapon) => `${resisting(last, weapon)} resist the ${weapon}`).join(', ');
  if (!adapts || last === first) return `These enemies are drawn at random: ${armour}.`;

  const isMost = (enemies: number): boolean => enemies > WAVE_SIZE / 2;
  const gain = (name: Attribute): number => meanPoints(last, name) - meanPoints(first, name);
  const gained = attributes.filter((name) => gain(name) >= 1).map((name) => names[name].toLowerCase());
  return [
    isMost(resisting(last, most))
      ? `The enemies have adapted: ${resisting(last, most)} of ${WAVE_SIZE} resist the ${most}. Try the ${least}.`
      : `The enemies have not settled on one armour: ${armour}.`,
    isMost(shooting(last)) ? 'Most of them shoot.' : 'Most of them fight up close.',
    ...(gained.length > 0 ? [`They have more ${gained.join(' and ')} than wave 1.`] : []),
  ].join(' ');
}
