// Card games of different builds, each with a deck that is about fair and one with a planted strong and dead card.

const winnersOf = (points) => {
  const best = points.map((own) => Number(own === Math.max(...points)));
  return best.map((one) => one / best.reduce((a, b) => a + b));
};

const deckOf = (cards, copies, rng) => rng.shuffle(Object.keys(cards).flatMap((name) => new Array(copies).fill(name)));

const unseenBy = ({ deck, hands }, seat) => [deck, ...hands.filter((_, other) => other !== seat)];

/** Creatures are summoned for mana, and strike at the end of each later turn. A card is [cost, attack, blow, healing]. */
const summoners = (cards) => ({
  setup(seats, rng) {
    const deck = deckOf(cards, 5, rng);
    return { deck, hands: [deck.splice(0, 3), deck.splice(0, 4)], life: [24, 24], army: [0, 0], turn: 0, mana: 2 };
  },
  turn: ({ turn }) => turn % 2,
  moves: ({ hands, turn, mana }) => [...hands[turn % 2].filter((name) => cards[name][0] <= mana), 'end'],
  apply(state, move) {
    const [me, foe] = [state.turn % 2, 1 - (state.turn % 2)];
    if (move === 'end') {
      state.life[me] -= state.army[foe];
      state.mana = Math.min(7, 2 + (++state.turn >> 1));
      if (state.deck.length > 0) state.hands[foe].push(state.deck.pop());
      return;
    }
    const [cost, attack, blow, healing] = cards[move];
    state.hands[me].splice(state.hands[me].indexOf(move), 1);
    state.mana -= cost;
    state.army[me] += attack;
    state.life[foe] -= blow;
    state.life[me] += healing;
  },
  result: ({ life, turn }) => (life[0] <= 0 || life[1] <= 0 || turn >= 40 ? winnersOf(life) : undefined),
  hidden: unseenBy,
  kind: (_, move) => (move === 'end' ? undefined : move),
});

/** For six rounds, each seat buys one of four buildings on offer, or works. A building is [cost, income, points]. */
const market = (cards) => ({
  setup(seats, rng) {
    const deck = deckOf(cards, 6, rng);
    const each = (value) => new Array(seats).fill(value);
    return { offer: deck.splice(0, 4), deck, gold: each(4), income: each(2), points: each(0), made: 0 };
  },
  turn: ({ made, gold }) => made % gold.length,
  moves: ({ offer, gold, made }) => [
    ...offer.flatMap((name, slot) => (cards[name][0] <= gold[made % gold.length] ? [{ slot, name }] : [])),
    { slot: -1 },
  ],
  apply(state, { slot, name }, rng) {
    const seat = state.made++ % state.gold.length;
    const [cost, income, points] = name ? cards[name] : [-1, 0, 0];
    if (name) state.offer[slot] = state.deck.pop();
    state.offer = [...state.offer.slice(1), state.deck.pop()];
    state.income[seat] += income;
    state.points[seat] += points;
    state.gold[seat] += state.income[seat] - cost + rng.int(-1, 1);
  },
  result: ({ made, points }) => (made === 6 * points.length ? winnersOf(points) : undefined),
  hidden: ({ deck }) => [deck],
  kind: (_, { name }) => name,
});

/** All seats fight one dragon, with one card a turn. A card is [least harm, most harm, healing]. */
const raid = (cards) => ({
  setup(seats, rng) {
    const deck = deckOf(cards, 5, rng);
    return { hands: Array.from({ length: seats }, () => deck.splice(0, 2)), deck, dragon: 50, party: 34, made: 0 };
  },
  turn: ({ made, hands }) => made % hands.length,
  moves: ({ made, hands }) => [...hands[made % hands.length], 'rest'],
  apply(state, move, rng) {
    const hand = state.hands[state.made++ % state.hands.length];
    const [least, most, healing] = cards[move] ?? [0, 0, 0];
    hand.splice(Math.max(0, hand.indexOf(move)), 1, state.deck.pop());
    state.dragon -= rng.int(least, most);
    if (state.dragon > 0) state.party += healing - rng.int(1, 7);
  },
  result: ({ dragon, party, deck, hands }) =>
    dragon <= 0 || party <= 0 || deck.length === 0 ? hands.map(() => Number(dragon <= 0)) : undefined,
  hidden: unseenBy,
  kind: (_, move) => (move === 'rest' ? undefined : move),
});

const withDecks = (rulesOf, seats, cards, strong, dead) => ({
  seats,
  fair: rulesOf(cards),
  planted: rulesOf({ ...cards, ...strong, ...dead }),
  strong: Object.keys(strong)[0],
  dead: Object.keys(dead)[0],
});

export const CARD_GAMES = {
  summoners: withDecks(
    summoners,
    2,
    {
      Imp: [1, 1, 0, 0],
      Wolf: [3, 1, 1, 0],
      Knight: [4, 1, 0, 2],
      Ogre: [6, 2, 1, 0],
      Dart: [1, 0, 4, 0],
      Lance: [3, 0, 5, 0],
      Meteor: [5, 0, 6, 0],
      Salve: [2, 0, 0, 5],
      Leech: [3, 0, 3, 2],
      Priest: [4, 0, 1, 5],
    },
    { Wolf: [3, 3, 3, 0] },
    { Leech: [3, 0, 0, 0] },
  ),
  market: withDecks(
    market,
    3,
    {
      Farm: [2, 1, 3],
      Mill: [3, 1, 4],
      Mine: [4, 2, 3],
      Hut: [0, 0, 4],
      Inn: [3, 0, 5],
      Hall: [6, 0, 6],
      Keep: [7, 0, 6],
      Port: [5, 1, 5],
    },
    { Mill: [3, 1, 10] },
    { Inn: [3, 0, 0] },
  ),
  raid: withDecks(
    raid,
    2,
    {
      Sword: [4, 6, 0],
      Axe: [1, 9, 0],
      Bow: [5, 5, 0],
      Mace: [3, 5, 1],
      Staff: [2, 3, 2],
      Potion: [0, 0, 4],
      Spear: [3, 7, 0],
      Shield: [1, 1, 3],
    },
    { Axe: [8, 18, 0] },
    { Mace: [0, 0, 0] },
  ),
};
