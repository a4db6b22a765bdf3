// `replay`: plays one trial again, by its seed.
import { givenGenome } from '../../genome/given-genome.ts';
import { quote, requireKnown, requireWhole, suggest } from '../../input/messages.ts';
import { ambient } from '../../numeric/ambient.ts';
import { createRng } from '../../numeric/rng.ts';
import { caseNamed, caseOfTrial } from '../../problem/case-gene.ts';
import type { Problem } from '../../problem/problem.ts';
import { resolveProblem, specOf } from '../../problem/resolved-problem.ts';
import { requireScore, trialError, trialServer } from '../../trials/play.ts';
import { makeCall } from '../driver.ts';
import { readOptions } from '../options.ts';
import type { Unrecorded } from '../table.ts';

/**
 * Plays one trial again, on one thread, never from the cache. In a duel, `genome` plays first unless it `isSecond`, and
 * only a sample from `measure` brings a rating.
 */
export async function replay<G, P, M>(
  problem: Problem<G, P, M>,
  genome: NoInfer<G>,
  trial: {
    seed: number;
    case?: string;
    params?: Partial<NoInfer<P>>;
    /** For a duel: the other genome of the match. */
    against?: NoInfer<G>;
    isSecond?: boolean;
  },
): Promise<M> {
  const spec = specOf<G>('replay', problem);
  // A sample from `measure` may be passed as it is.
  requireKnown('replay', 'field', trial, ['seed', 'case', 'params', 'against', 'isSecond', 'outcome']);
  const resolved = resolveProblem(spec, readOptions('replay', spec, { params: trial.params }, [], []).params);
  const { mode, caseNames, caseKind, params } = resolved;
  if (mode === 'wave')
    throw new Error('replay takes a problem or a duel, not a wave. Call its function with createRng(seed).');
  if ((mode === 'duel') !== (trial.against !== undefined))
    throw new Error(
      mode === 'duel'
        ? 'replay needs the other genome of a duel, as in { seed, against: other }.'
        : 'replay: against is for a duel. Leave it out.',
    );
  const { seed } = trial;
  requireWhole('replay: seed', seed, 0, 0xffffffff);
  const at = caseKind || (trial.case === undefined && caseNames.length <= 1) ? 0 : caseNames.indexOf(trial.case ?? '');
  if (at < 0)
    throw new Error(
      `replay needs one of the problem's cases, but got ${quote(trial.case)}. ${suggest(String(trial.case), caseNames)}`,
    );
  const given = givenGenome(resolved.kind, genome, 'replay: genome');
  const other = mode === 'duel' ? [givenGenome(resolved.kind, trial.against!, 'replay: against')] : [];
  const players = trial.isSecond ? [...other, given] : [given, ...other];
  const rating = (trial as { outcome?: { rating?: number } }).outcome?.rating ?? NaN;
  const slot = caseKind && trial.case !== undefined ? { input: caseNamed(caseKind, trial.case, 'replay: case') } : null;
  const input = caseKind ? caseOfTrial(caseKind, slot, seed) : resolved.cases[at];

  return makeCall<M, Unrecorded>({
    kind: 'replay',
    name: undefined,
    isRepeatable: resolved.isRepeatable,
    options: { seed, at, params, players, ...(caseKind && { input }) },
    serve: trialServer(spec, resolved),
    async perform() {
      const rng = (ambient.rng = createRng(seed));
      try {
        const own = { rng, seed, params, case: input, replay: true };
        if (mode === 'problem') return { value: (await spec.fitness!(given, own)) as M };
        const score = requireScore(await spec.match!(players[0], players[1], own));
        return { value: { rating, won: trial.isSecond ? 1 - score : score } as M };
      } catch (error) {
        throw trialError(resolved, players, seed, at, error, input);
      } finally {
        ambient.rng = undefined;
      }
    },
  });
}
