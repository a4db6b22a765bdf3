// A design under a patch's model: what each band is expected to be, and what one more change would cost or save. A
// change looks only at the responses that it touches.
import { dot, logistic, logit, sum } from '../../../numeric/math.ts';
import type { Option } from '../editables/editable.ts';
import type { Design } from '../editables/editables.ts';
import type { PatchSetup } from '../setup.ts';
import { rowOf, type Fit } from './fit.ts';
import { FIRST_FEATURE } from './priors.ts';
import { risksOf, type Risk } from './risks.ts';

export interface Draft {
  risks: readonly Risk[];
  design(): Design;
  /** Of its edits and its bands' risks. */
  cost(): number;
  latentOf(band: number): number;
  /** What the cost would rise by. */
  costOfChange(editable: number, option: Option): number;
  /** Changes it, as far as it differs. */
  moveTo(design: Design): void;
  /** How many responses it has worked out so far, which stands for its time. */
  work(): number;
}

export function draftOf<G>(setup: PatchSetup<G>, fit: Fit, start: Design, optimism = 0): Draft {
  const { responses, bands, editables } = setup;
  const risks = risksOf(setup, fit, optimism);
  const touches = editables.all.map((): { response: number; weights: number[] }[] => []);
  responses.forEach(({ touched }, response) => {
    let from = FIRST_FEATURE;
    for (const at of touched)
      touches[at].push({
        response,
        weights: fit.weights[response].slice(from, (from += editables.all[at].names.length)),
      });
  });
  // A band of one response takes its latent value. One of several takes the mean of their shares.
  const parts = responses.map((): { band: number; sign: number; isMean: boolean }[] => []);
  bands.forEach(({ terms }, band) => {
    for (const { response, flipped } of terms)
      parts[response].push({ band, sign: flipped ? -1 : 1, isMean: terms.length > 1 });
  });
  const sizes = bands.map(({ terms }) => terms.length);
  const latentFrom = (band: number, total: number): number =>
    sizes[band] > 1 ? logit(0.5 + (0.999999 * total) / sizes[band]) : total;

  const design = [...start];
  const latents = Float64Array.from(responses, (response, at) => dot(rowOf(design, response), fit.weights[at]));
  const shares = latents.map(logistic);
  const totals = new Float64Array(bands.length);
  parts.forEach((own, at) => {
    for (const { band, sign, isMean } of own) totals[band] += sign * (isMean ? shares[at] - 0.5 : latents[at]);
  });
  const costs = totals.map((total, band) => risks[band].costAt(latentFrom(band, total)));
  const [shifts, isShifted, shifted] = [
    new Float64Array(bands.length),
    new Uint8Array(bands.length),
    new Int32Array(bands.length),
  ];
  let work = 0;

  function change(at: number, option: Option, isKept: boolean): number {
    const [was, now] = [design[at].features, option.features];
    let count = 0;
    for (const { response, weights } of touches[at]) {
      let step = 0;
      for (let j = 0; j < weights.length; j++) step += weights[j] * (now[j] - was[j]);
      let share = NaN;
      for (const { band, sign, isMean } of parts[response]) {
        if (isMean && Number.isNaN(share)) share = logistic(latents[response] + step);
        if (!isShifted[band]) shifts[(shifted[count++] = band)] = 0;
        isShifted[band] = 1;
        shifts[band] += sign * (isMean ? share - shares[response] : step);
      }
      if (!isKept) continue;
      latents[response] += step;
      shares[response] = share;
    }
    work += touches[at].length + 1;
    let rise = option.cost - design[at].cost;
    for (let i = 0; i < count; i++) {
      const band = shifted[i];
      isShifted[band] = 0;
      const cost = risks[band].costAt(latentFrom(band, totals[band] + shifts[band]));
      rise += cost - costs[band];
      if (!isKept) continue;
      totals[band] += shifts[band];
      costs[band] = cost;
    }
    if (isKept) design[at] = option;
    return rise;
  }

  return {
    risks,
    design: () => [...design],
    cost: () => sum(costs) + sum(design.map(({ cost }) => cost)),
    latentOf: (band) => latentFrom(band, totals[band]),
    costOfChange: (at, option) => change(at, option, false),
    moveTo: (wanted) => wanted.forEach((option, at) => option === design[at] || change(at, option, true)),
    work: () => work,
  };
}
