// Well-known games as rules, whose results are known, and two ways to try a player on them.
import { createRng, play } from 'ga-run/runtime';

const open = () => [];
const winOf = (seat) => [1 - seat, seat];

const LINES = ['012', '345', '678', '036', '147', '258', '048', '246'].map((line) => [...line].map(Number));

export const ticTacToe = {
  setup: () => ({ cells: new Array(9).fill(-1), made: 0 }),
  turn: ({ made }) => made % 2,
  moves: ({ cells }) => [0, 1, 2, 3, 4, 5, 6, 7, 8].filter((at) => cells[at] < 0),
  apply(state, at) {
    state.cells[at] = state.made++ % 2;
  },
  result({ cells, made }) {
    const line = LINES.find(([a, b, c]) => cells[a] >= 0 && cells[a] === cells[b] && cells[a] === cells[c]);
    return line ? winOf(cells[line[0]]) : made === 9 ? [0.5, 0.5] : undefined;
  },
  hidden: open,
};

// Columns are 7 apart and hold 6, so that no line runs over an edge.
function runFrom(cells, at, step) {
  let length = 0;
  while (cells[at + step * (length + 1)] === cells[at]) length++;
  return length;
}

const STEPS = [1, 6, 7, 8];

export const connectFour = {
  setup: () => ({ cells: new Array(65).fill(-1), heights: new Array(7).fill(0), made: 0, winner: -1 }),
  turn: ({ made }) => made % 2,
  moves({ heights }) {
    const columns = [];
    for (let column = 0; column < 7; column++) if (heights[column] < 6) columns.push(column);
    return columns;
  },
  apply(state, column) {
    const [{ cells }, at] = [state, 8 + 7 * column + state.heights[column]++];
    cells[at] = state.made++ % 2;
    for (const step of STEPS) if (runFrom(cells, at, step) + runFrom(cells, at, -step) >= 3) state.winner = cells[at];
  },
  result: ({ winner, made }) => (winner >= 0 ? winOf(winner) : made === 42 ? [0.5, 0.5] : undefined),
  hidden: open,
};

/** Roll as often as you dare: a 1 loses the turn's points. The first to bank 100 wins. */
export const pig = {
  setup: (seats) => ({ banked: new Array(seats).fill(0), held: 0, seat: 0 }),
  turn: ({ seat }) => seat,
  moves: ({ held }) => (held > 0 ? ['roll', 'hold'] : ['roll']),
  apply(state, move, rng) {
    const die = move === 'roll' ? rng.int(1, 6) : 0;
    if (die > 1) return void (state.held += die);
    if (move === 'hold') state.banked[state.seat] += state.held;
    state.held = 0;
    state.seat = (state.seat + 1) % state.banked.length;
  },
  result: ({ banked }) => (banked.some((sum) => sum >= 100) ? banked.map((sum) => Number(sum >= 100)) : undefined),
  hidden: open,
  lookahead: 8,
  score: ({ banked, held, seat }) => banked.map((sum, own) => sum + (own === seat ? held : 0)),
};

export const holdAt20 = ({ held }) => (held >= 20 ? 'hold' : 'roll');

/** A player's scores in a game for two, with the seats taken in turn. */
export const scoresAgainst = (rules, player, other, games, first = 0) =>
  Array.from({ length: games }, (_, i) => {
    const players = i % 2 === 0 ? [player, other] : [other, player];
    return play(rules, { players, rng: createRng(first + i) }).scores[i % 2];
  });

/** The moves that a player makes in one position of a random game, as its hidden items are moved about. It plays by `seen`. */
export function movesUnderOtherDeals(rules, seats, player, seed, seen = rules) {
  const [rng, positions] = [createRng(seed), []];
  const recorder = (state, moves, own) => (moves.length > 1 && positions.push(structuredClone(state)), own.pick(moves));
  play(rules, { players: new Array(seats).fill(recorder), rng });
  const position = rng.pick(positions);
  const seat = rules.turn(position);
  const moves = Array.from({ length: 5 }, () => {
    const state = structuredClone(position);
    const lists = rules.hidden(state, seat);
    const items = rng.shuffle(lists.flat());
    for (const list of lists) list.splice(0, list.length, ...items.splice(0, list.length));
    const noting = {
      ...seen,
      setup: () => structuredClone(state),
      apply(now, move, chance) {
        now.first ??= JSON.stringify(move);
        seen.apply(now, move, chance);
      },
    };
    const players = Array.from({ length: seats }, (_, at) => (at === seat ? player : 'random'));
    return play(noting, { players, rng: createRng(seed) }).state.first;
  });
  return new Set(moves);
}
