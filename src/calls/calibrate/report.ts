// What `calibrate` returns, and what it reports for its chart and its record.
import type { Problem } from '../../problem/problem.ts';
import type { Evidence } from '../../search/calibrate/evidence.ts';
import type { Advice } from '../advice/advice.ts';
import type { About } from '../report.ts';

/** What `calibrate` found. */
export interface Calibration<G, P, M> {
  name: string;
  /** For `evolve`, `patch`, `measure` and `check`. Its intervals include what the data leave unknown, so more trials
   *  cannot shrink them to nothing. A search stays within the data's range of each trait, and a genome outside it is
   *  never 'met'. */
  problem: Problem<G, P, M>;
  /** With those of `fit` as they were fitted. */
  params: P;
  /** For each observed metric, in its own units: the mean `error` of rows that were predicted while left out, the same
   *  for the `uncalibrated` simulator, and as `margin` the narrowest `within` that could be met. */
  metrics: Record<string, { error: number; uncalibrated: number; margin: number }>;
  advice: Advice[];
  trials: number;
  digest: string;
  /** How often a simulator crashed and was started again, if one did. */
  restarts?: number;
}

/** All that the players' problem is made from, for one metric. */
export interface Fitted<G = unknown> extends Evidence<G> {
  /** Half of a new design's interval, on the players' latent scale. */
  reach: number;
  /** By row: the bare simulator's figure, and the players' as the other rows predict it. */
  points: { bare: number; mean: number; low: number; high: number }[];
  /** The value that `margin` is about. */
  level: number;
}

/** A calibration as plain data, which every thread gets and makes the problem of. */
export type Calibrated<G = unknown> = Omit<Calibration<G, object, unknown>, 'problem'> & {
  fitted: Fitted<G>[];
  /** The design that is most useful to playtest. */
  next?: G;
};

export interface CalibrateReport extends About {
  kind: 'calibrate';
  settings: { seed: number; budget: number; fit?: Record<string, [number, number]> };
  /** Absent while it runs. */
  result?: Omit<Calibrated, 'name' | 'restarts'>;
}
