// `replay`: plays one trial again, by its seed.
import { givenGenome } from '../../genome/given-genome.ts';
import { quote, requireKnown, requireWhole, suggest } from '../../input/messages.ts';
import { ambient } from '../../numeric/ambient.ts';
import { createRng } from '../../numeric/rng.ts';
import { caseNamed, caseOfTrial } from '../../problem/case-gene.ts';
import type { Problem } from '../../problem/problem.ts';
import { resolveProblem, specOf } from '../../problem/resolved-problem.ts';
import { trialError, trialServer } from '../../trials/play.ts';
import { makeCall } from '../driver.ts';
import { readOptions } from '../options.ts';
import type { Unrecorded } from '../table.ts';

/** Plays one trial of a `problem` again, on one thread, never from the cache. */
export async function replay<G, P, M>(
  problem: Problem<G, P, M>,
  genome: NoInfer<G>,
  trial: { seed: number; case?: string; params?: Partial<NoInfer<P>> },
): Promise<M> {
  const spec = specOf<G>('replay', problem);
  // A sample from `measure` may be passed as it is.
  requireKnown('replay', 'field', trial, ['seed', 'case', 'params', 'outcome']);
  const resolved = resolveProblem(spec, readOptions('replay', spec, { params: trial.params }, [], []).params);
  const { mode, caseNames, caseKind, params } = resolved;
  if (mode !== 'problem')
    throw new Error(`replay takes a problem, not a ${mode}. Call its function with createRng(seed).`);
  const { seed } = trial;
  requireWhole('replay: seed', seed, 0, 0xffffffff);
  const at = caseKind || (trial.case === undefined && caseNames.length <= 1) ? 0 : caseNames.indexOf(trial.case ?? '');
  if (at < 0)
    throw new Error(
      `replay needs one of the problem's cases, but got ${quote(trial.case)}. ${suggest(String(trial.case), caseNames)}`,
    );
  const given = givenGenome(resolved.kind, genome, 'replay: genome');
  const slot = caseKind && trial.case !== undefined ? { input: caseNamed(caseKind, trial.case, 'replay: case') } : null;
  const input = caseKind ? caseOfTrial(caseKind, slot, seed) : resolved.cases[at];

  return makeCall<M, Unrecorded>({
    kind: 'replay',
    name: undefined,
    options: { seed, at, params, genome: given, ...(caseKind && { input }) },
    serve: trialServer(spec, resolved),
    async perform() {
      const rng = (ambient.rng = createRng(seed));
      try {
        return {
          value: (await spec.fitness!(given, { rng, seed, params, case: input, replay: true })) as M,
        };
      } catch (error) {
        throw trialError(resolved, [given], seed, at, error, input);
      } finally {
        ambient.rng = undefined;
      }
    },
  });
}
