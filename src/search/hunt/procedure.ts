// A hunt for the cases that come nearest to breaking one genome's `perCase` goals. It plays a random sample of cases
// for the plain goals, screens many more, races the worst, and measures the last few on fresh trials.
//
// Every call uses it where `cases` is a gene and a goal is `perCase`.

import { sizeOf } from '../../genome/kind.ts';
import { mutateTraits } from '../../genome/mutation-sites.ts';
import { withAmbient } from '../../numeric/ambient.ts';
import { subkey, textKey } from '../../numeric/keys.ts';
import { clamp } from '../../numeric/math.ts';
import { highest, inTurns } from '../../numeric/ranking.ts';
import { createRng } from '../../numeric/rng.ts';
import type { Slot } from '../../problem/case-gene.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { Settings } from '../../problem/settings.ts';
import { batchOfShares, type Batch } from '../../trials/batch.ts';
import { jobOf } from '../../trials/job.ts';
import { requireMetrics, tallyBatch, type Ledger } from '../../trials/ledger.ts';
import type { Outcomes } from '../../trials/outcomes.ts';
import { play, type Procedure } from '../../trials/procedure.ts';
import { joinTallies, momentsOf, tallyOfCase, type Tally } from '../../trials/tally.ts';
import { confirm } from '../confirm.ts';
import { race } from '../race.ts';
import { edgesOf, type CandidateCase } from './candidate-cases.ts';
import { HUNT_CONFIRM_SHARE, type HuntPlan } from './plan.ts';
import {
  candidateCaseOf,
  climbed,
  expectedOf,
  firstPlays,
  learnFrom,
  likelyOf,
  openScreening,
  screeningPlays,
  worstOf,
  type HuntContext,
  type Play,
  type Screening,
} from './screening.ts';

export interface HuntOptions<G> {
  genome: G;
  key: number;
  plan: HuntPlan;
  /** Cases that earlier hunts found. They are sure of a place in the race. */
  known: unknown[];
  settings: Pick<Settings, 'onError' | 'timeout'>;
  /** Keep the outcomes of the random sample as they were returned. */
  samples?: boolean;
}

/** A finished hunt. */
export interface Hunt<G> {
  genome: G;
  spent: number;
  /** The trials of the random sample. */
  random: Tally;
  /** Those one by one, where `samples` asks for them. */
  sampled?: { batch: Batch<G>; outcomes: Outcomes };
  /** All who entered the race. */
  entrants: CandidateCase[];
  /** With their fresh trials alone. */
  worst: CandidateCase[];
  context: HuntContext;
}

/** A hunt that is under way. */
interface Hunting<G> extends HuntOptions<G>, Pick<Hunt<G>, 'spent' | 'random' | 'context'> {
  resolved: ResolvedProblem<G>;
  ledger: Ledger;
  /** Batches so far. Each has a `context` of its own. */
  steps: number;
}

/** An exploit passes its test two times in five, so it is all but sure to have passed one of these. */
const MOST_PASSES = 10;
const ROUNDS = 100;
const LARGEST_ROUND = 5000;

export function* huntProcedure<G>(
  resolved: ResolvedProblem<G>,
  ledger: Ledger,
  options: HuntOptions<G>,
): Procedure<Hunt<G>> {
  const { genome, key, plan, settings, samples } = options;
  const batch = { key: randomSampleKey(key), generation: 0, genomes: [genome], trials: plan.random };
  const outcomes = yield jobOf(resolved, batch, { ...settings, samples });
  const [random] = tallyBatch(resolved, ledger, batch, outcomes);
  requireMetrics(ledger, false);

  const begun = { ...options, resolved, ledger, random, steps: 1, spent: random.trials };
  const hunt = { ...begun, context: contextOf(begun, openScreening(resolved)) };
  const played = yield* screen(hunt);

  // Without noise, one trial has told all.
  const isNoisy = plan.confirm > 0;
  const heldBack = Math.max(plan.confirm, Math.floor(HUNT_CONFIRM_SHARE * (plan.size - hunt.spent)));
  const entrants = isNoisy
    ? withAmbient(hunt.context.rng, () => entrantsOf(hunt, plan.size - heldBack - hunt.spent))
    : played;
  const trials = isNoisy ? plan.size - heldBack - hunt.spent : 0;
  const raced = yield* race(ranked(hunt.context, entrants), { winners: plan.listed, trials }, function* (field, each) {
    return ranked(
      yield* playCases(
        hunt,
        'racing',
        field.map((candidate) => [candidate, each]),
      ),
      field,
    );
  });
  const listed = ranked(hunt.context, raced.slice(0, plan.listed));
  const worst = isNoisy ? yield* confirmCases(hunt, listed) : listed;
  const { spent, context } = hunt;
  return { genome, spent, random, entrants, worst, context, ...(samples && { sampled: { batch, outcomes } }) };
}

export const randomSampleKey = (huntKey: number): number => subkey(huntKey, 0);

const contextOf = <G>(
  { resolved, ledger, random, key, steps }: Omit<Hunting<G>, 'context'>,
  screening: Screening,
): HuntContext => ({
  kind: resolved.caseKind!,
  edges: edgesOf(resolved, ledger.metrics, random, screening.scatters),
  screening,
  rng: createRng(textKey('cases', subkey(key, steps))),
});

