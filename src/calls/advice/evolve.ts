// Why a search's winner is not 'met', or what to beware of, and what to do next.
import type { AnyCandidate } from '../../estimates/candidate.ts';
import { tailWarnings } from '../../estimates/warnings.ts';
import { boundsReachedBy } from '../../genome/bounds.ts';
import { sameJson } from '../../input/json.ts';
import { count } from '../../input/messages.ts';
import { withAmbient } from '../../numeric/ambient.ts';
import { createRng } from '../../numeric/rng.ts';
import { isBand } from '../../problem/aims.ts';
import { exactObstaclesOf } from '../../search/evolve/exact-obstacles.ts';
import type { RunState } from '../../search/evolve/state.ts';
import { FIRST_STEPS } from '../../search/model/game-model.ts';
import { mayBeModelled, modelOf } from '../../search/model/model.ts';
import { obstaclesOf, pressedBounds } from '../../search/model/obstacles.ts';
import { hasObjectives, membersOf, objectiveIn, signOf, valueFor } from '../../search/score.ts';
import type { Setup } from '../../search/setup.ts';
import { ALREADY_MET, roundedUp, tailAdvice, type Advice } from './advice.ts';
import { confirmingAdvice } from './confirming.ts';
import { boundAdvice, namesOf, obstacleAdvice } from './obstacles.ts';

/** The bands that the winner's fresh trials lie outside of, as indexes of aims. */
function missesOf<G>({ aims, deterministic }: Setup<G>, { engine }: RunState<G>, winner: AnyCandidate<G>): number[] {
  const searched = engine.members.find(({ genome }) => sameJson(genome, winner.genome));
  const bands = [...aims.entries()].filter(([, aim]) => isBand(aim));
  return bands.flatMap(([at, aim], row) => {
    const { value, verdict } = winner.goals[row];
    const sideOf = (one: number): number => (one > aim.high ? 1 : one < aim.low ? -1 : 0);
    // Unless that is beyond doubt, the search must have seen the same.
    const seen = searched ? valueFor(searched, aim, at) : value;
    const isSure = deterministic || (verdict === 'missed' && winner.verdict === 'missed');
    return sideOf(value) !== 0 && (isSure || sideOf(seen) === sideOf(value)) ? at : [];
  });
}

/** Ranges and goals that are shown to hold the winner back. */
function causesOf<G>(setup: Setup<G>, { tried, final }: RunState<G>, misses: readonly number[]): Advice[] {
  const { aims, kind, mode, algorithm, deterministic } = setup;
  const winner = { genome: final!.genomes[0], tally: final!.tallies[0] };
  const mayGain =
    hasObjectives(aims) && algorithm.finalists === 'best' && boundsReachedBy(kind, winner.genome).length > 0;
  if (mode !== 'problem' || !mayBeModelled(setup) || (misses.length === 0 && !mayGain)) return [];
  if (deterministic) {
    const { obstacles, bounds } = exactObstaclesOf(setup, winner, tried, misses);
    return misses.length > 0 ? obstacleAdvice(setup, obstacles) : boundAdvice(bounds, 'something better');
  }
  const model = modelOf(setup);
  model.add([...tried, winner]);
  model.limit(new Set([winner.genome]));
  const fit = model.fit(3 * FIRST_STEPS, winner.genome);
  if (misses.length > 0) return obstacleAdvice(setup, obstaclesOf(setup, fit, winner.genome, model.points));
  const bounds = aims.flatMap((aim, at) =>
    isBand(aim) ? [] : pressedBounds(setup, fit, winner.genome, at, Math.sign(signOf(aim))),
  );
  return boundAdvice(bounds, 'something better');
}

/** Without noise, whether the last third of the search brought a real share of all its gain. */
function wasImproving<G>({ deterministic }: Setup<G>, { engine: { history, stopped } }: RunState<G>): boolean {
  if (!deterministic || history.length < 5 || stopped === 'patience' || stopped === 'goal') return false;
  const bestBy = (share: number): number =>
    history.slice(0, Math.ceil(share * history.length)).reduce((best, line) => Math.max(best, line.best), -Infinity);
  return bestBy(1) - bestBy(2 / 3) > 0.01 * (bestBy(1) - history[0].best);
}

function baselineAdvice<G>(
  setup: Setup<G>,
  { final }: RunState<G>,
  winner: AnyCandidate<G>,
  baseline: AnyCandidate<G>,
): Advice[] {
  const [ours, shipped] = membersOf(
    setup,
    [winner.genome, baseline.genome],
    [final!.tallies[0], final!.tallies.at(-1)!],
  );
  const say = (text: string): Advice[] => [{ kind: 'baseline', text }];
  if (sameJson(winner.genome, baseline.genome))
    return say('Nothing was found that beats the baseline, so it is the winner.');
  if (!hasObjectives(setup.aims) && baseline.verdict === 'met') return [ALREADY_MET];
  const isBetter = objectiveIn(setup.aims, ours.tally) > objectiveIn(setup.aims, shipped.tally);
  if (shipped.score < ours.score || (winner.verdict === 'met' && (baseline.verdict !== 'met' || isBetter))) return [];
  return say('On fresh trials the winner did no better than the baseline. Keep the baseline, or search for longer.');
}

export function adviceOf<G>(
  setup: Setup<G>,
  state: RunState<G>,
  winner: AnyCandidate<G>,
  baseline: AnyCandidate<G> | undefined,
): Advice[] {
  const { ledger } = state.engine;
  const tallies = state.final!.tallies.slice(0, state.final!.finalists);
  const tails = tailAdvice(tailWarnings(setup, ledger.metrics, tallies));
  // A front's points are meant to reach the bounds, and none of them is the one winner.
  const isFront = setup.algorithm.finalists === 'front';
  if (setup.mode === 'duel' || (isFront && !setup.aims.some(isBand))) return tails;

  const misses = missesOf(setup, state, winner);
  const isMissed = misses.length > 0;
  const causes = withAmbient(createRng('advice'), () => causesOf(setup, state, misses));
  const isImproving = wasImproving(setup, state);
  const more = `a budget of about ${count(roundedUp(3 * ledger.spent))} trials`;
  const building = setup.mode === 'problem' ? ', with this result as `after` to go on from here' : '';
  if (isImproving) {
    causes.push({ kind: 'budget', text: `The search was still improving when it ended. Try ${more}${building}.` });
  } else if (isMissed && causes.length === 0) {
    const [names, bands] = [namesOf(setup, misses), misses.length > 1 ? 'their bands' : 'its band'];
    const text = `Nothing was found that brings ${names} into ${bands}. Try ${more}${building}. If that comes no nearer, these traits may not be enough.`;
    causes.push({ kind: 'budget', text });
  }
  const isOpen = !isMissed && (winner.verdict === 'unsure' || winner.verdict === 'missed');
  return [
    ...causes,
    ...(isOpen ? confirmingAdvice(setup, state.final!.tallies[0], winner) : []),
    ...(baseline && !isFront ? baselineAdvice(setup, state, winner, baseline) : []),
    ...tails,
  ];
}
