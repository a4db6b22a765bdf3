// The rules as bots and the referee call them. What each function gives is checked at every call, and an error names
// the function, the move and the state. The dearer checks are in inspection.ts.
import { count, messageOf, quote } from '../input/messages.ts';
import type { Rng } from '../numeric/rng.ts';
import { MOST_MOVES, type Rules } from './rules.ts';

/** One seat may not make moves of one kind, unless it has no other. */
export interface Ban {
  seat: number;
  kind: string;
}

const NONE = Symbol();

const ENDLESS = 'The game never ends';

export const isEndless = (error: unknown): boolean => messageOf(error).startsWith(ENDLESS);

const isShare = (score: unknown): boolean => typeof score === 'number' && score >= 0 && score <= 1;

export class Game<S, Move> {
  private lastMove: Move | typeof NONE = NONE;

  constructor(
    readonly rules: Rules<S, Move>,
    readonly seats: number,
    readonly ban?: Ban,
    /** Said after an error, where the game is not the real one. */
    private readonly aside = '',
  ) {}

  /** For a bot to try moves in. */
  imagined(): Game<S, Move> {
    const aside = '\nA bot met this while it thought ahead, with the hidden lists dealt anew.';
    return new Game(this.rules, this.seats, this.ban, aside);
  }

  /** A copy of a state is taken up, whose last move is not known. */
  forgetMove(): void {
    this.lastMove = NONE;
  }

  /** `move` is the one that the function was given, if it was given one. */
  mistake(text: string, state: S | undefined, more: { move?: Move; cause?: unknown } = {}): Error {
    const last = this.lastMove === NONE ? '' : `\nLast move: ${quote(this.lastMove, 200)}`;
    const move = 'move' in more ? `\nMove: ${quote(more.move, 200)}` : last;
    const where = state === undefined ? '' : `\nState: ${quote(state, 1000)}`;
    return new Error(`${text}${move}${where}${this.aside}`, 'cause' in more ? { cause: more.cause } : {});
  }

  thrown(name: string, cause: unknown, state: S | undefined, more?: { move: Move }): Error {
    return this.mistake(`rules.${name} threw an error: ${messageOf(cause)}`, state, { ...more, cause });
  }

  /** `difference` says how. */
  seesHidden(state: S, seat: number, difference: string): Error {
    return this.mistake(
      `rules.moves gave seat ${seat} other moves once the lists from rules.hidden were dealt anew: ${difference}. Do not hide what the seat sees, such as its own hand, and have a move name an unseen item by its place. Or rules.turn gave the wrong seat: they count from 0.`,
      state,
    );
  }

  endless(state: S): Error {
    const hint = this.aside ? ' If it only ends under good play, give the rules a lookahead and a score.' : '';
    return this.mistake(
      `${ENDLESS}: rules.result gave nothing in ${count(MOST_MOVES)} moves, which is the limit. End it after so many turns, as a draw if need be.${hint}`,
      state,
    );
  }

  setup(rng: Rng): S {
    let state: S;
    try {
      state = this.rules.setup(this.seats, rng);
    } catch (error) {
      throw this.thrown('setup', error, undefined);
    }
    if (typeof state === 'object' && state !== null) return state;
    throw this.mistake(
      `rules.setup gave ${quote(state, 80)}, not the state: an object that apply can change.`,
      undefined,
    );
  }

  turn(state: S): number {
    let seat: number;
    try {
      seat = this.rules.turn(state);
    } catch (error) {
      throw this.thrown('turn', error, state);
    }
    if (Number.isInteger(seat) && seat >= 0 && seat < this.seats) return seat;
    throw this.mistake(`rules.turn gave ${quote(seat, 80)}, not a seat from 0 to ${this.seats - 1}.`, state);
  }

  /** `seat` is the one to move. */
  moves(state: S, seat: number): readonly Move[] {
    let moves: readonly Move[];
    try {
      moves = this.rules.moves(state);
    } catch (error) {
      throw this.thrown('moves', error, state);
    }
    if (!Array.isArray(moves)) throw this.mistake(`rules.moves gave ${quote(moves, 80)}, not a list of moves.`, state);
    if (moves.length === 0)
      throw this.mistake(
        `rules.moves gave no move for seat ${seat}, but rules.result says that the game is not over. Offer a pass, or end the game.`,
        state,
      );
    return seat === this.ban?.seat ? this.allowed(state, moves) : moves;
  }

  private allowed(state: S, moves: readonly Move[]): readonly Move[] {
    const others = moves.filter((move) => this.kind(state, move) !== this.ban!.kind);
    return others.length > 0 ? others : moves;
  }

  apply(state: S, move: Move, rng: Rng): unknown {
    this.lastMove = move;
    try {
      return this.rules.apply(state, move, rng);
    } catch (error) {
      throw this.thrown('apply', error, state, { move });
    }
  }

  private isForEachSeat(scores: unknown, holds: (score: unknown) => boolean): boolean {
    if (!Array.isArray(scores) || scores.length !== this.seats) return false;
    for (let seat = 0; seat < scores.length; seat++) if (!holds(scores[seat])) return false;
    return true;
  }

  result(state: S): readonly number[] | undefined {
    let scores: readonly number[] | undefined;
    try {
      scores = this.rules.result(state);
    } catch (error) {
      throw this.thrown('result', error, state);
    }
    if (scores === undefined || this.isForEachSeat(scores, isShare)) return scores;
    throw this.mistake(
      `rules.result gave ${quote(scores, 80)}. It must give undefined until the game ends, and then a list of ${this.seats}: a score from 0 to 1 for each seat.`,
      state,
    );
  }

  score(state: S): readonly number[] {
    let scores: readonly number[];
    try {
      scores = this.rules.score!(state);
    } catch (error) {
      throw this.thrown('score', error, state);
    }
    if (this.isForEachSeat(scores, Number.isFinite)) return scores;
    throw this.mistake(
      `rules.score gave ${quote(scores, 80)}, not a list of ${this.seats}: a number for each seat.`,
      state,
    );
  }

  hidden(state: S, seat: number): unknown[][] {
    let lists: unknown[][];
    try {
      lists = this.rules.hidden(state, seat);
    } catch (error) {
      throw this.thrown('hidden', error, state);
    }
    if (Array.isArray(lists) && lists.every(Array.isArray)) return lists;
    throw this.mistake(
      `rules.hidden gave ${quote(lists, 80)} for seat ${seat}, not a list of lists, such as [state.deck].`,
      state,
    );
  }

  kind(state: S, move: Move): string | undefined {
    let kind: string | undefined;
    try {
      kind = this.rules.kind?.(state, move);
    } catch (error) {
      throw this.thrown('kind', error, state, { move });
    }
    if (kind === undefined || (typeof kind === 'string' && kind !== '')) return kind;
    throw this.mistake(`rules.kind gave ${quote(kind, 80)}, not a name or undefined.`, state, { move });
  }
}
