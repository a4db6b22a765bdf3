// `play`: one game by its rules, between bots or players of the user's own.
import { messageOf, quote, requireKnown } from '../input/messages.ts';
import { subkey } from '../numeric/keys.ts';
import { createRng, streams, type Rng } from '../numeric/rng.ts';
import { Game, isEndless } from './game.ts';
import { inspectMove, inspectSetup, inspectState } from './inspection.ts';
import { LEVELS, MOST_MOVES, MOST_SEATS, requirePlayer, requireRules, type Player, type Rules } from './rules.ts';
import { copyOf, differenceOf, keyOf } from './state.ts';
import { search } from './tree-search.ts';

/** Of the games of one object of rules, the first are inspected, and then one in so many. */
const INSPECTED = { first: 32, every: 16, afterError: 8 };

const gamesOf = new WeakMap<object, number>();

function isInspected(rules: object): boolean {
  const games = gamesOf.get(rules) ?? 0;
  gamesOf.set(rules, games + 1);
  return games < INSPECTED.first || games % INSPECTED.every === 0;
}

/** A seat that is to move. */
interface Decision<S, Move> {
  state: S;
  seat: number;
  moves: readonly Move[];
}

function askOwn<S, Move>(
  game: Game<S, Move>,
  player: (state: S, moves: readonly Move[], rng: Rng) => Move,
  { state, seat, moves }: Decision<S, Move>,
  rng: Rng,
  before: S | undefined,
): number {
  const who = `The player in seat ${seat}`;
  let move: Move;
  try {
    move = player(state, [...moves], rng);
  } catch (cause) {
    throw game.mistake(`${who} threw an error: ${messageOf(cause)}`, state, { cause });
  }
  const change = before && differenceOf(before, state, 'state');
  if (change) throw game.mistake(`${who} changed ${change.path}. Only rules.apply may change the state.`, before);
  const at = moves.includes(move) ? moves.indexOf(move) : moves.map(keyOf).indexOf(keyOf(move));
  if (at >= 0) return at;
  throw game.mistake(`${who} chose ${quote(move, 80)}, which is not among its moves: ${quote(moves, 200)}.`, state);
}

/** Mistakes often show first as something else in a bot's playouts. Inspected games then name the cause. */
function think<S, Move>(
  game: Game<S, Move>,
  { state, seat }: Decision<S, Move>,
  playouts: number,
  key: number,
): number {
  try {
    return search(game, state, seat, playouts, key);
  } catch (error) {
    const [players, rng] = [new Array<'random'>(game.seats).fill('random'), createRng(key)];
    try {
      for (let i = 0; i < INSPECTED.afterError; i++)
        playGame(new Game(game.rules, game.seats), players, rng, () => {}, true);
    } catch (cause) {
      if (!isEndless(cause)) throw cause;
    }
    throw error;
  }
}

/** `onMove` hears of each move before it is made. */
export function playGame<S, Move>(
  game: Game<S, Move>,
  players: readonly Player<S, Move>[],
  rng: Rng,
  onMove: (decision: Decision<S, Move>, move: Move) => void,
  inspects = isInspected(game.rules),
): { scores: number[]; moves: number; state: S } {
  // The set-up, each move and each choice have a stream of their own, so how long a bot thinks moves no throw.
  const [chanceKey, choiceKey] = [rng.int(0, 0xffffffff), rng.int(0, 0xffffffff)];
  const [chanceOf, choiceOf] = [streams(choiceKey), streams(chanceKey)];
  const chanceAt = (made: number) => (): Rng => chanceOf(subkey(chanceKey, made));

  const state = game.setup(chanceAt(-1)());
  const inspectAfter = inspects ? inspectSetup(game, state, chanceAt(-1)) : undefined;
  for (let made = 0; ; made++) {
    const key = subkey(choiceKey, made);
    if (inspects) inspectState(game, state, choiceOf(~key));
    const result = game.result(state);
    if (result) {
      const scores = [...result];
      inspectAfter?.();
      return { scores, moves: made, state };
    }
    if (made === MOST_MOVES) throw game.endless(state);
    const seat = game.turn(state);
    const [player, moves] = [players[seat], game.moves(state, seat)];
    const playouts = typeof player === 'string' ? LEVELS[player] : player;
    const decision = { state, seat, moves };
    const at =
      typeof playouts === 'function'
        ? askOwn(game, playouts, decision, choiceOf(key), inspects ? copyOf(state) : undefined)
        : playouts === 0 || moves.length === 1
          ? choiceOf(key).int(0, moves.length - 1)
          : think(game, decision, playouts, key);
    onMove(decision, moves[at]);
    if (inspects) inspectMove(game, state, seat, at, chanceAt(made));
    else game.apply(state, moves[at], chanceAt(made)());
  }
}

/**
 * Plays one game, with a seat for each of one to eight players. Call it from `fitness` or `match`, with the trial's
 * `rng`. It gives each seat's score, the number of moves, the last state, and how often each seat played each `kind`.
 * A mistake in the rules is an error that names the function, the move and the state.
 */
export function play<S, Move>(
  rules: Rules<S, Move>,
  options: { players: readonly Player<NoInfer<S>, NoInfer<Move>>[]; rng: Rng },
): { scores: number[]; moves: number; state: S; played: Record<string, number>[] } {
  requireRules('play', rules);
  requireKnown('play', 'option', options, ['players', 'rng']);
  const { players, rng } = options;
  if (!Array.isArray(players) || players.length < 1 || players.length > MOST_SEATS)
    throw new Error(
      `play: players must be a list of 1 to ${MOST_SEATS}, one for each seat, but is ${quote(players, 80)}.`,
    );
  for (const [seat, player] of players.entries()) requirePlayer(`play: players[${seat}]`, player);
  if (typeof rng?.int !== 'function')
    throw new Error(`play: rng must be the trial's rng, or one from createRng, but is ${quote(rng, 80)}.`);

  const game = new Game(rules, players.length);
  const played = players.map(() => new Map<string, number>());
  const end = playGame(game, players, rng, ({ state, seat }, move) => {
    const kind = game.kind(state, move);
    if (kind !== undefined) played[seat].set(kind, (played[seat].get(kind) ?? 0) + 1);
  });
  return { ...end, played: played.map((counts) => Object.fromEntries(counts)) };
}
