// `measure` in the table of calls: the schema of its record, and where its result holds genomes.
import * as z from 'zod/mini';
import { lacking } from '../recheck/lacking.ts';
import { aboutFields, anyNumber, candidateSchema, goalsSchema, type CallRow } from '../schema.ts';
import type { Measured, MeasureReport } from './report.ts';

export const measuredSchema = z.object({
  candidates: z.array(candidateSchema),
  trials: z.int(),
  digest: z.string(),
  grid: z.optional(z.array(z.array(z.tuple([anyNumber, anyNumber, anyNumber])))),
});

export const measuredIn = ({ result }: MeasureReport): { samples: object }[] =>
  result!.candidates.map((was) => ({ ...was, samples: lacking('samples') }));

export const measureRow: CallRow<Measured[], MeasureReport> = {
  schema: z.object({
    ...aboutFields,
    // `matchups` may have no goal.
    goals: goalsSchema,
    kind: z.literal('measure'),
    settings: z.object({ seed: anyNumber, trials: z.int() }),
    labels: z.optional(z.array(z.string())),
    result: measuredSchema,
  }),
  resultOf: measuredIn,
  genomesIn: (measured) => measured.map(({ genome }) => genome),
};
