// A duel of two mages, who draw from one deck. Each turn a mage has four new cards, and mana for only some of them.
import type { Rules } from 'ga-run';

export type Card = { cost: number; damage?: number; heal?: number; poison?: number; mana?: number };

export const cards = {
  Spark: { cost: 1, damage: 2 },
  Fireball: { cost: 2, damage: 7 },
  Meteor: { cost: 4, damage: 7 },
  Venom: { cost: 4, poison: 2 },
  Drain: { cost: 3, damage: 4, heal: 2 },
  Mend: { cost: 2, heal: 4 },
  Crystal: { cost: 3, damage: 3, mana: 1 },
  Prayer: { cost: 4, heal: 1 },
} satisfies Record<string, Card>;

export type Name = keyof typeof cards;
type Move = Name | 'end turn';
type Mage = { life: number; poison: number; mana: number; hand: Name[] };
type State = { deck: Name[]; mages: Mage[]; turn: number; spent: number };

const [COPIES, HAND, MANA, LAST_TURN] = [4, 4, 4, 16];

/** The second mage has more life, to make up for going second. */
const LIFE = [20, 24];

/** The rules for one set of cards. */
export const duelWith = (set: Record<Name, Card>): Rules<State, Move> => ({
  setup(_, rng) {
    const deck = rng.shuffle((Object.keys(set) as Name[]).flatMap((name) => new Array<Name>(COPIES).fill(name)));
    const mages = LIFE.map((life) => ({ life, poison: 0, mana: MANA, hand: deck.splice(0, HAND) }));
    return { deck, mages, turn: 0, spent: 0 };
  },
  turn: ({ turn }) => turn % 2,
  moves({ mages, turn, spent }) {
    const { hand, mana } = mages[turn % 2];
    return [...hand.filter((name) => spent + set[name].cost <= mana), 'end turn'];
  },
  apply(state, move) {
    const [me, foe] = [state.mages[state.turn % 2], state.mages[1 - (state.turn % 2)]];
    if (move === 'end turn') {
      state.deck.push(...me.hand);
      me.hand = state.deck.splice(0, HAND);
      me.life -= me.poison;
      state.spent = 0;
      state.turn++;
      return;
    }
    const { cost, damage = 0, heal = 0, poison = 0, mana = 0 } = set[move];
    state.deck.push(...me.hand.splice(me.hand.indexOf(move), 1));
    state.spent += cost + mana; // New mana is for later turns.
    me.mana += mana;
    me.life += heal;
    foe.life -= damage;
    foe.poison += poison;
  },
  result({ mages: [a, b], turn }) {
    if (a.life > 0 && b.life > 0 && turn < LAST_TURN) return undefined;
    return a.life === b.life ? [0.5, 0.5] : [Number(a.life > b.life), Number(b.life > a.life)];
  },
  hidden: ({ deck, mages }, seat) => [deck, mages[1 - seat].hand],
  kind: (_, move) => (move === 'end turn' ? undefined : move),
});
