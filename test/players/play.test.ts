// `play`: its bots, what they may see, and its errors. test/bench/bots.ts has the same over many games.
import assert from 'node:assert/strict';
import { createRng, play } from 'ga-run/runtime';
import { cards, duelWith } from '../../samples/cards/rules.ts';
import { CARD_GAMES } from './card-games.ts';
import { connectFour, holdAt20, movesUnderOtherDeals, pig, scoresAgainst, ticTacToe } from './games.ts';
import { highSum, MISTAKES } from './mistakes.ts';

const mean = (values) => values.reduce((a, b) => a + b) / values.length;
const games = (count, rules, players) =>
  Array.from({ length: count }, (_, seed) => play(rules, { players, rng: createRng(seed) }));

/** One move for each seat in turn. `scoresOf` gives the result of those. */
const oneEach = (moves, scoresOf, more = {}) => ({
  setup: (seats) => ({ seats, chosen: [] }),
  turn: ({ chosen }) => chosen.length,
  moves: () => moves,
  apply: ({ chosen }, move) => void chosen.push(move),
  result: ({ seats, chosen }) => (chosen.length < seats ? undefined : scoresOf(chosen)),
  hidden: () => [],
  ...more,
});

describe('play', () => {
  it('gives the scores, the moves, the last state and what each seat played', () => {
    const rules = oneEach(['a', 'b', 'pass'], () => [1, 0, 0.5], {
      kind: (_, move) => ({ a: '__proto__', b: 'constructor' })[move],
    });
    const players = ['a', 'b', 'pass'].map((move) => () => move);
    assert.deepEqual(play(rules, { players, rng: createRng(1) }), {
      scores: [1, 0, 0.5],
      moves: 3,
      state: { seats: 3, chosen: ['a', 'b', 'pass'] },
      played: [{ ['__proto__']: 1 }, { constructor: 1 }, {}],
    });
  });

  it('follows from its rng alone, whether or not the game is inspected', () => {
    const rules = duelWith(cards);
    const once = (seed) => play(rules, { players: ['beginner', 'random'], rng: createRng(seed) });
    const first = once(1);
    for (let i = 0; i < 40; i++) assert.deepEqual(once(1), first);
    assert.notDeepEqual(once(2), first);
  });

  it('throws the same dice whoever thinks', () => {
    const dice = oneEach([0, 1], () => [1, 0], { apply: ({ chosen }, _, rng) => void chosen.push(rng.float()) });
    const [quick, slow] = ['random', 'skilled'].map((player) => games(1, dice, [player, player])[0].state);
    assert.deepEqual(quick, slow);
  });

  it('gives the known odds of random tic-tac-toe', () => {
    const firsts = games(5000, ticTacToe, ['random', 'random']).map(({ scores }) => scores[0]);
    for (const [score, odds] of [
      [1, 0.585],
      [0, 0.288],
      [0.5, 0.127],
    ])
      assert.ok(Math.abs(mean(firsts.map((one) => +(one === score))) - odds) < 0.02);
  });
});

