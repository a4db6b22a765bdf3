// CMA-ES with restarts, on a genome's coordinates. It polishes a best genome that another search found; otherwise each
// restart doubles its population. Where the traits interact, a restart is wide: it takes the largest population that
// the budget can bring to an end, which follows the overall slope and passes over local optima.
//
// The portfolio uses it for genomes with 1 to 200 numbers.
//
// Source: IPOP-CMA-ES, by Auger and Hansen (2005); mirrored sampling, by Brockhoff and others (2010).
import { readCoordinates } from '../../../genome/coordinates.ts';
import { clamp, mean, square, sum } from '../../../numeric/math.ts';
import { movedTo, movedToward, positionOf } from '../constrained-move.ts';
import { FAILED } from '../../score.ts';
import type { Setup } from '../../setup.ts';
import type { SubSearch } from './sub-search.ts';
import { sampleCma, spreadOf, startCma, updateCma, usualOffspring, type Cma } from './cma.ts';

interface State<G> {
  /** Gives the traits that are no coordinates. */
  genome: G;
  cma: Cma;
  offspring: number;
  isWide?: boolean;
  /** Below this spread, nothing new is sampled. */
  finest: number;
  points: number[][];
  /** The best score of each recent step. */
  recent: number[];
  /** The best score of this start, and the step that gave it. Kept only without noise. */
  peak?: { score: number; step: number };
}

export const MOST_CMA_COORDINATES = 200;

const MARGIN = 0.05;

/** The steps that a wide start is planned for, per root of the coordinates. It usually ends in three quarters of them. */
const WIDE_STEPS = 40;

/** At the usual pace, a large population fits the covariance to the local optima that its last few steps happened on. */
const WIDE_PACE = 0.2;

/** Below this spread a wide start has chosen its optimum, and a small population reaches that in fewer trials. */
const NARROW = 0.002;

/**
 * Folds the line into [0, 1], turning in a parabola at each end, as pycma's bound transformation does. A best value on
 * a bound is then a smooth optimum. Clamping would leave a flat stretch outside, where the mean gets lost.
 */
function inside(x: number): number {
  const period = 2 + 4 * MARGIN;
  const turned = Math.abs(x + MARGIN - period * Math.round((x + MARGIN) / period));
  const edge = Math.min(turned, period / 2 - turned);
  if (edge >= 2 * MARGIN) return turned - MARGIN;
  const gap = edge < 1e-6 ? 0 : square(edge) / (4 * MARGIN);
  return edge === turned ? gap : 1 - gap;
}

const unfolded = (at: number): number =>
  at > 1 - MARGIN ? 1 - unfolded(1 - at) : at < MARGIN ? Math.sqrt(4 * MARGIN * at) - MARGIN : at;

export function cmaRestarts<G>(setup: Setup<G>, size?: number): SubSearch<G, State<G>> {
  return {
    name: 'cma-es',
    start({ leaders, starts, isBehind, traitsInteract, left, rng }) {
      const { genome } = leaders[0];
      const coordinates = readCoordinates(setup.kind, genome);
      const centre = coordinates.map((coordinate) => coordinate.at);
      const others = leaders
        .map((member) => positionOf(setup, member.genome))
        .filter((at) => at.length === centre.length);
      const scatter = Math.sqrt(mean(others.map((at) => sum(at.map((x, i) => square(x - centre[i]))) / centre.length)));
      const spacing = Math.min(...coordinates.map((coordinate) => coordinate.spacing));
      const isAfresh = starts > 0 && !isBehind;
      const usual = usualOffspring(centre.length);
      const isWide = isAfresh && traitsInteract;
      const [steps, doublings] = isWide ? [WIDE_STEPS * Math.sqrt(centre.length), starts + 3] : [100, starts];
      const large = clamp(Math.floor(left / steps), usual, usual << Math.min(doublings, 6));
      return {
        genome,
        isWide,
        cma: isAfresh
          ? startCma(
              centre.map(() => 0.1 + 0.8 * rng.float()),
              0.25,
            )
          : startCma(centre.map(unfolded), clamp(starts > 0 ? scatter / 10 : scatter, Math.max(spacing, 1e-4), 0.2)),
        offspring: size ?? (isAfresh ? large : usual),
        finest: Math.max(spacing / 6, 1e-14),
        points: [],
        recent: [],
      };
    },

    ask(state, rng) {
      state.points = [];
      return Array.from({ length: state.offspring }, (_, i) => {
        for (let attempt = 1; ; attempt++) {
          // Opposite pairs cancel much of the chance in the mean's move, so a wide start ends in fewer steps.
          const isMirrored = state.isWide && i % 2 === 1 && attempt === 1;
          const point = isMirrored
            ? state.cma.mean.map((x, k) => 2 * x - state.points[i - 1][k])
            : sampleCma(state.cma, rng);
          const to = point.map(inside);
          const genome =
            attempt < 30 ? movedTo(setup, state.genome, to, rng) : movedToward(setup, state.genome, to, rng);
          if (genome === undefined) continue;
          state.points.push(attempt < 30 ? point : positionOf(setup, genome).map(unfolded));
          return genome;
        }
      });
    },

    tell(state, tried) {
      const order = [...tried.keys()].sort((a, b) => Math.sign(tried[b].score / 2 - tried[a].score / 2));
      const best = tried[order[0]];
      if (best.score > FAILED) state.genome = best.genome;
      if (tried.length > 1)
        updateCma(
          state.cma,
          order.map((i) => state.points[i]),
          state.isWide ? WIDE_PACE : 1,
        );
      state.recent = [...state.recent, best.score].slice(
        -10 - Math.ceil((30 * state.cma.mean.length) / state.offspring),
      );
      state.points = [];
      if (setup.deterministic && best.score > (state.peak?.score ?? -Infinity))
        state.peak = { score: best.score, step: state.cma.steps };
      if (state.isWide && spreadOf(state.cma) < NARROW) {
        const usual = usualOffspring(state.cma.mean.length);
        state.offspring = Math.max(usual, Math.floor(0.7 * state.offspring));
        state.isWide = state.offspring > usual;
      }
      return tried;
    },

    isSpent({ cma, recent, finest, peak, isWide }) {
      const [least, most] = [Math.min(...recent), Math.max(...recent)];
      const isFlat = cma.steps > recent.length && most - least <= 1e-9 * Math.abs(most);
      // Among many small optima, the spread may neither shrink nor grow for the rest of the budget.
      const isStalled = !isWide && peak !== undefined && cma.steps - peak.step > 2 * recent.length;
      return isFlat || isStalled || !(spreadOf(cma) > finest && spreadOf(cma) < 10);
    },
  };
}
