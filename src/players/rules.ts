// A turn-based game and its players, as users write them, and the checks that need no game to be played.
import { listed, quote, requireWhole, suggest } from '../input/messages.ts';
import type { Rng } from '../numeric/rng.ts';

/** A turn-based game. Its state and its moves are plain data. The design under test is whatever these functions close over. */
export interface Rules<S, Move> {
  /** The state at the start. All chance comes from `rng`. */
  setup(seats: number, rng: Rng): S;
  /** The seat to move, from 0. A seat may move several times in a row. */
  turn(state: S): number;
  /** What that seat may do: at least one move, until the game ends. */
  moves(state: S): readonly Move[];
  /** Changes the state. All chance comes from `rng`. */
  apply(state: S, move: Move, rng: Rng): void;
  /** Undefined until the game ends; then a score from 0 to 1 for each seat. Partners share theirs. */
  result(state: S): readonly number[] | undefined;
  /** The lists in the state whose items this seat cannot see, such as the deck and other hands; a bot deals them anew
   *  among each other before it thinks. `() => []` for an open game. */
  hidden(state: S, seat: number): unknown[][];
  /** For long games: think only so many moves ahead, and then judge by `score`. */
  lookahead?: number;
  /** How each seat stands, on any scale where more is better. Partners share theirs. */
  score?(state: S): readonly number[];
  /** What a move counts as in `playtest`, such as the card's name. It is asked before the move is made. */
  kind?(state: S, move: Move): string | undefined;
}

/** A level tries out 0, 16, 64, 256 or 1,024 games before each move, and a number that many. A function is a player of
 *  your own, which gives one of the moves. */
export type Player<S, Move> =
  | 'random'
  | 'beginner'
  | 'casual'
  | 'skilled'
  | 'strong'
  | number
  | ((state: S, moves: readonly Move[], rng: Rng) => Move);

export type Level = Extract<Player<never, never>, string>;

/** Playouts a move, from the weakest up. */
export const LEVELS: Record<Level, number> = { random: 0, beginner: 16, casual: 64, skilled: 256, strong: 1024 };

export const MOST_SEATS = 8;
const MOST_PLAYOUTS = 1_000_000;

/** A game that is longer is taken never to end. */
export const MOST_MOVES = 10_000;

const NEEDED = ['setup', 'turn', 'moves', 'apply', 'result', 'hidden'] as const;
const OPTIONAL = ['score', 'kind'] as const;

export function requireRules<S, Move>(where: string, rules: Rules<S, Move>): void {
  if (typeof rules !== 'object' || rules === null)
    throw new Error(`${where} needs rules: an object with ${listed(NEEDED, 6)}. It got ${quote(rules, 80)}.`);
  // Rules may have helpers of their own, so only a near miss of an absent field is refused.
  const absent = [...NEEDED, ...OPTIONAL, 'lookahead'].filter((name) => !(name in rules));
  for (const name of Object.keys(rules)) {
    const meant = absent.find((one) => [one, `${one}s`, one.replace(/s$/, '')].includes(name.toLowerCase()));
    if (meant && !(meant === 'score' && rules.lookahead === undefined))
      throw new Error(`${where}: rules have no field "${name}". ${suggest(name, [meant])}`);
  }
  for (const name of [...NEEDED, ...OPTIONAL.filter((one) => rules[one] !== undefined)]) {
    if (typeof rules[name] === 'function') continue;
    const hint =
      name === 'hidden' ? ' A bot that sees everything cheats. For an open game, write hidden: () => [].' : '';
    throw new Error(`${where}: rules.${name} must be a function, but is ${quote(rules[name], 80)}.${hint}`);
  }
  if (rules.lookahead === undefined) return;
  requireWhole(`${where}: rules.lookahead`, rules.lookahead, 1, MOST_MOVES);
  if (!rules.score) throw new Error(`${where}: rules.lookahead needs rules.score, to judge a game that is not over.`);
}

export function requirePlayer(what: string, player: unknown): void {
  if (typeof player === 'number') return requireWhole(what, player, 0, MOST_PLAYOUTS);
  if (typeof player === 'function' || (typeof player === 'string' && Object.hasOwn(LEVELS, player))) return;
  throw new Error(
    `${what} must be a level, a number or a function, but is ${quote(player, 80)}. ${suggest(String(player), Object.keys(LEVELS))}`,
  );
}
