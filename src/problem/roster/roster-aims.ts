// The goals of `matchups`, spelt out: one aim for each unit, and one for each pair.
import { quote, requireKnown, suggest } from '../../input/messages.ts';
import { edgePastShares, isBand, type Aim } from '../aims.ts';
import { isGoal, isSimple, type Goal, type SimpleGoal } from '../goal.ts';
import { sideOf, sidesOfUnit, type Roster } from './roster.ts';

/** The bands of a roster. */
export interface MatchupGoals {
  /** Each unit's mean over its opponents. */
  overall?: Goal;
  /** Every pair that `pairs` does not name, from both sides: `atMost(0.7)` is 30 to 70%. */
  each?: Goal;
  /** How often the first beats the second: `['Pikeman', 'Knight', atLeast(0.65)]`. */
  pairs?: readonly (readonly [string, string, Goal])[];
}

const WON = { metric: 'won', column: 0 };

function scoreGoal(where: string, goal: unknown): SimpleGoal {
  if (!isGoal(goal) || !isSimple(goal))
    throw new Error(`matchups: ${where} must be a goal such as between(0.45, 0.55), but is ${quote(goal, 80)}.`);
  if (goal.of !== 'mean') throw new Error(`matchups: ${where} is about how often a unit wins, so it takes no "of".`);
  const edge = edgePastShares(goal);
  if (edge !== undefined)
    throw new Error(`matchups: ${where} has an end at ${edge}, but wins go from 0 to 1. Write 55% as 0.55.`);
  return goal;
}

/** One unit's win is another's loss, so a goal for all of them must allow an even score. */
function sharedBand(where: string, given: unknown): SimpleGoal {
  const goal = scoreGoal(where, given);
  if (isBand(goal) && goal.low <= 0.5 && goal.high >= 0.5) return goal;
  throw new Error(
    `matchups: ${where} must be a band that holds 0.5, such as between(0.45, 0.55): one unit's win is another's loss.`,
  );
}

/** The band in which both units of a pair meet the goal. */
function bothWays(goal: SimpleGoal): SimpleGoal {
  const mirrored = (edge: number): number => Number((1 - edge).toPrecision(15));
  const [low, high] = [Math.max(goal.low, mirrored(goal.high)), Math.min(goal.high, mirrored(goal.low))];
  return low === goal.low && high === goal.high ? goal : { ...goal, kind: 'between', low, high };
}

function namedAims(roster: Roster, pairs: unknown): Aim[] {
  const example = "['Pikeman', 'Knight', atLeast(0.65)]";
  if (!Array.isArray(pairs)) throw new Error(`matchups: goal.pairs must be a list such as [${example}].`);
  const { names } = roster;
  const seen = new Set<string>();
  return pairs.map((pair: unknown, i) => {
    const where = `goal.pairs[${i}]`;
    if (!Array.isArray(pair) || pair.length !== 3)
      throw new Error(`matchups: ${where} must be like ${example}, but is ${quote(pair, 80)}.`);
    const [unit, against] = [pair[0], pair[1]].map((name) => {
      if (names.includes(name)) return names.indexOf(name);
      throw new Error(`matchups: ${where} names the unknown unit ${quote(name)}. ${suggest(String(name), names)}`);
    });
    if (unit === against) throw new Error(`matchups: ${where} sets ${quote(pair[0])} against itself.`);
    const [side, goal] = [sideOf(roster, unit, against), scoreGoal(where, pair[2])];
    const key = `${side.case} ${isBand(goal)}`;
    if (seen.has(key))
      throw new Error(`matchups: ${where} names ${quote(pair[0])} and ${quote(pair[1])} again. Give a pair one band.`);
    seen.add(key);
    return { ...WON, ...goal, ...side, unit, against };
  });
}

export function rosterAims(roster: Roster, goal: unknown = {}): Aim[] {
  requireKnown('matchups: goal', 'part', goal, ['overall', 'each', 'pairs']);
  const { overall, each, pairs = [] } = goal as MatchupGoals;
  const named = namedAims(roster, pairs);
  const taken = new Set(named.map((aim) => aim.case));
  const forUnits = overall === undefined ? undefined : sharedBand('goal.overall', overall);
  const forPairs = each === undefined ? undefined : bothWays(sharedBand('goal.each', each));
  return [
    ...roster.names.flatMap((_, unit) =>
      forUnits ? { ...WON, ...forUnits, unit, sides: sidesOfUnit(roster, unit) } : [],
    ),
    ...named,
    ...roster.pairs.flatMap(([unit, against], at) =>
      forPairs && !taken.has(at) ? { ...WON, ...forPairs, case: at, unit, against } : [],
    ),
  ];
}
