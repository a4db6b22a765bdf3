// A probe is one job of an explanation: some changes to the genome, played on a stretch of the genome's own seeds.
import { MOST_FAILURES } from '../../search/score.ts';
import type { Archive } from '../../trials/archive.ts';
import { batchOfShares, type Batch } from '../../trials/batch.ts';
import { casesOf, changed, type Change } from './dials.ts';
import type { Study } from './study.ts';

export interface Probe {
  /** The genome itself; one of its moves; a block of many moves; a stop along a range; or several numbers at once. */
  role: 'centre' | 'move' | 'block' | 'stop' | 'mix';
  /** One for each genome. Only a block has several, and its first is empty. */
  changes: Change[];
  /** Its first round, and how many it has. */
  first: number;
  rounds: number;
}

/** It plays only the cases that its change can touch. */
export function batchOf<G>({ genome, dials }: Study<G>, key: number, { changes, first, rounds }: Probe): Batch<G> {
  const batch = { key, generation: 0, genomes: changes.map((change) => changed(genome, dials, change)), paired: true };
  const shares = casesOf(dials, changes[0])?.map((at) => ({ unit: 0, case: at, trials: rounds, first }));
  return shares ? batchOfShares(batch, shares) : { ...batch, trials: rounds, first };
}

/** All the trials of one genome. */
export interface Sample {
  change: Change;
  role: Probe['role'];
  rounds: number[];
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

/** The archive has an entry for each probe. */
export function samplesOf<G>({ resolved, dials }: Study<G>, probes: readonly Probe[], archive: Archive<G>): Samples {
  const cases = resolved.cases.length;
  const groups = new Map<string, { probe: number; member: number }[]>();
  probes.forEach(({ role, changes }, probe) =>
    changes.forEach((change, member) => {
      const key = JSON.stringify(role === 'block' && member > 0 ? [probe, member] : change);
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key)!.push({ probe, member });
    }),
  );
  const [centre, ...others] = [...groups.values()].map((parts): Sample => {
    const rounds = parts.flatMap(({ probe }) =>
      Array.from({ length: probes[probe].rounds }, (_, i) => probes[probe].first + i),
    );
    const { role, changes } = probes[parts[0].probe];
    const change = changes[parts[0].member];
    const touched = role === 'block' ? undefined : casesOf(dials, change);
    const width = touched?.length ?? cases;
    const failures = parts.flatMap(({ probe, member }) =>
      archive[probe].outcomes.failures.filter(({ row }) => Math.floor(row / (probes[probe].rounds * width)) === member),
    );
    const valuesOf = remembered((metric: string) => {
      // On the same seed, a case that the change cannot touch would end as it did for the genome itself.
      const values = touched ? besides(sample)(metric).slice() : new Float64Array(rounds.length * cases);
      let at = 0;
      for (const { probe, member } of parts) {
        const size = probes[probe].rounds;
        const given = archive[probe].outcomes.columns.find(({ name }) => name === metric)?.values;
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
