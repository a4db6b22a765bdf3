// `patch` in the table of calls: the schema of its record, and where its result holds genomes.
import * as z from 'zod/mini';
import { adviceSchema, evolveRow } from '../evolve/row.ts';
import { aboutFields, anyFields, anyNumbers, candidateSchema, subjectFields, type CallRow } from '../schema.ts';
import type { Patch, PatchReport } from './report.ts';

const edit = z.object({
  trait: z.string(),
  was: z.unknown(),
  now: z.unknown(),
  needed: z.array(z.object({ metric: z.string(), ...subjectFields })),
  purpose: z.string(),
});

/** What the call returns, from its finished report. */
export function patchValue<G>(
  { result, warnings, settings }: PatchReport,
  name: string,
): Patch<G, Record<string, number>> {
  const { edits, best, trials } = result!;
  return {
    name,
    ...result,
    edits: edits.map(({ trait, was, now, needed }) => ({ trait, was, now, needed })),
    finalists: [best],
    population: [best.genome],
    history: [],
    stopped: best.verdict === 'met' && trials < settings.budget! ? 'goal' : 'budget',
    ...(warnings.length > 0 && { warnings }),
  } as Patch<G, Record<string, number>>;
}

export const patchRow: CallRow<Patch<unknown, unknown>, PatchReport> = {
  schema: z.object({
    ...aboutFields,
    kind: z.literal('patch'),
    settings: anyFields,
    after: z.optional(z.array(z.string())),
    estimates: z.optional(anyNumbers),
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
  resultOf: patchValue,
  genomesIn: (patch) => [patch.best.genome, ...evolveRow.genomesIn(patch)],
};
