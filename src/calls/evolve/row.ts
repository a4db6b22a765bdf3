// `evolve` in the table of calls: the schema of its record, and where its result holds genomes.
import * as z from 'zod/mini';
import { lacking, listOf } from '../recheck/lacking.ts';
import { fieldSchema } from '../recheck/play-again.ts';
import {
  aboutFields,
  anyFields,
  anyNumber,
  anyNumbers,
  candidateSchema,
  estimateSchema,
  type CallRow,
} from '../schema.ts';
import type { Run, RunReport } from './report.ts';

const trait = { name: z.string(), influence: z.optional(z.number()), generations: z.array(z.int()) };

export const adviceSchema = z.array(
  z.object({
    kind: z.enum([
      'bound',
      'budget',
      'conflict',
      'baseline',
      'tail',
      'flat',
      'strong',
      'useless',
      'seat',
      'skill',
      'calibration',
      'outside',
    ]),
    text: z.string(),
    traits: z.optional(z.array(z.string())),
  }),
);

const schema = z.object({
  ...aboutFields,
  kind: z.literal('evolve'),
  settings: anyFields,
  after: z.optional(z.array(z.string())),
  methods: z.array(z.string()),
  history: z.array(
    z.object({
      generation: z.int(),
      trials: z.int(),
      best: anyNumber,
      mean: anyNumber,
      worst: anyNumber,
      diversity: anyNumber,
      goals: z.array(z.nullable(z.tuple([anyNumber, anyNumber, anyNumber]))),
      gauge: z.optional(estimateSchema),
      champion: z.optional(z.unknown()),
    }),
  ),
  traits: z.array(
    z.discriminatedUnion('kind', [
      z.object({ ...trait, kind: z.literal('number'), spreads: z.array(anyNumbers) }),
      z.object({ ...trait, kind: z.literal('choice'), labels: z.array(z.string()), shares: z.array(anyNumbers) }),
      z.object({
        ...trait,
        kind: z.literal('curve'),
        from: anyNumber,
        to: anyNumber,
        bands: z.array(z.tuple([anyNumbers, anyNumbers, anyNumbers])),
      }),
    ]),
  ),
  field: z.optional(fieldSchema),
  estimates: z.optional(anyNumbers),
  result: z.object({
    finalists: z.array(candidateSchema).check(z.minLength(1)),
    baseline: z.optional(candidateSchema),
    trials: z.int(),
    stopped: z.enum(['generations', 'budget', 'patience', 'goal']),
    digest: z.string(),
    advice: z.optional(adviceSchema),
  }),
});

export const evolveRow: CallRow<Run<unknown, unknown>, RunReport> = {
  schema,
  resultOf: ({ result, warnings }, name) => ({
    name,
    best: result!.finalists[0],
    ...result,
    advice: result!.advice ?? [],
    population: lacking('population'),
    history: lacking('history'),
    ...(warnings.length > 0 && { warnings }),
  }),
  genomesIn: ({ finalists, baseline, population, history }) => [
    ...[...finalists, ...(baseline ? [baseline] : [])].map(({ genome }) => genome),
    ...listOf(population),
    ...listOf(history).flatMap(({ champion, members = [] }) => [champion, ...members.map(({ genome }) => genome)]),
  ],
  steps: { noun: 'generation', of: ({ history }) => history },
};
