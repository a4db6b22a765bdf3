// `sweep` in the table of calls: the schema of its record, and where its result holds genomes.
import * as z from 'zod/mini';
import { lacking, listOf } from '../recheck/lacking.ts';
import { fieldSchema } from '../recheck/play-again.ts';
import {
  aboutFields,
  anyFields,
  anyNumber,
  byName,
  estimateSchema,
  goalsSchema,
  verdictSchema,
  type CallRow,
} from '../schema.ts';
import type { Sweep, SweepReport } from './report.ts';

const schema = z.object({
  ...aboutFields,
  kind: z.literal('sweep'),
  settings: anyFields,
  seeds: z.int(),
  axes: z.array(z.object({ name: z.string(), values: z.array(z.unknown()) })),
  yardstick: z.object({ kind: z.enum(['goal', 'score', 'error', 'miss']), better: z.enum(['higher', 'lower']) }),
  reported: z.optional(byName(z.number())),
  points: z.array(
    z.object({
      at: z.array(z.unknown()),
      goals: goalsSchema,
      standing: estimateSchema,
      metrics: byName(estimateSchema),
      achieved: z.array(estimateSchema),
      // Formats 1 and 2 hold a ranking, which views now work out from the runs.
      tied: z.optional(z.boolean()),
      isBest: z.optional(z.boolean()),
      curve: z.array(z.tuple([anyNumber, anyNumber, anyNumber, anyNumber])),
      runs: z.array(
        z.object({ seed: anyNumber, standing: anyNumber, verdict: verdictSchema, trials: z.int(), digest: z.string() }),
      ),
      confirmations: z.optional(z.array(z.extend(fieldSchema, { seed: anyNumber, means: byName(anyNumber) }))),
      winner: z.unknown(),
    }),
  ),
  result: z.object({ trials: z.int(), digest: z.string() }),
});

export const sweepRow: CallRow<Sweep<unknown, unknown, unknown>, SweepReport> = {
  schema,
  resultOf: ({ result }, name) => ({ name, points: lacking('points'), digest: result!.digest }),
  genomesIn: ({ points }) => listOf(points).flatMap(({ runs }) => runs.map(({ best }) => best.genome)),
};
