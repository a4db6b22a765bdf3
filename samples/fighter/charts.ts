// The notebook's Vega-Lite charts.
import { curveAt, type Curve, type Estimate } from 'ga-run';
import type { Brain } from './brain.ts';

/** A mean and its interval for each generation, the first being 1, with a rule at the level of an even match. */
export function byGeneration(estimates: readonly Estimate[], title: string, even: number, format: string): object {
  const x = { field: 'generation', type: 'quantitative', title: 'Generation', scale: { zero: false } };
  const y = { type: 'quantitative', title, scale: { zero: false }, axis: { format } };
  return {
    width: 720,
    height: 160,
    data: { values: estimates.map((estimate, i) => ({ generation: i + 1, ...estimate })) },
    layer: [
      { mark: { type: 'errorband', opacity: 0.2 }, encoding: { x, y: { ...y, field: 'low' }, y2: { field: 'high' } } },
      { mark: { type: 'line', point: true, tooltip: true }, encoding: { x, y: { ...y, field: 'mean' } } },
      { data: { values: [{}] }, mark: { type: 'rule', strokeDash: [4, 4] }, encoding: { y: { datum: even } } },
    ],
  };
}

const STEPS = 50;

/** A panel for each curve, with a line for each of the named brains. */
export function curvesOf(brains: Record<string, Brain>): object {
  const values = Object.entries(brains).flatMap(([fighter, brain]) =>
    Object.entries(brain).flatMap(([action, curves]) =>
      Object.entries<Curve>(curves).flatMap(([sense, curve]) =>
        Array.from({ length: STEPS + 1 }, (_, i) => ({
          fighter,
          curve: `${action}: ${sense}`,
          x: i / STEPS,
          utility: curveAt(curve, i / STEPS),
        })),
      ),
    ),
  );
  const axis = { type: 'quantitative', title: null, scale: { domain: [0, 1] }, axis: { values: [0, 0.5, 1] } };
  return {
    width: 130,
    height: 90,
    data: { values },
    mark: 'line',
    encoding: {
      facet: { field: 'curve', columns: 5, sort: null, title: null },
      x: { ...axis, field: 'x' },
      y: { ...axis, field: 'utility' },
      color: { field: 'fighter', sort: null, title: null, legend: { orient: 'top' } },
    },
  };
}
