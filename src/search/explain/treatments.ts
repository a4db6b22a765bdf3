// A treatment is one job of an explanation: some changes to the genome, played on a stretch of the genome's own seeds.
import { batchOfShares, type Batch } from '../../trials/batch.ts';
import type { Outcomes } from '../../trials/outcomes.ts';
import { MOST_FAILURES } from '../../trials/tally.ts';
import { casesOf, changed, type Change } from './factors.ts';
import type { ExplainSetup } from './setup.ts';

export interface Treatment {
  /** The genome itself; one of its moves; a block of many moves; a level along a range; or several numbers at once. */
  role: 'centre' | 'move' | 'block' | 'level' | 'mix';
  /** One for each genome. Only a block has several, and its first is empty. */
  changes: Change[];
  /** Its first round, and how many it has. */
  first: number;
  rounds: number;
}

export type Played = Treatment & { outcomes: Outcomes };

/** It plays only the cases that its change can touch. */
export function batchOf<G>(
  { genome, factors }: ExplainSetup<G>,
  key: number,
  { changes, first, rounds }: Treatment,
): Batch<G> {
  const batch = {
    key,
    generation: 0,
    genomes: changes.map((change) => changed(genome, factors, change)),
    paired: true,
  };
  const shares = casesOf(factors, changes[0])?.map((at) => ({ unit: 0, case: at, trials: rounds, first }));
  return shares ? batchOfShares(batch, shares) : { ...batch, trials: rounds, first };
}

/** All the trials of one genome. */
export interface Sample {
  change: Change;
  role: Treatment['role'];
  rounds: number[];
  /** The share of them that failed. */
  failed: number;
  /** Too many of them failed for the rest to be typical. */
  isUnsound: boolean;
  /** By round and then by case; NaN where a trial gave none. */
  valuesOf(metric: string): Float64Array;
}

export interface Samples {
  centre: Sample;
  /** In the order in which they were first played. A genome of a block is one sample for each time. */
  others: Sample[];
  /** The genome's own values in the rounds of another. */
  beside(sample: Sample, metric: string): Float64Array;
}

function remembered<K, V>(make: (key: K) => V): (key: K) => V {
  const known = new Map<K, V>();
  return (key) => known.get(key) ?? known.set(key, make(key)).get(key)!;
}

export function samplesOf<G>({ resolved, factors }: ExplainSetup<G>, treatments: readonly Played[]): Samples {
  const cases = resolved.cases.length;
  const groups = new Map<string, { treatment: number; member: number }[]>();
  treatments.forEach(({ role, changes }, treatment) =>
    changes.forEach((change, member) => {
      const key = JSON.stringify(role === 'block' && member > 0 ? [treatment, member] : change);
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key)!.push({ treatment, member });
    }),
  );
  const [centre, ...others] = [...groups.values()].map((parts): Sample => {
    const rounds = parts.flatMap(({ treatment }) =>
      Array.from({ length: treatments[treatment].rounds }, (_, i) => treatments[treatment].first + i),
    );
    const { role, changes } = treatments[parts[0].treatment];
    const change = changes[parts[0].member];
    const touched = role === 'block' ? undefined : casesOf(factors, change);
    const width = touched?.length ?? cases;
    const failures = parts.flatMap(({ treatment, member }) =>
      treatments[treatment].outcomes.failures.filter(
        ({ row }) => Math.floor(row / (treatments[treatment].rounds * width)) === member,
      ),
    );
    const valuesOf = remembered((metric: string) => {
      // On the same seed, a case that the change cannot touch would end as it did for the genome itself.
      const values = touched ? besides(sample)(metric).slice() : new Float64Array(rounds.length * cases);
      let at = 0;
      for (const { treatment, member } of parts) {
        const size = treatments[treatment].rounds;
        const given = treatments[treatment].outcomes.columns.find(({ name }) => name === metric)?.values;
        for (let round = 0; round < size; round++, at += cases) {
          for (let c = 0; c < width; c++) {
            const row = touched ? c * size + round : (member * size + round) * cases + c;
            values[at + (touched?.[c] ?? c)] = given?.[row] ?? NaN;
          }
        }
      }
      return values;
    });
    const sample: Sample = {
      change,
      role,
      rounds,
      failed: failures.length / (rounds.length * width),
      isUnsound: failures.length > MOST_FAILURES * rounds.length * width,
      valuesOf,
    };
    return sample;
  });
  const besides: (sample: Sample) => Sample['valuesOf'] = remembered(({ rounds }: Sample) =>
    remembered((metric: string) => {
      const [own, values] = [centre.valuesOf(metric), new Float64Array(rounds.length * cases)];
      rounds.forEach((round, i) => {
        for (let c = 0; c < cases; c++) values[i * cases + c] = own[round * cases + c];
      });
      return values;
    }),
  );
  return { centre, others, beside: (sample, metric) => besides(sample)(metric) };
}
