// Checks a record of an earlier engine, whose search cannot be repeated. A trial's seed and stream never change, so the
// trials that confirmed its candidates can be played again. Only their means are compared: intervals are the engine's own.
import type { AnyCandidate } from '../../estimates/candidate.ts';
import type { Estimate } from '../../estimates/estimate.ts';
import type { Rechecked } from '../../host/host.ts';
import { sameJson } from '../../input/json.ts';
import { quote } from '../../input/messages.ts';
import { judge } from '../../problem/admit.ts';
import { isBand } from '../../problem/aims.ts';
import { withFirstKeys } from '../../problem/keys.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import { goalsOf, statisticName, type About } from '../report.ts';

/** Ends a recheck, with the cause. */
export class Difference extends Error {}

type Interval = Pick<Estimate, 'low' | 'high'>;

/** Whether a recorded value is borne out by one that was measured now. */
export type Agreement = (recorded: { mean: number } & Interval, fresh: { mean: number } & Interval) => boolean;

/** The same trials. Sums that were taken in another order differ in their last bits. */
export const isSame: Agreement = (recorded, { mean, low, high }) => {
  const scale = Math.max(Math.abs(mean), Number.isFinite(high - low) ? high - low : 0);
  return Object.is(recorded.mean, mean) || Math.abs(recorded.mean - mean) <= 1e-11 * scale;
};

/** Other trials. With both intervals doubled, chance parts them less than once in ten million times. */
export const isAlike: Agreement = (recorded, fresh) => {
  const isBelow = (a: typeof fresh, b: typeof fresh): boolean => 2 * a.high - a.mean < 2 * b.low - b.mean;
  // A number that never varied in one set of trials says nothing of how rarely it may.
  const isFlat = (recorded.low === recorded.high) !== (fresh.low === fresh.high);
  return isSame(recorded, fresh) || isFlat || !(isBelow(recorded, fresh) || isBelow(fresh, recorded));
};

/** Each metric's estimate, in each case and over all, by a name for messages. */
function estimatesOf({ metrics, cases }: AnyCandidate, withOverall: boolean): Map<string, Estimate> {
  const inCases = Object.entries(cases).flatMap(([name, own]) =>
    Object.entries(own).map(([metric, estimate]) => [`${metric} (${name})`, estimate] as const),
  );
  return new Map([...(withOverall ? Object.entries(metrics) : []), ...inCases].filter(([, { trials }]) => trials > 0));
}

export interface Comparing {
  /** For values that do not come from the very same trials. By default there are none. */
  loosely?: 'all' | 'over the cases';
  /** A metric that is the engine's own work. */
  except?: string;
}

/** `name` is what messages call the candidate. */
export function requireBorneOut(
  name: string,
  recorded: AnyCandidate,
  fresh: AnyCandidate,
  { loosely, except }: Comparing = {},
): void {
  function refuse(what: string, was: unknown, is: unknown): never {
    throw new Difference(`for ${name}, ${what} is ${was} in the record and ${is} now`);
  }
  if (!sameJson(recorded.genome, fresh.genome)) refuse('genome', quote(recorded.genome, 120), quote(fresh.genome, 120));
  const [before, now] = [recorded, fresh].map((one) => estimatesOf(one, loosely !== 'over the cases'));
  const tell = (one: Estimate | undefined): string => (one ? `${one.mean} over ${one.trials} trials` : 'missing');
  for (const metric of new Set([...before.keys(), ...now.keys()])) {
    const [was, is] = [before.get(metric), now.get(metric)];
    const agrees =
      loosely === 'all' ? !was || !is || isAlike(was, is) : was && is && was.trials === is.trials && isSame(was, is);
    if (!agrees && metric !== except) refuse(metric, tell(was), tell(is));
  }
  fresh.goals.forEach((is, i) => {
    const was = recorded.goals[i];
    if (!was || !(loosely ? isAlike : isSame)({ ...was, mean: was.value }, { ...is, mean: is.value }))
      refuse(`${statisticName(is.of)} of ${is.metric}`, was?.value, is.value);
  });
}

/** Whatever the engine, 'met' takes values that lie in their bands. */
export function requireFairVerdict<G>({ aims }: ResolvedProblem<G>, name: string, recorded: AnyCandidate): void {
  const isUnfair = aims.filter(isBand).some(({ low, high }, i) => {
    const { value, verdict } = recorded.goals[i] ?? {};
    const isInside = value >= low && value <= high;
    return verdict === 'met' ? !isInside : recorded.verdict === 'met';
  });
  if (isUnfair) throw new Difference(`for ${name}, the verdict 'met' does not follow from its figures`);
}

/** The genome as a search would hand it to a trial. */
export function admitted<G>(resolved: ResolvedProblem<G>, name: string, genome: unknown): G {
  const ruling = judge(resolved, genome as G, undefined, true);
  if (ruling.refusal !== undefined) throw new Difference(`no search could have found ${name}: ${ruling.refusal}`);
  return ruling.genome;
}

export function requireDigest(recorded: string, now: string): void {
  if (recorded !== now) throw new Difference('its result is not the one that its digest was made of');
}

export const notChecked = (value: unknown, what: string): Rechecked => ({
  value,
  status: 'not checked',
  cause: `an earlier engine made it, and kept too little of the ${what} to play any of it again`,
});

/** `check` plays the trials, and throws a `Difference` at the first that it finds. */
export async function rechecked<G>(
  value: unknown,
  resolved: ResolvedProblem<G>,
  recorded: About,
  check: () => Promise<void> | void,
): Promise<Rechecked> {
  try {
    if (!sameJson(recorded.params, resolved.params)) throw new Difference("its params are not the call's");
    const keyed = withFirstKeys(
      resolved,
      recorded.goals.map(({ metric }) => metric),
    );
    if (!sameJson(recorded.goals, goalsOf(keyed))) throw new Difference("its goals are not the call's");
    await check();
  } catch (error) {
    if (error instanceof Difference) return { value, status: 'different', cause: error.message };
    throw error;
  }
  const cause = 'an earlier engine made it, so only its confirming trials were played again, and their means agree';
  return { value, status: 'same', cause };
}
