// Three ways to rate a genome by a model's beliefs. Lower is better.
import { excess, type Belief, type Response } from '../../../model/response.ts';
import { ln, square, sum } from '../../../numeric/math.ts';
import type { Forecast } from './forecast.ts';

export type Criterion = (beliefs: readonly Belief[]) => number;

/**
 * What a gain of one level in an objective is worth, in squared units of a band. While the search climbs it may lean
 * on the bands' edges; at the end the bands come first.
 */
const PRICE = { climbing: 1, ending: 0.2 };

/** The expected squared excess, by three points. */
function expectedMiss(response: Response, level: number, variance: number): number {
  const reach = Math.sqrt(3 * variance);
  const [below, above] = [excess(response, level - reach), excess(response, level + reach)];
  return (response.weight * (square(below) + 4 * square(excess(response, level)) + square(above))) / 6;
}

/** Objectives add up in their own units, which this turns into levels. `hope` is in standard errors. */
function costOf<G>({ responses, scales, isSmooth }: Forecast<G>, beliefs: readonly Belief[], hope: number): number {
  const price = PRICE[isSmooth ? 'climbing' : 'ending'];
  const objectives = [...responses.keys()].filter((a) => responses[a].pull !== 0);
  const hoped = (a: number): number =>
    beliefs[a].level + Math.sign(responses[a].pull) * hope * Math.sqrt(beliefs[a].variance);
  if (objectives.length < 2) return -price * sum(objectives.map((a) => Math.sign(responses[a].pull) * hoped(a)));
  const span = sum(objectives.map((a) => Math.abs(responses[a].pull) * (scales[a].valueOf(1) - scales[a].valueOf(0))));
  return (-price * sum(objectives.map((a) => responses[a].pull * scales[a].valueOf(hoped(a))))) / span;
}

/** The miss to expect if the search ended now. */
export const missNow =
  <G>(forecast: Forecast<G>): Criterion =>
  (beliefs) =>
    sum(forecast.responses.map((response, a) => expectedMiss(response, beliefs[a].level, beliefs[a].variance))) +
    costOf(forecast, beliefs, -0.5);

export interface Outlook {
  /** More trials of the genome. */
  trials: number;
  /** How much better than its estimate it may turn out, in standard errors. */
  hope: number;
  /** The share of the doubt that those trials would end which counts against it all the same. */
  caution: number;
}

/** The miss to hope for, once the genome has been tried further. */
export const missAfter =
  <G>(forecast: Forecast<G>, { trials, hope, caution }: Outlook): Criterion =>
  (beliefs) =>
    sum(
      forecast.responses.map((response, a) => {
        const { level, variance } = beliefs[a];
        const after = 1 / (1 / variance + (trials * forecast.given[a]) / (square(response.noise) + 1e-9));
        const gap = excess(response, level) * response.unit;
        const hoped = level - Math.sign(gap) * Math.min(Math.abs(gap), hope * Math.sqrt(Math.max(0, variance - after)));
        return expectedMiss(response, hoped, after + caution * (variance - after));
      }),
    ) + costOf(forecast, beliefs, hope);

/** How unlikely it is that a trial of the genome looks like one of a genome that meets the bands. */
export const surprise =
  <G>(forecast: Forecast<G>): Criterion =>
  (beliefs) =>
    sum(
      forecast.responses.map((response, a) => {
        if (response.weight === 0) return 0;
        const spread = beliefs[a].variance + square(response.unit) + square(response.noise) / 8;
        return (square(excess(response, beliefs[a].level) * response.unit) / spread + ln(spread) / 2) / 2;
      }),
    ) + costOf(forecast, beliefs, 1.5);
