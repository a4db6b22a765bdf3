// What a patch's trials have shown: for each response, its value wherever it was played. Designs that differ only in
// traits which cannot change a response share one reading of it.
import { subkey, textKey } from '../../../numeric/keys.ts';
import { square } from '../../../numeric/math.ts';
import { momentsOf, noiseOf, statisticOf, type Tally } from '../../../trials/tally.ts';
import type { Design } from '../editables/editables.ts';
import type { PatchSetup, Response } from '../setup.ts';

export interface Reading {
  /** A genome that gave it. */
  genomeAt: number;
  /** Of the values of the traits that may change the response. */
  key: number;
  /** In each of its cases. */
  trials: number;
  /** How many values those gave. */
  n: number;
  value: number;
  /** Its variance, times `n`. */
  variance: number;
  /** It comes from `after`, and so perhaps from another game. */
  isEarlier: boolean;
}

export interface Evidence<G> {
  genomes: G[];
  /** By response. */
  readings: Reading[][];
}

/** Gives the design's key for each response. */
export function keysOf(design: Design): (response: Pick<Response, 'touched'>) => number {
  const keys = design.map(({ value, cost }) => (cost === 0 ? 0 : textKey(JSON.stringify(value))));
  return ({ touched }) => touched.reduce((key, at) => subkey(key, keys[at]), 0);
}

export const keyOfDesign = (design: Design): number => keysOf(design)({ touched: [...design.keys()] });

export const readingAt = (readings: readonly Reading[], key: number): Reading | undefined =>
  readings.find((reading) => reading.key === key && !reading.isEarlier);

export function addEvidence<G>(
  { responses, editables, cases: everyCase }: PatchSetup<G>,
  evidence: Evidence<G>,
  genome: G,
  tally: Tally,
  isEarlier = false,
): void {
  const keyOf = keysOf(editables.designOf(genome));
  const genomeAt = evidence.genomes.push(genome) - 1;
  responses.forEach((response, at) => {
    const { where, cases } = response;
    const moments = momentsOf(tally, where);
    if (!moments) return;
    const [key, { n }] = [keyOf(response), moments];
    const trials = cases.reduce(
      (least, one) => Math.min(least, tally.played?.[one] ?? tally.trials / everyCase.length),
      Infinity,
    );
    const [value, variance] = [statisticOf(moments, where.of), square(noiseOf(moments, where.of))];
    const known = isEarlier ? undefined : readingAt(evidence.readings[at], key);
    if (!known) return void evidence.readings[at].push({ genomeAt, key, trials, n, value, variance, isEarlier });
    known.value += ((value - known.value) * n) / (known.n + n);
    known.variance += ((variance - known.variance) * n) / (known.n + n);
    known.trials += trials;
    known.n += n;
  });
}

/** Another patch's evidence of the same game. `sources` has, for each response here, its place there or -1. */
export function evidenceFrom<G>(
  { responses, editables }: PatchSetup<G>,
  { genomes, readings }: Evidence<G>,
  sources: readonly number[],
): Evidence<G> {
  const keys = genomes.map((genome) => keysOf(editables.designOf(genome)));
  return {
    genomes: [...genomes],
    readings: responses.map((response, at) =>
      (readings[sources[at]] ?? []).map((reading) => ({ ...reading, key: keys[reading.genomeAt](response) })),
    ),
  };
}
