// `check` in the table of calls: the schema of its record, and where its result holds genomes.
import * as z from 'zod/mini';
import type { AnyCandidate } from '../../estimates/candidate.ts';
import { measuredSchema } from '../measure/row.ts';
import { aboutFields, anyNumber, type CallRow } from '../schema.ts';
import type { CheckReport } from './report.ts';

export const checkRow: CallRow<AnyCandidate, CheckReport> = {
  schema: z.object({
    ...aboutFields,
    kind: z.literal('check'),
    settings: z.object({ seed: anyNumber, budget: z.int(), unsure: z.enum(['fail', 'pass']) }),
    result: measuredSchema.check(z.refine(({ candidates }) => candidates.length === 1)),
  }),
  isGate: true,
  resultOf: ({ result }) => result!.candidates[0],
  genomesIn: ({ genome }) => [genome],
};
