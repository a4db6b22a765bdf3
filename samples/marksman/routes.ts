// A* over the level. As in the paper, tiles beside a wall cost more, so routes keep to open floor.
import { column, isWall, row, TILES, WIDTH } from './level.ts';

const MOVES = [1, -1, WIDTH, -WIDTH];
const BESIDE_WALL_COST = 1.5;

function costOf(tile: number): number {
  return MOVES.some((move) => isWall(tile + move)) ? BESIDE_WALL_COST : 1;
}
const COSTS = Array.from({ length: TILES }, (_, tile) => (isWall(tile) ? Infinity : costOf(tile)));

/** The cheapest way between two tiles: each tile stepped on, `to` last. */
export function findRoute(from: number, to: number): number[] {
  const spent = new Float32Array(TILES).fill(Infinity);
  const estimate = new Float32Array(TILES);
  const cameFrom = new Int16Array(TILES);
  const open = [from];
  spent[from] = 0;
  while (open.length > 0) {
    let best = 0;
    for (let i = 1; i < open.length; i++) if (estimate[open[i]] <= estimate[open[best]]) best = i;
    const [tile] = open.splice(best, 1);
    if (tile === to) {
      const route = [];
      for (let at = to; at !== from; at = cameFrom[at]) route.push(at);
      return route.reverse();
    }
    for (const move of MOVES) {
      const next = tile + move;
      const cost = spent[tile] + COSTS[next];
      if (cost >= spent[next]) continue;
      spent[next] = cost;
      estimate[next] = cost + Math.abs(column(next) - column(to)) + Math.abs(row(next) - row(to));
      cameFrom[next] = tile;
      open.push(next);
    }
  }
  throw new Error(`No route leads from column ${column(from)}, row ${row(from)} to ${column(to)}, ${row(to)}.`);
}

// An entry depends on its two tiles alone, so remembering it changes no match. 0, a wall, stands for not yet known.
const firstSteps = new Int16Array(TILES * TILES);

export function stepToward(from: number, to: number): number {
  return (firstSteps[from * TILES + to] ||= findRoute(from, to)[0] ?? from);
}
