// `playtest` in the table of calls: the schema of its record.
import * as z from 'zod/mini';
import { adviceSchema } from '../evolve/row.ts';
import { aboutFields, anyNumber, anyNumbers, byName, estimateSchema, goalsSchema, type CallRow } from '../schema.ts';
import type { Playtest, PlaytestReport } from './report.ts';

const resultSchema = z.object({
  seats: z.array(estimateSchema).check(z.minLength(1)),
  length: estimateSchema,
  draws: estimateSchema,
  skill: z.array(z.object({ player: z.string(), against: z.string(), score: estimateSchema })),
  kinds: byName(z.object({ played: estimateSchema, scoreWhenPlayed: estimateSchema, banCost: estimateSchema })),
  findings: z.object({
    isShared: z.boolean(),
    seats: anyNumbers,
    skill: anyNumbers,
    lengths: z.tuple([z.int(), z.int()]),
    strong: z.array(z.string()),
    useless: z.array(z.object({ kind: z.string(), sign: z.enum(['seldom', 'loses', 'ban']) })),
    typical: anyNumber,
    margin: anyNumber,
    doubt: anyNumber,
  }),
  advice: adviceSchema,
  trials: z.int(),
  digest: z.string(),
});

const fitsItsFigures = ({ seats, skill, kinds, findings }: z.infer<typeof resultSchema>): boolean =>
  findings.seats.length === seats.length &&
  findings.skill.length === skill.length &&
  [...findings.strong, ...findings.useless.map(({ kind }) => kind)].every((kind) => Object.hasOwn(kinds, kind));

export function playtestIn({ result }: PlaytestReport, name: string): Playtest {
  const { seats, length, draws, skill, kinds, advice, trials, digest } = result!;
  return { name, seats, length, draws, skill, kinds, advice, trials, digest };
}

export const playtestRow: CallRow<Playtest, PlaytestReport> = {
  schema: z.object({
    ...aboutFields,
    goals: goalsSchema,
    kind: z.literal('playtest'),
    settings: z.object({ seats: z.int(), player: z.union([z.string(), z.int()]), budget: z.int(), seed: anyNumber }),
    result: resultSchema.check(z.refine(fitsItsFigures)),
  }),
  resultOf: playtestIn,
  genomesIn: () => [],
};