/** Gives the cases that it still holds. */
function* screen<G>(hunt: Hunting<G>): Procedure<CandidateCase[]> {
  const [{ plan, known }, { screening }] = [hunt, hunt.context];
  const size = clamp(Math.ceil(plan.screening / ROUNDS), 16, LARGEST_ROUND);
  for (;;) {
    const { context } = hunt;
    let left = plan.screening - screening.trials;
    const isClosing = plan.confirm > 0 && (left < 2 * size || screening.passes >= MOST_PASSES);
    const first = screening.trials === 0 ? withAmbient(context.rng, () => firstPlays(context, known, left)) : [];
    const wanted = first.length > 0 ? first : withAmbient(context.rng, () => screeningPlays(context, size, isClosing));
    const plays = wanted.filter(([, trials]) => (left -= trials) >= 0);
    if (plays.length === 0) return screening.candidates.filter(({ tally }) => tally.trials > 0);
    yield* playCases(hunt, 'finding', plays);
  }
}

/** The known cases, the worst that were played, and those that the model expects to be worst. */
function entrantsOf<G>(hunt: Hunting<G>, trials: number): CandidateCase[] {
  const { context } = hunt;
  const { kind, edges, screening, rng } = context;
  const places = clamp(Math.floor(trials / 200), 2 * hunt.plan.listed, 32 + 32 * edges.length);
  const held = new Map(screening.candidates.map((candidate) => [candidate.identity, candidate]));
  function heldFor(input: unknown): CandidateCase {
    const fresh = candidateCaseOf(context, input, true);
    return held.get(fresh.identity) ?? held.set(fresh.identity, fresh).get(fresh.identity)!;
  }
  const known = hunt.known.map(heldFor);
  for (const edge of edges) {
    let input = worstOf(context, edge, screening.candidates, 1)[0]?.input ?? kind.sample(rng);
    for (let i = 0; i < (2 * places) / edges.length; i++) {
      // Most climbs start a few steps down from the last, to find the neighbours of a top.
      const from = i % 4 === 3 ? kind.sample(rng) : mutateTraits(kind, mutateTraits(kind, input, rng), rng);
      const top = climbed(context, edge, from, Math.min(sizeOf(kind, from), 20) * rng.int(2, 16));
      heldFor(top);
      if (expectedOf(context, edge, top) > expectedOf(context, edge, input)) input = top;
    }
  }
  const others = edges.map((edge) => worstOf(context, edge, [...held.values()], places));
  return [...new Set([...known, ...inTurns(others, places)])];
}

const ranked = (context: HuntContext, candidates: readonly CandidateCase[]): CandidateCase[] =>
  inTurns(
    context.edges.map((edge) => highest(candidates, Infinity, (candidate) => likelyOf(context, edge, candidate))),
  );

/** Each gets an even share of all that is left. */
function* confirmCases<G>(hunt: Hunting<G>, listed: readonly CandidateCase[]): Procedure<CandidateCase[]> {
  const resolved = { ...hunt.resolved, cases: listed.map(({ input }): Slot => ({ input })) };
  const trials = listed.map(() => Math.floor((hunt.plan.size - hunt.spent) / listed.length));
  const key = textKey('confirming', subkey(hunt.key, hunt.steps));
  const [tally] = yield* confirm(
    resolved,
    hunt.ledger,
    { key, generation: 0, genomes: [hunt.genome], trials },
    hunt.settings,
  );
  requireMetrics(hunt.ledger, true);
  hunt.spent += tally.trials;
  return listed.map((candidate, at) => ({ ...candidate, tally: tallyOfCase(tally, at, listed.length) }));
}

/**
 * Adds trials to each case's tally. Gives the context by which they were judged, in which the noise is as it was
 * estimated before them.
 */
function* playCases<G>(hunt: Hunting<G>, stage: 'finding' | 'racing', plays: readonly Play[]): Procedure<HuntContext> {
  const [{ ledger, genome }, { screening }] = [hunt, hunt.context];
  const resolved = { ...hunt.resolved, cases: plays.map(([{ input }]): Slot => ({ input })) };
  // Hunts with one key share their seeds, and no trial may both choose a case and confirm it.
  const key = textKey(stage, subkey(hunt.key, hunt.steps++));
  const shares = plays.map(([, trials], at) => ({ unit: 0, case: at, trials }));
  const batch = batchOfShares({ key, generation: 0, genomes: [genome] }, shares);
  const [{ tally }] = yield* play(resolved, ledger, batch, hunt.settings);
  requireMetrics(ledger, false);
  hunt.spent += tally.trials;

  const context = contextOf(hunt, screening);
  const hunted = resolved.aims.filter(({ isHunted }) => isHunted);
  plays.forEach(([candidate], at) => {
    const more = tallyOfCase(tally, at, plays.length);
    if (stage === 'finding') learnFrom(context, candidate, more);
    const joined = joinTallies(candidate.tally, more);
    hunted.forEach((aim, goal) => {
      const [before, now] = [momentsOf(candidate.tally, aim), momentsOf(joined, aim)];
      screening.scatters[goal].squares += (now?.m2 ?? 0) - (before?.m2 ?? 0);
      screening.scatters[goal].freedom += (now?.n ?? 1) - (before?.n ?? 1);
    });
    candidate.tally = joined;
  });
  hunt.context = contextOf(hunt, screening);
  return context;
}
