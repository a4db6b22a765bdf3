// A reception and eleven rooms, as in the paper; the plan itself is ours. A tile is known by its index.

// '#' wall, 'o' point of interest, '+' health pack, '=' ammunition pack.
const PLAN = [
  '###############################',
  '#......#.......#.......#......#',
  '#.+.o..#...o...#...o...#..o.=.#',
  '#......#.......#.......#......#',
  '#......#.......#.......#......#',
  '######.####.########.###.######',
  '#....#...................#....#',
  '#....#...................#....#',
  '#....#.....##.....##..........#',
  '#..o.#.........o.........#.o..#',
  '#..........##.....##.....#....#',
  '#....#...................#....#',
  '#....#...................#....#',
  '######.###.####.####.###.######',
  '#......#....#.....#....#......#',
  '#......#....#..o..#....#......#',
  '#.=.o..#.o..#.....#..o.#..o.+.#',
  '#......#....#..+..#....#......#',
  '###############################',
];
const MARKS = PLAN.join('');
const METRES_PER_TILE = 1.5;

export const WIDTH = PLAN[0].length;
export const TILES = MARKS.length;

export const column = (tile: number): number => tile % WIDTH;
export const row = (tile: number): number => Math.floor(tile / WIDTH);
export const isWall = (tile: number): boolean => MARKS[tile] === '#';

const marked = (mark: string): readonly number[] => [...MARKS].flatMap((found, tile) => (found === mark ? [tile] : []));
export const POINTS_OF_INTEREST = marked('o');
export const HEALTH_PACKS = marked('+');
export const AMMO_PACKS = marked('=');

export function metresBetween(a: number, b: number): number {
  const dx = column(a) - column(b);
  const dy = row(a) - row(b);
  return METRES_PER_TILE * Math.sqrt(dx * dx + dy * dy);
}

export function nearest(from: number, tiles: readonly number[]): number {
  return tiles.reduce((best, tile) => (metresBetween(from, tile) < metresBetween(from, best) ? tile : best));
}

function lineIsClear(a: number, b: number): boolean {
  const dx = column(b) - column(a);
  const dy = row(b) - row(a);
  const steps = 2 * Math.max(Math.abs(dx), Math.abs(dy));
  for (let i = 1; i < steps; i++) {
    if (isWall(a + Math.round((dx * i) / steps) + WIDTH * Math.round((dy * i) / steps))) return false;
  }
  return true;
}

// Walls never move, so every line of sight is cast once, and serves both ways.
const sight = new Uint8Array(TILES * TILES);
for (let a = 0; a < TILES; a++) {
  if (isWall(a)) continue;
  for (let b = a; b < TILES; b++) {
    if (!isWall(b) && lineIsClear(a, b)) sight[a * TILES + b] = sight[b * TILES + a] = 1;
  }
}

export const inSight = (a: number, b: number): boolean => sight[a * TILES + b] === 1;
