// `playtest` on small games whose answers can be worked out, and in a notebook.
import assert from 'node:assert/strict';
import { playtest } from 'ga-run';
import { reportView } from '../../src/views/report-view.ts';
import { viewText } from '../../src/views/text.ts';
import { overSeeds } from '../bench/support.ts';
import { needs } from '../support/programs.ts';
import { notebook, project, until } from '../support/project.ts';
import { startRedis } from '../support/redis.ts';
import { reported } from '../support/reported.ts';
import { assertShare, itInAll, study } from '../support/tiers.ts';
import { CARD_GAMES } from './card-games.ts';
import { ticTacToe } from './games.ts';
import { highSum } from './mistakes.ts';

/**
 * Each seat is dealt one card, and plays it or passes. The first seat then wins with a chance of `edge`, plus its
 * card's worth, less the other's. `decks` has each seat's cards, with their worths.
 */
const oneCard = (decks, edge = 0.5) => ({
  setup: (_, rng) => ({ hands: decks.map((deck) => rng.pick(Object.keys(deck))), odds: edge, made: 0, won: false }),
  turn: ({ made }) => made,
  moves: ({ hands, made }) => [{ card: hands[made] }, {}],
  apply(state, { card }, rng) {
    state.odds += (1 - 2 * state.made) * (card === undefined ? 0 : decks[state.made][card]);
    if (++state.made === 2) state.won = rng.chance(state.odds);
  },
  result: ({ made, won }) => (made < 2 ? undefined : [+won, +!won]),
  hidden: () => [],
  kind: (_, { card }) => card,
});

/** Each plays all four of its cards, or those that it may. */
const allCards = (worths) => ({
  setup: () => ({ hands: [Object.keys(worths), Object.keys(worths)], odds: 0.5, seat: 0, won: false }),
  turn: ({ seat }) => seat,
  moves: ({ hands, seat }) => [...hands[seat], 'end'],
  apply(state, card, rng) {
    if (card === 'end') return void (++state.seat === 2 && (state.won = rng.chance(state.odds)));
    state.hands[state.seat].splice(state.hands[state.seat].indexOf(card), 1);
    state.odds += (1 - 2 * state.seat) * worths[card];
  },
  result: ({ seat, won }) => (seat < 2 ? undefined : [+won, +!won]),
  hidden: () => [],
  kind: (_, card) => (card === 'end' ? undefined : card),
});

const eager = (_, moves) => moves[0];
const namesIn = ({ advice }) => advice.flatMap(({ kind, traits = [] }) => traits.map((card) => `${kind} ${card}`));
const holds = ({ low, high }, truth) => low <= truth && truth <= high;
const textOf = async (work) => viewText(reportView(await reported(work), { name: 'It' }));

