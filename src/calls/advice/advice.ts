// What advice is, and that which several calls give. The other files here word each call's own.

/** Why a result is not as wanted, and what to do next. */
export interface Advice {
  /**
   * bound: these traits press against their ranges. budget: it was still improving, or cannot confirm; the text says
   * how many trials would. conflict: these goals pull against each other. baseline: nothing found beats it. tail: too
   * few or too skewed values to trust an interval. flat: no trait was seen to move this metric. Of a playtest,
   * strong and useless: this card is; seat: the seats are uneven; skill: it was not seen to pay. Of a calibration and its
   * problem, calibration: what the players' data cannot tell, and what to playtest; outside: these traits lie outside,
   * or at the end of, what people played. More kinds may come.
   */
  kind:
    | 'bound'
    | 'budget'
    | 'conflict'
    | 'baseline'
    | 'tail'
    | 'flat'
    | 'strong'
    | 'useless'
    | 'seat'
    | 'skill'
    | 'calibration'
    | 'outside';
  text: string;
  traits?: string[];
}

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
