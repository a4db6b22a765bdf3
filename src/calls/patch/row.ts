// `patch` in the table of calls: the schema of its record, and where its result holds genomes.
import * as z from 'zod/mini';
import { adviceSchema, evolveRow } from '../evolve/row.ts';
import { aboutFields, anyFields, candidateSchema, subjectFields, type CallRow } from '../schema.ts';
import type { Patch, PatchReport } from './report.ts';

const edit = z.object({
  trait: z.string(),
  was: z.unknown(),
  now: z.unknown(),
  needed: z.array(z.object({ metric: z.string(), ...subjectFields })),
  purpose: z.string(),
});

export const patchRow: CallRow<Patch<unknown, unknown>, PatchReport> = {
  schema: z.object({
    ...aboutFields,
    kind: z.literal('patch'),
    settings: anyFields,
    after: z.optional(z.array(z.string())),
    result: z.object({
      edits: z.array(edit),
      best: candidateSchema,
      baseline: candidateSchema,
      advice: adviceSchema,
      notes: z.string(),
      trials: z.int(),
      digest: z.string(),
    }),
  }),
  genomesIn: (patch) => [patch.best.genome, ...evolveRow.genomesIn(patch)],
};
