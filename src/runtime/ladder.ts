// `ladder`: matches players to stored challenges by Elo rating.
import { frozenCopy } from '../input/json.ts';
import { isPlainObject, quote, requireKnown, requireNumber } from '../input/messages.ts';
import { phaseKey, subkey } from '../numeric/keys.ts';
import { clamp, logit } from '../numeric/math.ts';
import { createRng } from '../numeric/rng.ts';
import { ELO_UNIT, expectedScore, USUAL_RATING } from '../trials/ratings.ts';
import { openSnapshot, takeSnapshot } from './snapshot.ts';

/** Matches players to stored challenges by Elo, and corrects both ratings from real results. */
export interface Ladder<G> {
  /** Undefined when no challenge is expected to give `winRatio` to within `within`. */
  next(player: string): { id: string; genome: G } | undefined;
  /** `winRatio` is the player's, as measured against `player` if named. Returns the id. */
  add(challenge: { genome: G; winRatio: number; player?: string }): string;
  /** `playerScore` is 1 for a win, 0.5 for a draw and 0 for a loss. */
  report(player: string, id: string, playerScore: number): void;
  /** On the Elo scale. */
  rating(playerOrId: string): number;
  /** JSON for a save game; pass it as `resume`. */
  snapshot(): unknown;
}

export interface LadderOptions {
  /** The share of games that every player should win. */
  winRatio: number;
  /** Default 0.05. */
  within?: number;
  seed?: number;
  /** Elo's K for both sides. By default a player's starts high and falls, and a challenge's is low. */
  k?: number;
  /** A snapshot, whose challenges then stand in for the given ones. */
  resume?: unknown;
}

interface State<G> {
  challenges: { id: string; genome: G; rating: number }[];
  players: { name: string; rating: number; games: number }[];
  served: number;
}

/** A challenge's rating was measured, so one game says little about it. */
const CHALLENGE_K = 4;

/**
 * A newcomer's rating is a guess, which each game improves less than the one before. The floor is a trade: a player who
 * gains g Elo a game wins g / K too often, and a higher K makes every rating shake more.
 */
const playerK = (games: number): number => Math.max(50, 900 / (games + 5));

function requireShare(what: string, value: unknown): asserts value is number {
  requireNumber(what, value);
  if (value < 0 || value > 1) throw new Error(`${what} must be from 0 to 1, but is ${value}.`);
}

/** Serves each player a stored challenge that they should win as often as you want. */
export function ladder<G>(challenges: readonly { genome: G; winRatio: number }[], options: LadderOptions): Ladder<G> {
  requireKnown('ladder', 'option', options, ['winRatio', 'within', 'seed', 'k', 'resume']);
  const { winRatio, within = 0.05, seed = 1, k, resume } = options;
  requireShare('ladder: winRatio', winRatio);
  requireShare('ladder: within', within);
  requireNumber('ladder: seed', seed);
  if (k !== undefined && !(Number.isFinite(k) && k >= 0))
    throw new Error(`ladder: k must be 0 or more, but is ${quote(k)}.`);
  if (!Array.isArray(challenges))
    throw new Error(`ladder needs a list of challenges, but got ${quote(challenges, 80)}.`);

  const isRated = (all: unknown): boolean =>
    Array.isArray(all) && all.every((one) => isPlainObject(one) && Number.isFinite(one.rating));
  const state: State<G> =
    resume === undefined
      ? { challenges: [], players: [], served: 0 }
      : openSnapshot('ladder', resume, {}, (saved) => isRated(saved.challenges) && isRated(saved.players));
  const byId = new Map(state.challenges.map((challenge) => [challenge.id, challenge]));
  const byName = new Map(state.players.map((player) => [player.name, player]));

  function ratingOf(player: string): number {
    if (typeof player !== 'string') throw new Error(`A player's name must be a string, but is ${quote(player)}.`);
    if (byId.has(player)) throw new Error(`"${player}" is the id of a challenge, so it cannot name a player.`);
    return byName.get(player)?.rating ?? USUAL_RATING;
  }

  const add: Ladder<G>['add'] = (given) => {
    requireShare("A challenge's winRatio", given?.winRatio);
    const genome = frozenCopy(given.genome, 'genome');
    const against = given.player === undefined ? USUAL_RATING : ratingOf(given.player);
    const rating = against - ELO_UNIT * logit(clamp(given.winRatio, 0.005, 0.995));
    const challenge = { id: `challenge-${state.challenges.length + 1}`, genome, rating };
    state.challenges.push(challenge);
    byId.set(challenge.id, challenge);
    return challenge.id;
  };
  if (resume === undefined) challenges.forEach(({ genome, winRatio: ratio }) => add({ genome, winRatio: ratio }));

  return {
    add,
    next(player) {
      const rating = ratingOf(player);
      const fitting = state.challenges.filter(
        (one) => Math.abs(expectedScore(rating - one.rating) - winRatio) <= within + 1e-9,
      );
      if (fitting.length === 0) return undefined;
      const { id, genome } = createRng(subkey(phaseKey(seed, 'ladder'), state.served++)).pick(fitting);
      return { id, genome };
    },
    report(name, id, playerScore) {
      const challenge = byId.get(id);
      if (!challenge) throw new Error(`The ladder has no challenge with the id ${quote(id)}.`);
      requireShare('report: playerScore', playerScore);
      const surprise = playerScore - expectedScore(ratingOf(name) - challenge.rating);
      const player = byName.get(name) ?? { name, rating: USUAL_RATING, games: 0 };
      if (!byName.has(name)) state.players.push(player);
      byName.set(name, player);
      player.rating += (k ?? playerK(player.games)) * surprise;
      player.games++;
      challenge.rating -= (k ?? CHALLENGE_K) * surprise;
    },
    rating: (playerOrId) => byId.get(playerOrId)?.rating ?? ratingOf(playerOrId),
    snapshot: () => takeSnapshot('ladder', {}, state),
  };
}
