// `explore` in the table of calls: the schema of its record, and where its result holds genomes.
import * as z from 'zod/mini';
import { edgesOf } from '../../search/explore/setup.ts';
import { adviceSchema } from '../evolve/row.ts';
import { aboutFields, anyNumbers, candidateSchema, goalsSchema, type CallRow } from '../schema.ts';
import type { Bank, ExploreReport } from './report.ts';

const schema = z.object({
  ...aboutFields,
  // The bins may have taken the place of every goal.
  goals: goalsSchema,
  kind: z.literal('explore'),
  settings: z.custom<ExploreReport['settings']>((value) => Number.isInteger(Object(value).each)),
  after: z.optional(z.array(z.string())),
  across: z
    .array(z.object({ metric: z.string(), edges: anyNumbers.check(z.minLength(2)) }))
    .check(z.minLength(1), z.maxLength(3)),
  niches: z.array(
    z.object({ members: z.array(candidateSchema), shortfall: z.optional(z.enum(['far', 'alike', 'budget'])) }),
  ),
  designs: z.int(),
  result: z.object({ advice: adviceSchema, trials: z.int(), digest: z.string() }),
});

export const bankIn = (
  { across, niches, result }: ExploreReport,
  name: string,
): Bank<unknown, Record<string, number>> => ({
  name,
  niches: niches.map(({ members }, niche) => ({ bins: edgesOf(across, niche), members })),
  ...result!,
});

export const exploreRow: CallRow<Bank<unknown, unknown>, ExploreReport> = {
  schema: schema.check(
    z.refine(({ across, niches }) => niches.length === across.reduce((all, { edges }) => all * (edges.length - 1), 1)),
  ),
  resultOf: bankIn,
  genomesIn: ({ niches }) => niches.flatMap(({ members }) => members.map(({ genome }) => genome)),
  steps: { noun: 'niche', of: ({ niches }) => niches },
};
