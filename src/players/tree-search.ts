// The one bot. It plays the game out many times, each from a copy of the state whose hidden lists are dealt anew, and
// grows a tree of the moves that did well. A node is a sequence of moves and holds no state, so chance needs no nodes.
//
// Sources: information-set Monte Carlo tree search (Cowling, Powley and Whitehouse 2012); exploring in proportion to
// the results' spread, as UCB-V does (Audibert, Munos and Szepesvári 2009); backing up proven results (Winands,
// Björnsson and Saito 2008).
import { quote } from '../input/messages.ts';
import { subkey } from '../numeric/keys.ts';
import { ln } from '../numeric/math.ts';
import { streams, type Rng } from '../numeric/rng.ts';
import type { Game } from './game.ts';
import { judgeFrom } from './lookahead.ts';
import { MOST_MOVES } from './rules.ts';
import { copyOf, keyOf, shuffleAcross, sortAcross } from './state.ts';

const EXPLORATION = 1.4;

/** Playouts that find the scale of `score`. */
const PILOTS = 8;

type Scores = readonly number[];

class Node {
  visits = 0;
  /** Of the scores of the seat that made the move. */
  total = 0;
  /** How often the move could be made. Under another deal or throw it may not be on offer. */
  offers = 0;
  /** The last playout in which it was, since a seat may be offered one move twice. */
  offeredIn = -1;
  /** By the seat to move, which may hang on chance, and then by the move. */
  children: (Map<unknown, Node> | undefined)[] = [];
  /** The end under best play, where nothing on the way here is hidden or random. */
  proven: Scores | undefined = undefined;
  /** How many different moves follow, where that is so. */
  width = Infinity;

  constructor(readonly seat: number) {}
}

/** A node is proven by a move that wins, or once all its moves are. */
function prove(node: Node, child: Node): void {
  const { seat } = child;
  if (child.proven![seat] === 1) return void (node.proven = child.proven);
  const all = [...node.children[seat]!.values()];
  if (all.length < node.width || !all.every(({ proven }) => proven)) return;
  node.proven = all.reduce((best, one) => (one.proven![seat] > best.proven![seat] ? one : best)).proven;
}

/** The same stream, which tells of each draw. */
const watched = (rng: Rng, onDraw: () => void): Rng =>
  Object.fromEntries(
    Object.entries(rng).map(([name, draw]) => [name, (...given: unknown[]) => (onDraw(), draw(...given))]),
  ) as unknown as Rng;

