// Checks a record of an earlier engine, whose search cannot be repeated. A trial's seed and stream never change, so the
// trials that confirmed its candidates can be played again. Only their means are compared: intervals and verdicts are
// the engine's own.
import type { Context, Rechecked } from '../host/host.ts';
import { sameJson } from '../input/json.ts';
import { quote } from '../input/messages.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import type { Settings } from '../problem/settings.ts';
import { jobOf } from '../trials/job.ts';
import { openLedger, tallyBatch } from '../trials/ledger.ts';
import { joinTallies, type Tally } from '../trials/tally.ts';
import { candidateOf, type AnyCandidate } from './candidate.ts';
import type { Estimate } from './estimate.ts';
import { goalsOf, type About } from './report.ts';

const LACKING = 'gaRunLacks';

/** Stands in a recorded result for a field that the record does not hold. */
export const lacking = (field: string): object => ({ [LACKING]: field });

/** No items, where a list is lacking. */
export const listOf = <T>(list: T[]): T[] => (Array.isArray(list) ? list : []);

/** Makes each such field call `onRead` when it is read. */
export function guardLacking(value: unknown, onRead: (field: string) => never): void {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return;
  for (const [key, part] of Object.entries(value)) {
    const field = (part as Record<string, string> | null | undefined)?.[LACKING];
    if (field) Object.defineProperty(value, key, { get: () => onRead(field) });
    else if (key !== 'samples' || !Array.isArray(part)) guardLacking(part, onRead);
  }
}

export const notChecked = (value: unknown, what: string): Rechecked => ({
  value,
  status: 'not checked',
  cause: `an earlier engine made it, and only that engine can repeat a ${what}`,
});

/** Each metric's estimate, over all cases and in each, by a name for messages. */
function estimatesOf({ metrics, cases }: AnyCandidate): Map<string, Estimate> {
  const inCases = Object.entries(cases).flatMap(([name, own]) =>
    Object.entries(own).map(([metric, estimate]) => [`${metric} (${name})`, estimate] as const),
  );
  return new Map([...Object.entries(metrics), ...inCases].filter(([, { trials }]) => trials > 0));
}

/** Sums that were taken in another order differ in their last bits. */
function isClose(recorded: number, value: number, { low, high }: Pick<Estimate, 'low' | 'high'>): boolean {
  const scale = Math.max(Math.abs(value), Number.isFinite(high - low) ? high - low : 0);
  return Object.is(recorded, value) || Math.abs(recorded - value) <= 1e-11 * scale;
}

function differenceOf(recorded: AnyCandidate, fresh: AnyCandidate): string | undefined {
  if (!sameJson(recorded.genome, fresh.genome))
    return `genome is ${quote(recorded.genome, 120)} in the record and ${quote(fresh.genome, 120)} now`;
  const [before, now] = [estimatesOf(recorded), estimatesOf(fresh)];
  const tell = (one: Estimate | undefined): string => (one ? `${one.mean} over ${one.trials} trials` : 'missing');
  for (const name of new Set([...before.keys(), ...now.keys()])) {
    const [was, is] = [before.get(name), now.get(name)];
    if (!was || !is || was.trials !== is.trials || !isClose(was.mean, is.mean, is))
      return `${name} is ${tell(was)} in the record and ${tell(is)} now`;
  }
  const at = fresh.goals.findIndex((goal, i) => !isClose(recorded.goals[i]?.value, goal.value, goal));
  const goal = fresh.goals[at];
  return goal && `${goal.of} of ${goal.metric} is ${recorded.goals[at]?.value} in the record and ${goal.value} now`;
}

export interface Confirmation extends Pick<Settings, 'onError' | 'timeout'> {
  /** The key of the phase whose trials confirmed it. */
  key: number;
  /** No more trials than these were played. */
  most: number;
}

/**
 * Plays a recorded candidate's trials again. A record counts only the trials that gave each metric a value, so it
 * plays on until every metric has as many, which can never take it past the last trial that was played then.
 */
export async function measureAgain<G>(
  resolved: ResolvedProblem<G>,
  recorded: AnyCandidate,
  { key, most, ...options }: Confirmation,
  { play }: Context,
): Promise<AnyCandidate> {
  const genome = recorded.genome as G;
  const ledger = openLedger(resolved);
  const byCase = ({ metrics, cases }: AnyCandidate): Record<string, Estimate>[] =>
    resolved.caseNames.length > 0 ? resolved.caseNames.map((name) => cases[name] ?? {}) : [metrics];
  const shortOf = (have: Record<string, Estimate>[]): number =>
    byCase(recorded)
      .flatMap((metrics, i) =>
        Object.entries(metrics).map(([name, { trials }]) => trials - (have[i]?.[name]?.trials ?? 0)),
      )
      .reduce((a, b) => Math.max(a, b), 0);
  let tally: Tally | undefined;
  for (let first = 0, trials = Math.min(most, Math.max(1, shortOf([]))); ;) {
    const batch = { key, generation: 0, genomes: [genome], trials, first, paired: true };
    const [more] = tallyBatch(resolved, ledger, batch, await play(jobOf(resolved, batch, options)));
    tally = tally ? joinTallies(tally, more) : more;
    const fresh = candidateOf(resolved, ledger.metrics, genome, tally);
    first += trials;
    trials = Math.min(shortOf(byCase(fresh)), most - first);
    if (trials <= 0) return fresh;
  }
}

export const differs = (value: unknown, cause: string): Rechecked => ({ value, status: 'different', cause });

/** `pairs` are each candidate's name, as recorded, and as measured now. */
export function compareMeans<G>(
  value: unknown,
  resolved: ResolvedProblem<G>,
  recorded: About,
  pairs: readonly (readonly [string, AnyCandidate, AnyCandidate])[],
): Rechecked {
  if (!sameJson(recorded.params, resolved.params)) return differs(value, "its params are not the call's");
  if (!sameJson(recorded.goals, goalsOf(resolved))) return differs(value, "its goals are not the call's");
  for (const [name, was, is] of pairs) {
    const difference = differenceOf(was, is);
    if (difference) return differs(value, `for ${name}, ${difference}`);
  }
  const cause = 'an earlier engine made it, so only its confirming trials were played again, and their means agree';
  return { value, status: 'same', cause };
}