describe('a bot', () => {
  it('draws tic-tac-toe against itself, and does not lose to a random player', () => {
    assert.deepEqual([...new Set(scoresAgainst(ticTacToe, 'strong', 'strong', 30))], [0.5]);
    assert.ok(!scoresAgainst(ticTacToe, 'strong', 'random', 100).includes(0));
  });

  for (const [name, rules] of Object.entries({ connectFour, pig, cards: duelWith(cards) }))
    it(`beats one two levels below it in ${name}`, () => {
      assert.ok(mean(scoresAgainst(rules, 'casual', 'random', 60)) > 0.75);
    });

  it('comes near a good script at Pig, by its lookahead', () =>
    assert.ok(mean(scoresAgainst(pig, 'skilled', holdAt20, 100)) > 0.38));

  it('banks its points when far ahead, though a win is within its sight', () => {
    const ahead = {
      ...pig,
      setup: () => ({ banked: [60, 20], held: 27, seat: 0 }),
      kind: ({ held, banked }, move) => (held === 27 && banked[0] === 60 ? move : undefined),
    };
    const holds = games(20, ahead, ['strong', holdAt20]).filter(({ played }) => !played[0].roll);
    assert.ok(holds.length >= 15, `${holds.length}`);
  });

  it('plays alike whatever the scale of the score', () => {
    const larger = { ...pig, score: (state) => pig.score(state).map((score) => 1024 * score) };
    assert.deepEqual(games(3, larger, ['beginner', 'beginner']), games(3, pig, ['beginner', 'beginner']));
  });

  it('raises a score that all share, by its lookahead', () => {
    const climb = oneEach([-1, 0, 1], () => [0, 0], {
      turn: ({ chosen }) => chosen.length % 2,
      result: ({ chosen }) => (chosen.length < 30 ? undefined : [0, 0]),
      lookahead: 1,
      score: ({ chosen }) => new Array(2).fill(chosen.reduce((a, b) => a + b, 500)),
    });
    assert.deepEqual(games(1, climb, ['casual', 'casual'])[0].state.chosen.slice(0, 29), new Array(29).fill(1));
  });

  it('seeks its own best in each of one to eight seats', () => {
    const rules = oneEach([0, 0.25, 0.75, 0.5], (chosen) => chosen);
    for (let seats = 1; seats <= 8; seats++)
      assert.deepEqual(games(1, rules, new Array(seats).fill('casual'))[0].scores, new Array(seats).fill(0.75));
  });

  it('counts on its partner, and not on its rivals', () => {
    // The first seat may settle for 0.6, or stake all on the next seat's choice.
    const staked = (isPartner) =>
      oneEach([0, 1, 2], ([first, second]) => {
        const own = first === 0 ? 0.6 : Number(second === 0);
        return [own, isPartner ? own : 1 - own, 1 - own];
      });
    const scoreWith = (isPartner) =>
      games(10, staked(isPartner), ['skilled', 'skilled', 'skilled']).map(({ scores }) => scores[0]);
    assert.deepEqual([scoreWith(true), scoreWith(false)], [new Array(10).fill(1), new Array(10).fill(0.6)]);
  });

  it('takes a sure thing over a gamble that is worth less, and never sees the throw', () => {
    const gamble = (odds) =>
      oneEach(['sure', 'gamble'], ([score]) => [score], {
        apply: ({ chosen }, move, rng) => void chosen.push(move === 'sure' ? 0.5 : +rng.chance(odds)),
      });
    assert.deepEqual([...new Set(games(40, gamble(0.3), ['skilled']).map(({ scores }) => scores[0]))], [0.5]);
    assert.deepEqual([...new Set(games(40, gamble(0.7), ['skilled']).map(({ scores }) => scores[0]))].sort(), [0, 1]);
  });

  it('takes moves that are objects of the state, and states with typed arrays and big integers', () => {
    const rules = {
      setup: () => ({ hand: [{ worth: 1 }, { worth: 3 }, { worth: 2 }], taken: new Int8Array(1), bits: 0n }),
      turn: () => 0,
      moves: ({ hand }) => hand,
      apply(state, card) {
        state.taken[0] += state.hand.splice(state.hand.indexOf(card), 1)[0].worth;
        state.bits += 1n;
      },
      result: ({ taken, bits }) => (bits < 2n ? undefined : [taken[0] / 10]),
      hidden: () => [],
    };
    assert.deepEqual(
      games(40, rules, ['casual']).map(({ scores }) => scores[0]),
      new Array(40).fill(0.5),
    );
  });

  for (const [name, { fair, seats }] of Object.entries(CARD_GAMES))
    it(`makes the same move in ${name} wherever the hidden cards lie`, () => {
      const positions = Array.from({ length: 20 }, (_, seed) => movesUnderOtherDeals(fair, seats, 'casual', seed));
      assert.deepEqual(
        positions.filter((moves) => moves.size > 1),
        [],
      );
    });

  it('does not, where the rules fail to hide them', () => {
    const { fair, seats } = CARD_GAMES.raid;
    const seeing = (seed) => movesUnderOtherDeals(fair, seats, 'casual', seed, { ...fair, hidden: () => [] });
    assert.ok(Array.from({ length: 20 }, (_, seed) => seeing(seed)).some((moves) => moves.size > 1));
  });
});

describe('a mistake in the rules', () => {
  it('is not found in rules that have none', () => assert.equal(games(40, highSum(), ['casual', 'random']).length, 40));

  for (const [name, [plant, message]] of Object.entries(MISTAKES))
    it(`is named, with the state: ${name}`, () => {
      const good = highSum();
      assert.throws(
        () => games(8, { ...good, ...plant(good) }, ['random', 'random']),
        (error) => (assert.match(error.message, message), /\nState: \{ hands: /.test(error.message)),
      );
    });

  for (const [name, [plant, message]] of Object.entries(MISTAKES))
    it(`is named where bots play: ${name}`, () => {
      const good = highSum();
      assert.throws(() => games(8, { ...good, ...plant(good) }, ['beginner', 'beginner']), message);
    });

  it('says where only a bot met it', () => {
    // Lists of different things are dealt among each other.
    const rules = oneEach([0, 1], () => [1], {
      setup: () => ({ seats: 1, chosen: [], names: ['Ace'], dice: [6] }),
      apply: ({ chosen, names }) => void chosen.push(names[0].toLowerCase()),
      hidden: ({ names, dice }) => [names, dice],
    });
    assert.throws(() => games(1, rules, ['casual']), /threw.*\nMove: \d\nState: .*names: \[6\].*\nA bot met this/);
  });

  const rng = createRng(1);
  const REFUSED = [
    [{ ...pig, hidden: undefined }, ['random'], /rules\.hidden must be a function.*hidden: \(\) => \[\]/],
    [{ ...pig, score: undefined }, ['random'], /lookahead needs rules\.score/],
    [{ ...ticTacToe, lookAhead: 4 }, ['random'], /no field "lookAhead"\. Did you mean "lookahead"/],
    [{ ...pig, score: () => [1] }, ['casual', 'casual'], /rules\.score gave \[1\], not a list of 2/],
    [{ ...pig, kind: () => 3 }, ['random'], /rules\.kind gave 3, not a name/],
    [pig, [], /players must be a list of 1 to 8/],
    [pig, new Array(9).fill('random'), /players must be a list of 1 to 8/],
    [pig, ['random', 'casul'], /players\[1\] must be a level.*Did you mean "casual"/],
    [pig, [1.5], /players\[0\] must be a whole number/],
    [pig, [() => 'cheat'], /seat 0 chose "cheat", which is not among its moves: \["roll"\]/],
    [pig, [(state) => ((state.held = 9), 'roll')], /seat 0 changed state\.held/],
  ];
  for (const [rules, players, message] of REFUSED)
    it(`is refused: ${message.source}`, () => assert.throws(() => play({ ...rules }, { players, rng }), message));

  it('is refused without an rng', () =>
    assert.throws(() => play(pig, { players: ['random'] }), /rng must be the trial's/));
});