/** The place of the chosen move among the seat's moves. It follows from `key` and from what the seat can see. */
export function search<S, Move>(real: Game<S, Move>, state: S, seat: number, playouts: number, key: number): number {
  const game = real.imagined();
  const { lookahead } = game.rules;
  const start = copyOf(state);
  const hidden = game.hidden(start, seat);
  sortAcross(hidden);
  const isOpen = hidden.every((list) => list.length === 0);

  const [chanceOf, choiceOf] = [streams(1), streams(2)];
  const [chance, choice] = [chanceOf(key), choiceOf(key)];
  let isCertain = isOpen;
  const noticed = watched(chance, () => (isCertain = false));

  /** Each first move meets the same deals and throws, in the same order, so that luck favours none. */
  function deal(number: number): S {
    chanceOf(subkey(key, number));
    choiceOf(subkey(key, number));
    game.forgetMove();
    const copy = copyOf(start);
    if (!isOpen) shuffleAcross(game.hidden(copy, seat), chance);
    return copy;
  }

  /** Random moves to the end, or to the lookahead, where there is no result. */
  function playOut(copy: S, made: number): Scores | undefined {
    for (; ; made++) {
      const result = game.result(copy);
      if (result || made >= (lookahead ?? Infinity)) return result;
      if (made >= MOST_MOVES) throw game.endless(copy);
      game.apply(copy, choice.pick(game.moves(copy, game.turn(copy))), chance);
    }
  }

  const pilots = Array.from({ length: lookahead ? PILOTS : 0 }, (_, i) => deal(-1 - i));
  const judge = judgeFrom(pilots.flatMap((copy) => (playOut(copy, 0) ? [] : [game.score(copy)])));

  const root = new Node(seat);
  const firstMoves = game.moves(start, seat);
  /** Sums of each seat's scores, and of their squares. */
  const [sums, squares] = [new Float64Array(game.seats), new Float64Array(game.seats)];
  let chosen = root;

  /** Gives the move's place, and leaves its node in `chosen`. Moves that were never tried come first. */
  function select(node: Node, mover: number, moves: readonly Move[]): number {
    const children = (node.children[mover] ??= new Map());
    const done = root.visits;
    const spread = Math.sqrt(Math.max(0, squares[mover] - (sums[mover] * sums[mover]) / done) / done) || 1;
    let [best, most, width] = [0, -Infinity, 0];
    for (let at = 0; at < moves.length; at++) {
      const name = keyOf(moves[at]);
      let child: Node | undefined = children.get(name);
      if (!child) children.set(name, (child = new Node(mover)));
      if (child.offeredIn === done) continue;
      child.offeredIn = done;
      child.offers++;
      width++;
      const rating = child.proven
        ? node === root
          ? -1
          : child.proven[mover]
        : child.visits === 0
          ? 1e9 + choice.float()
          : child.total / child.visits + EXPLORATION * spread * Math.sqrt(ln(child.offers) / child.visits);
      if (rating > most) [best, most, chosen] = [at, rating, child];
    }
    if (isCertain) node.width = width;
    return best;
  }

  while (root.visits < playouts && !root.proven) {
    isCertain = isOpen;
    choiceOf(subkey(~key, root.visits));
    let at = select(root, seat, firstMoves);
    const path = [root, chosen];
    const copy = deal(chosen.visits);
    let scores: Scores | undefined;
    let moves = game.moves(copy, seat);
    if (keyOf(moves[at]) !== keyOf(firstMoves[at])) throw real.seesHidden(state, seat, `it had ${quote(moves, 200)}`);
    for (; !scores; path.push(chosen)) {
      game.apply(copy, moves[at], isCertain ? noticed : chance);
      scores = game.result(copy);
      if (scores && isCertain) chosen.proven = [...scores];
      if (scores || chosen.visits === 0 || path.length > (lookahead ?? MOST_MOVES)) break;
      const mover = game.turn(copy);
      at = select(chosen, mover, (moves = game.moves(copy, mover)));
      scores = chosen.proven;
    }
    scores ??= playOut(copy, path.length - 1) ?? judge(game.score(copy));
    for (let depth = path.length - 1; depth >= 0; depth--) {
      const node = path[depth];
      node.visits++;
      node.total += scores[node.seat];
      if (depth > 0 && node.proven) prove(path[depth - 1], node);
    }
    scores.forEach((score, one) => ((sums[one] += score), (squares[one] += score * score)));
  }

  const nodes = firstMoves.map((move) => root.children[seat]!.get(keyOf(move))!);
  return placeOfBest(nodes, choiceOf(~key));
}

const valueOf = ({ proven, seat, total, visits }: Node): number => proven?.[seat] ?? total / visits;

/** The move that was tried most, unless another is proven to be better. Ties go by lot. */
function placeOfBest(nodes: readonly Node[], rng: Rng): number {
  const tried = rng.shuffle([...new Set(nodes)].filter(({ visits }) => visits > 0));
  const [open] = tried.filter(({ proven }) => !proven).sort((a, b) => b.visits - a.visits || valueOf(b) - valueOf(a));
  // Of moves that all lose, the one that took longest to prove is the hardest to answer.
  const [sure] = tried.filter(({ proven }) => proven).sort((a, b) => valueOf(b) - valueOf(a) || b.visits - a.visits);
  const isSureBetter = sure && (!open || valueOf(sure) > valueOf(open) || valueOf(sure) === 1);
  return nodes.indexOf(isSureBetter ? sure : open);
}
