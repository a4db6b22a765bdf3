// The games of a playtest as a problem, so that they are played, cached and repeated as any trials are. A genome is
// how one seat differs from the others.
import { bool } from '../../genome/gene.ts';
import { count, listed, quote } from '../../input/messages.ts';
import { sum } from '../../numeric/math.ts';
import type { Rng } from '../../numeric/rng.ts';
import { Game } from '../../players/game.ts';
import { playGame } from '../../players/play.ts';
import { LEVELS, type Level, type Player, type Rules } from '../../players/rules.ts';
import { MODE, type Spec } from '../../problem/problem.ts';

/** With neither `level` nor `ban`, all players are equal. */
export interface Seating {
  seat: number;
  /** The seat plays at this level, and the others at the one below. */
  level?: Level;
  /** A kind that the seat may not play. */
  ban?: string;
}

/** What one seat did with one kind: at how many of its moves it could be played, and was. */
export type Use = [kind: string, seat: number, offers: number, plays: number];

export interface GameOutcome {
  moves: number;
  /** The seat's score, and the mean of the other seats'. */
  own: number;
  others: number;
  scores: number[];
  /** Among equal players: each seat's moves, and its uses. */
  turns?: number[];
  uses?: Use[];
}

export const LADDER = Object.keys(LEVELS) as Level[];

export const levelBelow = (level: Level): Level => LADDER[LADDER.indexOf(level) - 1];

const MOST_KINDS = 500;

export function requireFewKinds(kinds: readonly string[]): void {
  if (kinds.length <= MOST_KINDS) return;
  throw new Error(
    `rules.kind gave more than the limit of ${count(MOST_KINDS)} names, such as ${listed(kinds.slice(-3).map((kind) => quote(kind, 40)))}. Have it name the card, and not each way to play it.`,
  );
}

function playOnce<S, Move>(rules: Rules<S, Move>, players: Player<S, Move>[], seating: Seating, rng: Rng): GameOutcome {
  const { seat, level, ban } = seating;
  const isEqual = level === undefined && ban === undefined;
  const game = new Game(rules, players.length, ban === undefined ? undefined : { seat, kind: ban });
  const [turns, uses] = [players.map(() => 0), players.map(() => new Map<string, Use>())];
  const seated = level ? players.map((_, at) => (at === seat ? level : levelBelow(level))) : players;
  const { moves, scores } = playGame(game, seated, rng, ({ state, seat: mover, moves: offered }, move) => {
    if (!isEqual) return;
    turns[mover]++;
    const played = game.kind(state, move);
    for (const kind of new Set(offered.map((one) => game.kind(state, one)))) {
      if (kind === undefined) continue;
      const use = uses[mover].get(kind) ?? uses[mover].set(kind, [kind, mover, 0, 0]).get(kind)!;
      use[2]++;
      if (kind === played) use[3]++;
    }
  });
  for (const own of uses) requireFewKinds([...own.keys()]);
  const others = scores.length > 1 ? sum(scores.toSpliced(seat, 1)) / (scores.length - 1) : 0;
  return {
    moves,
    own: scores[seat],
    others,
    scores,
    ...(isEqual && { turns, uses: uses.flatMap((own) => [...own.values()]) }),
  };
}

function whoPlayed({ seat, level, ban }: Seating): string {
  if (level) return `, with a ${level} bot in seat ${seat}`;
  return ban === undefined ? '' : `, with ${quote(ban)} forbidden to seat ${seat}`;
}

export const playtestSpec = <S, Move>(rules: Rules<S, Move>, players: Player<S, Move>[]): Spec<Seating> => ({
  [MODE]: 'problem',
  // Nothing is drawn from it, since the procedure names each seating.
  genome: bool() as never,
  fitness: (seating, { rng }) => playOnce(rules, players, seating, rng),
  failure: (why, seating, seed) => `playtest: ${why}\nTrial: seed ${seed}${whoPlayed(seating)}`,
});
