// Looks for the mistakes in rules that give no error of their own, but would have a bot think about another game than
// the one that is played. It works on copies and on streams of its own, so a game goes the same with it as without.
import { quote } from '../input/messages.ts';
import type { Rng } from '../numeric/rng.ts';
import type { Game } from './game.ts';
import { copyOf, differenceOf, flawIn, shuffleAcross, type Difference } from './state.ts';

const PLAIN = 'Bots copy it, so it may hold only numbers, text, true and false, lists and plain objects.';
const OUTSIDE = 'Keep all that changes in the state, and take all chance from the rng that setup and apply are given.';
const SHARED =
  'Hold each thing in one place of the state, and compare things by name or number, never with === or indexOf on an object from outside it.';

const either = ({ path, one, other }: Difference): string =>
  `${path} was ${quote(one, 80)} one time and ${quote(other, 80)} the other`;

/** `again` gives the stream that the state was set up with. */
export function inspectSetup<S, Move>(game: Game<S, Move>, state: S, again: () => Rng): () => void {
  const flaw = flawIn(state, 'state');
  if (flaw) throw game.mistake(`rules.setup gave a state that is not plain data: ${flaw}. ${PLAIN}`, state);
  const first = copyOf(state);
  function requireSame(text: string, hint: string): void {
    const difference = differenceOf(first, game.setup(again()), 'state');
    if (difference) throw game.mistake(`rules.setup gave ${text}: ${either(difference)}. ${hint}`, first);
  }
  requireSame('two states from the same rng', OUTSIDE);
  return () => {
    game.forgetMove();
    requireSame('another state after a game than before it', 'Have it copy any list or object that a game changes.');
  };
}

/** Asks a function that may only read. It must leave the state alone, and answer the same again and of a copy. */
function inspectReader<S, Move, T>(game: Game<S, Move>, name: string, state: S, before: S, ask: (state: S) => T): T {
  function requireUnchanged(): void {
    const change = differenceOf(before, state, 'state');
    if (!change) return;
    throw game.mistake(
      `rules.${name} changed ${change.path} from ${quote(change.one, 80)} to ${quote(change.other, 80)}. Only rules.apply may change the state. Mind that sort, reverse, splice and pop change their list.`,
      before,
    );
  }
  const answer = ask(state);
  requireUnchanged();
  const flaw = flawIn(answer, name);
  if (flaw) throw game.mistake(`rules.${name} gave what is not plain data: ${flaw}. ${PLAIN}`, state);
  const kept = copyOf(answer);
  const ofCopy = differenceOf(kept, ask(before), name);
  if (!ofCopy) return answer;
  // An answer that is left to chance may come twice by luck.
  const isSteady = Array.from({ length: 20 }).every(() => !differenceOf(kept, ask(state), name));
  throw game.mistake(
    isSteady
      ? `rules.${name} gave another answer for a copy of the state: ${either(ofCopy)}. ${SHARED}`
      : `rules.${name} gave two answers for one state: ${either(ofCopy)}. ${OUTSIDE}`,
    state,
  );
}

function inspectHidden<S, Move>(game: Game<S, Move>, state: S, seat: number, lists: unknown[][], rng: Rng): void {
  const parts = new Set<unknown>();
  flawIn(state, 'state', parts);
  const stranger = lists.find((list) => list.length > 0 && !parts.delete(list));
  if (stranger) {
    const isTwice = lists.indexOf(stranger) < lists.lastIndexOf(stranger);
    const what = isTwice
      ? 'the same list twice'
      : 'a list that is not part of the state, so a bot could not deal it anew. Give the lists themselves, not copies from slice, filter, concat or [...]. The list';
    throw game.mistake(`rules.hidden gave seat ${seat} ${what}: ${quote(stranger, 200)}.`, state);
  }
  const dealt = copyOf(state);
  shuffleAcross(game.hidden(dealt, seat), rng);
  const difference = differenceOf(game.moves(state, seat), game.moves(dealt, seat), 'moves');
  if (difference) throw game.seesHidden(state, seat, either(difference));
}

/** Before each move, and at the end. */
export function inspectState<S, Move>(game: Game<S, Move>, state: S, rng: Rng): void {
  const before = copyOf(state);
  const read = <T>(name: string, ask: (state: S) => T): T => inspectReader(game, name, state, before, ask);
  if (read('result', (one) => game.result(one))) return;
  const seat = read('turn', (one) => game.turn(one));
  read('moves', (one) => game.moves(one, seat));
  if (game.rules.kind) read('kind', (one) => game.moves(one, seat).map((move) => game.kind(one, move)));
  if (game.rules.score) read('score', (one) => game.score(one));
  const lists = read('hidden', (one) => game.hidden(one, seat));
  if (lists.length > 0) inspectHidden(game, state, seat, lists, rng);
}

/** Makes the move with that place among the seat's moves, first on a copy. `again` gives the move's stream anew. */
export function inspectMove<S, Move>(game: Game<S, Move>, state: S, seat: number, at: number, again: () => Rng): void {
  const before = copyOf(state);
  const move = copyOf(game.moves(state, seat)[at]);
  const mistake = (text: string): Error => game.mistake(`rules.apply ${text}`, before, { move });
  function applied(target: S): S {
    let returned: unknown;
    try {
      returned = game.apply(target, game.moves(target, seat)[at], again());
    } catch (error) {
      // The game's own error shows the state as the move left it.
      const { cause } = error as Error;
      throw cause ? game.thrown('apply', cause, before, { move }) : error;
    }
    const flaw = flawIn(target, 'state');
    if (flaw) throw mistake(`left a state that is not plain data: ${flaw}. ${PLAIN}`);
    if (typeof returned === 'object' && returned && returned !== target && !differenceOf(before, target, 'state'))
      throw mistake(
        `returned ${quote(returned, 80)} and left the state as it was. It must change the state that it is given.`,
      );
    return target;
  }
  const view = (): unknown =>
    copyOf({ result: game.result(state), turn: game.turn(state), moves: game.rules.moves(state) });

  const seen = view();
  const copy = applied(copyOf(before));
  const leak = differenceOf(before, state, 'state') ?? differenceOf(seen, view(), 'rules');
  if (leak)
    throw mistake(`changed something outside the copy of the state that it was given: ${either(leak)}. ${OUTSIDE}`);
  const difference = differenceOf(copy, applied(state), 'state');
  if (!difference) return;
  const isSteady = Array.from({ length: 20 }).every(() => !differenceOf(copy, applied(copyOf(before)), 'state'));
  throw mistake(
    isSteady
      ? `did something else to a copy of the state: ${either(difference)}. ${SHARED}`
      : `gave two results for one move with the same rng: ${either(difference)}. ${OUTSIDE}`,
  );
}
