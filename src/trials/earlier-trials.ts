// Reads the trials of earlier calls in the terms of this call's problem.
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import { eachTrait, type Kind } from '../genome/kind.ts';
import { rangeOf, traitPathsOf } from '../genome/space.ts';
import { InvalidValue, sameJson } from '../input/json.ts';
import { clamp } from '../numeric/math.ts';
import { judge } from '../problem/admit.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import { openLedger } from './ledger.ts';
import { casesKnownAs, MOST_VALUES, type PastTrials, type Tried } from './past-trials.ts';
import { notIn, refuseOthers, type EarlierMetrics } from './same-game.ts';
import { forPlayers, meanOf, momentsOf, sdOf, type Moments, type Tally } from './tally.ts';

export interface EarlierTried<G> extends Tried<G> {
  /** False where the new ranges or constraints rule the genome out. Its trials still tell about the others. */
  mayBeTried: boolean;
}

export interface Earlier<G> {
  /** Of the results in `after`, sorted. */
  digests: string[];
  /** Their tallies hold the goals' metrics, as this call's do. */
  tried: EarlierTried<G>[];
  metrics: EarlierMetrics;
  /** They ran with other params, so the game may have been another. */
  hasOtherParams: boolean;
}

/** A number outside its new range still says how the trait acts. Any other value that the gene lacks says nothing. */
function isReadable<G>(kind: Kind<G>, genome: G): boolean {
  try {
    eachTrait(kind, genome, (own, value, path) => {
      const range = rangeOf(own.space);
      if (!range || typeof value !== 'number') own.adopt(value, path);
      else if (range.isLog && value <= 0) throw new InvalidValue(path, 'is off the scale');
    });
    return true;
  } catch (error) {
    if (error instanceof InvalidValue) return false;
    throw error;
  }
}

/** Values are kept only for goals that need them. For a new such goal, a bell curve stands in. */
function withValues(moments: Moments): Moments {
  if (moments.values ?? moments.runs) return moments;
  const length = Math.min(moments.n, MOST_VALUES);
  const at = (i: number): number => meanOf(moments) + sdOf(moments) * normalQuantile((i + 0.5) / length, 0, 1);
  return { ...moments, values: Array.from({ length }, (_, i) => clamp(at(i), moments.min, moments.max)) };
}

function triedIn<G>(resolved: ResolvedProblem<G>, past: PastTrials): EarlierTried<G>[] {
  const { kind, aims, caseNames } = resolved;
  const { metrics } = openLedger(resolved);
  const columns = metrics.map(({ name }) => past.metrics.indexOf(name));
  const places = new Map(past.cases.map((name, i) => [name, i]));
  const order = caseNames.length > 0 ? caseNames.map((name) => places.get(name)!) : [0];
  const needValues = new Set(aims.flatMap(({ of, column }) => (of === 'mean' ? [] : column)));
  const inThisOrder = (tally: Tally): Tally => ({
    ...tally,
    cells: columns.map((column, own) =>
      order.map((i) => {
        const moments = momentsOf(tally, { column, case: i });
        return moments && needValues.has(own) ? withValues(moments) : moments;
      }),
    ),
  });
  return (past.tried as Tried<G>[]).flatMap(({ genome, tally }) => {
    const ruling = judge(resolved, genome, undefined, true);
    const mayBeTried = ruling.refusal === undefined;
    if (!mayBeTried && !isReadable(kind, genome)) return [];
    return {
      genome: mayBeTried ? ruling.genome : genome,
      tally: forPlayers(resolved, metrics, genome, inThisOrder(tally)),
      mayBeTried,
    };
  });
}

/** `pasts` are the trials of the results with these digests, and of those that they built on. */
export function earlierOf<G>(
  resolved: ResolvedProblem<G>,
  digests: string[],
  pasts: readonly PastTrials[],
): Earlier<G> {
  const { kind, aims, params } = resolved;
  const cases = casesKnownAs(resolved);
  const together = [resolved, ...pasts].find(({ mode }) => mode !== 'problem');
  if (together) {
    throw new Error(
      `after cannot be used with a ${together.mode}, whose results hold only against the others that were in it.`,
    );
  }
  const traits = traitPathsOf(kind.space);
  // Steps and keys come and go.
  const isSteady = (name: string): boolean => ![...resolved.parts.keys()].some((field) => name.startsWith(`${field}.`));
  const wanted = [...new Set(aims.map(({ metric }) => metric))].filter(isSteady);
  for (const past of pasts) {
    refuseOthers('traits', notIn(traits, past.traits), notIn(past.traits, traits));
    refuseOthers('cases', notIn(cases, past.cases), notIn(past.cases, cases));
    refuseOthers('metrics', notIn(wanted, past.metrics), []);
  }
  const any = [...new Set(pasts.flatMap(({ metrics }) => metrics))];
  const isInEveryTrial = (name: string): boolean =>
    pasts.every(({ metrics, tried }) =>
      tried.every(
        ({ tally }) => (momentsOf(tally, { column: metrics.indexOf(name) })?.n ?? 0) === tally.trials - tally.failed,
      ),
    );
  return {
    digests,
    tried: pasts.flatMap((past) => triedIn(resolved, past)),
    metrics: { any, all: any.filter((name) => !name.includes('.') && isInEveryTrial(name)) },
    hasOtherParams: pasts.some((past) => !sameJson(past.params, params)),
  };
}
