// Fits a patch's model: for each response a regression on the edits, of log-odds for a share. A reading counts for less
// the further it lies from the design in hand, so the model is truest there.
import { fitLinked, type Regression } from '../../../model/linked-regressions.ts';
import { clamp, dot, logistic, square, sum } from '../../../numeric/math.ts';
import { widthOf } from '../../../problem/aims.ts';
import type { Metric } from '../../../trials/ledger.ts';
import type { Design } from '../editables/editables.ts';
import type { PatchSetup, Response } from '../setup.ts';
import { FIRST_FEATURE, structureOf, type Priors } from './priors.ts';
import type { Evidence, Reading } from './readings.ts';

/** How a response's values become latent values: a share as its log-odds, and a number as so many `unit`s from `origin`. */
export interface Scale {
  isShare: boolean;
  /** `origin` and `unit` come from readings. The weights are in these units, so from then on they stay. */
  isFixed?: boolean;
  origin: number;
  unit: number;
  /** For a number: the variance of its latent value after one trial in each of its cases. */
  variance: number;
}

export interface Fit {
  /** By response. */
  scales: Scale[];
  weights: number[][];
  priors: Priors;
}

/** The share of an effect by which the model may be wrong. */
const MISFIT = 0.08;

/** `otherness` is how far its game may be from this call's. */
export function rowOf(design: Design, { touched }: Response, otherness = 0): Float64Array {
  const row = [1, otherness];
  for (const at of touched) row.push(...design[at].features);
  return Float64Array.from(row);
}

function scaleOf(readings: readonly Reading[], width: number, isShare: boolean, last: Scale | undefined): Scale {
  if (isShare || readings.length === 0) return { isShare, origin: 0, unit: 1, variance: 0 };
  const own = readings.filter(({ isEarlier }) => !isEarlier);
  const { value: origin } = own[0] ?? readings[0];
  const gaps = readings
    .map(({ value }) => Math.abs(value - origin))
    .filter(Boolean)
    .sort((a, b) => a - b);
  const kept = last?.isFixed ? last : undefined;
  const unit = kept?.unit ?? Math.max(gaps[gaps.length >> 1] ?? 0, width / 100);
  const freedom = sum(readings.map(({ n }) => n - 1));
  const variance =
    freedom > 0 ? sum(readings.map((one) => ((one.n - 1) * one.variance * one.trials) / one.n)) / freedom : 0;
  return { isShare, isFixed: true, origin: kept?.origin ?? origin, unit, variance: variance / square(unit) };
}

/** One step of iteratively reweighted least squares, from these weights. */
function linearized(
  readings: readonly Reading[],
  rows: readonly Float64Array[],
  centre: Float64Array,
  weights: readonly number[],
  { isShare, origin, unit, variance }: Scale,
): Pick<Regression, 'targets' | 'precisions'> {
  const [targets, precisions] = [[] as number[], [] as number[]];
  readings.forEach(({ value, n, trials, isEarlier }, at) => {
    const row = rows[at];
    let distance = 0;
    for (let j = FIRST_FEATURE; j < row.length; j++)
      distance += (square(weights[j]) + 0.02) * square(row[j] - centre[j]);
    const misfit = square(MISFIT) * (distance + square(distance) / 4 + (isEarlier ? 1 : 0)) + 1e-9;
    if (!isShare) {
      targets.push(clamp((value - origin) / unit, -1e6, 1e6));
      return void precisions.push(1 / (variance / trials + misfit));
    }
    const latent = dot(row, weights);
    const share = logistic(latent);
    const slope = Math.max(share * (1 - share), 0.002);
    targets.push(latent + (value - share) / Math.max(slope, Math.abs(value - share) / 3));
    precisions.push(1 / (1 / (n * slope) + misfit));
  });
  return { targets, precisions };
}

export type Fitter<G> = (evidence: Evidence<G>, metrics: readonly Metric[], centre: Design, last?: Fit) => Fit;

/** For the evidence of one run. */
export function fitterOf<G>(setup: PatchSetup<G>): Fitter<G> {
  const { responses, bands, editables, deterministic, earlier } = setup;
  const structure = structureOf(setup);
  const widths = new Map(bands.flatMap(({ aim, terms }) => terms.map(({ response }) => [response, widthOf(aim)])));
  const otherness = earlier?.hasOtherParams ? 4 : 1;
  // Evidence only grows, so these are made once for each genome and reading.
  const designs: Design[] = [];
  const rows = responses.map((): Float64Array[] => []);

  return (evidence, metrics, centre, last) => {
    for (const genome of evidence.genomes.slice(designs.length)) designs.push(editables.designOf(genome));
    const { readings } = evidence;
    const scales = responses.map(({ where }, at) => {
      const isShare = !deterministic && where.of === 'mean' && !metrics[where.column].numeric;
      return scaleOf(readings[at], widths.get(at)!, isShare, last?.scales[at]);
    });
    responses.forEach((response, at) => {
      for (const { genomeAt, isEarlier } of readings[at].slice(rows[at].length))
        rows[at].push(rowOf(designs[genomeAt], response, isEarlier ? otherness : 0));
    });
    const centres = responses.map((response) => rowOf(centre, response));
    let priors = last?.priors ?? structure.first();
    let weights = last?.weights ?? priors.own.map((own) => own.map(() => 0));
    for (let steps = last ? 2 : 7; steps > 0; steps--) {
      const regressions = responses.map((_, at) => ({
        ...linearized(readings[at], rows[at], centres[at], weights[at], scales[at]),
        rows: rows[at],
        priors: priors.own[at],
        links: structure.links?.[at],
      }));
      const fitted = fitLinked(regressions, priors.shared);
      weights = fitted.map((one) => one.weights);
      // The priors wait until the weights have left their start.
      if (steps <= 4) priors = structure.after(priors, fitted);
    }
    return { scales, weights, priors };
  };
}
