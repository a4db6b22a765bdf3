// What all of a short search's trials say of its winner. Its confirmation alone has too few to say much.
import { withAmbient } from '../../numeric/ambient.ts';
import { createRng } from '../../numeric/rng.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { Earlier } from '../../trials/earlier-trials.ts';
import type { Tried } from '../../trials/past-trials.ts';
import { FIRST_STEPS } from './game-model.ts';
import { modelOf } from './model.ts';

/** A longer search confirms its winner well enough, and an output has no room for more goals. */
const MOST = { trials: 5000, goals: 6 };

/** One for each goal. `trials` are those that the call has played. */
export function searchEstimates<G>(
  setup: ResolvedProblem<G> & { earlier?: Earlier<G> },
  tried: readonly Tried<G>[],
  winner: G,
  trials: number,
): number[] | undefined {
  const { mode, deterministic, aims, earlier } = setup;
  if (mode !== 'problem' || deterministic || trials > MOST.trials || aims.length > MOST.goals) return undefined;
  return withAmbient(createRng('estimates'), () => {
    const model = modelOf(setup, earlier);
    model.add(tried);
    model.limit(new Set([winner]));
    const fit = model.fit(3 * FIRST_STEPS, winner);
    const { posteriors } = fit.predict(winner);
    return aims.map((_, at) => fit.responses[at].scale.valueOf(posteriors[at].latent));
  });
}
