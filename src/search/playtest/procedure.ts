// The procedure of `playtest`: games between equal players, then each level against the one below, then each kind
// forbidden to one seat. The kinds race for games, so that those which seem to stand out are measured best.
import { ALPHA, estimateOf, type Estimate } from '../../estimates/estimate.ts';
import { phaseKey } from '../../numeric/keys.ts';
import { mean, sum } from '../../numeric/math.ts';
import type { Level } from '../../players/rules.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import { batchOfShares, costOf, type Batch } from '../../trials/batch.ts';
import type { Procedure } from '../../trials/procedure.ts';
import { measureProcedure } from '../measure/procedure.ts';
import { race } from '../race.ts';
import {
  clearLead,
  isLevel,
  kindsIn,
  momentsFrom,
  requireEveryoneMoves,
  scoreFrom,
  seatLeads,
  spreadOf,
} from './equal-games.ts';
import { LADDER, levelBelow, type GameOutcome, type Seating } from './games.ts';
import { banCostOf, outliersOf, suspicionOf, type Kind, type Outliers } from './outliers.ts';

/** Shares of the budget. What is left goes to forbidding kinds. */
const SHARES = { withKinds: { equal: 0.25, skill: 0.15 }, without: { equal: 0.6, skill: 0.4 } };

/** The race's last round is between so many kinds and twice that. */
const FINALISTS = 2;

export interface Plan {
  seats: number;
  seed: number;
  budget: number;
  hasKinds: boolean;
}

export interface Figures {
  seats: Estimate[];
  length: Estimate;
  draws: Estimate;
  skill: { player: string; against: string; score: Estimate }[];
  kinds: Record<string, { played: Estimate; scoreWhenPlayed: Estimate; banCost: Estimate }>;
}

/** What is beyond luck. */
export interface Findings extends Outliers {
  /** All seats had one score in every game. */
  isShared: boolean;
  /** For each seat, and for each row of `skill`: 1 where it is clearly ahead, -1 where behind, and else 0. */
  seats: number[];
  skill: number[];
  /** The moves of the shortest game and of the longest. */
  lengths: [number, number];
}

export function* playtestProcedure(
  resolved: ResolvedProblem<Seating>,
  { seats, seed, budget, hasKinds }: Plan,
): Procedure<{ figures: Figures; findings: Findings; trials: number }> {
  const shares = hasKinds ? SHARES.withKinds : SHARES.without;
  let [spent, step] = [0, 0];
  const start = (): Pick<Batch<Seating>, 'key' | 'generation'> => ({
    key: phaseKey(seed, `playtest ${step++}`),
    generation: 0,
  });

  function* play(batch: Batch<Seating>): Procedure<GameOutcome[]> {
    const size = costOf(resolved, batch);
    spent += size;
    return size === 0 ? [] : ((yield* measureProcedure(resolved, batch, size)).samples as GameOutcome[]);
  }

  /**
   * Each group has a seating for each seat, and at most so many games. It gives a group's games by deal. Where seats
   * are rivals, all meet the same deals, as in duplicate bridge, so that one's good luck is the next one's bad.
   */
  function* rotate(groups: Seating[][], games: number, areRivals: boolean): Procedure<GameOutcome[][][]> {
    const deals = groups.map((group) => Math.floor(games / group.length));
    const wanted = groups.flatMap((group, i) => group.map(() => deals[i]));
    const batch = batchOfShares(
      { ...start(), genomes: groups.flat(), paired: areRivals },
      wanted.map((trials, unit) => ({ unit, case: 0, trials })),
    );
    const outcomes = yield* play(batch);
    let end = 0;
    return groups.map((group, i) => {
      const first = (end += group.length * deals[i]) - group.length * deals[i];
      return Array.from({ length: deals[i] }, (_, deal) =>
        group.map((_, at) => outcomes[first + at * deals[i] + deal]),
      );
    });
  }

  const ownOf = (deal: GameOutcome[]): number => mean(deal.map(({ own }) => own));
  const playEqual = (trials: number): Procedure<GameOutcome[]> => play({ ...start(), genomes: [{ seat: 0 }], trials });
  let equal = yield* playEqual(Math.floor(shares.equal * budget));
  requireEveryoneMoves(equal);

  const levels = LADDER.slice(1);
  const playLevels = (some: Level[]): Procedure<GameOutcome[][][]> =>
    rotate(
      some.map((level) => Array.from({ length: seats }, (_, seat) => ({ seat, level }))),
      Math.max(seats, (shares.skill * budget) / levels.length),
      true,
    );
  // Equal players may always draw, so it takes unequal ones to show that a score is shared.
  const [lowest] = seats > 1 ? yield* playLevels(levels.slice(0, 1)) : [[]];
  const isShared = [...equal, ...lowest.flat()].every(isLevel);
  const steps = isShared ? [] : [lowest, ...(yield* playLevels(levels.slice(1)))];
  // A shared score has no known mean, so what it saves on skill goes to measuring that.
  if (isShared) equal = equal.concat(yield* playEqual(Math.floor((shares.equal + shares.skill) * budget) - spent));

  const kinds: Kind[] = kindsIn(equal).map((kind) => ({ ...kind, banned: [] }));
  function* forbid(field: Kind[], each: number): Procedure<Kind[]> {
    const groups = field.map(({ name, seats: theirs }) => theirs.map((seat) => ({ seat, ban: name })));
    const played = yield* rotate(groups, each, !isShared);
    field.forEach((kind, i) => (kind.banned = kind.banned.concat(played[i].map(ownOf))));
    const suspicion = new Map(suspicionOf(kinds).map((value, at) => [kinds[at], value]));
    return field.toSorted((a, b) => suspicion.get(b)! - suspicion.get(a)!);
  }
  if (kinds.length === 0) equal = equal.concat(yield* playEqual(budget - spent));
  else {
    const ranked = yield* race(kinds, { winners: FINALISTS, trials: budget - spent }, forbid);
    const finalists = ranked.slice(0, FINALISTS);
    yield* forbid(finalists, (budget - spent) / finalists.length);
  }

  const lengths = momentsFrom(equal.map(({ moves }) => moves))!;
  const figures: Figures = {
    seats: equal[0].scores.map((_, seat) => scoreFrom(equal.map(({ scores }) => scores[seat]))),
    length: estimateOf(lengths, { isShare: false }),
    draws: scoreFrom(equal.map((game) => Number(!isShared && isLevel(game)))),
    skill: steps.map((deals, i) => ({
      player: levels[i],
      against: levelBelow(levels[i]),
      score: { ...scoreFrom(deals.map(ownOf)), trials: sum(deals.map(({ length }) => length)) },
    })),
    kinds: Object.fromEntries(
      kinds.map((kind) => [
        kind.name,
        { played: kind.played(), scoreWhenPlayed: kind.scoreWhenPlayed(), banCost: banCostOf(kind) },
      ]),
    ),
  };
  const leadOf = (deals: GameOutcome[][]): number =>
    clearLead(
      deals.map((deal) => [ownOf(deal), mean(deal.map(({ others }) => others))]),
      ALPHA / steps.length,
    );
  const findings: Findings = {
    isShared,
    seats: seatLeads(equal),
    skill: steps.map(leadOf),
    lengths: [lengths.min, lengths.max],
    ...outliersOf(kinds, spreadOf(equal)),
  };
  return { figures, findings, trials: spent };
}
