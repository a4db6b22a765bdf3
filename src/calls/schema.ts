// The parts that the calls' schemas share. A record comes from git, so nothing in it is trusted.
import * as z from 'zod/mini';

export const anyNumber = z.union([z.number(), z.pipe(z.enum(['Infinity', '-Infinity', 'NaN']), z.transform(Number))]);
export const anyNumbers = z.array(anyNumber);
export const anyFields = z.custom<object>(
  (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
);

// Through entries, since zod's own records drop a key named `__proto__`, and that may be a unit's name.
export const byName = <T>(value: z.ZodMiniType<T>): z.ZodMiniType<Record<string, T>> =>
  z.pipe(
    z.pipe(z.pipe(anyFields, z.transform(Object.entries)), z.array(z.tuple([z.string(), value]))),
    z.transform((entries) => Object.fromEntries(entries)),
  );

export const estimateSchema = z.object({ mean: anyNumber, low: anyNumber, high: anyNumber, trials: z.int() });
export const verdictSchema = z.enum(['met', 'missed', 'unsure', 'none']);
export const statistic = z.custom<'mean'>(
  (value) => typeof value === 'string' && /^(mean|median|sd|p[\d.]+)$/.test(value),
);

export const subjectFields = {
  case: z.optional(z.string()),
  unit: z.optional(z.string()),
  against: z.optional(z.string()),
};

export const goalsSchema = z.array(
  z.object({
    metric: z.string(),
    ...subjectFields,
    kind: z.enum(['maximize', 'minimize', 'target', 'between']),
    of: statistic,
    weight: anyNumber,
    band: z.optional(z.tuple([anyNumber, anyNumber])),
    isHunted: z.optional(z.literal(true)),
    whose: z.optional(z.enum(['players', 'bot'])),
  }),
);

/** In the order in which a candidate is made, so that one from a record gives the same digest. */
export const candidateSchema = z.object({
  genome: z.unknown(),
  metrics: byName(estimateSchema),
  cases: byName(byName(estimateSchema)),
  goals: z.array(
    z.object({
      metric: z.string(),
      ...subjectFields,
      of: statistic,
      value: anyNumber,
      low: anyNumber,
      high: anyNumber,
      verdict: verdictSchema,
    }),
  ),
  verdict: verdictSchema,
  statistics: z.optional(
    z.array(z.object({ metric: z.string(), ...subjectFields, of: statistic, ...estimateSchema.shape })),
  ),
  played: z.optional(z.object({ all: z.int(), cases: byName(z.int()) })),
  spreads: z.optional(
    z.array(z.object({ field: z.string(), case: subjectFields.case, steps: z.array(z.tuple([anyNumber], anyNumber)) })),
  ),
  forPlayers: z.optional(z.object({ metrics: z.array(z.string()), outside: z.array(z.string()) })),
  metagame: z.optional(
    z.object({
      won: byName(byName(estimateSchema)),
      overall: byName(estimateSchema),
      picks: byName(z.object({ share: anyNumber, low: anyNumber, high: anyNumber })),
      dominatedBy: byName(z.array(z.string())),
    }),
  ),
  worst: z.optional(
    z.array(
      z.object({
        case: z.string(),
        input: z.unknown(),
        metric: z.string(),
        of: statistic,
        value: anyNumber,
        low: anyNumber,
        high: anyNumber,
      }),
    ),
  ),
});

/** A call's row in the table of calls. It returns a `T` and reports an `R`. */
export interface CallRow<T, R> {
  /** What a record of it must hold. Absent for a call that writes none. */
  schema?: z.ZodMiniType<R>;
  /** It decides whether a build passes, so nothing that it goes by comes from a cache. */
  isGate?: true;
  /** Its result, as far as its finished report holds it. The rest is `lacking`. */
  resultOf?(report: R, name: string): unknown;
  /** Every genome in its result. They are frozen again once it has come from the cache or another thread. */
  genomesIn(value: T): unknown[];
  /** Where two of its reports first differ, if it can say that better than by a field's path. */
  steps?: { noun: string; of(report: R): readonly object[] };
}

export const aboutFields = {
  mode: z.enum(['problem', 'duel', 'wave']),
  deterministic: z.boolean(),
  params: anyFields,
  goals: goalsSchema.check(z.minLength(1)),
  cases: z.array(z.string()),
  units: z.optional(z.array(z.string())),
  hunt: z.optional(z.object({ trials: z.int(), each: z.int() })),
  shares: z.array(z.string()),
  lists: z.optional(z.array(z.string())),
  records: z.optional(z.array(z.string())),
  players: z.optional(z.object({ metrics: z.array(z.string()), designs: z.int() })),
  warnings: z.array(z.string()),
  repeatable: z.optional(z.literal(false)),
  budgets: z.optional(byName(z.int().check(z.minimum(1)))),
  restarts: z.optional(z.int()),
  remarks: z.optional(z.array(z.string())),
};
