// Each aim as a response that is nearly linear in the coordinates: log-odds for a share, its own units for anything
// else.

export interface Response {
  isShare: boolean;
  /** Above zero for a band. */
  weight: number;
  /** For a maximize or minimize: its weight, negative if less is better. */
  pull: number;
  /** Where to aim. */
  low: number;
  high: number;
  /** How far past that the band ends. */
  unit: number;
  /** The standard deviation of one trial. */
  noise: number;
}

/** An aim's statistic in its own units, and the trials behind it. Null where no trial measured it. */
export type Reading = { value: number; n: number } | null;

/** How far a latent value is from where a band aims, in units: below 1 it is inside the band. Negative if too low. */
export const excess = ({ low, high, unit }: Response, latent: number): number =>
  (latent < low ? latent - low : latent > high ? latent - high : 0) / unit;

/** The weighted sum of squared excesses. */
export function lossOf(responses: readonly Response[], latents: readonly number[]): number {
  return responses.reduce((loss, response, a) => {
    const gap = response.weight > 0 ? excess(response, latents[a]) : 0;
    return loss + response.weight * gap * gap;
  }, 0);
}

/** What is known of a latent value. */
export interface Posterior {
  latent: number;
  variance: number;
}
