// `explain` as a whole. Where a goal needs a hunt, that comes first, and the experiment is then about a random case and
// the worst that it found.

import { phaseKey } from '../../numeric/keys.ts';
import { needsHunt, withCases } from '../../problem/case-gene.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { CountedSettings } from '../../problem/settings.ts';
import type { Earlier } from '../../trials/earlier-trials.ts';
import type { Ledger } from '../../trials/ledger.ts';
import type { PastTrials } from '../../trials/past-trials.ts';
import type { Procedure } from '../../trials/procedure.ts';
import { keptFrom } from '../hunt/exchange.ts';
import { findingsOf } from '../hunt/findings.ts';
import { huntPlanOf, type HuntPlan } from '../hunt/plan.ts';
import { huntProcedure, type Hunt } from '../hunt/procedure.ts';
import { explainProcedure, type Experiment } from './procedure.ts';
import { explainSetupOf, type ExplainSetup } from './setup.ts';

/**
 * Where a goal needs a hunt: its trials by default, their share of a given budget, and the worst cases that are
 * explained.
 */
const HUNT = { trials: 50_000, share: 0.4, cases: 3 };

/** What is fixed before the first trial. With a `hunt`, the experiment is set up anew for the cases that it finds. */
export interface Planned<G> {
  resolved: ResolvedProblem<G>;
  setup: ExplainSetup<G>;
  traits: unknown;
  hunt?: HuntPlan;
  /** The budget includes the hunt. */
  settings: ExplainSetup<G>['settings'];
}

export function planned<G>(
  resolved: ResolvedProblem<G>,
  genome: G,
  settings: CountedSettings,
  traits: unknown,
): Planned<G> {
  const { budget } = settings;
  const hunt = needsHunt(resolved)
    ? huntPlanOf('explain', resolved, budget ?? HUNT.trials, budget ? HUNT.share : 1)
    : undefined;
  const listed = hunt ? withCases(resolved, new Array(HUNT.cases).fill(null), 1) : resolved;
  const setup = explainSetupOf(
    listed,
    genome,
    { ...settings, ...(budget && hunt && { budget: budget - hunt.size }) },
    traits,
    hunt ? 1 - HUNT.share : 1,
  );
  return {
    resolved,
    setup,
    traits,
    hunt,
    settings: { ...setup.settings, budget: setup.settings.budget + (hunt?.size ?? 0) },
  };
}

export function* wholeProcedure<G>(
  { resolved, setup, traits, hunt, settings }: Planned<G>,
  ledger: Ledger,
  { after, earlier, pasts }: { after: string[]; earlier?: Earlier<G>; pasts: readonly PastTrials[] },
): Procedure<{ setup: ExplainSetup<G>; experiment: Experiment<G>; hunted?: Hunt<G> }> {
  const [{ genome }, key] = [setup, phaseKey(settings.seed, 'explain', after)];
  if (!hunt) return { setup, experiment: yield* explainProcedure(setup, ledger, { key, earlier }) };
  const known = keptFrom(resolved, pasts).map(({ input }) => input);
  const options = { genome, key: phaseKey(settings.seed, 'hunt true', after), plan: hunt, known, settings };
  const hunted = yield* huntProcedure(resolved, ledger, options);
  const worst = findingsOf(resolved, ledger.metrics, hunted).candidate.worst!.slice(0, HUNT.cases);
  const listed = explainSetupOf(
    withCases(
      resolved,
      worst.map(({ input }) => input),
      1,
    ),
    genome,
    setup.settings,
    traits,
  );
  listed.plan.trials += ledger.spent;
  return { setup: listed, experiment: yield* explainProcedure(listed, ledger, { key }), hunted };
}
