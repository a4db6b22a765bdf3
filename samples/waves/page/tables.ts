// What the enemies are made of: wave by wave, and one by one in the latest wave.
import { attributes, type Attribute, type Build } from '../build.ts';
import { WAVE_SIZE } from '../game.ts';
import { WAVES, type Wave } from './match.ts';

const names: Record<Attribute, string> = {
  health: 'Health',
  damage: 'Damage',
  attackSpeed: 'Attack speed',
  range: 'Range',
  movement: 'Movement',
};
const features = {
  Shoot: (enemy: Build): boolean => enemy.attack === 'ranged',
  Dash: (enemy: Build): boolean => enemy.defence === 'dash',
};
/** The points that fill a cell. */
const MANY_POINTS = 6;

interface Row {
  name: string;
  /** One for each column, as far as they are known. */
  values: readonly number[];
  /** The value that fills a cell. */
  full: number;
  text(value: number): string;
}

const mean = (values: readonly number[]): number => values.reduce((a, b) => a + b) / values.length;
const buildsOf = ({ game }: Wave): Build[] => game.enemies.map(({ build }) => build);
const meanPoints = (wave: Wave, name: Attribute): number => mean(buildsOf(wave).map(({ points }) => points[name]));
const tenths = (value: number): string => value.toFixed(1);

const threatRow = (values: readonly number[]): Row => ({
  name: 'Threat',
  values,
  full: Math.max(...values),
  text: (value) => value.toFixed(0),
});

/** Each cell is a bar with its number on it, so that a row reads as a small chart. */
function fill(table: HTMLTableElement, corner: string, columns: number, rows: readonly Row[]): void {
  const heading = (textContent: string, scope: string): HTMLElement =>
    Object.assign(document.createElement('th'), { textContent, scope });
  const numbers = Array.from({ length: columns }, (_, i) => String(i + 1));
  table.replaceChildren(table.caption!);
  const head = table.createTHead().insertRow();
  head.append(...[corner, ...numbers].map((text) => heading(text, 'col')));
  const body = table.createTBody();
  for (const { name, values, full, text } of rows) {
    const row = body.insertRow();
    row.append(heading(name, 'row'));
    const cells = numbers.map(() => row.insertCell());
    values.forEach((value, i) => {
      cells[i].textContent = text(value);
      cells[i].style.setProperty('--bar', `${(100 * value) / full}%`);
    });
  }
}

export function showWaves(table: HTMLTableElement, waves: readonly Wave[]): void {
  fill(table, 'Wave', WAVES, [
    ...Object.entries(features).map(([name, has]) => {
      const values = waves.map((wave) => buildsOf(wave).filter(has).length);
      return { name, values, full: WAVE_SIZE, text: String };
    }),
    ...attributes.map((name) => {
      const values = waves.map((wave) => meanPoints(wave, name));
      return { name: names[name], values, full: MANY_POINTS, text: tenths };
    }),
    threatRow(waves.flatMap(({ threats }) => (threats ? mean(threats) : []))),
  ]);
}

export function showEnemies(table: HTMLTableElement, wave: Wave): void {
  const builds = buildsOf(wave);
  fill(table, 'Enemy', WAVE_SIZE, [
    ...Object.entries(features).map(([name, has]) => {
      const values = builds.map(has).map(Number);
      return { name, values, full: 1, text: (value: number) => (value ? 'yes' : 'no') };
    }),
    ...attributes.map((name) => {
      const values = builds.map(({ points }) => points[name]);
      return { name: names[name], values, full: MANY_POINTS, text: String };
    }),
    threatRow(wave.threats ?? []),
  ]);
}

/** The latest wave against the first, in words. */
export function changeIn(waves: readonly Wave[]): string {
  if (waves.length < 2) return 'From wave 2 on, this says how the enemies have changed.';
  const [first, last] = [waves[0], waves.at(-1)!];
  const [[shot, dashed], [shoot, dash]] = [first, last].map((wave) =>
    Object.values(features).map((has) => buildsOf(wave).filter(has).length),
  );
  const gain = (name: Attribute): number => meanPoints(last, name) - meanPoints(first, name);
  const most = attributes.reduce((a, b) => (gain(b) > gain(a) ? b : a));
  const [was, now] = [first, last].map((wave) => tenths(meanPoints(wave, most)));
  const points = was === now ? '' : ` ${names[most]} has gained most: from ${was} points to ${now}.`;
  return `Wave ${waves.length} has ${shoot} shooting and ${dash} dashing, where wave 1 had ${shot} and ${dashed}.${points}`;
}
