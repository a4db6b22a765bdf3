// What the charts need of a run beyond its history. It is kept only where somebody looks on, and changes no result.
import { estimateOf } from '../../estimates/estimate.ts';
import { sameJson } from '../../input/json.ts';
import { ascending, quantile } from '../../numeric/math.ts';
import type { RunState } from '../../search/evolve/state.ts';
import { published } from '../../search/generation.ts';
import { FAILED, valueFor } from '../../search/score.ts';
import type { Setup } from '../../search/setup.ts';
import type { HistoryRow, Trait } from '../evolve/report.ts';
import { rounded } from '../report.ts';
import { frameOf, logTraits, traitHistoriesOf, type Frame, type TraitLog } from './traits.ts';

export interface Trace extends TraitLog {
  /** By generation. */
  goals: HistoryRow['goals'][];
}

const MOST_GOALS = 40;
/** So many goals say which traits matter. */
const MOST_WEIGHED = 8;

/** Characters of champions in a report. */
const CHAMPIONS_ROOM = 20_000;

export const emptyTrace = (): Trace => ({ stride: 1, frames: [], goals: [] });

/** Catches up with a generation that has just ended. */
export function extendTrace<G>(trace: Trace, setup: Setup<G>, state: RunState<G>): void {
  const [{ aims }, { history, members }] = [setup, state.engine];
  if (trace.goals.length === history.length) return;
  const judged = members.filter((member) => member.score > FAILED);
  trace.goals.push(
    aims.slice(0, MOST_GOALS).map((aim, a) => {
      const values = judged.map((member) => valueFor(member, aim, a)).filter((value) => !Number.isNaN(value));
      if (values.length === 0 || Number.isNaN(valueFor(members[0], aim, a))) return null;
      const sorted = ascending(values);
      const [low, high] = members[0].likely?.[a] ?? [quantile(sorted, 0.25), quantile(sorted, 0.75)];
      return [rounded(values[0]), rounded(low, 3), rounded(high, 3)];
    }),
  );
  logTraits(trace, () => frameNow(setup, state), history.length - 1);
}

function frameNow<G>({ kind, aims }: Setup<G>, { engine: { history, members } }: RunState<G>): Frame {
  const weighed = aims.slice(0, MOST_WEIGHED);
  const judged = members.map((member) => ({
    genome: member.genome,
    results: weighed.map((aim, a) => (member.score > FAILED ? valueFor(member, aim, a) : NaN)),
  }));
  return frameOf(kind, judged, history.length - 1);
}

export function traitsSoFar<G>(trace: Trace, setup: Setup<G>, state: RunState<G>): Trait[] {
  const generation = state.engine.history.length - 1;
  const earlier = trace.frames.filter((frame) => frame.generation < generation);
  return generation < 0 ? [] : traitHistoriesOf([...earlier, frameNow(setup, state)]);
}

/**
 * `most` thins the lines, for a live view. A champion is given when it changes, and less often where genomes are large.
 */
export function historyRows<G>(
  trace: Trace,
  { engine: { history }, reference }: RunState<G>,
  most?: number,
): HistoryRow[] {
  const changes = most ? [] : history.filter((line, i) => i === 0 || !sameJson(line.champion, history[i - 1].champion));
  const size = JSON.stringify(changes.at(-1)?.champion ?? null).length;
  const every = Math.ceil((changes.length * size) / CHAMPIONS_ROOM);
  const shown = new Set(changes.filter((_, i) => (changes.length - 1 - i) % every === 0));
  const stride = Math.ceil(history.length / (most ?? history.length));
  return history
    .filter(({ generation }) => generation % stride === 0 || generation === history.length - 1)
    .map((line) => {
      const { generation, trials, best, mean, worst, diversity, champion } = published(line);
      const score = reference.scores[generation];
      return {
        generation,
        trials,
        best,
        mean: rounded(mean, 6),
        worst: rounded(worst, 6),
        diversity: rounded(diversity, 3),
        goals: trace.goals[generation],
        ...(score && { gauge: estimateOf(score, { isShare: true }) }),
        ...(shown.has(line) && { champion }),
      };
    });
}
