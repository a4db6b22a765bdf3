// Whether a game that does not repeat still plays as it did. The last trials of a call, which are its winner's, are played
// anew. In an unchanged game, the old and the new outcome of each are as likely to be either way round.
//
// Source: the signed-rank test (Wilcoxon 1945), with Bonferroni's correction.
import type { Context } from '../../host/host.ts';
import { count } from '../../input/messages.ts';
import { clamp, mean, sum } from '../../numeric/math.ts';
import { wilcoxon } from '../../numeric/significance.ts';
import { placeOf } from '../../trials/batch.ts';
import { partOf, type Job } from '../../trials/job.ts';
import type { Outcomes } from '../../trials/outcomes.ts';
import { rounded } from '../report.ts';

export interface PlayedJob {
  job: Job;
  outcomes: Outcomes;
}

/** How many of the call's trials are played anew. */
const ANEW = { share: 0.25, least: 100, most: 1000 };

/** How often it may fail a game that has not changed. */
const FALSE_ALARMS = 0.001;

/** Fewer pairs that differ could show nothing, and to count them would only blunt the test of the others. */
const FEWEST_DIFFERENCES = 11;

interface Pair {
  /** Such as "won", or "won in case 2". */
  about: string;
  was: number;
  now: number;
}

/** `fresh` are the outcomes of the job's trials from `from` on. */
function pairsOf({ job, outcomes }: PlayedJob, from: number, fresh: Outcomes): Pair[] {
  const rowsEach = outcomes.rows / job.size;
  const shape = {
    mode: 'problem',
    cases: new Array<unknown>(job.perGenome ? job.perGenome / job.batch.trials : 1),
  } as const;
  const hasCases = shape.cases.length > 1 || job.batch.shares !== undefined;
  return outcomes.columns.flatMap(({ name, values }) => {
    const anew = fresh.columns.find((column) => column.name === name)?.values;
    return [...values.subarray(from * rowsEach)].flatMap((was, row) => {
      const now = anew?.[row] ?? NaN;
      const given = {
        about: `the share of trials that give ${name}`,
        was: +!Number.isNaN(was),
        now: +!Number.isNaN(now),
      };
      if (Number.isNaN(was + now)) return [given];
      // Changes in two cases may cancel, as one unit's wins and another's losses do.
      const own = hasCases
        ? [`${name} in case ${placeOf(shape, job.batch, (job.skip ?? 0) + from + row).case + 1}`]
        : [];
      return [given, ...[name, ...own].map((about) => ({ about, was, now }))];
    });
  });
}

/** Says what has clearly changed, if anything has. */
export async function clearChange(played: readonly PlayedJob[], play: Context['play']): Promise<string | undefined> {
  const groups = new Map<string, Pair[]>();
  let left = Math.ceil(clamp(ANEW.share * sum(played.map(({ job }) => job.size)), ANEW.least, ANEW.most));
  for (const one of played.toReversed()) {
    const { size } = one.job;
    const from = Math.max(0, size - left);
    if (from === size) continue;
    left -= size - from;
    for (const pair of pairsOf(one, from, await play(partOf(one.job, from, size))))
      (groups.get(pair.about) ?? groups.set(pair.about, []).get(pair.about)!).push(pair);
  }
  const tested = [...groups]
    .filter(([, pairs]) => pairs.filter(({ was, now }) => was !== now).length >= FEWEST_DIFFERENCES)
    .map(([about, pairs]) => ({ about, was: pairs.map(({ was }) => was), now: pairs.map(({ now }) => now) }));
  const changed = tested.find(({ was, now }) => wilcoxon(was, now).p < FALSE_ALARMS / tested.length);
  if (!changed) return undefined;
  const [was, now] = [changed.was, changed.now].map((values) => rounded(mean(values), 3));
  return `the game has changed: in its last ${count(changed.was.length)} trials, ${changed.about} was ${was} on average, and is ${now} when they are played anew`;
}
