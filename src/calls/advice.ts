// The advice that several calls give.
import type { Advice } from './evolve/report.ts';

export const ALREADY_MET: Advice = {
  kind: 'baseline',
  text: 'The baseline already meets every goal, so nothing has to change.',
};

export const tailAdvice = (warnings: readonly string[]): Advice[] => warnings.map((text) => ({ kind: 'tail', text }));

/** To two digits. */
export function roundedUp(trials: number): number {
  const unit = Number(`1e${Math.max(0, String(Math.ceil(trials)).length - 2)}`);
  return unit * Math.ceil(trials / unit);
}
