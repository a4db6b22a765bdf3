// The goals for the steps of a list or the keys of a record are told as one, by the steps or keys that miss.
import type { Verdict } from '../estimates/candidate.ts';
import { count, listed } from '../input/messages.ts';
import { goalTitle, type About, type GoalInfo } from './report.ts';

type Fields = Pick<About, 'lists' | 'records'>;

/** The goals of one list or record on one statistic in one case; or any other goal alone. */
export interface GoalGroup {
  title: string;
  field?: string;
  isList: boolean;
  goals: GoalInfo[];
}

export interface GoalResult {
  goal: GoalInfo;
  value: number;
  verdict: Verdict;
}

/** Of fields with dots in their names, the longest that fits. */
export const fieldOf = ({ lists = [], records = [] }: Fields, metric: string): string | undefined =>
  [...lists, ...records].filter((field) => metric.startsWith(`${field}.`)).sort((a, b) => b.length - a.length)[0];

export const keyIn = (field: string, metric: string): string => metric.slice(field.length + 1);

export function groupsOf(about: Fields, goals: readonly GoalInfo[]): GoalGroup[] {
  const groups = new Map<unknown, GoalInfo[]>();
  for (const goal of goals) {
    const field = fieldOf(about, goal.metric);
    const kind = goal.band ? 'band' : goal.kind;
    const key =
      field === undefined ? goal : JSON.stringify([field, goal.of, goal.case, goal.isHunted, goal.whose, kind]);
    groups
      .set(key, groups.get(key) ?? [])
      .get(key)!
      .push(goal);
  }
  return [...groups.values()].map((own) => {
    const field = own.length > 1 ? fieldOf(about, own[0].metric) : undefined;
    const isList = about.lists?.includes(field!) ?? false;
    return { title: goalTitle({ ...own[0], metric: field ?? own[0].metric }), field, isList, goals: own };
  });
}

/** How far it lies outside its band, in widths of that. Inside it, this is less than 0. */
export function gapOf({ goal, value }: Omit<GoalResult, 'verdict'>): number {
  const [low, high] = goal.band ?? [NaN, NaN];
  const width = Number.isFinite(high - low) ? high - low : Math.abs([low, high].find(Number.isFinite) ?? NaN);
  return Math.max(low - value, value - high) / (width || 1) || 0;
}

const BADNESS = { missed: 2, unsure: 1, met: 0, none: 0 };

export const worstOf = <T extends GoalResult>(results: readonly T[]): T =>
  results.reduce((worst, one) =>
    (BADNESS[one.verdict] - BADNESS[worst.verdict] || gapOf(one) - gapOf(worst)) > 0 ? one : worst,
  );

/** Past so many keys, or runs of steps, the rest are counted. */
const MOST_NAMED = 6;

/** Such as "at steps 3 to 7 and 12", or "for Axe and Bow". */
export function partsText({ field, isList }: GoalGroup, some: readonly Pick<GoalResult, 'goal'>[]): string {
  const keys = [...new Set(some.map(({ goal }) => keyIn(field!, goal.metric)))];
  if (!isList) return `for ${listed(keys, MOST_NAMED)}`;
  const runs: number[][] = [];
  for (const step of keys.map(Number).sort((a, b) => a - b)) {
    if (runs.at(-1)?.at(-1) === step - 1) runs.at(-1)!.push(step);
    else runs.push([step]);
  }
  const named = runs
    .slice(0, MOST_NAMED)
    .flatMap((run) => (run.length > 2 ? `${run[0]} to ${run.at(-1)}` : run.map(String)));
  const rest = runs.slice(MOST_NAMED).flat().length;
  return `at step${keys.length > 1 ? 's' : ''} ${listed([...named, ...(rest > 0 ? [`${count(rest)} more`] : [])], Infinity)}`;
}

/** Such as "gold is too high at steps 3 to 7; unsure at step 8". Some result must be other than 'met'. */
export function missesText(group: GoalGroup, results: readonly GoalResult[]): string {
  const stateOf = ({ goal, value, verdict }: GoalResult): string | false => {
    if (Number.isNaN(value)) return 'given by no game';
    return verdict === 'missed' ? `too ${value < goal.band![0] ? 'low' : 'high'}` : verdict === 'unsure' && verdict;
  };
  const worstFirst = results.toSorted((a, b) => gapOf(b) - gapOf(a));
  const parts = ['too low', 'too high', 'given by no game', 'unsure'].flatMap((state) => {
    const some = worstFirst.filter((one) => stateOf(one) === state);
    return some.length > 0 ? `${state} ${partsText(group, some)}` : [];
  });
  return `${group.title} is ${parts.join('; ')}`;
}
