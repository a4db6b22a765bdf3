// Mistakes that people make in rules, each planted in one small card game, with what its error must say.

const VALUES = { Ace: 1, Two: 2, Five: 5, Wild: 0 };

/** Each plays a card and draws one. A Wild counts as a die. The higher sum wins. */
export const highSum = () => ({
  setup(seats, rng) {
    const deck = rng.shuffle(Object.keys(VALUES).flatMap((name) => new Array(5).fill(name)));
    return { hands: [deck.splice(0, 3), deck.splice(0, 3)], deck, sums: [0, 0], made: 0 };
  },
  turn: (state) => state.made % 2,
  moves: (state) => [...state.hands[state.made % 2]],
  apply(state, card, rng) {
    const seat = state.made++ % 2;
    state.hands[seat].splice(state.hands[seat].indexOf(card), 1, state.deck.pop());
    state.sums[seat] += VALUES[card] || rng.int(1, 6);
  },
  result: ({ sums: [a, b], made }) => (made < 8 ? undefined : a === b ? [0.5, 0.5] : [+(a > b), +(b > a)]),
  hidden: (state, seat) => [state.deck, state.hands[1 - seat]],
  kind: (_, card) => card,
});

const startsWith = (good, more) => ({ setup: (seats, rng) => ({ ...good.setup(seats, rng), ...more() }) });

const alsoDoes = (good, more) => ({
  apply(state, card, rng) {
    good.apply(state, card, rng);
    more(state, card);
  },
});

/** Each gives the fields that it replaces in the good rules. */
export const MISTAKES = {
  'no move before the end': [
    (good) => ({ moves: (state) => good.moves(state).filter((card) => card !== 'Ace' && card !== 'Two') }),
    /rules\.moves gave no move for seat \d.*Offer a pass/,
  ],
  'no end': [
    () => ({ moves: () => ['Ace'], apply: (state) => void state.made++, result: () => undefined }),
    /never ends: rules\.result gave nothing in 10,000 moves/,
  ],
  'seats that count from 1': [
    () => ({ turn: (state) => 1 + (state.made % 2) }),
    /rules\.turn gave the wrong seat: they count from 0/,
  ],
  'a turn that does not wrap round': [
    () => ({ turn: (state) => state.made }),
    /rules\.turn gave 2, not a seat from 0 to 1/,
  ],
  'a result for one seat': [
    (good) => ({ result: (state) => good.result(state)?.slice(1) }),
    /rules\.result gave \[[\d.]+\]\..* a list of 2/,
  ],
  'points as the result': [
    (good) => ({ result: (state) => good.result(state) && state.sums }),
    /rules\.result gave \[\d+, \d+\]\..*from 0 to 1/,
  ],
  "the winner's seat as the result": [
    (good) => ({ result: (state) => good.result(state)?.indexOf(1) }),
    /rules\.result gave -?\d\. It must give undefined/,
  ],
  'Math.random in one card': [
    (good) => alsoDoes(good, (state, card) => card === 'Wild' && (state.sums[0] += Math.floor(6 * Math.random()))),
    /rules\.apply gave two results for one move with the same rng: state\.sums\[0\][^]*\nMove: "Wild"/,
  ],
  'Math.random in the shuffle': [
    (good) => ({
      setup: (seats, rng) => good.setup(seats, { ...rng, shuffle: (all) => all.toSorted(() => Math.random() - 0.5) }),
    }),
    /rules\.setup gave two states from the same rng/,
  ],
  'moves that sorts the hand': [
    () => ({ moves: (state) => state.hands[state.made % 2].sort() }),
    /rules\.moves changed state\.hands\[\d\]\[\d\] from/,
  ],
  'a result that adds a bonus each time': [
    (good) => ({ result: (state) => (state.made === 8 && state.sums[1]++, good.result(state)) }),
    /rules\.result changed state\.sums\[1\]/,
  ],
  'a Set in the state': [
    (good) => startsWith(good, () => ({ seen: new Set() })),
    /rules\.setup .*state\.seen is a Set/,
  ],
  'a function that a card leaves in the state': [
    (good) => alsoDoes(good, (state, card) => card === 'Five' && (state.later = () => 5)),
    /rules\.apply left .*state\.later is a function[^]*\nMove: "Five"/,
  ],
  'a sum with a missing number': [
    (good) => alsoDoes(good, (state, card) => card === 'Two' && (state.sums[0] += state.bonus)),
    /rules\.apply left .*state\.sums\[0\] is NaN[^]*\nMove: "Two"/,
  ],
  'a hidden list that is a copy': [
    () => ({ hidden: (state, seat) => [[...state.deck], state.hands[1 - seat]] }),
    /rules\.hidden gave seat 0 a list that is not part of the state/,
  ],
  'a hidden list that is in no list': [
    () => ({ hidden: (state) => state.deck }),
    /rules\.hidden gave .*not a list of lists/,
  ],
  "a seat's own hand among the hidden": [
    () => ({ hidden: (state) => [state.deck, ...state.hands] }),
    /rules\.moves gave seat \d other moves once the lists from rules\.hidden were dealt anew/,
  ],
  'an apply that returns a new state': [
    (good) => ({
      apply(state, card, rng) {
        const next = structuredClone(state);
        good.apply(next, card, rng);
        return next;
      },
    }),
    /rules\.apply returned .* and left the state as it was/,
  ],
  'a turn that is kept outside the state': [
    (good) => {
      let seat = 0;
      return { turn: () => seat, ...alsoDoes(good, () => (seat = 1 - seat)) };
    },
    /rules\.apply changed something outside the copy of the state/,
  ],
  'one list in two places of the state': [
    (good) => ({
      setup(seats, rng) {
        const state = good.setup(seats, rng);
        return { ...state, board: { sums: state.sums } };
      },
    }),
    /rules\.apply did something else to a copy of the state: state\.board\.sums\[0\]/,
  ],
  'a list that all games share': [
    (good) => {
      const sums = [0, 0];
      return startsWith(good, () => ({ sums }));
    },
    /rules\.setup gave another state after a game than before it: state\.sums/,
  ],
  'a card that throws': [
    (good) => alsoDoes(good, (state, card) => card === 'Five' && state.discards.push(card)),
    /rules\.apply threw an error: Cannot read properties of undefined[^]*\nMove: "Five"/,
  ],
};
