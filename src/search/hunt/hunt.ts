// A hunt for the cases that come nearest to breaking one genome's `perCase` goals, as ask and tell. It plays random cases
// for the plain goals, finds suspects, races them, and measures the worst few on fresh trials. Its size is fixed before
// the first trial, and that of its last stage before that stage begins.
import { sizeOf } from '../../genome/kind.ts';
import { mutateTraits } from '../../genome/mutation-sites.ts';
import { count } from '../../input/messages.ts';
import { withAmbient } from '../../numeric/ambient.ts';
import { subkey, textKey } from '../../numeric/keys.ts';
import { clamp } from '../../numeric/math.ts';
import { highest, inTurns } from '../../numeric/ranking.ts';
import { createRng } from '../../numeric/rng.ts';
import type { Slot } from '../../problem/case-gene.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import { batchOfShares, type Batch } from '../../trials/batch.ts';
import { requireMetrics, tallyBatch, type Ledger } from '../../trials/ledger.ts';
import type { Outcomes } from '../../trials/outcomes.ts';
import { joinTallies, momentsOf, NO_TRIALS, type Tally } from '../../trials/tally.ts';
import { trialsToFit } from '../confirmation.ts';
import { emptyModel } from './case-model.ts';
import { climbed, expectedOf, findingPlays, learnFrom, likelyOf, suspectOf, worstOf } from './finding.ts';
import type { Finding, Hunting, Play } from './finding.ts';
import { edgesOf, type Suspect } from './suspects.ts';

/** The most trials for the first two stages, and the fewest for the last. */
export interface HuntPlan {
  size: number;
  crowd: number;
  finding: number;
  confirm: number;
  /** How many suspects share the confirmation. */
  listed: number;
}

export interface Hunt<G> {
  genome: G;
  key: number;
  plan: HuntPlan;
  stage: 'crowd' | 'finding' | 'racing' | 'confirming' | 'done';
  steps: number;
  spent: number;
  /** The trials that are held back for the confirmation: the plan's, and any that the stages before it do not need. */
  confirm: number;
  /** The trials of random cases. */
  crowd: Tally;
  finding: Finding;
  /** Cases that earlier hunts found. They are sure of a place in the race. */
  known: unknown[];
  /** All who entered the race, and those still in it. */
  entrants: Suspect[];
  field: Suspect[];
  /** With their fresh trials alone. */
  worst: Suspect[];
  /** From an ask to its tell. */
  asked: Suspect[];
}

/** One step's trials, with the problem that has their cases. */
export interface Step<G> {
  resolved: ResolvedProblem<G>;
  batch: Batch<G>;
}

export const SMALLEST_HUNT = 200;
/** A rare exploit takes tens of thousands of trials to find, whatever the budget. Telling near equals apart gains from all beyond. */
const FINDING = { most: 0.84, trials: 28_000, share: 0.35 };
/** An exploit passes its test two times in five, so it is all but sure to have passed one of these. */
const MOST_PASSES = 10;
/** Of the trials that the finding leaves. */
const CONFIRM_SHARE = 0.6;
const ROUNDS = 100;
const LARGEST_ROUND = 5000;
const CONFIRM_SLICES = 4;

export function huntPlanOf<G>(where: string, { aims, spec }: ResolvedProblem<G>, size: number): HuntPlan {
  if (size < SMALLEST_HUNT)
    throw new Error(
      `${where}: ${count(size)} trials are too few to hunt for the worst cases. Give it at least ${SMALLEST_HUNT}, and tens of thousands to find a rare exploit.`,
    );
  const plain = aims.filter(({ isHunted }) => !isHunted);
  const wanted = Math.max(0.02 * size, ...plain.map((aim) => Math.max(0.08 * size, 8 * trialsToFit(aim) || 2000)));
  const crowd = Math.floor(clamp(wanted, 20, size / 4));
  const rest = size - crowd;
  const listed = Math.max(aims.length - plain.length, clamp(Math.floor(size / 100), 2, 6));
  if (spec.deterministic) return { size, crowd, finding: rest, confirm: 0, listed };
  const finding = Math.floor(Math.min(FINDING.most * rest, FINDING.trials + FINDING.share * rest));
  return { size, crowd, finding, confirm: Math.floor(CONFIRM_SHARE * (rest - finding)), listed };
}

