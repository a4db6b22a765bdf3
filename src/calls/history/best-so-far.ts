// The best genome of a search that is under way, for when it is stopped.
import type { RunState } from '../../search/evolve/state.ts';
import { FAILED, valueFor } from '../../search/score.ts';
import type { Setup } from '../../search/setup.ts';
import { valueOf } from '../../trials/tally.ts';
import type { Unconfirmed } from '../evolve/report.ts';

export function bestSoFar<G>(
  { aims, deterministic }: Setup<G>,
  { final, engine: { peak, members } }: RunState<G>,
): Unconfirmed | undefined {
  if (final) {
    const [tally] = final.tallies;
    return { genome: final.genomes[0], estimates: aims.map((aim) => (tally ? valueOf(tally, aim) : NaN)) };
  }
  const best = deterministic ? peak?.member : members[0];
  if (!best || best.score === FAILED) return undefined;
  return { genome: best.genome, estimates: aims.map((aim, a) => valueFor(best, aim, a)) };
}
