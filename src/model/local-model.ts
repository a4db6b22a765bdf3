// A local model of how each response follows the coordinates, fitted to probes around a centre.
import { square, sum } from '../numeric/math.ts';
import { fitLinear, fitLogistic, type Row } from './regression.ts';
import type { Reading, Response } from './response.ts';

export interface Probe {
  at: number[];
  readings: Reading[];
}

/** The probes around one centre. */
export interface ProbeSet {
  centre: number[];
  probes: Probe[];
}

/** Slopes are per whole coordinate. */
export interface Model {
  responses: Response[];
  /** The probes' distance from the centre, for each coordinate. */
  radii: number[];
  /** By response. */
  latents: number[];
  slopes: number[][];
  errors: number[][];
  /** What is to be lowered, by coordinate: `slope * move + bend * move² + kink * |at - anchor|`. */
  cost?: { slopes: number[]; bends: number[]; kinks: number[]; variance: number };
  /** The baseline's coordinates. A metric such as "change" has a corner there, which no slope can follow. */
  anchor?: number[];
}

export function fitModel(
  probeSets: readonly ProbeSet[],
  centre: readonly number[],
  frame: Pick<Model, 'responses' | 'radii' | 'anchor'>,
): Model {
  const { responses, radii, anchor } = frame;
  const size = radii.length;
  const scaled = (at: readonly number[]): number[] => at.map((x, i) => (x - centre[i]) / radii[i]);
  const probes = probeSets.flatMap((probeSet) => {
    const trust = 1 / square(1 + sum(scaled(probeSet.centre).map(square)) / size);
    return probeSet.probes.map((probe) => ({ ...probe, trust, features: [1, ...scaled(probe.at)] }));
  });
  const rowsFor = (a: number, featuresOf: (probe: (typeof probes)[number]) => number[]): Row[] =>
    probes.flatMap((probe) => {
      const reading = probe.readings[a];
      return reading
        ? [{ features: featuresOf(probe), value: reading.value, trials: reading.n, trust: probe.trust }]
        : [];
    });
  const perCoordinate = (values: readonly number[], block = 0): number[] =>
    radii.map((radius, i) => values[1 + block * size + i] / radius);

  const model: Model = { responses, radii, anchor, latents: [], slopes: [], errors: [] };
  const none = radii.map(() => 0);
  responses.forEach(({ isShare, pull }, a) => {
    const curved = ({ features, at }: (typeof probes)[number]): number[] => [
      ...features,
      ...features.slice(1).map((move) => square(move) / 2),
      ...(anchor?.map((x, i) => (Math.abs(at[i] - x) - Math.abs(centre[i] - x)) / radii[i]) ?? []),
    ];
    const rows = rowsFor(a, pull ? curved : (probe) => probe.features);
    const { coefficients, errors } = (isShare ? fitLogistic : fitLinear)(
      rows,
      1 + size * (pull ? (anchor ? 3 : 2) : 1),
    );
    model.latents.push(coefficients[0]);
    model.slopes.push(pull ? none : perCoordinate(coefficients));
    model.errors.push(pull ? none : perCoordinate(errors));
    if (!pull) return;

    const cost = (model.cost ??= { slopes: [...none], bends: [...none], kinks: [...none], variance: 0 });
    const costs = coefficients.map((value) => -pull * value);
    perCoordinate(costs).forEach((slope, i) => (cost.slopes[i] += slope));
    perCoordinate(costs, 1).forEach((bend, i) => (cost.bends[i] += bend / radii[i] / 2));
    if (anchor) perCoordinate(costs, 2).forEach((kink, i) => (cost.kinks[i] += kink));
    cost.variance += square(pull) * sum(errors.slice(1, 1 + size).map(square));
  });
  return model;
}

/** How far the probes move a response. */
export const reachOf = ({ radii }: Model, slopes: readonly number[]): number =>
  Math.sqrt(sum(slopes.map((slope, i) => square(slope * radii[i]))));
