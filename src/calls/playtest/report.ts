// What `playtest` returns, and what it reports for its answers, its charts and its record.
import type { Estimate } from '../../estimates/estimate.ts';
import type { Figures, Findings } from '../../search/playtest/procedure.ts';
import type { Advice } from '../advice/advice.ts';
import type { About } from '../report.ts';

/** What `playtest` has found. */
export interface Playtest {
  name: string;
  /** Each seat's mean score among equal players. */
  seats: Estimate[];
  /** The moves of a game, by all seats together. */
  length: Estimate;
  /** The share of games in which all seats score the same. Where they always share a score, none is a draw. */
  draws: Estimate;
  /** Does skill pay? Each level's score in one seat, with the level below in all others, seats rotated. Empty where all
   *  seats share a score. */
  skill: { player: string; against: string; score: Estimate }[];
  /** For each `kind`: the share of the moves that offered it at which it was played, the score of those who played it,
   *  and the score that a player loses when it is forbidden to them alone. Only the last shows what is too strong. */
  kinds: Record<string, { played: Estimate; scoreWhenPlayed: Estimate; banCost: Estimate }>;
  /** What to mend. Advice of the kinds 'strong' and 'useless' has the card's name in `traits`. */
  advice: Advice[];
  /** How many games were played. */
  trials: number;
  /** Covers every figure. */
  digest: string;
}

export interface PlaytestReport extends About {
  kind: 'playtest';
  /** `player` is 'own' for a function. */
  settings: { seats: number; player: string | number; budget: number; seed: number };
  /** Absent while it runs. */
  result?: Figures & { findings: Findings; advice: Advice[]; trials: number; digest: string };
}