describe('playtest', () => {
  const WORTHS = { Axe: 0.1, Bow: 0.1, Club: 0.1, Dragon: 0.4 };

  it('names a card that is too strong, though everyone plays every card', async () => {
    const found = await playtest(allCards(WORTHS), { seats: 2, player: eager });
    assert.deepEqual(namesIn(found), ['strong Dragon']);
    assert.ok(Object.values(found.kinds).every(({ scoreWhenPlayed }) => scoreWhenPlayed.mean === 0.5));
    assert.ok(Math.abs(found.kinds.Dragon.banCost.mean - 0.4) < 0.05 && found.kinds.Dragon.banCost.low > 0.3);
    assert.ok(found.trials <= 2000 && found.trials > 1980);
    assert.deepEqual([found.length.mean, found.draws.mean, found.skill.length], [10, 0, 4]);
  });

  itInAll('names two that are too strong, and one that is useless', async () => {
    const worths = { Axe: 0.15, Bow: 0.15, Club: 0.15, Dart: 0.15, Dragon: 0.49, Giant: 0.32, Pebble: 0 };
    const found = await playtest(allCards(worths), { seats: 2, player: eager, budget: 8000 });
    assert.deepEqual(namesIn(found), ['strong Dragon', 'strong Giant', 'useless Pebble']);
  });

  it('names a card that nobody chooses', async () => {
    const player = (_, moves) => moves.find((move) => move !== 'Club');
    const text = await textOf(() => playtest(allCards({ Axe: 0.02, Bow: 0.02, Club: 0.02 }), { seats: 2, player }));
    assert.match(text, /Club is useless: it is played only 0(\.0)?% \(/);
  });

  itInAll('names no card for a gap that is clear, but small', async () => {
    const found = await playtest(allCards({ Axe: 0.1, Bow: 0.1, Club: 0.16 }), {
      seats: 2,
      player: eager,
      budget: 20_000,
    });
    assert.ok(found.kinds.Club.banCost.low > found.kinds.Axe.banCost.high);
    assert.deepEqual(namesIn(found), []);
  });

  it("does not blame a seat's own cards for its handicap, and forbids them to that seat", async () => {
    const found = await playtest(
      oneCard(
        [
          { Axe: 0.2, Bow: 0.2 },
          { Club: 0.2, Dart: 0.2 },
        ],
        0.75,
      ),
      { seats: 2, player: eager, budget: 6000 },
    );
    assert.deepEqual(
      found.advice.map(({ kind }) => kind),
      ['seat'],
    );
    assert.ok(Object.values(found.kinds).every(({ banCost }) => Math.abs(banCost.mean - 0.1) < 0.06));
  });

  study('holds the truth in its intervals, and names nothing in a fair game', { few: 12, many: 300 }, async (seeds) => {
    const deck = Object.fromEntries([...'ABCDEF'].map((card) => [card, 0.3]));
    const runs = await overSeeds(seeds, (seed) =>
      playtest(oneCard([deck, deck]), { seats: 2, player: 'random', budget: 1000, seed }),
    );
    const cards = runs.flatMap(({ kinds }) => Object.values(kinds));
    // A sixth are dealt the card, and half of those play it. The other plays half the time.
    for (const [field, truth] of Object.entries({ played: 0.5, scoreWhenPlayed: 0.65, banCost: 0.025 }))
      assertShare(
        cards.map((card) => holds(card[field], truth)),
        { least: 0.93 },
      );
    assertShare(
      runs.map((run) => namesIn(run).length > 0),
      { most: 0.05 },
    );
    assertShare(
      runs.map(({ advice }) => advice.some(({ kind }) => kind === 'seat')),
      { most: 0.075 },
    );
  });

  it('answers in words, for a game without cards', async () => {
    const text = await textOf(() => playtest(ticTacToe, { seats: 2, player: 'random', budget: 1000 }));
    assert.match(
      text,
      /^It: 1,000 games\n {2}The first seat is favoured: it scores 6\d% \(\d\d to \d\d\)\. An even share would be 50%\./,
    );
    assert.match(
      text,
      /Skill pays.*\n {2}A game lasts 7\.\d+ \(.*\) moves on average\. The shortest had 5, and the longest 9\. 1\d% \(.*\) are drawn\./,
    );
    assert.match(text, /No card was judged/);
  });

  it('does not take a game that equal players always draw for a shared score', async () => {
    const found = await playtest(ticTacToe, { seats: 2, player: 'strong', budget: 100 });
    assert.deepEqual([found.draws.mean, found.skill.length], [1, 4]);
  });

  it('says so where skill does not pay', async () => {
    const luck = { ...oneCard([{ Axe: 0 }, { Axe: 0 }]), kind: undefined };
    assert.match(
      await textOf(() => playtest(luck, { seats: 2, budget: 400 })),
      /Skill was not seen to pay[^]*Advice: If skill should pay/,
    );
  });

  for (const seats of [1, 3])
    it(`leaves skill and draws out where ${seats} play together`, async () => {
      const found = await playtest(CARD_GAMES.raid.planted, { seats, player: 'beginner' });
      assert.deepEqual([found.skill, found.draws.mean, found.seats.length], [[], 0, seats]);
      assert.ok(namesIn(found).includes('strong Axe'));
    });

  it('keeps to a small budget with eight seats and many cards, and says that it is small', async () => {
    const lottery = {
      setup: (seats, rng) => ({
        made: 0,
        cards: Array.from({ length: seats }, () => rng.int(1, 60)),
        winner: rng.int(0, 7),
      }),
      turn: ({ made }) => made,
      moves: ({ cards, made }) => [cards[made], 0],
      apply: (state) => void state.made++,
      result: ({ made, cards, winner }) => (made < 8 ? undefined : cards.map((_, seat) => +(seat === winner))),
      hidden: () => [],
      kind: (_, card) => (card ? `Card ${card}` : undefined),
    };
    const run = () => playtest(lottery, { seats: 8, player: 'random', budget: 100 });
    const found = await run();
    assert.ok(found.trials <= 100 && namesIn(found).length === 0);
    assert.match(found.advice.at(-1).text, /^100 games are few for \d\d cards.*Try budget: \d+\./);
    assert.doesNotMatch(await textOf(run), /NaN|Infinity|∞|undefined|no value/);
  });

  const REFUSED = [
    [highSum(), {}, /seats must be a whole number from 1 to 8/],
    [highSum(), { seats: 2, budget: 99 }, /at least 100/],
    [highSum(), { seats: 2, player: 'expert' }, /player must be a level/],
    [highSum(), { seats: 2, players: 'casual' }, /no setting "players"\. Did you mean "player"/],
    [highSum(), { seats: 3 }, /playtest: rules\.result gave .* a list of 3[^]*\nTrial: seed \d+$/],
    [
      { ...ticTacToe, turn: () => 0 },
      { seats: 2, player: 'random' },
      /rules\.turn never gave seat 1 a move in 1,200 games/,
    ],
    [
      { ...ticTacToe, result: () => [0, 0] },
      { seats: 2 },
      /rules\.result ended each of 1,200 games before its first move/,
    ],
    [
      { ...ticTacToe, kind: ({ cells }, at) => `${cells} ${at}` },
      { seats: 2, player: 'random' },
      /more than the limit of 500 names/,
    ],
  ];
  for (const [rules, options, message] of REFUSED)
    it(`refuses: ${message.source}`, () => assert.rejects(playtest(rules, options), message));
});

describe('playtest in a notebook', () => {
  const NOTEBOOK = notebook({
    Rules: `import { playtest } from 'ga-run';
const worths = { ['__proto__']: 1, '<b>Two</b>': 2, Nine: 9 };
const rules = {
  setup: (_, rng) => ({ deck: rng.shuffle(Object.keys(worths).flatMap((card) => [card, card, card])), sums: [0, 0], made: 0 }),
  turn: ({ made }) => made % 2,
  moves: () => ['pass', ...Object.keys(worths)],
  apply(state, card, rng) {
    if (process.env.NAME && !globalThis.said) console.log((globalThis.said = 'played by a worker'));
    state.sums[state.made++ % 2] += (card === 'pass' ? 0 : worths[card]) + worths[state.deck.pop()] + rng.int(0, 9);
  },
  result: ({ made, sums: [a, b] }) => (made < 4 ? undefined : [+(a >= b), +(a < b)]),
  hidden: ({ deck }) => [deck],
  kind: (_, card) => (card === 'pass' ? undefined : card),
};`,
    Test: `const found = await playtest(rules, { seats: 2, budget: 400 });
console.log(Object.keys(found.kinds).join(), found.advice[0].text, found.digest);`,
  });
  let home, first;
  before(async () => {
    home = project({ 'a.ga-run': NOTEBOOK });
    first = await home.run('run', 'a.ga-run', '--workers', '1');
    assert.equal(first.code, 0, first.stderr);
  });

  it('opens with its answer, and verifies on several workers', async () => {
    assert.match(first.stdout, /^<b>Two<\/b>,Nine,__proto__ Nine is too strong/);
    assert.match(first.stderr, /Test: \d+ games.*\n {2}Nine is too strong: a player who may not play it loses/);
    const { code, stdout } = await home.run('verify', 'a.ga-run', '--workers', '3');
    assert.deepEqual([code, /Test: same/i.test(stdout)], [0, true]);
  });

  it('gives a clone the same result from its record, and is stale once the rules change', async () => {
    const clone = project({ 'a.ga-run': NOTEBOOK });
    for (const [name, text] of Object.entries(home.records())) clone.write(`a.runs/${name}`, text);
    const again = await clone.run('run', 'a.ga-run');
    assert.equal(again.stdout, first.stdout);
    assert.match(again.stderr, /record/);
    clone.commit();
    clone.edit('a.ga-run', 'Nine: 9', 'Nine: 2');
    assert.equal((await clone.run('verify', 'a.ga-run')).code, 1);
    await clone.run('run', 'a.ga-run');
    assert.match((await clone.run('diff', 'a.ga-run')).stdout, /cards\.Nine\.found.*Too strong.*nothing/);
  });

  it('names the line of a mistake, and takes Math.random for chance from outside', async () => {
    const broken = project({ 'a.ga-run': NOTEBOOK.replace('rng.int(0, 9)', 'Math.random()') });
    const { code, stderr } = await broken.run('run', 'a.ga-run');
    assert.equal(code, 1);
    assert.match(stderr, /playtest: rules\.apply gave two results for one move[^]*at .*Rules.*, line 7/);
  });

  itInAll('takes a time as its budget', async () => {
    const timed = project({ 'a.ga-run': NOTEBOOK.replace('budget: 400', "budget: '3s'") });
    await timed.json('a.ga-run');
    assert.equal((await timed.run('verify', 'a.ga-run')).code, 0);
  });

  itInAll('gives the same record on Redis', async function () {
    const redis = await startRedis(needs(this, 'redis-server'));
    const worker = project().start(['worker', '--redis', redis.url, '--workers', '1'], { env: { NAME: 'one' } });
    try {
      await until(() => worker.output.stderr.includes('Ready'));
      const remote = project({ 'a.ga-run': NOTEBOOK });
      const { stdout, stderr } = await remote.run('run', 'a.ga-run', '--redis', redis.url);
      assert.match(stdout + stderr + worker.output.stdout, /played by a worker/);
      assert.deepEqual(remote.records(), home.records());
    } finally {
      worker.child.kill();
      await worker.ended;
      await redis.stop();
    }
  });
});
