// All that is fixed about a patch before its first trial: what may be edited, what is modelled, and the budget's
// shares.
import { requireDistinctPaths } from '../../genome/space.ts';
import { count } from '../../input/messages.ts';
import { clamp } from '../../numeric/math.ts';
import { isBand, isStep } from '../../problem/aims.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import { requireTunable } from '../../problem/roster/roster.ts';
import { MOST_TRIALS, type CountedSettings } from '../../problem/settings.ts';
import type { Earlier } from '../../trials/earlier-trials.ts';
import { confirmShare, fitsOf } from '../confirmation.ts';
import { baselineOf } from '../first-generation.ts';
import { roundsFor } from '../model/rounds.ts';
import { editablesOf, type Editables } from './editables/editables.ts';

/** Trials, over all cases. */
export interface PatchPlan {
  budget: number;
  /** The first look at the baseline. */
  baseline: number;
  search: number;
  rounds: number;
  confirm: number;
  /** Where `cases` is a gene: the confirmation's trials of random ones, which are apart from the others. */
  random?: number;
}

export interface PatchSetup<G> extends ResolvedProblem<G> {
  settings: CountedSettings;
  baseline: G;
  editables: Editables<G>;
  /** A goal on a percentile, a spread or a list of all cases together needs them played equally often. */
  isEven: boolean;
  plan: PatchPlan;
  /** It is a round of `evolve`, which claims nothing of single edits, and so keeps those that help only together. */
  keepsWeakEdits?: boolean;
  earlier?: Earlier<G>;
}

const USUAL_BUDGET = 20_000;
const LARGEST_USUAL_BUDGET = 2_000_000;
/** For each case: the fewest plays of a search. */
const LEAST_SEARCH = 20;

function planOf<G>({ aims, cases, deterministic }: ResolvedProblem<G>, settings: CountedSettings): PatchPlan {
  const size = cases.length;
  const fits = fitsOf(aims, size);
  const isShares = fits.length === aims.filter(isBand).length;
  // An edit leaves some goals near an edge, where it takes far more trials than in the middle to confirm them.
  const wanted = fits.reduce((most, fit) => Math.max(most, 100 * fit), (isShares ? 0 : 5000) * size);
  const usual = Math.max(clamp(wanted, USUAL_BUDGET, LARGEST_USUAL_BUDGET), 1000 * size);
  const given = deterministic ? undefined : settings.confirm && Math.max(settings.confirm, size);
  const budget = settings.budget ?? Math.ceil(given ? 0.75 * usual + 1.25 * given : usual);
  const share = confirmShare(fits, budget / 1.25);
  const confirm = deterministic ? 0 : (given ?? Math.floor(clamp(Math.min(share, 0.48) * budget, size, MOST_TRIALS)));
  const baseline = size * (deterministic ? 1 : Math.ceil(Math.min(confirm / 4, budget / 12) / size));
  const search = budget - confirm - baseline;
  if (search < LEAST_SEARCH * size) {
    const least = deterministic
      ? (LEAST_SEARCH + 1) * size
      : (LEAST_SEARCH + 1) * size + (given ? 1.25 * given : 30 * size);
    throw new Error(
      `patch: a budget of ${count(budget)} trials is too small. Give it at least ${count(Math.ceil(least))}.`,
    );
  }
  return { budget, baseline, search, rounds: roundsFor({ aims }), confirm };
}

/** Refuses a problem that cannot be patched. */
export function patchSetupOf<G>(resolved: ResolvedProblem<G>, settings: CountedSettings): PatchSetup<G> {
  const { mode, aims, kind, cases } = resolved;
  if (mode !== 'problem') throw new Error(`patch takes a problem or matchups, not a ${mode}.`);
  requireTunable('patch', resolved);
  if (!aims.some(isBand))
    throw new Error(
      'patch needs a goal with a band, such as between() or target(). To maximize or minimize, use evolve.',
    );
  const baseline = baselineOf(resolved);
  if (baseline === undefined) throw new Error('patch needs a problem with a baseline: the genome that the game ships.');
  requireDistinctPaths('patch', kind.space);
  const editables = editablesOf(resolved, baseline);
  if (editables.all.length === 0) throw new Error('patch has no trait to change: every gene has only one value.');
  const isEven = cases.length > 1 && aims.some((aim) => aim.case === undefined && (aim.of !== 'mean' || isStep(aim)));
  return { ...resolved, settings, baseline, editables, isEven, plan: planOf(resolved, settings) };
}