export function openHunt<G>(
  { aims }: ResolvedProblem<G>,
  given: Pick<Hunt<G>, 'genome' | 'key' | 'plan' | 'known'>,
): Hunt<G> {
  const hunted = aims.filter(({ isHunted }) => isHunted);
  const finding: Finding = {
    suspects: [],
    seen: new Set(),
    passes: 0,
    models: hunted.map(emptyModel),
    scatters: hunted.map(() => ({ squares: 0, freedom: 0 })),
    guided: 0,
    trials: 0,
  };
  const lists = { entrants: [], field: [], worst: [], asked: [] };
  return {
    ...given,
    stage: 'crowd',
    steps: 0,
    spent: 0,
    confirm: given.plan.confirm,
    crowd: NO_TRIALS,
    finding,
    ...lists,
  };
}

/** Its stream is that of the hunt's present step. */
export const huntingOf = <G>(resolved: ResolvedProblem<G>, { metrics }: Ledger, hunt: Hunt<G>): Hunting => ({
  kind: resolved.caseKind!,
  edges: edgesOf(resolved, metrics, hunt.crowd, hunt.finding.scatters),
  finding: hunt.finding,
  rng: createRng(textKey('cases', subkey(hunt.key, hunt.steps))),
});

const ranked = (hunting: Hunting, suspects: readonly Suspect[], wanted: number): Suspect[] =>
  inTurns(
    hunting.edges.map((edge) => highest(suspects, wanted, (suspect) => likelyOf(hunting, edge, suspect))),
    wanted,
  );

/** The known cases, the worst that were played, and those that the model expects to be worst. */
function entrantsOf<G>(hunt: Hunt<G>, hunting: Hunting, trials: number): Suspect[] {
  const { kind, edges, finding, rng } = hunting;
  const places = clamp(Math.floor(trials / 200), 2 * hunt.plan.listed, 32 + 32 * edges.length);
  const held = new Map(finding.suspects.map((suspect) => [suspect.identity, suspect]));
  function heldFor(input: unknown): Suspect {
    const fresh = suspectOf(hunting, input, true);
    return held.get(fresh.identity) ?? held.set(fresh.identity, fresh).get(fresh.identity)!;
  }
  const known = hunt.known.map(heldFor);
  for (const edge of edges) {
    let input = worstOf(hunting, edge, finding.suspects, 1)[0]?.input ?? kind.sample(rng);
    for (let i = 0; i < (2 * places) / edges.length; i++) {
      // Most climbs start a few steps down from the last, to find the neighbours of a top.
      const from = i % 4 === 3 ? kind.sample(rng) : mutateTraits(kind, mutateTraits(kind, input, rng), rng);
      const top = climbed(hunting, edge, from, Math.min(sizeOf(kind, from), 20) * rng.int(2, 16));
      heldFor(top);
      if (expectedOf(hunting, edge, top) > expectedOf(hunting, edge, input)) input = top;
    }
  }
  const others = edges.map((edge) => worstOf(hunting, edge, [...held.values()], places));
  return [...new Set([...known, ...inTurns(others, places)])];
}

/** Undefined where it has gone on to another stage instead. */
function playsOf<G>(hunt: Hunt<G>, hunting: Hunting): Play[] | undefined {
  const { plan, finding } = hunt;
  if (hunt.stage === 'finding') {
    let left = plan.finding - finding.trials;
    const size = clamp(Math.ceil(plan.finding / ROUNDS), 16, LARGEST_ROUND);
    const isClosing = plan.confirm > 0 && (left < 2 * size || finding.passes >= MOST_PASSES);
    const first = finding.trials === 0 && plan.confirm === 0 ? knownPlays(hunt, hunting) : [];
    const plays = [...first, ...findingPlays(hunting, size, isClosing)].filter(([, trials]) => (left -= trials) >= 0);
    if (plays.length > 0) return plays;
    const played = finding.suspects.filter(({ tally }) => tally.trials > 0);
    hunt.confirm = Math.max(plan.confirm, Math.floor(CONFIRM_SHARE * (plan.size - hunt.spent)));
    hunt.entrants = hunt.field =
      plan.confirm > 0 ? entrantsOf(hunt, hunting, plan.size - hunt.confirm - hunt.spent) : played;
    hunt.stage = 'racing';
  } else if (hunt.stage === 'racing') {
    let rounds = 0;
    for (let size = hunt.field.length; size > plan.listed; size = Math.ceil(size / 2)) rounds++;
    const trials = Math.floor((plan.size - hunt.confirm - hunt.spent) / rounds / hunt.field.length);
    if (plan.confirm > 0 && rounds > 0 && trials > 0) return hunt.field.map((suspect) => [suspect, trials]);
    hunt.worst = ranked(hunting, hunt.field, plan.listed);
    // Without noise, one trial has told all.
    if (plan.confirm > 0) hunt.worst = hunt.worst.map((suspect) => ({ ...suspect, tally: NO_TRIALS }));
    Object.assign(hunt, { stage: 'confirming', confirm: plan.confirm && plan.size - hunt.spent });
  } else {
    const each = Math.floor(hunt.confirm / hunt.worst.length);
    const trials = Math.min(Math.ceil(each / CONFIRM_SLICES), each - hunt.worst[0].tally.trials);
    if (trials > 0) return hunt.worst.map((suspect) => [suspect, trials]);
    hunt.stage = 'done';
  }
  return undefined;
}

