// `explore`: a bank of designs that meet the goals and differ. This file reads its options, hands the call to the host,
// and makes its result and its report.
import type { AnyCandidate } from '../../estimates/candidate.ts';
import { skippedWarnings, tailWarnings } from '../../estimates/warnings.ts';
import type { Context, Result } from '../../host/host.ts';
import { needsHunt } from '../../problem/case-gene.ts';
import type { MetricName, ProblemWithGoal } from '../../problem/problem.ts';
import { resolveProblem, specOf } from '../../problem/resolved-problem.ts';
import type { After, Settings } from '../../problem/settings.ts';
import { exploreProcedure, openExplore } from '../../search/explore/procedure.ts';
import { candidatesByNiche } from '../../search/explore/rounds.ts';
import { edgesOf, exploreSetupOf, type ExploreSetup } from '../../search/explore/setup.ts';
import { presentRound } from '../../search/explore/state.ts';
import { exploreWithHunts, huntPlanFor } from '../../search/explore/with-hunt.ts';
import { keptFrom } from '../../search/hunt/exchange.ts';
import { huntWarnings } from '../../search/hunt/findings.ts';
import { noteTried, pastTrialsOf, type PastTrials, type Tried } from '../../trials/past-trials.ts';
import { trialServer } from '../../trials/play.ts';
import { tailAdvice } from '../advice/advice.ts';
import { adviceOf, shortfallsOf } from '../advice/explore.ts';
import { buildOn, resultsIn } from '../after.ts';
import { makeBudgetedCall } from '../budget/timed-call.ts';
import { digestOf } from '../digest.ts';
import { drive } from '../driver.ts';
import { keyedCall } from '../keyed-call.ts';
import { readOptions } from '../options.ts';
import { recheckBank } from '../recheck/explore.ts';
import { aboutOf } from '../report.ts';
import type { Bank, ExploreReport, NicheReport } from './report.ts';

const SETTINGS = ['seed', 'budget', 'confirm', 'timeout', 'onError'] as const;

/** Runs the procedure, and makes the result and the report from what it leaves in `state`. */
async function fillBank<G>(
  setup: ExploreSetup<G>,
  pasts: readonly PastTrials[],
  context: Context,
): Promise<Result<Bank<G, Record<string, number>>, ExploreReport>> {
  const { settings, axes, budget, each, earlier } = setup;
  const state = openExplore(setup);
  const { ledger, members } = state;
  const membersOf = (niche: number): AnyCandidate<G>[] =>
    members.flatMap((member) => (member.niche === niche ? member.candidate : []));
  const reportOf = (more: Omit<NicheReport, 'members'>[], warnings: string[] = []): ExploreReport => ({
    kind: 'explore',
    ...aboutOf(setup.judged, ledger.metrics, warnings),
    settings: { seed: 1, budget, ...settings, each },
    ...(earlier && { after: earlier.digests }),
    across: axes.map(({ metric, edges }) => ({ metric, edges })),
    niches: more.map((own, niche) => ({ members: membersOf(niche), ...own })),
    designs: state.seen.size,
  });
  function liveReport(): ExploreReport {
    const round = presentRound(setup, state);
    const pending = candidatesByNiche(round).map((own, niche) => {
      const ready = Math.min(round.open[niche], own.filter(({ isReady }) => isReady).length);
      return { pending: each - membersOf(niche).length - round.open[niche] + ready };
    });
    return reportOf(pending);
  }
  const isHunt = needsHunt(setup);
  const live = {
    planned: budget,
    report: isHunt ? (): ExploreReport => reportOf(Array.from({ length: setup.niches }, () => ({}))) : liveReport,
  };
  const hunts = isHunt ? await drive(exploreWithHunts(setup, state, keptFrom(setup, pasts)), context, live) : [];
  if (!isHunt) await drive(exploreProcedure(setup, state), context, live);

  const round = presentRound(setup, state);
  const shortfalls = shortfallsOf(round);
  const tails = tailWarnings(
    setup.judged,
    ledger.metrics,
    [...members, ...(shortfalls.some(Boolean) ? state.pool.filter(({ isDone }) => isDone) : [])].map(
      ({ tally }) => tally,
    ),
  );
  const warnings = [
    ...tails,
    ...(isHunt ? huntWarnings(setup, huntPlanFor(setup), []) : []),
    ...skippedWarnings(ledger),
  ];
  warnings.forEach(context.warn);
  const niches = shortfalls.map((_, niche) => ({
    bins: edgesOf(axes, niche),
    members: membersOf(niche),
  }));
  const advice = [...adviceOf(round, shortfalls), ...tailAdvice(tails)];
  const result = { advice, trials: ledger.spent, digest: digestOf([niches, ledger.spent]) };
  const tried: Tried<G>[] = [];
  const joined = members.map(({ candidate: { genome }, tally }) => ({ genome, tally }));
  noteTried(setup, tried, [...state.pool.toSorted((a, b) => a.tally.trials - b.tally.trials), ...joined]);
  return {
    value: { name: context.name, niches, ...result },
    report: context.watch && {
      ...reportOf(
        shortfalls.map((shortfall) => (shortfall ? { shortfall } : {})),
        warnings,
      ),
      ...(hunts.length > 0 && { hunt: hunts[0].hunt }),
      result,
    },
    pasts: [pastTrialsOf(setup, ledger.metrics, tried, result.digest)],
  };
}

/** Designs that all meet the goals and differ in the ways that you name (MAP-Elites). */
export async function explore<G, P, M>(
  problem: ProblemWithGoal<G, P, M>,
  options: Pick<Settings, (typeof SETTINGS)[number]> &
    After & {
      name?: string;
      params?: Partial<NoInfer<P>>;
      /**
       * For one to three metrics, the rising edges of their bins: [1, 3, 6] is 1 to just under 3, and 3 to 6. A niche
       * is one bin of each. The bins take the place of any goals on these metrics. A design's fresh mean decides its
       * niche; one outside them all is dropped.
       */
      across: { [K in MetricName<NoInfer<M>>]?: readonly number[] };
      /** Different designs wanted in each niche. Default 1. */
      each?: number;
    },
): Promise<Bank<G, M>> {
  const spec = specOf<G>('explore', problem);
  const {
    name,
    settings: given,
    params,
  } = readOptions('explore', spec, options ?? {}, ['after', 'across', 'each'], SETTINGS, SETTINGS);
  const results = resultsIn('explore', options ?? {});
  const asked = resolveProblem(spec, params);
  const bank = await makeBudgetedCall<unknown, ExploreReport>(given, (counted) =>
    keyedCall({ resolved: asked, settings: counted }, (resolved, settings) => {
      const setup = exploreSetupOf(resolved, settings, options ?? {});
      if (needsHunt(setup)) huntPlanFor(setup);
      const across = setup.axes.map(({ metric, edges }) => [metric, edges.map(String)]);
      const after = results.map(({ digest }) => digest);
      return {
        kind: 'explore',
        name,
        isRepeatable: resolved.isRepeatable,
        options: { settings, params: setup.params, shape: setup.kind.shape, across, each: setup.each, after },
        serve: trialServer(spec, setup),
        perform: (context) =>
          buildOn({ where: 'explore', resolved: setup, results }, context, ({ earlier, pasts }) =>
            fillBank({ ...setup, earlier }, pasts, context),
          ),
        recheck: (recorded, context) => recheckBank(setup, recorded, context),
      };
    }),
  );
  return bank as Bank<G, M>;
}
