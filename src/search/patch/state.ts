// A patch's state, and what its rounds do with it whether or not there is noise.
import { sameJson } from '../../input/json.ts';
import type { Rng } from '../../numeric/rng.ts';
import { widthOf } from '../../problem/aims.ts';
import type { Ledger } from '../../trials/ledger.ts';
import type { Tried } from '../../trials/past-trials.ts';
import { isUnsound, momentsOf, noiseOf, statisticOf, type Tally } from '../../trials/tally.ts';
import { gapTo } from '../score.ts';
import { fewestEdits } from './fewest-edits.ts';
import { draftOf, type Draft } from './model/draft.ts';
import { fitterOf, type Fit } from './model/fit.ts';
import { keyOfDesign, type Evidence } from './model/readings.ts';
import { outside } from './model/risks.ts';
import type { PatchSetup } from './setup.ts';

export interface PatchState<G> {
  /** For the live view. */
  doing: string;
  ledger: Ledger;
  evidence: Evidence<G>;
  fit?: Fit;
  /** Batches so far, and rounds among them. */
  steps: number;
  rounds: number;
  /** Rounds for which the design has stayed the same. */
  steady: number;
  /** Rounds in which the model saw no way into the bands. */
  stuck: number;
  /** How far the probes go. It grows while the model sees no way into the bands. */
  reach: number;
  /** The design in hand. */
  genome: G;
  /** Keys of whole designs: those whose trials failed, and without noise all that were played. */
  banned: number[];
  played: number[];
  /** Without noise: the edits that it has tried to do without. The last is barred now. */
  barred: number[];
  /** The baseline's fresh trials. */
  shipped?: Tally;
  /** Without noise: the best that was played. */
  best?: Tried<G>;
  /** Under noise, once the rounds are over: the trials of the confirmation, by case. */
  confirmation?: number[];
  /** For later calls. */
  tried: Tried<G>[];
}

/** The trials that the search may still spend. */
export const leftOf = <G>({ plan }: PatchSetup<G>, { ledger }: PatchState<G>): number =>
  plan.budget - plan.confirm - ledger.spent;

/**
 * How far a tally lies outside the bands, in their widths, with so many standard `errors` added to each. Infinite
 * where it cannot be judged.
 */
export function missOf<G>(setup: PatchSetup<G>, tally: Tally, errors = 0): number {
  if (isUnsound(setup, tally)) return Infinity;
  return setup.bands.reduce((miss, { aim }) => {
    const moments = momentsOf(tally, aim);
    if (!moments) return Infinity;
    const gap = gapTo(statisticOf(moments, aim.of), aim.low, aim.high);
    const standardError = (errors * noiseOf(moments, aim.of)) / Math.sqrt(moments.n);
    return miss + (aim.weight * Math.max(0, gap + standardError)) / widthOf(aim);
  }, 0);
}

export interface Modelling<G> {
  /** The design in hand, under a model of every trial so far. */
  refit(state: PatchState<G>): Draft;
  /** Moves to the model's fewest edits. As `lateness` goes from 0 to 1, it grows warier of untried values. */
  choose(state: PatchState<G>, lateness: number, rng: Rng): { draft: Draft; isStuck: boolean };
}

const MOST_REACH = 27;

export function modellingOf<G>(setup: PatchSetup<G>): Modelling<G> {
  const { editables } = setup;
  const fitter = fitterOf(setup);

  function refit(state: PatchState<G>, optimism = 0): Draft {
    const design = editables.designOf(state.genome);
    state.fit = fitter(state.evidence, state.ledger.metrics, design, state.fit);
    return draftOf(setup, state.fit, design, optimism);
  }

  function choose(state: PatchState<G>, lateness: number, rng: Rng): ReturnType<Modelling<G>['choose']> {
    const optimism = Math.max(0, 1 - lateness / 0.4);
    const [draft, barred] = [refit(state, optimism), state.barred.at(-1)];
    const design = fewestEdits(editables, draft, {
      trust: (lateness < 0.55 ? 1 : 0.3) * state.reach,
      loyalty: 0.4 * lateness * lateness,
      isBanned: (one) =>
        (barred !== undefined && one[barred].cost > 0) ||
        (state.banned.length > 0 && state.banned.includes(keyOfDesign(one))),
      rng,
    });
    const genome = editables.genomeOf(design);
    const isStuck = draft.risks.some(
      (risk, band) => outside(risk, draft.latentOf(band)) > risk.standardError + risk.benefit,
    );
    state.steady = sameJson(genome, state.genome) ? state.steady + 1 : 0;
    state.stuck += Number(isStuck);
    state.reach = isStuck ? Math.min(MOST_REACH, 3 * state.reach) : 1;
    state.genome = genome;
    return { draft, isStuck };
  }
  return { refit, choose };
}