/** Without noise there is no race for the known cases to enter, so they are played first. */
function knownPlays<G>({ known, finding }: Hunt<G>, hunting: Hunting): Play[] {
  const suspects = known.map((input) => suspectOf(hunting, input, true));
  finding.suspects.push(...suspects);
  for (const { identity } of suspects) finding.seen.add(textKey(identity));
  return suspects.map((suspect) => [suspect, 1]);
}

/** Undefined when the hunt is over. */
export function askHunt<G>(resolved: ResolvedProblem<G>, ledger: Ledger, hunt: Hunt<G>): Step<G> | undefined {
  const common = { key: subkey(hunt.key, hunt.steps), generation: 0, genomes: [hunt.genome] };
  if (hunt.stage === 'crowd') return { resolved, batch: { ...common, trials: hunt.plan.crowd } };
  const hunting = huntingOf(resolved, ledger, hunt);
  while (hunt.stage !== 'done') {
    const plays = withAmbient(hunting.rng, () => playsOf(hunt, hunting));
    if (!plays) continue;
    hunt.asked = plays.map(([suspect]) => suspect);
    const shares = plays.map(([, trials], at) => ({ unit: 0, case: at, trials }));
    const cases = hunt.asked.map(({ input }): Slot => ({ input }));
    // Hunts with one key share their seeds, and no trial may both choose a case and confirm it.
    const key = textKey(hunt.stage, common.key);
    return { resolved: { ...resolved, cases }, batch: batchOfShares({ ...common, key }, shares) };
  }
  return undefined;
}

export function tellHunt<G>(ledger: Ledger, hunt: Hunt<G>, { resolved, batch }: Step<G>, outcomes: Outcomes): void {
  const [tally] = tallyBatch(resolved, ledger, batch, outcomes);
  requireMetrics(ledger, hunt.stage === 'confirming');
  hunt.spent += tally.trials;
  hunt.steps++;
  if (hunt.stage === 'crowd') return void Object.assign(hunt, { crowd: tally, stage: 'finding' });

  const { finding, stage } = hunt;
  const hunting = huntingOf(resolved, ledger, hunt);
  const failed = hunt.asked.map(() => 0);
  for (const { row } of outcomes.failures) failed[batch.shares!.findLast(({ start }) => start <= row)!.case]++;
  const hunted = resolved.aims.filter(({ isHunted }) => isHunted);
  hunt.asked.forEach((suspect, at) => {
    const cells = tally.cells.map((_, column) => [momentsOf(tally, { column, case: at })]);
    const more = { trials: tally.played![at], failed: failed[at], cells };
    if (stage === 'finding') learnFrom(hunting, suspect, more);
    const joined = joinTallies(suspect.tally, more);
    hunted.forEach((aim, goal) => {
      const [before, now] = [momentsOf(suspect.tally, aim), momentsOf(joined, aim)];
      finding.scatters[goal].squares += (now?.m2 ?? 0) - (before?.m2 ?? 0);
      finding.scatters[goal].freedom += (now?.n ?? 1) - (before?.n ?? 1);
    });
    suspect.tally = joined;
  });
  hunt.asked = [];
  if (stage === 'racing')
    hunt.field = ranked(hunting, hunt.field, Math.max(hunt.plan.listed, Math.ceil(hunt.field.length / 2)));
}
