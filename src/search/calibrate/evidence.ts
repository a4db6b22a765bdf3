// What a calibration goes by: the designs that people played, and what the simulator gave on them.

/** A design that people played. By metric, it has their games and the mean of those. */
export interface Row<G> {
  genome: G;
  observed: Map<string, { players: number; mean: number }>;
}

/** One metric of one design, as people and the simulator played it. */
export interface Played<G> {
  genome: G;
  /** Their games, and the mean of those. */
  players: number;
  observed: number;
  /** `sd` is that of one trial, and 0 without noise. */
  bot: { mean: number; sd: number; trials: number };
}

/** One metric's rows. Each side has its own scale, since a bot may count moves where people take minutes. */
export interface Evidence<G> {
  metric: string;
  /** The simulator gives true or false, or 1 or 0. */
  isBinary: boolean;
  links: [bot: LinkName, players: LinkName];
  rows: Played<G>[];
}

export type LinkName = 'share' | 'size' | 'plain';
