// What the games between equal players show: the seats, the length, and how each kind is used.
import { ratioOf } from '../../estimates/combined.ts';
import { ALPHA, estimateOf, type Estimate } from '../../estimates/estimate.ts';
import { count } from '../../input/messages.ts';
import { clamp, mean, square, sum } from '../../numeric/math.ts';
import { addValue, type Moments } from '../../trials/tally.ts';
import { requireFewKinds, type GameOutcome } from './games.ts';

export const momentsFrom = (values: readonly number[]): Moments | null =>
  values.reduce<Moments | null>((moments, value) => addValue(moments, value), null);

/** The mean of scores, which go from 0 to 1. */
export function scoreFrom(values: readonly number[], alpha = ALPHA): Estimate {
  const estimate = estimateOf(momentsFrom(values), { isShare: true, alpha });
  return { ...estimate, low: clamp(estimate.low, 0, 1), high: clamp(estimate.high, 0, 1) };
}

/** Which way one score clearly differs from another of the same games: 1, -1 or 0. */
export function clearLead(pairs: readonly (readonly [own: number, others: number])[], alpha: number): number {
  const { low, high } = scoreFrom(
    pairs.map(([own, others]) => (1 + own - others) / 2),
    alpha,
  );
  return low > 0.5 ? 1 : high < 0.5 ? -1 : 0;
}

export const isLevel = ({ scores }: GameOutcome): boolean => scores.every((score) => score === scores[0]);

/** How far a seat's score lies from its mean, as a standard deviation. */
export function spreadOf(games: readonly GameOutcome[]): number {
  const means = games[0].scores.map((_, seat) => mean(games.map(({ scores }) => scores[seat])));
  return Math.sqrt(mean(games.flatMap(({ scores }) => scores.map((score, seat) => square(score - means[seat])))));
}

/** For each seat: whether it is clearly ahead of the others, or behind them. */
export function seatLeads(games: readonly GameOutcome[]): number[] {
  const seats = games[0].scores.length;
  if (seats === 1) return [0];
  const pairsOf = (seat: number): [number, number][] =>
    games.map(({ scores }) => [scores[seat], mean(scores.toSpliced(seat, 1))]);
  // Of two seats, one's lead is the other's loss.
  return games[0].scores.map((_, seat) => clearLead(pairsOf(seat), seats === 2 ? ALPHA : ALPHA / seats));
}

/** Two mistakes in rules that no one game can show. */
export function requireEveryoneMoves(games: readonly GameOutcome[]): void {
  const all = `${count(games.length)} games`;
  if (games.every(({ moves }) => moves === 0))
    throw new Error(
      `playtest: rules.result ended each of ${all} before its first move. It must give undefined until the game ends.`,
    );
  const idle = games[0].scores.findIndex((_, seat) => games.every(({ turns }) => turns![seat] === 0));
  if (idle < 0) return;
  throw new Error(
    `playtest: rules.turn never gave seat ${idle} a move in ${all}. Seats count from 0, and rules.apply must pass the turn on.`,
  );
}

export interface KindInPlay {
  name: string;
  /** Those that were ever offered it. */
  seats: number[];
  /** Their mean score. */
  usual(alpha?: number): Estimate;
  played(alpha?: number): Estimate;
  scoreWhenPlayed(alpha?: number): Estimate;
  /** What the seats of those who played it score in any case. */
  expected: number;
}

/** By name. */
export function kindsIn(games: readonly GameOutcome[]): KindInPlay[] {
  const seatMeans = games[0].scores.map((_, seat) => mean(games.map(({ scores }) => scores[seat])));
  type Sums = { game: number; offers: number; plays: number; players: number; score: number; expected: number };
  const byName = new Map<string, { seats: Set<number>; sums: Sums[] }>();
  games.forEach(({ uses, scores }, game) => {
    for (const [name, seat, offers, plays] of uses!) {
      const { seats, sums } = byName.get(name) ?? byName.set(name, { seats: new Set(), sums: [] }).get(name)!;
      seats.add(seat);
      if (sums.at(-1)?.game !== game) sums.push({ game, offers: 0, plays: 0, players: 0, score: 0, expected: 0 });
      const own = sums.at(-1)!;
      own.offers += offers;
      own.plays += plays;
      if (plays === 0) continue;
      own.players++;
      own.score += scores[seat];
      own.expected += seatMeans[seat];
    }
  });
  requireFewKinds([...byName.keys()]);

  return [...byName.keys()].sort().map((name) => {
    const { sums } = byName.get(name)!;
    const seats = [...byName.get(name)!.seats].sort();
    const theirs = games.map(({ scores }) => mean(seats.map((seat) => scores[seat])));
    const moments = momentsFrom(theirs);
    // Where one's gain is another's loss, the mean of all seats is no estimate.
    const isFixed =
      seats.length > 1 && !games.every(isLevel) && theirs.every((one) => Math.abs(one - theirs[0]) < 1e-9);
    return {
      name,
      seats,
      usual: (alpha) => estimateOf(moments, { isShare: true, exact: isFixed, alpha }),
      played: (alpha) =>
        ratioOf(
          sums.map(({ plays, offers }) => [plays, offers]),
          alpha,
        ),
      scoreWhenPlayed: (alpha) =>
        ratioOf(
          sums.map(({ score, players }) => [score, players]),
          alpha,
        ),
      expected: sum(sums.map(({ expected }) => expected)) / sum(sums.map(({ players }) => players)),
    };
  });
}
