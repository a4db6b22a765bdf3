// The state of an `explore`, and what each of its rounds works with.
import type { Rng } from '../../numeric/rng.ts';
import type { Ledger } from '../../trials/ledger.ts';
import type { Tally } from '../../trials/tally.ts';
import type { AnyCandidate } from '../candidate.ts';
import type { BankSetup } from './bank-setup.ts';
import type { Judge } from './prospects.ts';
import type { Company, Variety } from './variety.ts';

export interface Design<G> {
  genome: G;
  /** Its trials before any confirmation; after one, all of them. */
  tally: Tally;
  /** How often it has been a parent. */
  uses: number;
  /** While it is confirmed: the niche that it seems to belong to, the size that was fixed, and the fresh trials so far. */
  fresh?: { niche: number; size: number; tally: Tally };
  /** It has had its one confirmation. */
  isDone?: true;
  /** Without noise: its tally comes from `after`, so it must be played before it may join. */
  isEarlier?: boolean;
}

export interface Exploring<G> {
  ledger: Ledger;
  rounds: number;
  variety: Variety;
  /** The designs that may yet fill a place, or be parents of one that does. */
  pool: Design<G>[];
  /** Keys of every design so far. */
  seen: Set<number>;
  members: { niche: number; candidate: AnyCandidate<G>; tally: Tally }[];
  /** How far the rules of variety have given way, and the trials spent when they last did or a confirmation began. */
  looseness: number;
  gainedAt: number;
  /** With an objective, nothing is confirmed until the search for the best is over. */
  isImproving: boolean;
  /** From an ask to its tell. */
  asked: Design<G>[];
}

export interface Round<G> {
  setup: BankSetup<G>;
  state: Exploring<G>;
  judge: Judge;
  /** The members, and the designs that are being confirmed. */
  company: Company<G>;
  /** By niche, the places that neither holds. */
  open: number[];
  rng: Rng;
}

/** So many trials for a design, in each case. */
export type Play<G> = [design: Design<G>, trials: number];
