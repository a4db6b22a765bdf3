// `calibrate` in the table of calls: the schema of its record.
import * as z from 'zod/mini';
import { adviceSchema } from '../evolve/row.ts';
import { aboutFields, anyFields, anyNumber, byName, type CallRow } from '../schema.ts';
import type { Calibrated, CalibrateReport } from './report.ts';

const link = z.enum(['share', 'size', 'plain']);

const fittedSchema = z.object({
  metric: z.string(),
  isBinary: z.boolean(),
  links: z.tuple([link, link]),
  rows: z.array(
    z.object({
      genome: z.unknown(),
      players: anyNumber,
      observed: anyNumber,
      bot: z.object({ mean: anyNumber, sd: anyNumber, trials: anyNumber }),
    }),
  ),
  reach: anyNumber,
  points: z.array(z.object({ bare: anyNumber, mean: anyNumber, low: anyNumber, high: anyNumber })),
  level: anyNumber,
});

const resultSchema = z.object({
  params: anyFields,
  metrics: byName(z.object({ error: anyNumber, uncalibrated: anyNumber, margin: anyNumber })),
  fitted: z.array(fittedSchema).check(z.minLength(1)),
  next: z.optional(z.unknown()),
  advice: adviceSchema,
  trials: z.int(),
  digest: z.string(),
});

const isWhole = ({ fitted, metrics }: z.infer<typeof resultSchema>): boolean =>
  fitted.every(({ metric, rows, points }) => Object.hasOwn(metrics, metric) && rows.length === points.length);

export function calibratedIn({ result }: CalibrateReport, name: string): Calibrated {
  const { params, metrics, fitted, next, advice, trials, digest } = result!;
  return { name, params, metrics, advice, trials, digest, fitted, next };
}

export const calibrateRow: CallRow<Calibrated, CalibrateReport> = {
  schema: z.object({
    ...aboutFields,
    kind: z.literal('calibrate'),
    settings: z.object({ seed: anyNumber, budget: z.int(), fit: z.optional(byName(z.tuple([anyNumber, anyNumber]))) }),
    result: resultSchema.check(z.refine(isWhole)),
  }),
  resultOf: calibratedIn,
  genomesIn: ({ next }) => (next === undefined ? [] : [next]),
};
