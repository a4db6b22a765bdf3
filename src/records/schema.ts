// What a record must look like. It comes from git, so nothing in it is trusted.
import * as z from 'zod/mini';
import type { RunRecord } from './record.ts';

const { array, boolean, int, nullable, object, optional, string, tuple, unknown } = z;

const number = z.union([z.number(), z.pipe(z.enum(['Infinity', '-Infinity', 'NaN']), z.transform(Number))]);
const numbers = array(number);
const fields = z.custom<object>((value) => typeof value === 'object' && value !== null && !Array.isArray(value));

// Through entries, since zod's own records drop a key named `__proto__`, and that may be a unit's name.
const named = <T>(value: z.ZodMiniType<T>): z.ZodMiniType<Record<string, T>> =>
  z.pipe(
    z.pipe(z.pipe(fields, z.transform(Object.entries)), array(tuple([string(), value]))),
    z.transform((entries) => Object.fromEntries(entries)),
  );

const estimate = object({ mean: number, low: number, high: number, trials: int() });
const verdict = z.enum(['met', 'missed', 'unsure', 'none']);
const statistic = z.custom<'mean'>((value) => typeof value === 'string' && /^(mean|sd|p[\d.]+)$/.test(value));

const goals = array(
  object({
    metric: string(),
    case: optional(string()),
    kind: z.enum(['maximize', 'minimize', 'target', 'between']),
    of: statistic,
    weight: number,
    band: optional(tuple([number, number])),
  }),
);

const candidate = object({
  genome: unknown(),
  metrics: named(estimate),
  cases: named(named(estimate)),
  goals: array(
    object({
      metric: string(),
      case: optional(string()),
      of: statistic,
      value: number,
      low: number,
      high: number,
      verdict,
    }),
  ),
  verdict,
});

const common = {
  format: int(),
  engine: int(),
  name: string(),
  cell: object({ index: int(), title: string(), call: int(), own: optional(string()) }),
  code: string(),
  inputs: named(string()),
  packages: named(string()),
  mode: z.enum(['problem', 'duel', 'wave']),
  deterministic: boolean(),
  params: fields,
  goals: goals.check(z.minLength(1)),
  cases: array(string()),
  shares: array(string()),
  warnings: array(string()),
};

const trait = { name: string(), generations: array(int()) };

const run = object({
  ...common,
  kind: z.literal('evolve'),
  settings: fields,
  methods: array(string()),
  history: array(
    object({
      generation: int(),
      trials: int(),
      best: number,
      mean: number,
      worst: number,
      diversity: number,
      goals: array(nullable(tuple([number, number, number]))),
      gauge: optional(estimate),
      champion: optional(unknown()),
    }),
  ),
  traits: array(
    z.discriminatedUnion('kind', [
      object({ ...trait, kind: z.literal('number'), spreads: array(numbers) }),
      object({ ...trait, kind: z.literal('choice'), labels: array(string()), shares: array(numbers) }),
      object({
        ...trait,
        kind: z.literal('curve'),
        from: number,
        to: number,
        bands: array(tuple([numbers, numbers, numbers])),
      }),
    ]),
  ),
  result: object({
    finalists: array(candidate).check(z.minLength(1)),
    baseline: optional(candidate),
    trials: int(),
    stopped: z.enum(['generations', 'budget', 'patience', 'goal']),
    digest: string(),
  }),
});

const sweep = object({
  ...common,
  kind: z.literal('sweep'),
  settings: fields,
  seeds: int(),
  axes: array(object({ name: string(), values: array(unknown()) })),
  yardstick: object({ kind: z.enum(['goal', 'score', 'error', 'miss']), better: z.enum(['higher', 'lower']) }),
  points: array(
    object({
      at: array(unknown()),
      goals,
      standing: estimate,
      metrics: named(estimate),
      achieved: array(estimate),
      tied: boolean(),
      isBest: boolean(),
      curve: array(tuple([number, number, number, number])),
      runs: array(object({ seed: number, standing: number, verdict, trials: int(), digest: string() })),
      winner: unknown(),
    }),
  ),
  result: object({ trials: int(), digest: string() }),
});

const measurement = object({
  ...common,
  kind: z.enum(['measure', 'check']),
  settings: object({
    seed: number,
    trials: optional(int()),
    budget: optional(int()),
    unsure: optional(z.enum(['fail', 'pass'])),
  }),
  result: object({ candidates: array(candidate), trials: int(), digest: string() }),
});

const schema = z.discriminatedUnion('kind', [run, sweep, measurement]);

export const KINDS: readonly RunRecord['kind'][] = ['evolve', 'sweep', 'measure', 'check'];

/** The record, or the path of the first field that is wrong. */
export function checkRecord(json: unknown): RunRecord | string {
  const { data, error } = schema.safeParse(json);
  return data ?? (error.issues[0].path.join('.') || 'the top level');
}
