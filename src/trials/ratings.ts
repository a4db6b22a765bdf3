// Ratings on the Elo scale, from a duel's matches.
import { exp, ln, mean } from '../numeric/math.ts';
import { createRng } from '../numeric/rng.ts';
import { placeOf, sidesOf, type Batch } from './batch.ts';
import type { Outcomes } from './outcomes.ts';
import { addValue, type Moments, type Tally } from './tally.ts';

export const USUAL_RATING = 1000;

/** Rating points for one unit of log-odds. */
export const ELO_UNIT = 400 / Math.LN10;

/** The expected score of a side that is rated `lead` points higher. */
export const expectedScore = (lead: number): number => 1 / (1 + exp(-lead / ELO_UNIT));

interface Match {
  a: number;
  b: number;
  score: number;
}

/** Tallies of `rating` and `won`, in that order. */
export function tallyMatches(
  batch: Batch<unknown>,
  outcomes: Outcomes,
  elo?: { k: number; initial?: number },
): Tally[] {
  const won: (Moments | null)[] = batch.genomes.map(() => null);
  const failed = batch.genomes.map(() => 0);
  const matches: Match[] = [];
  for (let row = 0; row < outcomes.rows; row++) {
    const [a, b] = sidesOf(batch, placeOf({ mode: 'duel', cases: [undefined] }, batch, row));
    const score = outcomes.columns[0]?.values[row] ?? NaN;
    if (Number.isNaN(score)) [failed[a], failed[b]] = [failed[a] + 1, failed[b] + 1];
    else {
      matches.push({ a, b, score });
      won[a] = addValue(won[a], score);
      won[b] = addValue(won[b], 1 - score);
    }
  }
  const fit = bradleyTerry(matches, won);
  const ratings = elo ? classicElo(createRng(batch.key).shuffle(matches), won.length, elo) : fit.ratings;
  // Classic Elo never settles: it keeps moving about the truth with this variance.
  const drift = elo ? (elo.k * ELO_UNIT) / 2 : 0;
  return won.map((moments, i) => ({
    trials: (moments?.n ?? 0) + failed[i],
    failed: failed[i],
    cells: [[moments && asMoments(ratings[i], fit.variances[i] + drift, moments.n)], [moments]],
  }));
}

/** A cell whose mean is the rating and whose standard error is the rating's. */
const asMoments = (rating: number, variance: number, n: number): Moments => ({
  n,
  sum: rating * n,
  m2: variance * n * (n - 1),
  min: -Number.MAX_VALUE,
  max: Number.MAX_VALUE,
  binary: false,
});

function classicElo(matches: readonly Match[], players: number, elo: { k: number; initial?: number }): number[] {
  const ratings = new Array<number>(players).fill(elo.initial ?? USUAL_RATING);
  for (const { a, b, score } of matches) {
    const gain = elo.k * (score - expectedScore(ratings[a] - ratings[b]));
    ratings[a] += gain;
    ratings[b] -= gain;
  }
  return ratings;
}

/** Newman's (2023) iteration. As a weak prior, everyone also draws one match with an average player. */
function bradleyTerry(
  matches: readonly Match[],
  players: readonly unknown[],
): { ratings: number[]; variances: number[] } {
  const records = players.map(() => new Map<number, { won: number; lost: number }>());
  const note = (player: number, other: number, score: number): void => {
    const { won = 0, lost = 0 } = records[player].get(other) ?? {};
    records[player].set(other, { won: won + score, lost: lost + 1 - score });
  };
  for (const { a, b, score } of matches) {
    note(a, b, score);
    note(b, a, 1 - score);
  }
  const strength = players.map(() => 1);
  for (let round = 0, moved = 1; round < 500 && moved > 1e-9; round++) {
    moved = 0;
    records.forEach((record, i) => {
      let up = 0.5 / (strength[i] + 1);
      let down = up;
      for (const [j, { won, lost }] of record) {
        up += (won * strength[j]) / (strength[i] + strength[j]);
        down += lost / (strength[i] + strength[j]);
      }
      moved = Math.max(moved, Math.abs(up / down / strength[i] - 1));
      strength[i] = up / down;
    });
  }
  const logs = strength.map(ln);
  const centre = mean(logs);
  const information = (i: number, other: number): number =>
    (strength[i] * other) / (strength[i] + other) / (strength[i] + other);
  return {
    // Rounded, so that players with equal results tie exactly.
    ratings: logs.map((log) => Math.round((USUAL_RATING + ELO_UNIT * (log - centre)) * 1e4) / 1e4),
    variances: records.map((record, i) => {
      let total = information(i, 1);
      for (const [j, { won, lost }] of record) total += (won + lost) * information(i, strength[j]);
      return (ELO_UNIT * ELO_UNIT) / total;
    }),
  };
}
