// What a finished patch says of itself: which goals each edit is for, and what keeps any out of its band.

import type { Posterior } from '../../model/likelihoods.ts';
import { withAmbient } from '../../numeric/ambient.ts';
import { createRng } from '../../numeric/rng.ts';
import { isBand, type Aim } from '../../problem/aims.ts';
import { isUnsound, valueOf } from '../../trials/tally.ts';
import { exactObstaclesOf } from '../evolve/exact-obstacles.ts';
import { latentBandsOf } from '../model/criteria.ts';
import { obstaclesOf, type Obstacle } from '../model/obstacles.ts';
import { gapTo } from '../score.ts';
import { editsIn } from './editables/editables.ts';
import { takenBack } from './moves.ts';
import type { PatchState } from './procedure.ts';
import { outside, risksOf } from './risks.ts';
import type { PatchSetup } from './setup.ts';

/** What would happen if one edit alone were taken back. Each list has the worst first. */
export interface TakeBack {
  /** The rules do not allow it, or the trials then fail. */
  refusal?: 'rules' | 'failures';
  /** Goals that are shown to leave their bands, and those that are outside already and would be further out. */
  breaks: Aim[];
  worsens: Aim[];
  /** Goals that would come nearer to an edge, or may pass it. */
  endangers: Aim[];
}

/** In standard errors: a goal lies this far outside its band in fewer than one design of 40 that meets it. */
const SHOWN = 2;

/** The `aims` of the obstacles are indexes among the bands. */
export function findingsOf<G>(
  setup: PatchSetup<G>,
  { model, genome, played, tried }: PatchState<G>,
): { takeBacks: TakeBack[]; obstacles(): Obstacle[] } {
  const banded = { ...setup, aims: setup.aims.filter(isBand) };
  const fit = model.fit(2, genome);
  const risks = risksOf(setup, fit.responses, latentBandsOf(fit.responses));
  /** Without noise, a design that was played is taken as it played. */
  function posteriorsOf(one: G): Posterior[] {
    const tally = played.get(JSON.stringify(one));
    return fit.predict(one).posteriors.map((posterior, at) => {
      const { aim, scale } = fit.responses[at];
      return tally && aim.column >= 0 ? { latent: scale.latentOf(valueOf(tally, aim)), variance: 0 } : posterior;
    });
  }

  const [design, now] = [setup.editables.designOf(genome), posteriorsOf(genome)];
  const takeBacks = editsIn(design).map((edit): TakeBack => {
    const without = takenBack(setup, design, edit);
    if (without === undefined) return { refusal: 'rules', breaks: [], worsens: [], endangers: [] };
    const [then, tally] = [posteriorsOf(without), played.get(JSON.stringify(without))];
    const worse = risks
      .map((risk) => {
        // A goal whose metric never comes is not met.
        const [was, gap] = [now, then].map(({ [risk.at]: { latent } }) =>
          Number.isNaN(latent) ? Infinity : outside(risk, latent),
        );
        const isShown = gap - Math.max(0, was) > SHOWN * Math.sqrt(then[risk.at].variance);
        return {
          aim: fit.responses[risk.at].aim,
          isShown,
          wasOutside: was > 0,
          gap: gap / risk.standardError,
          rise: (gap - was) / risk.standardError,
        };
      })
      .filter(({ rise }) => rise > (setup.deterministic ? 0 : 0.5))
      .sort((a, b) => b.gap - a.gap);
    const aimsOf = (isWanted: (one: (typeof worse)[0]) => boolean): Aim[] =>
      worse.filter((one) => one.aim.column >= 0 && isWanted(one)).map(({ aim }) => aim);
    const isFailing = tally ? isUnsound(setup, tally) : worse.some(({ aim, isShown }) => aim.column < 0 && isShown);
    return {
      ...(isFailing && { refusal: 'failures' }),
      breaks: aimsOf(({ isShown, wasOutside }) => isShown && !wasOutside),
      worsens: aimsOf(({ isShown, wasOutside }) => isShown && wasOutside),
      endangers: aimsOf(({ isShown, wasOutside }) => !isShown && !wasOutside),
    };
  });

  function obstacles(): Obstacle[] {
    const tally = played.get(JSON.stringify(genome));
    if (!tally) return withAmbient(createRng('advice'), () => obstaclesOf(banded, fit, genome, model.points));
    const misses = [...banded.aims.entries()].flatMap(([at, aim]) =>
      gapTo(valueOf(tally, aim), aim.low, aim.high) > 0 ? at : [],
    );
    return misses.length > 0 ? exactObstaclesOf(banded, { genome, tally }, tried, misses).obstacles : [];
  }
  return { takeBacks, obstacles };
}
