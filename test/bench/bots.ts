// The bots of `play`: known results, each level against the one below, a peer, hidden cards, and mistakes in rules.
import { execSync } from 'node:child_process';
import { join } from 'node:path';
import { createRng, play } from 'ga-run/runtime';
import { cards, duelWith } from '../../samples/cards/rules.ts';
import { mean } from '../../src/numeric/math.ts';
import { Game } from '../../src/players/game.ts';
import { LEVELS } from '../../src/players/rules.ts';
import { search } from '../../src/players/tree-search.ts';
import { CARD_GAMES } from '../players/card-games.ts';
import { connectFour, holdAt20, movesUnderOtherDeals, pig, scoresAgainst, ticTacToe } from '../players/games.ts';
import { highSum, MISTAKES } from '../players/mistakes.ts';
import { atLeast, atMost, holds, median, overSeeds, percent, seconds } from './support.ts';

const LADDER = Object.keys(LEVELS);

/** Half the width of a 95% interval. */
const errorOf = (values, centre = mean(values)) =>
  1.96 * Math.sqrt(mean(values.map((value) => (value - centre) ** 2)) / (values.length - 1));

const row = (measure, values, required, isGood) => ({
  measure,
  value: `${percent(mean(values))} ± ${(100 * errorOf(values)).toFixed(1)} (${values.length} games)`,
  required,
  holds: holds(isGood),
});

/** Eight figures are compared, so each interval is widened to 1 - 0.05 / 8. */
const near = (measure, values, known) =>
  row(measure, values, percent(known), Math.abs(mean(values) - known) <= (2.73 / 1.96) * errorOf(values));

const firstSeatOf = (rules, games, first) =>
  Array.from(
    { length: games },
    (_, i) => play(rules, { players: ['random', 'random'], rng: createRng(first + i) }).scores[0],
  );

export function knownResults({ first }) {
  const [noughts, drops] = [ticTacToe, connectFour].map((rules) => firstSeatOf(rules, 200_000, first));
  const share = (scores, wanted) => scores.map((score) => Number(score === wanted));
  const losses = LADDER.flatMap((other) => scoresAgainst(ticTacToe, 'strong', other, 800, first)).filter(
    (score) => score === 0,
  );
  return [
    near('Random tic-tac-toe: the first wins', share(noughts, 1), 737 / 1260),
    near('Random tic-tac-toe: the second wins', share(noughts, 0), 121 / 420),
    near('Random tic-tac-toe: drawn', share(noughts, 0.5), 8 / 63),
    near("Random Connect Four: the first seat's score", drops, 0.557),
    // Up to 4 is within the luck of 1 in 3,500.
    atMost('Tic-tac-toe: losses of strong in 4,000 games against every level', losses.length, 4),
    ...[0.25, 0.36, 0.52, 0.58].map((known, i) =>
      near(
        `Pig: ${LADDER[i + 1]} against holding at 20`,
        scoresAgainst(pig, LADDER[i + 1], holdAt20, 1000, first),
        known,
      ),
    ),
  ];
}

export function levels({ first }) {
  // The more that luck decides a game, the more games it takes to show a level's edge.
  const games = [
    ['Connect Four', connectFour, 400],
    ['Pig', pig, 2000],
    ['The sample', duelWith(cards), 8000],
  ];
  return games.flatMap(([name, rules, count]) =>
    LADDER.slice(1).map((level, below) => {
      const scores = scoresAgainst(rules, level, LADDER[below], count, first);
      return row(
        `${name}: ${level} against ${LADDER[below]}`,
        scores,
        'clearly over 50%',
        mean(scores) - errorOf(scores) > 0.5,
      );
    }),
  );
}

const PEER = { playouts: 100, games: 20 };

export async function peerBot({ first }) {
  execSync('npm install --no-package-lock --no-audit --no-fund --silent', {
    cwd: join(import.meta.dirname, 'peers'),
    stdio: 'inherit',
  });
  const { mctsBot } = await import('./peers/connect-four.mjs');
  const ours = (playouts, seed) => (state, seat) =>
    connectFour.moves(state)[search(new Game(connectFour, 2), state, seat, playouts, 100 * seed + state.made)];

  // On the empty board nothing can be proven, so both make every playout.
  const rateOf = async (bot, playouts) => playouts / (await seconds(() => bot(connectFour.setup(), 0)));
  const heats = await overSeeds(12, async (seed) => [
    // A hundred searches, so that both are timed for about as long.
    await rateOf((state, seat) => overSeeds(100, (i) => ours(1024, i)(state, seat)), 100 * 1024),
    await rateOf(mctsBot(connectFour, 1024, seed), 1024),
  ]);
  const rates = [0, 1].map((side) => Math.round(median(heats.slice(3).map((heat) => heat[side]))));
  const ratio = median(heats.slice(3).map(([own, peer]) => own / peer));

  const spent = [0, 0];
  async function match(seed) {
    const bots = [ours(100 * PEER.playouts, seed), mctsBot(connectFour, PEER.playouts, seed)];
    const state = connectFour.setup();
    while (!connectFour.result(state)) {
      const [seat, side] = [state.made % 2, (state.made + seed) % 2];
      spent[side] += await seconds(async () => connectFour.apply(state, await bots[side](state, seat)));
    }
    return connectFour.result(state)[seed % 2];
  }
  const scores = await overSeeds(PEER.games, match, first);
  return [
    atLeast("Playouts a second, over MCTSBot's", ratio, 100, `${rates[0]} against ${rates[1]}`),
    row(
      'Score against it, with 100 times its playouts',
      scores,
      'clearly over 50%',
      mean(scores) - errorOf(scores) > 0.5,
    ),
    atMost("Time spent in those games, over MCTSBot's", spent[0] / spent[1], 1),
  ];
}

export function cheats({ first }) {
  const games = { ...CARD_GAMES, 'the sample': { fair: duelWith(cards), seats: 2 } };
  return Object.entries(games).map(([name, { fair, seats }]) => {
    const changes = (seen) =>
      Array.from({ length: 200 }, (_, i) =>
        movesUnderOtherDeals(fair, seats, LADDER[1 + (i % 4)], first + i, seen),
      ).filter((moves) => moves.size > 1).length;
    const detail = `${changes({ ...fair, hidden: () => [] })} with nothing hidden`;
    return atMost(`Of 200 positions in ${name}, those whose move hangs on the hidden cards`, changes(fair), 0, detail);
  });
}

export function mistakes({ first }) {
  return ['random', 'casual'].map((player) => {
    const named = Object.values(MISTAKES).filter(([plant, message]) => {
      const good = highSum();
      const rules = { ...good, ...plant(good) };
      try {
        for (let i = 0; i < 8; i++) play(rules, { players: [player, player], rng: createRng(first + i) });
        return false;
      } catch (error) {
        return message.test(error.message);
      }
    });
    const all = Object.keys(MISTAKES).length;
    return atLeast(
      `Of ${all} mistakes, those named in eight games of ${player} players`,
      named.length,
      Math.ceil((14 * all) / 15),
    );
  });
}
