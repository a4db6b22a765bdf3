// The future work of Nesheim 2021 (7.2): a bank of challenges, served by rating, that grows when none fits.
// This is a game's own loop, so it needs only `ga-run/runtime`.
import { ladder, optimizer, target, type Rng } from 'ga-run/runtime';
import { battle } from './battle.ts';
import { lastFiveSetups } from './players.ts';
import { mend, rules, setupGene, type Setup } from './setup.ts';

export interface Challenge {
  genome: Setup;
  /** The player's. */
  winRatio: number;
}

/** What one kind of player met in the `STRETCH` rounds from `from` on, as shares of those games. */
export interface Stretch {
  kind: string;
  from: number;
  won: number;
  generated: number;
}

const ROUNDS = 100;
export const STRETCH = 10;
const PLAYERS_OF_A_KIND = 8;

/** The skill of each kind of player, by round. */
export const kinds: Record<string, (round: number) => number> = {
  weak: () => 0.5,
  middling: () => 0.75,
  strong: () => 1,
  'slow learner': (round) => 0.7 + (0.1 * round) / (ROUNDS - 1),
  'fast learner': (round) => 0.5 + (0.5 * round) / (ROUNDS - 1),
};

/** New players of every kind take turns on one ladder, which is told their results and never their skill. */
export function season(bank: readonly Challenge[], winRatio: number, rng: Rng): Stretch[] {
  const challenges = ladder(bank, { winRatio, seed: rng.int(0, 1e9) });
  const teams = Object.keys(kinds).map((kind) => ({
    kind,
    names: Array.from({ length: PLAYERS_OF_A_KIND }, () => `${kind} ${rng.int(0, 1e9)}`),
  }));

  function play(player: string, skill: number): { won: boolean; generated: boolean } {
    const setups = lastFiveSetups(player, skill);
    let challenge = challenges.next(player);
    const generated = !challenge;
    if (!challenge) {
      const fresh = generate(setups, winRatio, rng);
      challenge = { id: challenges.add({ ...fresh, player }), genome: fresh.genome };
    }
    const { won } = battle(rng.pick(setups), challenge.genome, rng);
    challenges.report(player, challenge.id, Number(won));
    return { won, generated };
  }

  const games = Array.from({ length: ROUNDS }, (_, round) =>
    teams.map(({ kind, names }) => names.map((name) => play(name, kinds[kind](round)))),
  );
  return teams.flatMap(({ kind }, team) =>
    Array.from({ length: ROUNDS / STRETCH }, (_, i) => {
      const from = i * STRETCH;
      const played = games.slice(from, from + STRETCH).flatMap((round) => round[team]);
      const shareOf = (key: 'won' | 'generated'): number => played.filter((game) => game[key]).length / played.length;
      return { kind, from, won: shareOf('won'), generated: shareOf('generated') };
    }),
  );
}

/** The mean of a share over the stretches that `counts` picks. */
export function meanOf(
  stretches: readonly Stretch[],
  share: 'won' | 'generated',
  counts: (stretch: Stretch) => boolean,
): number {
  const picked = stretches.filter(counts);
  return picked.reduce((sum, stretch) => sum + stretch[share], 0) / picked.length;
}

/** A short search, since a player is waiting. It may be rough: real results correct the ratings. */
export function generate(setups: readonly Setup[], winRatio: number, rng: Rng): Challenge {
  const search = optimizer(
    {
      genome: setupGene,
      constraints: rules,
      repair: (setup, { rng }) => mend(setup, rng),
      goal: target(winRatio, { within: 0.05 }),
    },
    { population: 12, seed: rng.int(0, 1e9) },
  );
  for (let generation = 0; generation < 4; generation++) {
    search.tell(search.ask().map((challenge) => winRatioOf(setups, challenge, 20, rng)));
  }
  const genome = search.history.at(-1)!.champion;
  // Fresh battles, because the search's own figure flatters its winner.
  return { genome, winRatio: winRatioOf(setups, genome, 100, rng) };
}

function winRatioOf(setups: readonly Setup[], challenge: Setup, battles: number, rng: Rng): number {
  let wins = 0;
  for (let i = 0; i < battles; i++) if (battle(setups[i % setups.length], challenge, rng).won) wins++;
  return wins / battles;
}
